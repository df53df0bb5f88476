"""How a network player learns Clubs."""

from bisect import bisect
from dataclasses import replace
from pathlib import Path

import numpy as np

from clubs_sim.clubs.play.state import BID, FOLLOW, LEAD, MELD, State
from clubs_sim.clubs.players import critic
from clubs_sim.clubs.players import features_1 as old
from clubs_sim.clubs.players.features import BIDDING
from clubs_sim.clubs.players.meld_features import MELDING
from clubs_sim.clubs.players.trick_features import FOLLOWING, LEADING
from clubs_sim.clubs.rules import MAX_TRICKS, Clubs
from clubs_sim.model.learning import Features, Learning

_BONUSES = 0, 0, 20, 50, 100, 200, 1000, 1000


def _rule_features(rules: Clubs) -> Features:
    bonuses = rules.out_bonus, rules.contract_bonus, rules.no_club_penalty
    return (
        *(bisect((10, 35, 75, 150, 400), bonus) for bonus in bonuses),
        bisect((1, 4, 8, 15, 40), rules.shortfall_penalty),
        rules.natural_club_first,
        rules.second_joker_wins,
    )


def _nearest(rules: Clubs) -> str:
    table = "partners" if rules.partners else str(rules.players)
    is_honest = table == "4" and rules.shortfall_penalty >= 4
    return "honest-bids" if is_honest else table


def _familiar(rules: Clubs) -> dict[str, range]:
    """From about half to twice what the nearest weights were mostly trained with."""
    is_honest = _nearest(rules) == "honest-bids"
    return {
        "target": range(250, 2001),
        "out_bonus": range(20, 101),
        "no_club_penalty": range(20, 101),
        "contract_bonus": range(50, 201),
        "shortfall_penalty": range(4, 21) if is_honest else range(4),
        "max_tricks": range(20, MAX_TRICKS + 1),
    }


def _other_rules(rules: Clubs, rng: np.random.Generator) -> Clubs:
    def changed(usual: int, *others: int) -> int:
        return int(rng.choice(others)) if rng.random() < 0.35 else usual

    return replace(
        rules,
        target=changed(rules.target, 1, 100, 250, 1000, 1000, 2000),
        out_bonus=changed(rules.out_bonus, *_BONUSES),
        contract_bonus=changed(rules.contract_bonus, *_BONUSES),
        no_club_penalty=changed(rules.no_club_penalty, *_BONUSES),
        shortfall_penalty=changed(rules.shortfall_penalty, 0, 2, 5, 10, 10, 20, 100),
        natural_club_first=rng.random() < 0.3,
        second_joker_wins=rng.random() < 0.3,
        max_tricks=changed(rules.max_tricks, 1, 2, 4, 8, *[rules.max_tricks] * 4),
    )


LEARNING: Learning[Clubs, State] = Learning(
    editions={
        1: {BID: old.BIDDING, LEAD: old.LEADING, FOLLOW: old.FOLLOWING, MELD: old.MELDING},
        2: {BID: BIDDING, LEAD: LEADING, FOLLOW: FOLLOWING, MELD: MELDING},
    },
    rule_features=_rule_features,
    sharpness=8,
    folder=Path(__file__).with_name("weights"),
    nearest=_nearest,
    familiar=_familiar,
    other_rules=_other_rules,
    critic_features=critic.seat_features,
)
