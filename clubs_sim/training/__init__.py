"""Training a network player, by self-play or against a given player."""
