"""What a simulation of Clubs counts, and how that is shown."""
