"""Hands as arrays for a model: the games behind `Env`, and a policy as a player."""
