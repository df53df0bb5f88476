"""Tallies, intervals and tidy tables, from plain counts. Imports nothing else of the package."""
