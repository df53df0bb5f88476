"""From finished hands of Dirty Clubs to tables."""
