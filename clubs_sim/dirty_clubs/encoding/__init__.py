"""Dirty Clubs as a model meets it. The actions and columns are public, and must never change."""
