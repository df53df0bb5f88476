"""Results and their files: saving, resuming, opening and merging."""
