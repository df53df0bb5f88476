"""The file that results are saved in: its shape, and its earlier formats."""
