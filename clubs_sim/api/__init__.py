"""The public functions and results. Finds games and strategies by name."""
