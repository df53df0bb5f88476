"""Players as the engine meets them: for each phase, a block function and its parameters."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any

import cloudpickle
import numpy as np
from numpy.typing import NDArray

from clubs_sim.core import stages
from clubs_sim.core.blame import compile_failure, definition
from clubs_sim.core.blocks import READ_AHEAD
from clubs_sim.core.game import Game, Phase
from clubs_sim.core.kernel import block_function
from clubs_sim.core.options import Rules
from clubs_sim.core.reach import fingerprint

Params = NDArray[np.float64]


@dataclass(frozen=True)
class Policy:
    function: int  # the address of a block function
    first: int = 0  # its two integers, which mostly say where its parameters lie
    second: int = 0
    keeps: object = None  # whatever those addresses point into
    rerun: Callable[[Any], object] | None = None  # the same decision in Python, to explain a fault
    failure: Callable[[], None] | None = None  # raises what went wrong in a policy that is Python
    source: str = ""  # where it is defined, likewise


class Player(ABC):
    name: str

    @property
    @abstractmethod
    def version(self) -> str:
        """Changes whenever the play may."""

    @abstractmethod
    def policy(self, game: Game, rules: Rules, phase: Phase) -> Policy: ...

    def __reduce__(self) -> tuple[Any, ...]:
        # By value, because a worker cannot import a notebook's or a loose file's functions.
        return _unpickled, (type(self), cloudpickle.dumps(vars(self)))


def _unpickled(kind: type[Player], fields: bytes) -> Player:
    return kind(**cloudpickle.loads(fields))


def digest(*parts: object) -> str:
    content = b"\0".join(
        p.tobytes() if isinstance(p, np.ndarray) else str(p).encode() for p in parts
    )
    return hashlib.sha256(content).hexdigest()[:12]


@dataclass(frozen=True, eq=False)
class ScalarPlayer(Player):
    """Plain functions of `(view, params)`, one per decision. `base` makes the other decisions."""

    name: str
    functions: Mapping[str, Any]
    params: Params = field(default_factory=lambda: np.zeros(0))
    base: Player | None = None
    edition: str = ""  # a built-in's stated version; others go by their code

    @property
    def version(self) -> str:
        code = self.edition or sorted((k, fingerprint(f)) for k, f in self.functions.items())
        return digest(code, self.params, self.base.version if self.base else "")

    def policy(self, game: Game, rules: Rules, phase: Phase) -> Policy:
        choose = self.functions.get(phase.decision)
        if choose is None:
            assert self.base is not None, f"{self.name} has no {phase.decision} and no base"
            return self.base.policy(game, rules, phase)
        with compile_failure(self.name, choose):
            function = block_function(stages.deciding(choose, game.layout.word_bits), game.layout)
        padded = np.concatenate([self.params, np.zeros(READ_AHEAD)])
        return Policy(
            function,
            padded.ctypes.data,
            len(self.params),
            keeps=padded,
            rerun=lambda view: choose(view, self.params),
            source=f" ({definition(choose)})",
        )


def functions_of(module: ModuleType, phases: Iterable[Phase]) -> dict[str, Any]:
    """A module's function for each decision."""
    return {phase.decision: getattr(module, phase.decision) for phase in phases if phase.decision}


def looked_up(params: Params, place: int) -> int:
    """An entry of a table. Idle lanes ask too, about places that may not exist."""
    return int(params[min(max(place, 0), len(params) - 1)])
