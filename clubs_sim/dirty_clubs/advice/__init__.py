"""What advice and `search` must know about Dirty Clubs."""
