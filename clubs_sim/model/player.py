"""Players as the engine meets them: for each phase, a block function and its parameters."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import cloudpickle
import numpy as np

from clubs_sim.model.arrays import Ints, Params
from clubs_sim.model.layout import Layout
from clubs_sim.model.options import Rules, describe_rules, plain_rules
from clubs_sim.model.phase import Phase
from clubs_sim.model.state import HandState, SeatView

Decision = Callable[[Any, Params], int]  # a strategy's function, of any game's view


@dataclass(frozen=True)
class Policy:
    function: int  # the address of a block function
    first: int = 0  # its two integers, which mostly say where its parameters lie
    second: int = 0
    keeps: object = None  # whatever those addresses point into
    network: Ints | None = None  # what `first` points to, if it has a network
    rerun: Callable[[SeatView], int] | None = None  # the same in Python, to explain a fault
    trace: Callable[[HandState], str] | None = None  # why it fails compiled, though not in Python
    source: str = ""  # where it is defined, likewise


class Player(ABC):
    name: str

    @property
    @abstractmethod
    def version(self) -> str:
        """Changes whenever the play may."""

    @property
    def repeats(self) -> bool:
        """Whether one seed always gives the same play."""
        return True

    @property
    def slowness(self) -> int:
        """Roughly how many times as long it takes over a move as `strong` does, at the most."""
        return 1

    def made_for_others(self, rules: Rules) -> str:
        """A sentence on the rules that it was made for, if they are not these."""
        return ""

    def expect(self, layout: Layout, rules: Rules, phase: Phase) -> None:  # noqa: B027 - optional
        """Announce the routines that `policy` will need."""

    @abstractmethod
    def policy(self, layout: Layout, rules: Rules, phase: Phase) -> Policy: ...

    def __reduce__(self) -> tuple[object, ...]:
        # By value, because a worker cannot import a notebook's or a loose file's functions.
        return _unpickled, (type(self), cloudpickle.dumps(vars(self)))


def other_rules_note(name: str, made_for: Rules | None, rules: Rules) -> str:
    if made_for is None or plain_rules(made_for) == plain_rules(rules):
        return ""
    return f"{name} was made for other rules, and may play poorly here: {describe_rules(made_for)}."


def rule_notes(players: Sequence[Player], rules: Rules) -> list[str]:
    """On those that were made for other rules."""
    notes = dict.fromkeys(player.made_for_others(rules) for player in players)
    return [note for note in notes if note]


def with_seat(players: Sequence[Player], seat: int, player: Player) -> list[Player]:
    """The same table with another player in one seat."""
    return [player if number == seat else each for number, each in enumerate(players, 1)]


def _unpickled(kind: type[Player], fields: bytes) -> Player:
    return kind(**cloudpickle.loads(fields))


def digest(*parts: object) -> str:
    content = b"\0".join(
        p.tobytes() if isinstance(p, np.ndarray) else str(p).encode() for p in parts
    )
    return hashlib.sha256(content).hexdigest()[:12]
