"""The luck of a deal: how much better its cards are for each seat than those of any deal."""

import numpy as np

from clubs_sim.coaching.judging import Table
from clubs_sim.engine.dealing import Dealer
from clubs_sim.model.chance import Purpose, seeded
from clubs_sim.model.hand import Hand
from clubs_sim.stats.intervals import Doubles

_PLAYINGS, _OTHER_DEALS = 1024, 4096


def luck_of(dealt: Hand, table: Table, seed: int, line: int) -> Doubles:
    """[seat], in chance of winning. The assumed players play both, so no real move counts."""
    blank = Hand.dealt(dealt.game, dealt.rules, [])
    blank.state.in_game, blank.state.totals = dealt.state.in_game, dealt.state.totals

    def mean_chances(hand: Hand, count: int) -> Doubles:
        # Each line has deals of its own, or their errors would add up over a file.
        dealer = Dealer(hand.game, hand.rules, seeded(hand.state, seed, Purpose.REPORT))
        table.engine.finish(batch := dealer.deal(line * _OTHER_DEALS, count))
        return np.asarray(table.chances.after(batch).mean(axis=0))

    return mean_chances(dealt, _PLAYINGS) - mean_chances(blank, _OTHER_DEALS)
