"""The bid card of Clubs."""
