"""`Position` and `replay`: single hands, and their records."""
