"""A player whose decisions come from fitted networks."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, Generic, cast

import numpy as np

from clubs_sim.engine.kernel import block_function
from clubs_sim.model.layout import Layout
from clubs_sim.model.options import R, Rules
from clubs_sim.model.phase import Phase
from clubs_sim.model.player import Player, Policy, digest
from clubs_sim.players.network import Menu, Weights, judging


@dataclass(frozen=True, eq=False)
class FittedPlayer(Player, Generic[R]):
    name: str
    edition: str
    menus: Mapping[int, Menu]  # by phase
    table_of: Callable[[R], str]  # names the kind of table, each of which has its own weights
    rule_inputs: Callable[[R], tuple[int, ...]]
    file: Path
    tables: Sequence[R]  # one of each kind, to fit on
    practice_rules: Callable[[R, np.random.Generator], R]
    shortcut: Callable[[R, int], Player | None] | None = None  # for a choice that is always clear
    trial_weights: Mapping[str, Weights] = field(default_factory=dict)  # by menu, while fitting

    @property
    def version(self) -> str:
        stored = (matrix for _, pair in sorted(load_weights(self.file).items()) for matrix in pair)
        return digest(self.edition, *stored)

    def policy(self, layout: Layout, rules: Rules, phase: Phase) -> Policy:
        rules = cast(R, rules)
        if self.shortcut and (simpler := self.shortcut(rules, phase.flag)):
            return simpler.policy(layout, rules, phase)
        menu = self.menus[phase.flag]
        key = f"{self.table_of(rules)}.{menu.name}"
        weights = self.trial_weights.get(menu.name) or load_weights(self.file)[key]
        weights.check_shape(len(self.rule_inputs(rules)), *_sizes(menu, layout))
        packed = weights.packed(self.rule_inputs(rules))
        return Policy(
            _judge(menu, layout), packed.ctypes.data, weights.hidden.shape[1], keeps=packed
        )


_sizes = lru_cache(maxsize=64)(Menu.sizes)


@lru_cache(maxsize=64)
def _judge(menu: Menu, layout: Layout) -> int:
    return block_function(judging(menu, layout), layout, is_short=False)


@cache
def load_weights(file: Path) -> dict[str, Weights]:
    with np.load(file) as stored:
        keys = {name.rpartition(".")[0] for name in stored.files}
        return {
            key: Weights(*(stored[f"{key}.{part}"] for part in Weights._fields)) for key in keys
        }


def save_weights(file: Path, weights: Mapping[str, Weights]) -> None:
    arrays: dict[str, Any] = {
        f"{key}.{part}": matrix
        for key, pair in sorted(weights.items())
        for part, matrix in pair._asdict().items()
    }
    np.savez_compressed(file, **arrays)
    load_weights.cache_clear()
