"""From finished hands of Clubs to tables."""
