"""How a network player learns Buck Euchre."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from clubs_sim.buck_euchre.players import features
from clubs_sim.buck_euchre.rules import BuckEuchre
from clubs_sim.buck_euchre.state import DISCARD, State
from clubs_sim.dirty_clubs.play.state import BID, FOLLOW, LEAD, STAY
from clubs_sim.dirty_clubs.players.learning import changed, penalty_feature, switched
from clubs_sim.model.learning import Features, Learning

_FEATURE_SETS = {
    BID: features.CALLING,
    DISCARD: features.DISCARDING,
    STAY: features.STAYING,
    LEAD: features.LEADING,
    FOLLOW: features.FOLLOWING,
}


def _rule_features(rules: BuckEuchre) -> Features:
    penalties = map(penalty_feature, (rules.set_penalty, rules.no_trick_penalty))
    return *penalties, rules.no_trump, rules.stick_the_dealer, rules.called_clubs_dirty


def _other_rules(rules: BuckEuchre, rng: np.random.Generator) -> BuckEuchre:
    return replace(
        rules,
        start_score=changed(rng, rules.start_score, 5, 10, 15, 21, 50),
        set_penalty=changed(rng, rules.set_penalty, 0, 1, 2, 3, 8, 20, 100),
        no_trick_penalty=changed(rng, rules.no_trick_penalty, 0, 0, 1, 2, 3, 10, 20, 100),
        no_trump=switched(rng, rules.no_trump),
        stick_the_dealer=switched(rng, rules.stick_the_dealer),
        called_clubs_dirty=switched(rng, rules.called_clubs_dirty),
    )


LEARNING: Learning[BuckEuchre, State] = Learning(
    editions={1: _FEATURE_SETS},
    rule_features=_rule_features,
    sharpness=3,
    folder=Path(__file__).with_name("weights"),
    nearest=lambda rules: str(rules.players),
    familiar=lambda _: {
        "start_score": range(10, 51),
        "set_penalty": range(2, 11),
        "no_trick_penalty": range(2, 11),
    },
    other_rules=_other_rules,
    critic_features=None,
)
