"""Buck Euchre: Euchre's bidding, and then the code of Dirty Clubs. Only `kit` is public."""
