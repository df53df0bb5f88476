"""Playing many hands and games, on threads or a cluster, and reading their records."""
