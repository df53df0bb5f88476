"""Players whose moves come from trained networks: `strong`, and those of `train`."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

from clubs_sim.engine.routines import Routine, block_routine
from clubs_sim.model.layout import Layout
from clubs_sim.model.learning import MOST_MOVES, Learning, Senses
from clubs_sim.model.options import Rules, rule_text
from clubs_sim.model.phase import Phase
from clubs_sim.model.player import Player, Policy, digest, other_rules_note
from clubs_sim.model.state import HandState
from clubs_sim.players.drawing import ARGUMENTS, drawer
from clubs_sim.players.layers import packed
from clubs_sim.players.rating import chooser
from clubs_sim.players.weights import Weights, plain_ratings, shape_of
from clubs_sim.players.weights_file import load_weights


@dataclass(frozen=True, eq=False)
class Rater(Player):
    """A player that rates its moves with networks."""

    name: str
    learning: Learning[Any, Any]  # of either game

    @abstractmethod
    def weights_for(self, layout: Layout, rules: Rules) -> Weights: ...

    def expect(self, layout: Layout, rules: Rules, phase: Phase) -> None:
        _choosing(self.learning.senses[phase.flag], layout).expect(layout)
        _drawing(self.weights_for(layout, rules).width).expect(layout)

    def policy(self, layout: Layout, rules: Rules, phase: Phase) -> Policy:
        senses, weights = self.learning.senses[phase.flag], self.weights_for(layout, rules)
        rule_facts = self.learning.rule_facts(rules)
        shape = shape_of(senses, layout, rule_facts, weights.width)
        rows = packed(weights.matrices[senses.name], shape, rule_facts)
        network = np.array([rows.ctypes.data, weights.sharpness, 0], np.int64)
        functions = _choosing(senses, layout).address, _drawing(weights.width).address
        return Policy(*functions, network.ctypes.data, keeps=rows, network=network)

    def ranked_moves(self, layout: Layout, rules: Rules, state: HandState) -> list[int]:
        """The moves that it rates in one hand, best first."""
        senses, weights = self.learning.senses[state.phase], self.weights_for(layout, rules)
        room, rule_facts = np.zeros(MOST_MOVES, np.int64), self.learning.rule_facts(rules)
        moves, notes = room[: senses.list_moves(state, room)].tolist(), senses.notes(state)
        ratings = plain_ratings(
            shape_of(senses, layout, rule_facts, weights.width),
            weights.matrices[senses.name],
            rule_facts + senses.table_facts(state),
            [senses.move_facts(notes, move) for move in moves],
        )
        return [moves[number] for number in np.argsort(-ratings, kind="stable")]


@dataclass(frozen=True, eq=False)
class NetworkPlayer(Rater):
    """With one set of weights, whatever the rules."""

    weights: Weights

    @property
    def version(self) -> str:
        matrices = (matrix for _, matrix in sorted(self.weights.matrices.items()))
        return digest("network", self.weights.sharpness, *matrices)

    def weights_for(self, layout: Layout, rules: Rules) -> Weights:
        return self.weights

    def made_for_others(self, rules: Rules) -> str:
        if self.weights.rules is None:
            return f"{self.name} does not say which rules it was trained for."
        return other_rules_note(self.name, self.weights.rules, rules)


@dataclass(frozen=True, eq=False)
class ShippedPlayer(Rater):
    """With those of the package's weights that were trained for the nearest rules."""

    @property
    def version(self) -> str:
        return _version_of(self.learning.folder)

    def weights_for(self, layout: Layout, rules: Rules) -> Weights:
        file = self.learning.shipped(rules)
        if file not in _shipped_weights:
            _shipped_weights[file] = load_weights(file, self.learning, layout, rules)
        return _shipped_weights[file]

    def made_for_others(self, rules: Rules) -> str:
        far = [
            rule_text(rules, option, [value])
            for option, usual in self.learning.familiar(rules).items()
            if (value := getattr(rules, option)) not in usual
        ]
        if not far:
            return ""
        return (
            f"{self.name} was not trained for rules like these, and may play poorly: "
            f"{', '.join(far)}. `clubs-sim train` fits a player to them."
        )


_shipped_weights: dict[Path, Weights] = {}


@cache
def _version_of(folder: Path) -> str:
    files = sorted(folder.glob("*.npz"))
    return digest("network", *(np.fromfile(file, np.uint8) for file in files))


@cache
def _choosing(senses: Senses, layout: Layout) -> Routine:
    return block_routine(chooser(senses, layout), layout, is_short=False)


@cache
def _drawing(width: int) -> Routine:
    return Routine(drawer(width), ARGUMENTS)
