"""What the entry points return: result classes, their plots and their saved files."""
