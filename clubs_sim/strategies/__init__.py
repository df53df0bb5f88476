"""What users give as a strategy, and the player that each stands for."""
