"""Weighing moves from what one seat knows: hidden cards, rollouts, ranking and `search`."""
