"""`clubs-sim web`: the pages for card players. They show what the features give, and no more."""
