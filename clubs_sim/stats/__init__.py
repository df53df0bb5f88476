"""Tallies, intervals and tidy tables, from plain counts."""
