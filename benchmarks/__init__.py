"""Measurements of speed and strength. They may use the internals of the package."""
