"""The columns of an observation, in their order."""

from clubs_sim.cards.bits import first_nonempty, where
from clubs_sim.cards.notation import rank_text
from clubs_sim.cards.sets import ACE, JOKERS, SECOND_JOKER, Cards, is_single, rank_shift
from clubs_sim.clubs.play.phases import PHASES
from clubs_sim.clubs.play.state import State
from clubs_sim.clubs.rules import DECK_SIZE, MOST_SEATS
from clubs_sim.model.encoding import Bit, Feature, Form, cards, decision, labelled, suits


def _number(label: str, shift: int, bits: int) -> dict[int, Bit]:
    """A number that lies in some bits of a field."""
    return {shift + bit: Bit(f"{label}/4", 2**bit / 4) for bit in range(bits)}


_BID = _number("pairs", 8, 4) | _number("tresses", 4, 4) | _number("clubs", 0, 4)
_MELDS: dict[int, Bit] = {}
for _rank in range(ACE, 1, -1):
    _MELDS |= _number(rank_text(_rank), rank_shift(_rank), 3)
    _MELDS[rank_shift(_rank) + 3] = Bit(f"{rank_text(_rank)} wild")

FEATURES = (
    cards("hand", DECK_SIZE),
    cards("trick", DECK_SIZE),
    cards("beating", DECK_SIZE),
    cards("melded", DECK_SIZE),
    cards("known", DECK_SIZE),
    cards("dealt", DECK_SIZE),
    Feature("melds", Form.BITS, _MELDS),
    Feature("bids", Form.BITS, _BID),
    decision(PHASES),
    labelled("seat", Form.ONE_OF, "12345", first=1),
    suits("led"),
    suits("shown_out"),
    Feature("joker_led"),
    Feature("leader", Form.SEAT),
    Feature("winner", Form.SEAT),
    Feature("out", Form.SEAT),
    Feature("sizes", unit=16),
    Feature("tricks", unit=16),
    Feature("tricks_played", unit=32),
    Feature("totals", unit=512),
    Feature("players", unit=4),
    Feature("partners"),
    Feature("target", unit=512),
    Feature("out_bonus", unit=128),
    Feature("contract_bonus", unit=128),
    Feature("no_club_penalty", unit=128),
    Feature("shortfall_penalty", unit=16),
    Feature("natural_club_first"),
    Feature("second_joker_wins"),
    Feature("max_tricks", unit=256),
)


def _lone_joker(held: Cards) -> Cards:
    return where(is_single(held & JOKERS), held & JOKERS, 0)


def _swapped(held: Cards, swaps: bool) -> Cards:
    return held ^ where(swaps & is_single(held & JOKERS), JOKERS, 0)


def disguise(state: State) -> None:
    """Swap the jokers throughout, so that the first field with just one has the first joker.

    Otherwise, to see the second joker played would hint that its player lacks the first.
    """
    lone = first_nonempty(_lone_joker(state.seen), _lone_joker(state.hand))
    lone = first_nonempty(first_nonempty(lone, _lone_joker(state.trick)), _lone_joker(state.melded))
    for seat in range(1, MOST_SEATS + 1):
        lone = first_nonempty(lone, _lone_joker(state.known[seat]))
    for seat in range(1, MOST_SEATS + 1):
        lone = first_nonempty(lone, _lone_joker(state.dealt[seat]))
    swaps = lone == SECOND_JOKER
    state.seen, state.melded = _swapped(state.seen, swaps), _swapped(state.melded, swaps)
    state.hand, state.legal = _swapped(state.hand, swaps), _swapped(state.legal, swaps)
    state.trick = _swapped(state.trick, swaps)
    for seat in range(1, MOST_SEATS + 1):
        state.known[seat] = _swapped(state.known[seat], swaps)
        state.dealt[seat] = _swapped(state.dealt[seat], swaps)
