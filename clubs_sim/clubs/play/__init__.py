"""The numbered rules of Clubs, and its moves as text."""
