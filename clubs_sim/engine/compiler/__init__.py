"""Turns plain Python functions into cached machine code. The only package that imports numba."""
