"""`train` and `Env`: players that learn."""
