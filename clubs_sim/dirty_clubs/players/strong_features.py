"""What `strong` reads off the cards and the score pad."""

from clubs_sim.cards.bits import narrow, where
from clubs_sim.cards.seats import has_seat
from clubs_sim.cards.sets import ACES, Cards, deck_of
from clubs_sim.dirty_clubs.play.ranking import cards_beating, count, strongest, suits_marked
from clubs_sim.dirty_clubs.play.state import View
from clubs_sim.model.state import MAX_SEATS
from clubs_sim.players.network import clip

ENDGAME = 8  # once a total is this low, `strong` minds who wins

_DECK = deck_of(32)
_NONE_HELD = 8


def below_any(cards: Cards) -> Cards:
    """The cards that one of `cards` outranks in its printed suit."""
    below = _DECK & cards << 4
    below |= _DECK & below << 4
    below |= narrow(below << 8)
    return below | narrow(below << 16)


def suit_marks(cards: Cards) -> int:
    """The ace of each printed suit that appears."""
    cards |= narrow(cards >> 16)
    cards |= narrow(cards >> 8)
    return (cards | narrow(cards >> 4)) & ACES


def suits_among(cards: Cards) -> Cards:
    """All cards of the printed suits that appear."""
    return suits_marked(suit_marks(cards), 0)


def long_suits(cards: Cards) -> Cards:
    """Those of `cards` that are not alone in their printed suit."""
    return cards & suits_among(cards & below_any(cards))


def side_levels(side: Cards, hidden: Cards) -> tuple[Cards, Cards]:
    """The side cards that no hidden card outranks, and those that just one does."""
    outranked = below_any(hidden)
    return side & ~outranked, side & outranked & ~below_any(hidden & outranked)


def threats(card: Cards, suit: Cards, hidden: Cards, trump: int, trumps: Cards) -> int:
    """How many hidden cards outrank `card` within `suit`, which is its own."""
    higher = count(cards_beating(card, suit, trump, trumps) & suit & hidden)
    return where(card, higher, _NONE_HELD)


def top_trumps(hand: Cards, hidden: Cards, trump: int, trumps: Cards) -> tuple[int, int, int]:
    """The hidden trumps above each of the three best in hand."""
    held = hand & trumps
    first = strongest(held, trump)
    second = strongest(held ^ first, trump)
    third = strongest(held ^ first ^ second, trump)
    return (
        threats(first, trumps, hidden, trump, trumps),
        threats(second, trumps, hidden, trump, trumps),
        threats(third, trumps, hidden, trump, trumps),
    )


def voids_among(view: View, seats: int) -> tuple[Cards, int]:
    """The suits that one of `seats` lacks and may trump, and how many of them may hold trumps."""
    marks, armed = narrow(0), narrow(0)
    for seat in range(1, MAX_SEATS + 1):
        may_trump = has_seat(seats, seat) & (view.shown_out[seat] & view.trumps == 0)
        marks |= where(may_trump, view.shown_out[seat], 0)
        armed = narrow(armed + may_trump)
    return suits_marked(marks, view.trumps), armed


def race(view: View) -> tuple[int, int, int, int, int]:
    """Late in a game: how near the end this seat and its best rival are, and who leads."""
    own, rival = view.totals[view.seat], 1000
    for seat in range(1, MAX_SEATS + 1):
        is_rival = (seat != view.seat) & (seat <= view.players)
        rival = min(rival, where(is_rival, view.totals[seat], 1000))
    bidder = where(view.bidder, view.totals[view.bidder], 1000)
    on = (view.in_game != 0) & (min(own, rival) <= ENDGAME)
    return (
        on,
        where(on, clip(ENDGAME + 1 - own, 0, 9), 0),
        where(on, clip(ENDGAME + 1 - rival, 0, 9), 0),
        where(on, clip(rival - own, -12, 12), 0),
        where(on, clip(bidder - rival, 0, 8), 0),
    )
