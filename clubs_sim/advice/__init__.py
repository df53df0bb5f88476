"""Looking ahead: hidden cards, rollouts, advice, the search player and bid tables."""
