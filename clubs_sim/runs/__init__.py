"""Long jobs: simulations and matches, in chunks, on threads or a cluster."""
