"""Clubs as a model meets it. The actions and columns are public, so they must never change."""
