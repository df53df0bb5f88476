"""`strong`: the default player. `python -m clubs_sim.fitting` remakes its weights."""

import math
from pathlib import Path
from typing import Any

import numpy as np

from clubs_sim.dirty_clubs.play import state
from clubs_sim.dirty_clubs.players import strong_auction, strong_play
from clubs_sim.dirty_clubs.rules import DECKS, HAND_SIZE, PRESETS, DirtyClubs
from clubs_sim.model.arrays import Params
from clubs_sim.model.player import Player
from clubs_sim.players.fitted import FittedPlayer
from clubs_sim.players.network import Menu
from clubs_sim.players.scalar import ScalarPlayer


def _rule_inputs(rules: DirtyClubs) -> tuple[int, ...]:
    set_penalty = 3 if rules.set_costs_bid else rules.set_penalty
    return (
        rules.deck <= 20,
        rules.deck <= 24,
        rules.deck <= 28,
        round(4 * math.log2(set_penalty + 2)),
        rules.set_costs_bid,
        round(4 * math.log2(rules.no_trick_penalty + 1)),
        rules.no_trick_penalty > 0 and rules.drop_out,
        rules.min_bid,
        rules.dealer_may_match,
        rules.stick_the_dealer,
        rules.bidder_leads,
    )


def _always_stay(view: state.View, params: Params) -> bool:
    return True


STAYER = ScalarPlayer("strong", {"stay": _always_stay})


def _shortcut(rules: DirtyClubs, phase: int) -> Player | None:
    return STAYER if phase == state.STAY and rules.no_trick_penalty == 0 else None


def _practice_rules(table: DirtyClubs, chance: np.random.Generator) -> DirtyClubs:
    """Rules to fit on: mostly the published ones, and now and then any others."""
    decks = [deck for deck in DECKS if deck > HAND_SIZE * table.players]
    options: dict[str, Any] = {"players": table.players}
    kind = chance.random()
    if 0.4 < kind <= 0.5:
        options |= {"no_trick_penalty": 5}
    elif 0.5 < kind <= 0.6:
        options |= PRESETS["euchre-deck"] | {"deck": max(24, decks[0])}
    elif kind > 0.6:
        options |= {
            "deck": chance.choice(decks),
            "set_penalty": chance.choice([0, 1, 2, 3, 5, 5, 5, 5, 5, 8, 10, 20, 100]),
            "no_trick_penalty": chance.choice([0, 0, 0, 0, 1, 2, 3, 5, 5, 10, 20, 100]),
            "min_bid": chance.choice([1, 1, 1, 1, 2, 2, 2, 3, 3, 4, 5]),
            "drop_out": chance.random() < 0.85,
        }
        switches = "set_costs_bid dealer_may_match stick_the_dealer bidder_leads called_clubs_dirty"
        options |= {name: chance.random() < 0.25 for name in switches.split()}
    return DirtyClubs(**options)


PLAYER = FittedPlayer(
    name="strong",
    edition="1",
    menus={
        state.BID: Menu("bid", strong_auction.bid, hidden=32, practice=1.0),
        state.TRUMP: Menu("trump", strong_auction.trump, hidden=8, practice=0.7),
        state.STAY: Menu("stay", strong_auction.stay, hidden=16, practice=1.0),
        state.LEAD: Menu("lead", strong_play.lead, hidden=24, practice=0.7),
        state.FOLLOW: Menu("follow", strong_play.follow, hidden=12, practice=0.4),
    },
    table_of=lambda rules: str(rules.players),
    rule_inputs=_rule_inputs,
    file=Path(__file__).with_suffix(".npz"),
    tables=[DirtyClubs(players=players) for players in (4, 3, 5, 6)],
    practice_rules=_practice_rules,
    shortcut=_shortcut,
)
