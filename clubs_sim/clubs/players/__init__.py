"""The built-in players of Clubs."""
