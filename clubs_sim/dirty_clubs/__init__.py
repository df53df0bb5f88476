"""Dirty Clubs, a relative of Euchre. Only `kit` is public."""
