"""Players whose moves come from trained networks: `strong`, and those of `train`."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from clubs_sim.engine.batch import Batch
from clubs_sim.engine.driver import stage_job
from clubs_sim.engine.routines import Routine, block_routine
from clubs_sim.model.arrays import Ints
from clubs_sim.model.layout import Layout
from clubs_sim.model.learning import FeatureSet, Learning
from clubs_sim.model.options import Rules, rule_text
from clubs_sim.model.phase import Phase
from clubs_sim.model.player import Player, Policy, digest, other_rules_note
from clubs_sim.model.state import ASKED, HandState
from clubs_sim.players.layers import packed
from clubs_sim.players.network_stage import (
    LINE,
    LINE_WORDS,
    LINES,
    LISTENER,
    LOGIT,
    MOVE,
    NETWORK_WORDS,
    listener_kinds,
    network_stage,
    shared_routines,
)
from clubs_sim.players.weights import Weights, load_weights, shape_of

_LISTED = NETWORK_WORDS  # where `_count_lines` writes


@dataclass(frozen=True, eq=False)
class Rater(Player):
    """A player whose networks give each of its moves a logit."""

    name: str
    learning: Learning[Any, Any]  # of any game

    @abstractmethod
    def weights_for(self, layout: Layout, rules: Rules) -> Weights: ...

    def expect(self, layout: Layout, rules: Rules, phase: Phase) -> None:
        weights = self.weights_for(layout, rules)
        feature_set = self.learning.editions[weights.edition][phase.flag]
        _stage(feature_set, layout.for_rules(rules), weights.width).expect(layout)
        for routine in shared_routines(layout, weights.width):
            routine.expect(layout)

    def policy(self, layout: Layout, rules: Rules, phase: Phase) -> Policy:
        return _policy(self, layout, rules, phase.flag)

    def logits(self, layout: Layout, rules: Rules, state: HandState) -> dict[int, int]:
        """Each candidate move in one hand, with its logit in fixed point."""
        policy = _remembered_policy(self, layout, rules, state.phase)
        network = heard_by(_line_counter(layout), policy, [0])
        hand = Batch.of(layout, state, 1)
        hand["move"] = ASKED
        stage_job(hand, policy.function, network.ctypes.data).do()
        lines = network[-LINE_WORDS:].reshape(-1, LINE)[: network[_LISTED]]
        return dict(lines[:, [MOVE, LOGIT]].tolist())

    def ranked_moves(self, layout: Layout, rules: Rules, state: HandState) -> list[int]:
        """The candidate moves in one hand, best first."""
        logits = self.logits(layout, rules, state)
        return sorted(logits, key=lambda move: -logits[move])


@dataclass(frozen=True, eq=False)
class NetworkPlayer(Rater):
    """With one set of weights, whatever the rules."""

    weights: Weights

    @property
    def version(self) -> str:
        matrices = (matrix for _, matrix in sorted(self.weights.matrices.items()))
        return digest("network 2", self.weights.sharpness, *matrices)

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
def _stage(feature_set: FeatureSet, layout: Layout, width: int) -> Routine:
    return block_routine(network_stage(feature_set, layout, width), layout, is_short=False)


def _policy(player: Rater, layout: Layout, rules: Rules, phase: int) -> Policy:
    weights, rule_features = player.weights_for(layout, rules), player.learning.rule_features(rules)
    feature_set = player.learning.editions[weights.edition][phase]
    shape = shape_of(feature_set, layout, rule_features, weights.width)
    rows = packed(weights.matrices[feature_set.name], shape, rule_features)
    shared = [routine.address for routine in shared_routines(layout, weights.width)]
    network = np.array([rows.ctypes.data, weights.sharpness, 0, 0, *shared], np.int64)
    stage = _stage(feature_set, layout.for_rules(rules), weights.width).address
    return Policy(stage, network.ctypes.data, keeps=rows, network=network)


_remembered_policy = lru_cache(maxsize=16)(_policy)  # packing takes longer than one decision


def heard_by(listener: Routine, policy: Policy, words: ArrayLike) -> Ints:
    """The policy's network with a listener, and some words for that to read or write."""
    assert policy.network is not None
    own = NETWORK_WORDS + np.size(words)
    network = np.empty(own + LINE_WORDS, np.int64)
    network[:NETWORK_WORDS], network[NETWORK_WORDS:own] = policy.network, words
    network[LISTENER], network[LINES] = listener.address, network[own:].ctypes.data
    return network


@cache
def _line_counter(layout: Layout) -> Routine:
    return Routine(_count_lines, listener_kinds(layout))


def _count_lines(
    _block: int, _lane: int, network: Ints, _lines: int, listed: int, picked: int, _table: int
) -> int:
    network[_LISTED] = listed
    return picked
