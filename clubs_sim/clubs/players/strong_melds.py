"""The menu of `strong` in a meld round.

A candidate is a sketch of a move: its kind and cards, but no rank. Where it adds wild cards alone,
it is flagged, and a natural card stands in to show the meld.
"""

from clubs_sim.clubs.kit import (
    JOKERS,
    NATURALS,
    SKIP,
    TWOS,
    WILDS,
    Cards,
    View,
    count,
    first_nonempty,
    highest,
    natural_clubs,
    pairs_laid,
    partner_of,
    prefer,
    rank_of,
    ranks_laid,
    tresses_laid,
    where,
    whole_ranks,
    wild_melds,
)
from clubs_sim.clubs.play.melds import ADD, GIVE, NEW, kind_of_move, meld_move
from clubs_sim.clubs.play.scoring import WORTH_5, WORTH_15
from clubs_sim.clubs.play.state import DECK
from clubs_sim.clubs.players.strong_features import (
    holding,
    how_many,
    is_dragging,
    needs,
    prospects,
    race,
    rivals,
)
from clubs_sim.model.state import INVALID
from clubs_sim.players.network import Description

_NEW, _ADD, _GIVE = (meld_move(kind, 0, 1) ^ 1 for kind in (NEW, ADD, GIVE))
_STAND_IN = DECK + 1


def finish(view: View, sketch: int) -> int:
    cards = sketch & where(sketch & _STAND_IN, WILDS, DECK)
    return meld_move(kind_of_move(sketch), rank_of(sketch & DECK), cards)


def _best_rank(cards: Cards) -> Cards:
    """Those of `cards` that have the most valuable rank."""
    return cards & whole_ranks(highest(prefer(prefer(cards, ~WORTH_5), WORTH_15)))


def _sketch(kind: int, cards: Cards) -> int:
    return where(cards, kind | cards, INVALID)


def _with_wild(kind: int, cards: Cards, wild: Cards) -> int:
    return where((cards != 0) & (wild != 0), kind | cards | wild, INVALID)


def _may_go_wild(view: View, melds: int) -> bool:
    return (view.natural_club_first == 0) | (natural_clubs(melds) != 0)


def _additions(view: View, melds: int) -> Cards:
    """The natural cards of which one can be added to `melds`."""
    closed = where(_may_go_wild(view, melds), 0, wild_melds(melds))
    return view.hand & NATURALS & (pairs_laid(melds) | tresses_laid(melds)) & ~closed


def meld(view: View) -> Description:
    hand, melds, partner = view.hand, view.melds[view.seat], partner_of(view, view.seat)
    mine, theirs = holding(view, hand, melds), holding(view, hand, view.melds[partner])
    _, _, fewest, clubs = rivals(view)
    fresh = hand & NATURALS & ~ranks_laid(melds)
    pairs, threes = fresh & mine.twice & ~mine.thrice, fresh & mine.thrice & ~mine.four_times
    wild = highest(hand & WILDS)  # twos go first: a joker can still win a trick
    both_wilds = where(hand & WILDS & ~wild, wild | highest(hand & WILDS & ~wild), 0)
    club_wild = where(_may_go_wild(view, melds), wild, 0)

    natural = _best_rank(hand & mine.four_times & mine.live)
    pair, tres = _best_rank(pairs), _best_rank(threes)
    addition = highest(_best_rank(_additions(view, melds) & ~(mine.four_times & mine.live)))
    wild_pair = _best_rank(prefer(pairs, ~mine.live))
    laid_pair = highest(_best_rank(prefer(pairs_laid(melds), ~mine.live)))
    laid_tres = highest(_best_rank(prefer(tresses_laid(melds), ~mine.live)))
    wild_three = _best_rank(prefer(threes, ~mine.live))
    wild_club = where(
        wild_three, _with_wild(_NEW, wild_three, wild), _with_wild(_NEW, wild_pair, both_wilds)
    )
    wild_club = where(hand & TWOS == TWOS, _NEW | TWOS, wild_club)
    completing = _best_rank(
        hand & theirs.four_times & theirs.live & ranks_laid(view.melds[partner])
    )
    gift = first_nonempty(completing, highest(_best_rank(_additions(view, view.melds[partner]))))
    open_tresses = where(
        _may_go_wild(view, view.melds[partner]), tresses_laid(view.melds[partner]), 0
    )
    their_meld = highest(
        _best_rank(prefer(open_tresses | pairs_laid(view.melds[partner]), ~theirs.live))
    )

    must_meld = is_dragging(view) & (natural | pair | tres | addition != 0)
    candidates = (
        where(must_meld, INVALID, SKIP),
        _sketch(where(natural & fresh, _NEW, _ADD), natural),
        _sketch(_NEW, pair),
        _sketch(_NEW, tres),
        _sketch(_NEW, tres ^ highest(tres)),
        _sketch(_ADD, addition),
        _with_wild(_NEW, wild_pair, wild),
        _with_wild(_ADD | _STAND_IN, laid_pair, wild),
        _with_wild(_ADD | _STAND_IN, laid_tres, club_wild),
        where(club_wild, wild_club, INVALID),
        _sketch(_GIVE, gift),
        _with_wild(_GIVE | _STAND_IN, their_meld, wild),
    )
    cards = (
        view.out != 0,
        view.sizes[view.seat] == 3,
        view.sizes[view.seat] <= 6,
        how_many(pairs),
        how_many(threes),
        count(hand & NATURALS & ~mine.twice),
        pair & WORTH_5 != 0,
        tres & WORTH_5 != 0,
        tres & mine.live != 0,
        addition != 0,
        addition & tresses_laid(melds) != 0,
        wild_pair & mine.live != 0,
        laid_pair & mine.live != 0,
        laid_tres & mine.live != 0,
        laid_tres & WORTH_5 != 0,
        wild & JOKERS != 0,
        clubs,
    )
    partners = (
        completing != 0,
        gift & open_tresses != 0,
        their_meld & open_tresses != 0,
        their_meld & theirs.live != 0,
    ) + needs(view.melds[partner], view.bids[partner])
    return cards + partners + prospects(view, mine, fewest) + race(view), candidates
