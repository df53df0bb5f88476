"""The kinds of player: plain functions, fitted networks, and calls back to Python."""
