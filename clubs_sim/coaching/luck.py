"""The luck of a deal: how much better its cards are for each seat than those of any deal."""

import numpy as np

from clubs_sim.coaching.judging import Table
from clubs_sim.coaching.past_hands import PastHand
from clubs_sim.engine.batch import Batch
from clubs_sim.engine.dealing import Dealer
from clubs_sim.model.chance import Purpose, seeded
from clubs_sim.model.hand import Hand
from clubs_sim.stats.intervals import Doubles

_PLAYINGS, _OTHER_DEALS = 1024, 4096


def luck_of(past: PastHand, table: Table, seed: int) -> Doubles:
    """[seat], in chance of winning. The assumed players play both, so no real move counts."""
    dealt, game, rules = past.dealt, past.dealt.game, past.dealt.rules
    blank = Hand.dealt(game, rules, [])
    blank.state.in_game, blank.state.totals = dealt.state.in_game, dealt.state.totals

    def played(hand: Hand, count: int) -> Batch:
        # Each line has deals of its own, or their errors would add up over a file.
        dealer = Dealer(game, rules, seeded(hand.state, seed, Purpose.REPORT))
        table.engine.finish(batch := dealer.deal(past.line * _OTHER_DEALS, count))
        return batch

    own = played(dealt, _PLAYINGS)
    fits = np.ones(_PLAYINGS, bool)
    for pile in game.deck.piles(rules)[rules.players :]:  # the first move tells of the upcard
        fits &= own[pile.field] & game.inference.cannot_hold(past.played.state, pile) == 0
    usual = table.chances.after(played(blank, _OTHER_DEALS)).mean(axis=0)
    return np.asarray(table.chances.after(own)[fits].mean(axis=0) - usual)
