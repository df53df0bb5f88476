"""Fits the weights of `strong` by policy iteration. Internal; run as a module."""
