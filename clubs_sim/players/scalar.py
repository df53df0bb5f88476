"""A player made of plain functions of one hand, as `basic` and users' strategies are."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from clubs_sim.engine import stages
from clubs_sim.engine.compiler.code_scan import fingerprint
from clubs_sim.engine.kernel import block_function
from clubs_sim.engine.user_errors import compile_failure, definition
from clubs_sim.model.blocks import READ_AHEAD
from clubs_sim.model.game import Game, Phase
from clubs_sim.model.options import Rules
from clubs_sim.model.player import Player, Policy, digest

Params = NDArray[np.float64]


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
