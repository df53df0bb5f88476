"""The numbered rules of Dirty Clubs, and its moves as text."""
