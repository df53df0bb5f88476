"""The bid card of Dirty Clubs, and its table of every hand."""
