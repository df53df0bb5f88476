"""A player with its bids changed in some simple way, to look for easy gains."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

import clubs_sim as cs
from clubs_sim.clubs.play.bids import MOST_MELDS, bid_of, melds_bid, pairs_bid, tresses_bid
from clubs_sim.engine.batch import Batch
from clubs_sim.engine.engine import Engine
from clubs_sim.games import game_of
from clubs_sim.model.arrays import Ints
from clubs_sim.model.layout import Layout
from clubs_sim.model.options import Rules
from clubs_sim.model.phase import Phase
from clubs_sim.model.player import Player, Policy
from clubs_sim.players.callback import python_policy

Change = Callable[[Any, Batch, Any], Any]  # (rules, hands, their usual bids)


@dataclass(frozen=True, eq=False)
class ChangedBidder(Player):
    name: str
    base: Player
    change: Change

    @property
    def version(self) -> str:
        return self.base.version

    def policy(self, layout: Layout, rules: Rules, phase: Phase) -> Policy:
        if phase.decision != "bid":
            return self.base.policy(layout, rules, phase)
        engine = Engine(game_of(rules), rules, [self.base] * rules.players)

        def decide(hands: Batch) -> Ints:
            engine.ask(hands, phase)
            return np.asarray(self.change(rules, hands, hands["move"]))

        return python_policy(layout, decide)


def _legal_or_pass(rules: cs.DirtyClubs, hands: Batch, bids: Ints) -> Ints:
    return np.where((bids > hands["high_bid"]) & (bids >= rules.min_bid) & (bids <= 5), bids, 0)


def _one_more(rules: cs.DirtyClubs, hands: Batch, bids: Ints) -> Ints:
    return np.where(bids > 0, np.minimum(bids + 1, 5), 0)


def _one_meld_less(_rules: cs.Clubs, _hands: Batch, bids: Any) -> Any:
    less = np.select(
        [pairs_bid(bids) > 0, tresses_bid(bids) > 0], [bid_of(1, 0, 0), bid_of(0, 1, 0)], 1
    )
    return np.maximum(bids - less, 1)


_CHANGES: dict[str, dict[str, Change]] = {
    "dirty-clubs": {
        "one more": _one_more,
        "one less": lambda rules, hands, bids: _legal_or_pass(rules, hands, bids - 1),
        "never, or 0P0T1C": lambda rules, hands, bids: 0 * bids,
    },
    "clubs": {
        "one more": lambda rules, hands, bids: (
            bids + bid_of(1, 0, 0) * (melds_bid(bids) < MOST_MELDS)
        ),
        "one less": _one_meld_less,
        "never, or 0P0T1C": lambda rules, hands, bids: np.full_like(bids, bid_of(0, 0, 1)),
        "always wide": lambda rules, hands, bids: np.full_like(bids, bid_of(4, 4, 5)),
    },
}


def changed_bidders(rules: Rules, base: Player) -> dict[str, Player]:
    return {
        name: ChangedBidder(name, base, change) for name, change in _CHANGES[rules.game].items()
    }
