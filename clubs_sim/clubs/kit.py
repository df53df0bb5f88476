"""All that a Clubs strategy needs: its view, and helpers for card sets, bids and melds.

Every helper works both compiled and in plain Python. docs/strategies.md has an example.
"""

from clubs_sim.cards.bits import first_nonempty, prefer, where
from clubs_sim.cards.sets import (
    CLUBS,
    DIAMONDS,
    HEARTS,
    JOKERS,
    SPADES,
    TWOS,
    Cards,
    count,
    highest,
    lowest,
    rank_cards,
    rank_counts,
    rank_of,
    ranks_reaching,
    suit_cards,
    suit_of,
    whole_ranks,
)
from clubs_sim.clubs.play.bids import bid_of, clubs_bid, pairs_bid, tresses_bid
from clubs_sim.clubs.play.melds import (
    SKIP,
    add_to,
    clubs_laid,
    give_to,
    meld_foul,
    meld_sizes,
    natural_clubs,
    new_meld,
    pairs_laid,
    ranks_laid,
    tresses_laid,
    wild_melds,
)
from clubs_sim.clubs.play.scoring import most_valuable, ranks_in
from clubs_sim.clubs.play.state import DECK, NATURALS, WILDS, View, partner_of
from clubs_sim.clubs.play.tricks import naming
from clubs_sim.model.arrays import Params

__all__ = [
    "CLUBS", "DIAMONDS", "HEARTS", "JOKERS", "NATURALS", "SKIP", "SPADES", "TWOS", "WILDS",
    "Cards", "Params", "View", "add_to", "bid_of", "clubs_bid", "clubs_laid", "count",
    "first_nonempty", "give_to", "highest", "is_legal_meld", "lowest", "most_valuable", "naming",
    "natural_clubs", "new_meld", "of_a_kind", "pairs_bid", "pairs_laid", "partner_of", "prefer",
    "rank_cards", "rank_of", "ranks_in", "ranks_laid", "suit_cards", "suit_of", "tresses_bid",
    "tresses_laid", "unseen", "where", "whole_ranks", "wild_melds",
]  # fmt: skip


def of_a_kind(cards: Cards, least: int, melds: int = 0) -> Cards:
    """The natural ranks with at least `least` cards, counting `cards` and any `melds` together."""
    return ranks_reaching(rank_counts(cards & NATURALS) + meld_sizes(melds), least) & NATURALS


def unseen(view: View) -> Cards:
    """The cards that other seats hold and have never shown."""
    return DECK & ~(view.seen | view.hand)


def is_legal_meld(view: View, move: int) -> bool:
    return not meld_foul(view, move)
