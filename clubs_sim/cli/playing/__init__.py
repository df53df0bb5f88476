"""A game against the computer, in a terminal or from a pipe."""
