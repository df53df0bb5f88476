"""`strong`: the default player. `python -m clubs_sim.fitting` remakes its weights."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np

from clubs_sim.clubs.play import state
from clubs_sim.clubs.players import strong_bids, strong_melds, strong_play
from clubs_sim.clubs.rules import Clubs
from clubs_sim.players.fitted import FittedPlayer
from clubs_sim.players.network import Menu


def _rule_inputs(rules: Clubs) -> tuple[int, ...]:
    bonuses = rules.out_bonus, rules.contract_bonus, rules.no_club_penalty
    return (
        *(round(4 * math.log2(1 + bonus / 25)) for bonus in bonuses),
        rules.natural_club_first,
        rules.second_joker_wins,
        max(0, 20 - rules.max_tricks),
    )


def _practice_rules(table: Clubs, chance: np.random.Generator) -> Clubs:
    """Rules to fit on: mostly the published ones, and now and then any others."""
    if chance.random() < 0.7:
        return table

    def bonus(usual: int) -> int:
        return int(chance.choice([usual] * 5 + [0, 0, usual // 2, 2 * usual, 4 * usual, 1000]))

    return replace(
        table,
        out_bonus=bonus(50),
        contract_bonus=bonus(100),
        no_club_penalty=bonus(50),
        natural_club_first=chance.random() < 0.3,
        second_joker_wins=chance.random() < 0.3,
        max_tricks=int(chance.choice([200] * 12 + [3, 6, 12])),
    )


PLAYER = FittedPlayer(
    name="strong",
    edition="1",
    menus={
        state.BID: Menu("bid", strong_bids.bid, hidden=24, practice=0.06, exploring=0.15),
        state.LEAD: Menu("lead", strong_play.lead, hidden=24, practice=0.1),
        state.FOLLOW: Menu("follow", strong_play.follow, hidden=24, practice=0.08),
        state.MELD: Menu(
            "meld", strong_melds.meld, hidden=32, practice=0.14, finish=strong_melds.finish
        ),
    },
    table_of=lambda rules: "partners" if rules.partners else str(rules.players),
    rule_inputs=_rule_inputs,
    file=Path(__file__).with_suffix(".npz"),
    tables=[Clubs(players=4), Clubs(players=3), Clubs(players=5), Clubs(partners=True)],
    practice_rules=_practice_rules,
)
