"""Perfect play in Dirty Clubs, with all cards open."""
