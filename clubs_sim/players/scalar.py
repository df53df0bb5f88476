"""A player made of plain functions of one hand, as `basic` and users' strategies are."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from types import FunctionType, ModuleType
from typing import cast

import numpy as np

from clubs_sim.engine import stages
from clubs_sim.engine.batch import Batch
from clubs_sim.engine.compile_errors import compile_failure, warn_of_unseeded_draws
from clubs_sim.engine.compiler.code_scan import unseeded_draws
from clubs_sim.engine.compiler.fingerprints import code_version
from clubs_sim.engine.routines import Routine, block_routine, traced_failure
from clubs_sim.engine.user_errors import definition
from clubs_sim.model.arrays import Params
from clubs_sim.model.blocks import READ_AHEAD, Block, view_of
from clubs_sim.model.layout import Layout
from clubs_sim.model.options import Rules
from clubs_sim.model.phase import Phase
from clubs_sim.model.player import Decision, Player, Policy, digest, other_rules_note
from clubs_sim.model.state import HandState, S


@dataclass(frozen=True, eq=False)
class ScalarPlayer(Player):
    """Plain functions of `(view, params)`, one per decision. `base` makes the other decisions."""

    name: str
    functions: Mapping[str, Decision]
    params: Params = field(default_factory=lambda: np.zeros(0))
    base: Player | None = None
    edition: str = ""  # a built-in's stated version; others go by their code
    made_for: Rules | None = None  # of a bid table
    is_table: bool = False

    @property
    def version(self) -> str:
        functions = cast(Mapping[str, FunctionType], self.functions)
        code = self.edition or sorted((k, code_version(f)) for k, f in functions.items())
        return digest(code, self.params, self.base.version if self.base else "")

    @property
    def repeats(self) -> bool:
        functions = cast(Iterable[FunctionType], self.functions.values())
        draws = not self.edition and any(any(unseeded_draws(each)) for each in functions)
        return not draws and (self.base is None or self.base.repeats)

    @property
    def slowness(self) -> int:
        return self.base.slowness if self.base else 1

    def made_for_others(self, rules: Rules) -> str:
        if self.is_table and self.made_for is None:
            return f"{self.name} does not say which rules it was made for."
        own = other_rules_note(self.name, self.made_for, rules)
        return own or (self.base.made_for_others(rules) if self.base else "")

    def expect(self, layout: Layout, rules: Rules, phase: Phase) -> None:
        choose = self.functions.get(phase.decision)
        if choose is None and self.base:
            self.base.expect(layout, rules, phase)
        elif choose and self.edition:
            _built_in(choose, layout.for_rules(rules)).expect(layout)

    def policy(self, layout: Layout, rules: Rules, phase: Phase) -> Policy:
        choose = self.functions.get(phase.decision)
        if choose is None:
            assert self.base is not None, f"{self.name} has no {phase.decision} and no base"
            return self.base.policy(layout, rules, phase)
        if self.edition:
            function = _built_in(choose, layout.for_rules(rules)).address
        else:
            warn_of_unseeded_draws(self.name, cast(FunctionType, choose))
            with compile_failure(self.name, cast(FunctionType, choose)):
                function = _asking(choose, layout).address
        padded = np.concatenate([self.params, np.zeros(READ_AHEAD)])
        return Policy(
            function,
            padded.ctypes.data,
            len(self.params),
            keeps=padded,
            rerun=lambda view: choose(view, self.params),
            trace=lambda state: _traced(choose, Batch.of(layout, state, 1), self.params),
            source=f" ({definition(choose)})",
        )


def _asking(choose: Decision, layout: Layout) -> Routine:
    return block_routine(stages.deciding(choose, layout.word_bits), layout)


_built_in = cache(_asking)  # a user's function may read what has since changed, but ours never do


def _traced(choose: Decision, hand: Batch, params: Params) -> str:
    def decide(block: Block[HandState], params: Params) -> int:
        return choose(view_of(block[0]), params)

    return traced_failure(decide, hand, params)


def functions_of(module: ModuleType, phases: Iterable[Phase[S]]) -> dict[str, Decision]:
    """A module's function for each decision."""
    return {phase.decision: getattr(module, phase.decision) for phase in phases if phase.decision}


def looked_up(params: Params, place: int) -> int:
    """An entry of a table. Idle lanes ask too, about places that may not exist."""
    return int(params[min(max(place, 0), len(params) - 1)])
