"""What a model is shown: a row for each hand, with only what its mover may know."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from clubs_sim.engine.batch import Batch
from clubs_sim.inputs.errors import quoted
from clubs_sim.model.arrays import Flags, Ints
from clubs_sim.model.state import fields_of


class Views(Mapping[str, Ints]):
    """The fields of many views, each made into an array when it is read."""

    def __init__(self, shown: Batch) -> None:
        """`shown` has nothing hidden in it, and each view's `random` in the place of `move`."""
        self._shown, self._fields = shown, fields_of(shown.layout.view)

    def __getitem__(self, name: str) -> Ints:
        shown = self._shown
        if name == "random":
            return shown["move"]
        if name not in self._fields:
            raise KeyError(f"the view has no field {quoted(name)}")
        if self._fields[name].by_seat:
            return np.column_stack([np.zeros(shown.size, np.int64), shown[name]])
        return shown[name]

    def __iter__(self) -> Iterator[str]:
        return iter([*self._fields, "random"])

    def __len__(self) -> int:
        return len(self._fields) + 1

    def __repr__(self) -> str:
        return f"<arrays by name: {', '.join(self)}>"


@dataclass(frozen=True, eq=False)
class Step:
    """A decision in each of many games, and what has ended since the last. `Env` describes it."""

    observation: NDArray[np.float32]
    mask: Flags
    view: Mapping[str, Ints]
    seat: Ints
    player: Ints
    hand_over: Flags
    points: Ints
    game_over: Flags
    won: Flags
    _finals: tuple[Ints, NDArray[np.float32]] | None = field(default=None, repr=False)  # by row

    @property
    def terminated(self) -> Flags:
        """Whether a game has just been won."""
        return np.asarray(self.won.any(axis=1))

    @property
    def truncated(self) -> Flags:
        """Whether a game has just been cut off by `max_hands`."""
        return self.game_over & ~self.terminated

    @cached_property
    def final_observation(self) -> NDArray[np.float32]:
        """A game that has just ended, as the player who acted last sees it; or else zeros."""
        final = np.zeros_like(self.observation)  # so large that only its readers should pay for it
        if self._finals:
            rows, observations = self._finals
            final[rows] = observations
        return final
