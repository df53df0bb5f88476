"""`solve`: play with open cards."""
