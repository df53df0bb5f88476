"""Long work in chunks, on threads or a cluster, and its progress."""
