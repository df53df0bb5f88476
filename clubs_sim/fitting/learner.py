"""One menu's network in floating point: its training, and its rounding to 16 bits."""

import numpy as np
from numpy.typing import NDArray

from clubs_sim.players.network import Weights

Floats = NDArray[np.float32]

_BATCH = 512
_FOCUS = 0.1  # candidates rated within about this many standard deviations of the best matter most
_FLOOR = 0.01  # the weight that the others keep, so that a wrong rating can still be mended
_AVERAGING = 0.1
_HEADROOM = 2.0  # between the largest sum seen in training and the end of the 16-bit range


def _with_bias(inputs: Floats) -> Floats:
    return np.hstack([np.ones((len(inputs), 1), np.float32), inputs])


class Learner:
    """Regresses each candidate's advantage over the others, by Adam (Kingma and Ba, 2015)."""

    def __init__(
        self, inputs: Floats, hidden: int, choices: int, chance: np.random.Generator
    ) -> None:
        self._centre, self._spread = inputs.mean(axis=0), np.maximum(inputs.std(axis=0), 0.5)
        width = inputs.shape[1] + 1
        first = chance.normal(0, width**-0.5, (width, hidden))
        self._layers = [first.astype(np.float32), np.zeros((hidden + 1, choices), np.float32)]
        self._averages = [layer.copy() for layer in self._layers]
        self._means = [np.zeros_like(layer) for layer in self._layers]
        self._squares = [np.zeros_like(layer) for layer in self._layers]
        self._steps = 0
        self._peaks = np.zeros(hidden, np.float32)
        self._peak_rating = 0.0

    def learn(
        self, inputs: Floats, rewards: Floats, rate: float, chance: np.random.Generator
    ) -> None:
        """One pass over samples. A reward is NaN where the candidate was not available."""
        order = chance.permutation(len(inputs))
        scaled = _with_bias((inputs[order] - self._centre) / self._spread)
        # Candidates along the first axis: numpy is slow at summing short rows.
        rewards = np.ascontiguousarray(rewards[order].T)
        available, rewards = ~np.isnan(rewards), np.nan_to_num(rewards)
        self._peaks *= 0.99
        for start in range(0, len(scaled), _BATCH):
            part = slice(start, start + _BATCH)
            self._step(self._gradients(scaled[part], rewards[:, part], available[:, part]), rate)
        # Each pass sees only a few sets of rules; averaging evens out their pull.
        for average, layer in zip(self._averages, self._layers, strict=True):
            average += max(_AVERAGING, 100 / (100 + self._steps)) * (layer - average)

    def _gradients(
        self, inputs: Floats, rewards: Floats, available: NDArray[np.bool_]
    ) -> list[Floats]:
        first, second = self._layers
        sums = first.T @ inputs.T
        units = np.maximum(sums, 0)
        ratings = second[1:].T @ units + second[0][:, None]
        self._peaks = np.maximum(self._peaks, np.abs(sums).max(axis=1))
        self._peak_rating = max(0.999 * self._peak_rating, float(np.abs(ratings).max()))

        best = np.where(available, ratings, -np.inf).max(axis=0)
        weights = (np.exp(np.clip((ratings - best) / _FOCUS, -20, 0)) + _FLOOR) * available
        weights /= weights.sum(axis=0)
        errors = ratings - rewards
        slopes = weights * (errors - (weights * errors).sum(axis=0)) / len(inputs)
        inner = second[1:] @ slopes * (sums > 0)
        return [(inner @ inputs).T, np.vstack([slopes.sum(axis=1), units @ slopes.T])]

    def _step(self, gradients: list[Floats], rate: float) -> None:
        self._steps += 1
        size = rate * (1 - 0.995**self._steps) ** 0.5 / (1 - 0.9**self._steps)
        for layer, mean, square, gradient in zip(
            self._layers, self._means, self._squares, gradients, strict=True
        ):
            mean += 0.1 * (gradient - mean)
            square += 0.005 * (gradient**2 - square)
            layer -= size * (mean / (np.sqrt(square) + 1e-8) + 0.003 * layer)

    def rounded(self) -> Weights:
        """Fixed-point weights for raw inputs. A sum may wrap on the way, if it ends in range."""
        first, second = (layer.astype(np.float64) for layer in self._averages)
        slopes = first[1:] / self._spread[:, None]
        largest = np.maximum(_HEADROOM * self._peaks, np.abs(slopes).max(axis=0))
        unit_scale = 32767 / np.maximum(largest, 1e-3)
        slopes = np.round(slopes * unit_scale)
        bias = np.round(first[0] * unit_scale - self._centre @ slopes)
        onward = second[1:] / unit_scale[:, None] * 65536
        scale = 32767 / max(np.abs(onward).max(), _HEADROOM * self._peak_rating, 1e-3)
        layers = np.vstack([bias, slopes]), np.round(np.vstack([second[0], onward]) * scale)
        return Weights(*(layer.astype(np.int64).astype(np.int16) for layer in layers))
