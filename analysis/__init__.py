"""Studies on the public API. `python -m analysis` writes each one to reports/."""
