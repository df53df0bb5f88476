"""The kinds of player: plain functions, trained networks, and calls back to Python."""
