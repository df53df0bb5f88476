"""What a game is: its typed parts, options, state, chance, and one hand in plain Python."""
