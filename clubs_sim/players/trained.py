"""Players whose moves come from trained networks: `strong`, and those of `train`."""

from abc import abstractmethod
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from clubs_sim.engine.batch import Batch
from clubs_sim.engine.driver import stage_job
from clubs_sim.engine.routines import Routine, block_routine
from clubs_sim.model.arrays import Ints
from clubs_sim.model.layout import Layout
from clubs_sim.model.learning import MOST_MOVES, FeatureSet, Learning
from clubs_sim.model.options import Rules, rule_text
from clubs_sim.model.phase import Phase
from clubs_sim.model.player import Player, Policy, digest, other_rules_note
from clubs_sim.model.state import ASKED, HandState
from clubs_sim.players.layers import Longs, forward_pass, packed
from clubs_sim.players.network_stage import network_stage
from clubs_sim.players.sampling import sample
from clubs_sim.players.weights import Weights, load_weights, shape_of

_HEARD = 4  # after a network's three words and a count, `_copy_logits` writes each move and logit


@dataclass(frozen=True, eq=False)
class Rater(Player):
    """A player whose networks give each of its moves a logit."""

    name: str
    learning: Learning[Any, Any]  # of either game

    @abstractmethod
    def weights_for(self, layout: Layout, rules: Rules) -> Weights: ...

    def expect(self, layout: Layout, rules: Rules, phase: Phase) -> None:
        _stage(self.learning.feature_sets[phase.flag], layout).expect(layout)
        forward_pass(self.weights_for(layout, rules).width).expect(layout)
        sample.expect(layout)

    def policy(self, layout: Layout, rules: Rules, phase: Phase) -> Policy:
        return _policy(self, layout, rules, phase.flag)

    def logits(self, layout: Layout, rules: Rules, state: HandState) -> dict[int, int]:
        """Each candidate move in one hand, with its logit in fixed point. A lone move gets 0."""
        policy = _remembered_policy(self, layout, rules, state.phase)
        assert policy.network is not None
        network = np.zeros(_HEARD + 2 * MOST_MOVES, np.int64)
        network[:3] = *policy.network[:2], _logit_copier(layout).address
        hand = Batch.of(layout, state, 1)
        hand["move"] = ASKED
        stage_job(hand, policy.function, policy.first, network.ctypes.data).do()
        heard = network[_HEARD:].reshape(-1, 2)[: network[_HEARD - 1]]
        return dict(heard.tolist()) or {int(hand["move"][0]): 0}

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
def _stage(feature_set: FeatureSet, layout: Layout) -> Routine:
    return block_routine(network_stage(feature_set, layout), layout, is_short=False)


def _policy(player: Rater, layout: Layout, rules: Rules, phase: int) -> Policy:
    feature_set, weights = player.learning.feature_sets[phase], player.weights_for(layout, rules)
    rule_features = player.learning.rule_features(rules)
    shape = shape_of(feature_set, layout, rule_features, weights.width)
    rows = packed(weights.matrices[feature_set.name], shape, rule_features)
    stage = _stage(feature_set, layout).address
    routines = np.array([forward_pass(weights.width).address, sample.address], np.int64)
    network = np.array([rows.ctypes.data, weights.sharpness, 0], np.int64)
    addresses = routines.ctypes.data, network.ctypes.data
    return Policy(stage, *addresses, keeps=(rows, routines), network=network)


_remembered_policy = lru_cache(maxsize=16)(_policy)  # packing takes longer than one decision


@cache
def _logit_copier(layout: Layout) -> Routine:
    word = np.uint32 if layout.word_bits == 32 else np.int64
    return Routine(_copy_logits, (int, np.int64, int, int, word, np.int32, int))


def _copy_logits(
    _block: int, network: Ints, _lanes: int, _owners: int, moves: Ints, logits: Longs, listed: int
) -> int:
    """A listener for a lone hand."""
    network[_HEARD - 1] = listed
    for place in range(listed):
        network[_HEARD + 2 * place], network[_HEARD + 2 * place + 1] = moves[place], logits[place]
    return 0
