"""What the network for a meld round reads, and the moves that it rates."""

from clubs_sim.cards.bits import up_to
from clubs_sim.cards.sets import ACE, EACH_RANK, rank_counts, rank_shift
from clubs_sim.clubs.kit import (
    JOKERS,
    SKIP,
    TWOS,
    WILDS,
    Cards,
    View,
    count,
    highest,
    natural_clubs,
    of_a_kind,
    partner_of,
    ranks_laid,
    unseen,
    where,
)
from clubs_sim.clubs.play.melds import (
    ADD,
    CLUB,
    GIVE,
    NEW,
    PAIR,
    TRES,
    growable,
    kind_of_move,
    meld_move,
    rank_of_move,
    wild_melds,
)
from clubs_sim.clubs.play.state import DECK, State
from clubs_sim.clubs.players.common_facts import (
    known_to_others,
    live_ranks,
    room,
    table_facts,
    up_to_three,
)
from clubs_sim.model.arrays import Ints
from clubs_sim.model.learning import MOST_MOVES, Facts, Notes, Senses


def _offered(move: int, is_legal: bool, moves: Ints, listed: int) -> int:
    moves[listed % MOST_MOVES] = move  # in any case, which is quicker than asking
    return listed + is_legal


def _first_two(cards: Cards) -> tuple[Cards, Cards]:
    return highest(cards), highest(cards & cards - 1)


def _list_for(view: View, owner: int, ranks: Cards, moves: Ints, listed: int) -> int:
    """For each of `ranks`: every legal number of natural cards, twos and jokers."""
    hand, melds, marks = view.hand, view.melds[owner], ranks & EACH_RANK
    may_go_wild = (view.natural_club_first == 0) | (natural_clubs(melds) != 0)
    two, second_two = _first_two(hand & TWOS)
    joker, second_joker = _first_two(hand & JOKERS)
    while marks:
        mark, marks = highest(marks), marks & marks - 1
        shift = count(mark - 1)
        held, before = hand & 15 << shift, melds >> shift & 7
        kind = where(before, where(owner == view.seat, ADD, GIVE), NEW)
        start = meld_move(kind, ACE - shift // 4, mark) ^ mark
        # The moves that bring the meld to two, three and four cards without a wild one.
        first, second = _first_two(held)
        pair = where(before, start, start | first | second)
        third, fourth = _first_two(held & ~pair)
        tres = where(before == TRES, start, pair | third)
        club = tres | where(before == TRES, third, fourth)
        has_pair, has_tres = before != TRES, (before == TRES) | (third != 0)
        may_finish = may_go_wild | (mark & wild_melds(melds) == 0)
        listed = _offered(pair, before == 0, moves, listed)
        listed = _offered(tres, has_pair & has_tres, moves, listed)
        listed = _offered(club, (club != tres) & may_finish, moves, listed)
        for wild in (two, joker):
            listed = _offered(pair | wild, has_pair & (wild != 0), moves, listed)
            listed = _offered(tres | wild, has_tres & may_go_wild & (wild != 0), moves, listed)
        for one, other in ((two, second_two), (two, joker), (joker, second_joker)):
            has_both = (one != 0) & (other != 0)
            listed = _offered(pair | one | other, has_pair & may_go_wild & has_both, moves, listed)
    return listed


def _list_melds(view: View, moves: Ints) -> int:
    """Every legal move, except that of those which differ only in suits there is one."""
    hand, melds, partner = view.hand, view.melds[view.seat], partner_of(view, view.seat)
    may_go_wild = (view.natural_club_first == 0) | (natural_clubs(melds) != 0)
    moves[0], moves[1] = SKIP, meld_move(NEW, 2, TWOS)
    listed = 1 + ((hand & TWOS == TWOS) & may_go_wild)
    own = of_a_kind(hand, 2) & ~ranks_laid(melds) | growable(melds, hand)
    listed = _list_for(view, view.seat, own, moves, listed)
    return _list_for(view, partner, growable(view.melds[partner], hand), moves, listed)


def _melding_table(view: View) -> Facts:
    return ((view.out != 0) + 2 * (view.out == partner_of(view, view.seat)),) + table_facts(view)


def _owner_notes(view: View, owner: int) -> Notes:
    """Its melds, its live ranks, and in digits 2 to 4 the room for melds of that size, plus one."""
    melds = view.melds[owner]
    pairs, tresses, clubs = room(melds, view.bids[owner])
    short = max(pairs, 0) + max(tresses, 0) + max(clubs, int(natural_clubs(melds) == 0))
    rooms = (
        up_to(pairs + 1, 3) << 4 * PAIR
        | up_to(tresses + 1, 3) << 4 * TRES
        | up_to(clubs + 1, 3) << 4 * CLUB
    )
    return melds, live_ranks(view, melds), rooms | min(short, 3) << 4


def _melding_notes(view: View) -> Notes:
    elsewhere = up_to_three(rank_counts(unseen(view))) + 4 * up_to_three(
        rank_counts(known_to_others(view))
    )
    return (
        _owner_notes(view, view.seat)
        + _owner_notes(view, partner_of(view, view.seat))
        + (elsewhere, view.hand)
    )


def _meld_facts(notes: Notes, move: int) -> Facts:
    kind, cards = kind_of_move(move), move & DECK
    melds, live, rooms = notes[3:6] if kind == GIVE else notes[:3]
    elsewhere, hand = notes[6:]
    shift, kept = rank_shift(rank_of_move(move)), hand & ~cards  # a skip's digit is empty
    before = melds >> shift & 7
    size, is_live = before + count(cards), live >> shift & 1
    return (
        where(move, 3 * kind + size - 4, 0),
        shift >> 2,
        (cards & TWOS != 0)
        + 2 * (cards & JOKERS != 0)
        + 4 * is_live
        + 8 * (count(cards & WILDS) > 1),
        elsewhere >> shift & 15,
        (rooms >> 4 * size & 3) + 4 * where(before, rooms >> 4 * before & 3, 3),
        min(count(kept), 15),
        min(count(kept >> shift & 15), 2) + 4 * (rooms >> 4 & 3),
    )


MELDING: Senses[State] = Senses(
    "meld", _list_melds, _melding_table, _melding_notes, _meld_facts, mixing=0.003
)
