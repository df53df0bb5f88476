"""`clubs-sim report`."""


def report() -> None:
    """All of a result on one page."""
