"""What both games stand on: cards, chance, state, the compiler and the engine."""
