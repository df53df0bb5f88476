"""`match` and `odds`: whole games, and the chance of winning one."""
