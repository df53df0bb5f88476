"""Clubs, a game of bids, tricks and melds. Only `kit` is public."""
