"""`review`, and a game with a person in it."""
