"""`advise` and `search`: playing moves out, and ranking them."""
