"""Whether the tallies of a saved simulation of Clubs agree with its deals and with each other."""

from clubs_sim.cards.sets import rank_cards
from clubs_sim.clubs.figures.tallies import SCORE_OFFSET, SUMS
from clubs_sim.clubs.play.scoring import card_value
from clubs_sim.clubs.rules import Clubs
from clubs_sim.inputs.errors import require
from clubs_sim.stats.tallies import Tallies


def check(rules: Clubs, tallies: Tallies, hands: int) -> None:
    tallies.check_sum("scores", hands, rules.players)
    tallies.check_sum("bid_scores", hands * rules.players)
    tallies.check_sum("lengths", hands)
    bids, holdings = (
        {name: tallies.totals(tally, -1)[place] for place, name in enumerate(SUMS)}
        for tally in ("bids", "holdings")
    )
    scored = sum((score - SCORE_OFFSET) * n for score, n in tallies.totals("scores", 1).items())
    for name, sums in (("bids", bids), ("holdings", holdings)):
        expected = hands * rules.players, scored * (2 if rules.partners else 1), bids["squares"]
        found = sums["samples"], sums["total"], sums["squares"]
        require(found == expected, f"the tally {name} does not add up to its deals and scores")
    # Release 1.0 did not count jokers apart, so that tally may be of fewer hands, or of none.
    apart = tallies.totals("apart", -1)[0]
    require(apart <= bids["samples"] and not apart % rules.players, "its wild cards do not add up")
    melded = sum(
        count * counted * (digit & 7) * card_value(rank_cards(rank))
        for (digit, rank, counted), count in tallies["melds"].items()
    )
    bonuses = rules.out_bonus * bids["out"] + rules.contract_bonus * bids["made"]
    penalties = rules.no_club_penalty * (bids["samples"] - bids["natural_club"])
    rest, step = melded + bonuses - penalties - scored, rules.shortfall_penalty  # it has no tally
    adds_up = rest >= 0 and rest % step == 0 if step else rest == 0
    require(adds_up, "the tally melds does not add up to its scores")
