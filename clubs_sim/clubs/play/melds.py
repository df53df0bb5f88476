"""C8 to C13: melds.

A seat's melds are one integer with a digit for each rank, placed as in a card set: the meld's
size, plus 8 if it holds a wild card. Eight for ten is a wild club in the digit of the twos.

A meld move is its cards, with the meld's rank and the kind of move above them.
"""

from clubs_sim.cards.bits import fair, foul, where
from clubs_sim.cards.seats import seat_bit
from clubs_sim.cards.sets import (
    ACE,
    EACH_RANK,
    TWOS,
    Cards,
    count,
    rank_of,
    rank_shift,
    ranks_marked,
    whole_ranks,
)
from clubs_sim.clubs.play.state import DECK, NATURALS, WILDS, State, View, partner_of
from clubs_sim.clubs.play.turns import give_up, next_to_meld
from clubs_sim.model.blocks import only_if

SKIP = 0
NEW, ADD, GIVE = 1, 2, 3
PAIR, TRES, CLUB = 2, 3, 4

_WILD = 8
_RANK_SHIFT, _KIND_SHIFT = 54, 58


def meld_move(kind: int, rank: int, cards: Cards) -> int:
    return where(cards, kind << _KIND_SHIFT | (rank & 15) << _RANK_SHIFT | cards, SKIP)


def new_meld(cards: Cards) -> int:
    """Lay a new meld.

    Parameters
    ----------
    cards : Cards
        Two to four cards: at least two natural ones of one rank and any wild ones, or all four
        twos.

    Returns
    -------
    int
        The move, for your `meld` function to return; with no cards, `SKIP`.

    Examples
    --------
    >>> is_legal_meld(view, new_meld(parse("JC JD 2C")))
    True
    """
    return meld_move(NEW, rank_of(cards), cards)


def add_to(rank: int, cards: Cards) -> int:
    """Add to one of your own melds.

    Parameters
    ----------
    rank : int
        The meld's rank: the jack is 11, and the ace 14.
    cards : Cards
        One or two cards, of that rank or wild.

    Returns
    -------
    int
        The move, for your `meld` function to return; with no cards, `SKIP`.

    Examples
    --------
    >>> is_legal_meld(view, add_to(13, parse("2C")))  # a wild card on the kings
    True
    """
    return meld_move(ADD, rank, cards)


def give_to(rank: int, cards: Cards) -> int:
    """Add to one of your partner's melds.

    Parameters
    ----------
    rank : int
        The meld's rank: the jack is 11, and the ace 14.
    cards : Cards
        One or two cards, of that rank or wild.

    Returns
    -------
    int
        The move, for your `meld` function to return; with no cards, `SKIP`.

    Examples
    --------
    >>> is_legal_meld(view, give_to(13, parse("2C")))  # three players have no partners
    False
    """
    return meld_move(GIVE, rank, cards)


def kind_of_move(move: int) -> int:
    return move >> _KIND_SHIFT


def rank_of_move(move: int) -> int:
    return move >> _RANK_SHIFT & 15


def meld_sizes(melds: int) -> int:
    """Each meld's size, in its rank's digit."""
    return melds & 7 * EACH_RANK


def wild_melds(melds: int) -> Cards:
    """The ranks whose meld holds a wild card.

    Parameters
    ----------
    melds : int
        A seat's melds, as in `view.melds[seat]`.

    Returns
    -------
    Cards
        All four cards of each such rank.

    Examples
    --------
    >>> text(wild_melds(melds))
    'JC JD JH JS'
    """
    return ranks_marked(melds >> 3)


def pairs_laid(melds: int) -> Cards:
    """The ranks laid as a pair.

    Parameters
    ----------
    melds : int
        A seat's melds, as in `view.melds[seat]`.

    Returns
    -------
    Cards
        All four cards of each such rank.

    Examples
    --------
    >>> text(pairs_laid(melds))
    'AC AD AH AS'
    """
    return ranks_marked(melds >> 1 & ~melds)


def tresses_laid(melds: int) -> Cards:
    """The ranks laid as a tres: three cards.

    Parameters
    ----------
    melds : int
        A seat's melds, as in `view.melds[seat]`.

    Returns
    -------
    Cards
        All four cards of each such rank.

    Examples
    --------
    >>> text(tresses_laid(melds))
    'KC KD KH KS'
    """
    return ranks_marked(melds)


def clubs_laid(melds: int) -> Cards:
    """The ranks laid as a club: four cards, natural or wild.

    Parameters
    ----------
    melds : int
        A seat's melds, as in `view.melds[seat]`.

    Returns
    -------
    Cards
        All four cards of each such rank.

    Examples
    --------
    >>> text(clubs_laid(melds))
    'QC QD QH QS JC JD JH JS'
    """
    return ranks_marked(melds >> 2)


def natural_clubs(melds: int) -> Cards:
    """The ranks laid as a natural club: four cards, none of them wild.

    Parameters
    ----------
    melds : int
        A seat's melds, as in `view.melds[seat]`.

    Returns
    -------
    Cards
        All four cards of each such rank.

    Examples
    --------
    >>> text(natural_clubs(melds))
    'QC QD QH QS'
    """
    return ranks_marked(melds >> 2 & ~(melds >> 3))


def ranks_laid(melds: int) -> Cards:
    """The ranks that have a meld of any size.

    Parameters
    ----------
    melds : int
        A seat's melds, as in `view.melds[seat]`.

    Returns
    -------
    Cards
        All four cards of each such rank.

    Examples
    --------
    >>> text(ranks_laid(melds))
    'AC AD AH AS KC KD KH KS QC QD QH QS JC JD JH JS'
    """
    return ranks_marked(melds >> 1 | melds >> 2)


def unfinished(melds: int) -> Cards:
    """The ranks of the melds that have room for another card."""
    return ranks_laid(melds) & ~clubs_laid(melds)


def growable(melds: int, hand: Cards) -> Cards:
    """Those of them for which the hand has such a card."""
    return unfinished(melds) & where(hand & WILDS, NATURALS, whole_ranks(hand))


def may_go_wild(view: View, melds: int) -> bool:
    """C13: whether a wild club may be made for the owner of `melds`."""
    return (view.natural_club_first == 0) | (natural_clubs(melds) != 0)


def _owner(view: View, move: int) -> int:
    return where(kind_of_move(move) == GIVE, partner_of(view, view.seat), view.seat)


def _digit_shift(move: int) -> int:
    return rank_shift(min(rank_of_move(move), ACE))


def meld_foul(view: View, move: int) -> str:
    kind, cards, shift = kind_of_move(move), move & DECK, _digit_shift(move)
    melds, is_held = view.melds[_owner(view, move)], cards & ~view.hand == 0
    before, naturals = melds >> shift & 15, cards & NATURALS
    size = (before & 7) + count(cards)
    is_wild = (cards & WILDS != 0) | (before >= _WILD)
    eight_for_ten = (cards == TWOS) & (rank_of_move(move) == 2)  # C10
    too_few_naturals = (naturals & naturals - 1 == 0) & (not eight_for_ten)
    needs_natural_club = not may_go_wild(view, melds)
    if move == SKIP:
        return fair()
    if (cards == 0) | (kind < NEW) | (kind > GIVE) | (rank_of_move(move) > ACE):
        return foul("a meld move is a new meld, an addition to one, or a skip (C8)")
    if not is_held:
        return foul("it does not hold those cards (C8)")
    if (kind == GIVE) & (view.partners == 0):
        return foul("only a partner's meld can be given to, and there are no partners (C12)")
    if naturals & ~(15 << shift) != 0:
        return foul("a meld is of one rank (C2)")
    if (kind == NEW) & too_few_naturals:
        return foul("a new meld needs two natural cards, unless it is all four twos (C9, C10)")
    if (kind == NEW) & (before != 0):
        return foul("it already owns a meld of that rank (C9)")
    if (kind == ADD) & (before == 0):
        return foul("it owns no meld of that rank to add to (C11)")
    if (kind == GIVE) & (before == 0):
        return foul("the partner has no meld of that rank, and none can be started for it (C12)")
    if size > CLUB:
        return foul("a meld never has more than four cards (C11)")
    if (size == CLUB) & is_wild & needs_natural_club:
        return foul("no wild club is allowed before its owner has a natural one (C13)")
    return fair()


def melds_after(melds: int, move: int) -> int:
    """The owner's melds once `move` is made."""
    return melds_with(melds, _digit_shift(move), count(move & DECK), move & WILDS != 0)


def melds_with(melds: int, shift: int, cards: int, is_wild: bool) -> int:
    """With so many more cards in one digit."""
    return melds + (cards << shift) | where(is_wild, _WILD, 0) << shift


def make_meld(state: State, move: int) -> None:
    seat, owner = state.seat, _owner(state, move)
    size = state.sizes[seat] - count(move & DECK)
    state.melds[owner] = melds_after(state.melds[owner], move)
    state.melded |= give_up(state, move & DECK)
    state.sizes[seat] = size
    only_if(state, (size == 0) & (state.out == 0)).out = seat  # C14
    state.may_meld &= ~seat_bit(seat)
    next_to_meld(state)
