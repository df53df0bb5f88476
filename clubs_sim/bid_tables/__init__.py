"""Bid tables: making them, checking them, showing them, and playing by them."""
