"""What a simulation of Dirty Clubs counts, and how that is shown."""
