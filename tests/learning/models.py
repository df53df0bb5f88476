"""Small policies for the tests."""

import numpy as np


def any_legal(step):
    """A legal action in each row, which `view.random` picks."""
    rows, actions = np.nonzero(step.mask)
    choices = np.bincount(rows)
    return actions[np.cumsum(choices) - 1 - step.view["random"] % choices]


def first_legal(step):
    return step.mask.argmax(axis=1)
