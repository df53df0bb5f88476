"""Text, plots and pages, from DataFrames alone. Imports nothing else of the package."""
