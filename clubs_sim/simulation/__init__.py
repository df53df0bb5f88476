"""`simulate`, `sample` and `sweep`: many hands, counted or as rows."""
