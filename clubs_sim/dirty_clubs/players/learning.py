"""How a network player learns Dirty Clubs."""

from bisect import bisect
from collections.abc import Container
from dataclasses import replace
from pathlib import Path

import numpy as np

from clubs_sim.dirty_clubs.play.state import BID, FOLLOW, LEAD, STAY, TRUMP, State
from clubs_sim.dirty_clubs.players import features
from clubs_sim.dirty_clubs.rules import DECKS, HAND_SIZE, DirtyClubs
from clubs_sim.model.learning import Features, Learning

_FEATURE_SETS = {
    BID: features.BIDDING,
    TRUMP: features.NAMING,
    STAY: features.STAYING,
    LEAD: features.LEADING,
    FOLLOW: features.FOLLOWING,
}


def penalty_feature(penalty: int) -> int:
    return bisect((1, 2, 3, 5, 7, 13, 30), penalty)


def changed(rng: np.random.Generator, usual: int, *others: int) -> int:
    return int(rng.choice(others)) if rng.random() < 0.4 else usual


def switched(rng: np.random.Generator, usual: bool) -> bool:
    return usual != (rng.random() < 0.25)


def _rule_features(rules: DirtyClubs) -> Features:
    return (
        DECKS.index(rules.deck),
        8 if rules.set_costs_bid else penalty_feature(rules.set_penalty),
        penalty_feature(rules.no_trick_penalty),
        rules.min_bid,
        rules.dealer_may_match,
        rules.stick_the_dealer,
        rules.bidder_leads,
        rules.drop_out,
        rules.called_clubs_dirty,
    )


def _nearest(rules: DirtyClubs) -> str:
    table = f"{rules.players}-no-trick" if rules.no_trick_penalty else str(rules.players)
    is_euchre = table == "4-no-trick" and rules.deck == 24 and rules.bidder_leads
    return "euchre-deck" if is_euchre else table


def _familiar(_rules: DirtyClubs) -> dict[str, Container[int]]:
    """From about half to twice what the weights were mostly trained with."""
    return {
        "start_score": range(7, 31),
        "set_penalty": range(2, 11),
        "no_trick_penalty": (0, *range(2, 11)),
        "min_bid": (1, 2),
    }


def _other_rules(rules: DirtyClubs, rng: np.random.Generator) -> DirtyClubs:
    """Each option is changed now and then, but a no-trick penalty neither comes nor goes."""
    return replace(
        rules,
        deck=changed(
            rng, rules.deck, *(deck for deck in DECKS if deck > HAND_SIZE * rules.players)
        ),
        start_score=changed(rng, rules.start_score, 1, 3, 7, 11, 21, 30, 100),
        set_penalty=changed(rng, rules.set_penalty, 0, 1, 2, 3, 8, 20, 100, 100),
        set_costs_bid=switched(rng, rules.set_costs_bid),
        no_trick_penalty=rules.no_trick_penalty and changed(rng, 5, 1, 2, 3, 10, 20, 100),
        min_bid=changed(rng, rules.min_bid, 1, 2, 2, 3, 4, 5),
        dealer_may_match=switched(rng, rules.dealer_may_match),
        stick_the_dealer=switched(rng, rules.stick_the_dealer),
        bidder_leads=switched(rng, rules.bidder_leads),
        drop_out=switched(rng, rules.drop_out),
        called_clubs_dirty=switched(rng, rules.called_clubs_dirty),
    )


LEARNING: Learning[DirtyClubs, State] = Learning(
    editions={1: _FEATURE_SETS},
    rule_features=_rule_features,
    sharpness=3,
    folder=Path(__file__).with_name("weights"),
    nearest=_nearest,
    familiar=_familiar,
    other_rules=_other_rules,
    critic_features=None,
)
