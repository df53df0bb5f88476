"""Plays batches of hands in compiled code, for any game and any players."""
