"""The built-in players of Dirty Clubs."""
