"""The columns of an observation, in their order."""

from clubs_sim.cards.words import SUIT_LETTERS
from clubs_sim.dirty_clubs.play.phases import PHASES
from clubs_sim.dirty_clubs.play.state import State
from clubs_sim.model.encoding import Feature, Form, cards, decision, labelled, suits

_DECK = 32

FEATURES = (
    cards("hand", _DECK),
    cards("upcard", _DECK),
    cards("trick", _DECK),
    cards("beating", _DECK),
    cards("dealt", _DECK),
    decision(PHASES),
    labelled("seat", Form.ONE_OF, "123456", first=1),
    labelled("trump", Form.ONE_OF, SUIT_LETTERS),
    suits("led"),
    suits("shown_out"),
    Feature("dirty"),
    Feature("high_bid", unit=4),
    Feature("bids", unit=4),
    Feature("bidder", Form.SEAT),
    Feature("staying", Form.SEATS),
    Feature("leader", Form.SEAT),
    Feature("winner", Form.SEAT),
    Feature("tricks", unit=4),
    Feature("totals", unit=16),
    Feature("players", unit=4),
    Feature("deck", unit=32),
    Feature("start_score", unit=16),
    Feature("set_penalty", unit=8),
    Feature("set_costs_bid"),
    Feature("no_trick_penalty", unit=8),
    Feature("min_bid", unit=4),
    Feature("dealer_may_match"),
    Feature("stick_the_dealer"),
    Feature("bidder_leads"),
    Feature("drop_out"),
    Feature("called_clubs_dirty"),
)


def disguise(_state: State) -> None:
    """No two cards look alike."""
