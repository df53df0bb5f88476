"""Whether the tallies of a saved simulation of Dirty Clubs agree with its deals."""

from clubs_sim.dirty_clubs.play.state import BIDDER
from clubs_sim.dirty_clubs.rules import DirtyClubs
from clubs_sim.inputs.errors import require
from clubs_sim.stats.tallies import Tallies


def check(rules: DirtyClubs, tallies: Tallies, hands: int) -> None:
    tallies.check_sum("seats", hands, rules.players)
    tallies.check_sum("scores", hands, rules.players)
    tallies.check_sum("auctions", hands)
    bidders = tallies.totals("seats", 1)[BIDDER]
    require(bidders == hands - tallies.totals("auctions", 0)[0], "its bidders and bids disagree")
