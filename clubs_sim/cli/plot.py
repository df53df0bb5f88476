"""`clubs-sim plot`."""


def plot() -> None:
    """How are the scores distributed?"""
