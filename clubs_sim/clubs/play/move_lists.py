"""Lists of moves that include every legal one. The rules' own tests then sift them."""

from collections.abc import Iterator
from itertools import combinations

from clubs_sim.cards.notation import each_card
from clubs_sim.cards.sets import ACE, JOKERS, SECOND_JOKER, Cards, rank_cards
from clubs_sim.clubs.play.bids import LEGAL_BIDS
from clubs_sim.clubs.play.melds import ADD, CLUB, GIVE, NEW, SKIP, meld_move
from clubs_sim.clubs.play.state import NATURALS, WILDS, View
from clubs_sim.clubs.play.tricks import naming


def bids(_view: View) -> list[int]:
    return LEGAL_BIDS


def _choices(cards: Cards, most: int) -> Iterator[Cards]:
    """Sets of up to `most` of `cards`. The two jokers are one choice, not two."""
    for size in range(1, most + 1):
        for chosen in map(sum, combinations(each_card(cards), size)):
            if not (cards & JOKERS == JOKERS and chosen & JOKERS == SECOND_JOKER):
                yield chosen


def plays(view: View) -> Iterator[int]:
    for card in _choices(view.hand, 1):
        yield card
        if card & JOKERS:
            yield from (naming(card, suit) for suit in range(4))


def melds(view: View) -> Iterator[int]:
    yield SKIP
    for rank in range(ACE, 1, -1):
        usable = view.hand & (rank_cards(rank) & NATURALS | WILDS)
        if usable & rank_cards(rank):
            yield from (meld_move(NEW, rank, cards) for cards in _choices(usable, CLUB))
        for kind in (ADD, GIVE):
            yield from (meld_move(kind, rank, cards) for cards in _choices(usable, 2))
