"""What advice and `search` must know about Clubs."""
