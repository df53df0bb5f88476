"""Practice against the computer, and the review of hands that were played."""
