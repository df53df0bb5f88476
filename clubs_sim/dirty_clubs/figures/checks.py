"""Whether the tallies of a saved simulation of Dirty Clubs agree with its deals."""

from clubs_sim.dirty_clubs.figures.card_odds import EVENTS
from clubs_sim.dirty_clubs.play.state import BIDDER
from clubs_sim.dirty_clubs.rules import HAND_SIZE, DirtyClubs
from clubs_sim.inputs.errors import require
from clubs_sim.stats.tallies import Tallies


def check(rules: DirtyClubs, tallies: Tallies, hands: int) -> None:
    tallies.check_sum("seats", hands, rules.players)
    tallies.check_sum("scores", hands, rules.players)
    tallies.check_sum("auctions", hands)
    bidders = tallies.totals("seats", 1)[BIDDER]
    require(bidders == hands - tallies.totals("auctions", 0)[0], "its bidders and bids disagree")
    # Release 1.0 did not count the cards, so they may be those of fewer hands, or of none.
    played, took, led, both = (tallies.totals("cards", 2)[event] for event in range(len(EVENTS)))
    is_whole = both <= led == took <= played <= hands * rules.players * HAND_SIZE
    require(is_whole and not (led % HAND_SIZE or played % HAND_SIZE), "its cards do not add up")
