"""What the networks of Clubs read, and the moves that they choose among.

Counts are kept for all ranks at once, each in its rank's digit. A rank is *live* for a seat while
it can still become that seat's natural club.
"""

from itertools import product

import numpy as np

from clubs_sim.cards.bits import up_to
from clubs_sim.cards.seats import has_seat, seats_between
from clubs_sim.cards.sets import (
    ACE,
    ACES,
    EACH_RANK,
    KINGS,
    QUEENS,
    above,
    rank_counts,
    rank_shift,
    ranks_marked,
    ranks_reaching,
)
from clubs_sim.clubs.kit import (
    JOKERS,
    NATURALS,
    SKIP,
    TWOS,
    WILDS,
    Cards,
    View,
    bid_of,
    clubs_bid,
    clubs_laid,
    count,
    highest,
    naming,
    natural_clubs,
    of_a_kind,
    pairs_bid,
    pairs_laid,
    partner_of,
    ranks_laid,
    suit_cards,
    tresses_bid,
    tresses_laid,
    unseen,
    where,
    whole_ranks,
    wild_melds,
)
from clubs_sim.clubs.play.bids import melds_bid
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
    meld_sizes,
    rank_of_move,
)
from clubs_sim.clubs.play.scoring import WORTH_5, WORTH_15, counted_melds, melds_short, score_now
from clubs_sim.clubs.play.state import DECK, State
from clubs_sim.clubs.play.tricks import suit_named
from clubs_sim.clubs.rules import MOST_SEATS
from clubs_sim.model.arrays import Ints
from clubs_sim.model.learning import MOST_MOVES, Context, Features, FeatureSet
from clubs_sim.players.features import graded, graded_gap, list_cards

# Every phase: the score pad, the hand and the rivals.

_POINTS_SHIFT = 5  # totals are told apart in steps of 32 points
_FAR = 1 << 30


def how_many(ranks: Cards) -> int:
    return count(ranks & EACH_RANK)


def gathered(cards: Cards, melds: int) -> int:
    """The natural cards of each rank among `cards`, with those of its unfinished meld."""
    return rank_counts(cards & NATURALS) + meld_sizes(melds) & ~clubs_laid(melds)


def live_ranks(view: View, melds: int) -> Cards:
    own_naturals = meld_sizes(melds) & ~wild_melds(melds)
    spoilt = ranks_reaching(rank_counts(view.melded & NATURALS) - own_naturals, 1)
    return NATURALS & ~(spoilt | clubs_laid(melds) | wild_melds(melds))


def room(melds: int, bid: int) -> tuple[int, int, int]:
    """How many more pairs, tresses and clubs a bid has room for; below 0, the excess."""
    return (
        pairs_bid(bid) - how_many(pairs_laid(melds)),
        tresses_bid(bid) - how_many(tresses_laid(melds)),
        clubs_bid(bid) - how_many(clubs_laid(melds)),
    )


def up_to_three(counts: int) -> int:
    """Each rank's count, or 3 if it is more."""
    return (counts | ranks_marked(counts >> 2)) & 3 * EACH_RANK


def side_total(view: View, seat: int) -> int:
    return view.totals[seat] + view.totals[partner_of(view, seat)]


def _standing(view: View, seat: int) -> int:
    """Its side's total, and a rough worth of what it has laid."""
    melds = view.melds[seat]
    laid = 24 * count((melds >> 1 | melds >> 2) & EACH_RANK) + where(natural_clubs(melds), 72, 0)
    return side_total(view, seat) + laid


def lead_over(view: View, seat: int) -> int:
    return graded_gap(_standing(view, view.seat) - _standing(view, seat), _POINTS_SHIFT)


def score_features(view: View) -> Features:
    own, partner, best = side_total(view, view.seat), partner_of(view, view.seat), -_FAR
    for seat in range(1, MOST_SEATS + 1):
        is_rival = (seat != view.seat) & (seat != partner) & (seat <= view.players)
        best = max(best, where(is_rival, side_total(view, seat), -_FAR))
    return (
        graded(view.target - own, _POINTS_SHIFT),
        graded(view.target - best, _POINTS_SHIFT),
        graded_gap(own - best, _POINTS_SHIFT),
        view.seat,
    )


def seat_after(view: View, places: int) -> int:
    """So many places to the mover's left; 0 if the table is too small."""
    seat = view.seat + places
    return where(places < view.players, where(seat > view.players, seat - view.players, seat), 0)


def _neighbour_features(view: View, places: int) -> Features:
    """Its hand's size; and how near it is to a natural club, and to the lead in the game."""
    seat = seat_after(view, places)
    melds, size = view.melds[seat], view.sizes[seat]
    counts = rank_counts(view.known[seat] & NATURALS) + (meld_sizes(melds) & ~wild_melds(melds))
    progress = where(
        natural_clubs(melds),
        3,
        (counts + 5 * EACH_RANK & 8 * EACH_RANK != 0) + (counts & 4 * EACH_RANK != 0),
    )
    return (
        min(size, 8) + up_to(size - 7 >> 1, 7),
        progress
        + 4 * (pairs_bid(view.bids[seat]) + tresses_bid(view.bids[seat]) > 5)
        + 8 * (seat == view.leader),
        lead_over(view, seat),
    )


def table_features(view: View) -> Features:
    """What every decision after the bids looks at."""
    hand, melds, bid = view.hand, view.melds[view.seat], view.bids[view.seat]
    counts, live = gathered(hand, melds), live_ranks(view, melds)
    twice, thrice = ranks_reaching(counts, 2), ranks_reaching(counts, 3)
    fours, singles = ranks_reaching(counts, 4), hand & NATURALS & ~twice
    pairs, tresses, clubs = room(melds, bid)
    size, unlaid = view.sizes[view.seat], twice & ~ranks_laid(melds)
    own = (
        min(size, 10) + up_to(size - 9 >> 1, 5),
        up_to(pairs + 1, 3) + 4 * up_to(tresses + 1, 3),
        up_to(clubs + 1, 3) + 4 * (natural_clubs(melds) != 0) + 8 * (fours & live != 0),
        min(how_many(thrice & ~fours & live), 3) + 4 * min(how_many(twice & ~thrice & live), 3),
        min(how_many(unlaid & ~thrice), 4) + 5 * min(how_many(unlaid & thrice), 2),
        min(how_many(unlaid & ~WORTH_5), 3) + 4 * min(how_many(ranks_laid(melds)), 3),
        min(count(singles), 15),
        count(hand & TWOS) + 5 * (hand & JOKERS != 0) + 5 * (hand & JOKERS == JOKERS),
        graded(view.tricks_played, 0),
        up_to(view.max_tricks - view.tricks_played, 7) + 8 * (JOKERS & ~(hand | view.melded) != 0),
    )
    neighbours = (
        _neighbour_features(view, 1)
        + _neighbour_features(view, 2)
        + _neighbour_features(view, 3)
        + _neighbour_features(view, 4)
    )
    return own + neighbours + score_features(view)


def known_to_others(view: View) -> Cards:
    cards = 0
    for seat in range(1, MOST_SEATS + 1):
        cards |= view.known[seat]
    return cards & ~view.hand


# The bid.

_SMALL = product(range(4), range(3), (1, 2))
_OTHERS = (4, 0, 1), (4, 1, 1), (0, 3, 1), (0, 0, 3), (1, 0, 3), (0, 1, 3), (1, 1, 3), (4, 4, 5)
_LISTED_BIDS = np.array([bid_of(*numbers) for numbers in (*_SMALL, *_OTHERS)])


def _list_bids(view: View, moves: Ints) -> int:
    for number in range(len(_LISTED_BIDS)):
        moves[number] = _LISTED_BIDS[number]
    return len(_LISTED_BIDS)


def _bidder_features(view: View, places: int) -> Features:
    seat = seat_after(view, places)
    bid = view.bids[seat]
    return min(melds_bid(bid), 7) + 8 * (clubs_bid(bid) > 1), lead_over(view, seat)


def _bidding_table(view: View) -> Features:
    hand = view.hand
    twice, thrice, fours = of_a_kind(hand, 2), of_a_kind(hand, 3), of_a_kind(hand, 4)
    pairs, threes = twice & ~thrice, thrice & ~fours
    own = (
        min(how_many(fours), 3) + 4 * min(how_many(fours & ~WORTH_5), 3),
        how_many(threes),
        min(how_many(threes & ~WORTH_5), 3) + 4 * how_many(threes & WORTH_15),
        how_many(pairs),
        min(how_many(pairs & ~WORTH_5), 4) + 5 * how_many(pairs & WORTH_15),
        count(hand & NATURALS & ~twice),
        count(hand & NATURALS & ~twice & ~WORTH_5),
        count(hand & TWOS),
        count(hand & JOKERS),
        count(hand & ACES),
        count(hand & (KINGS | QUEENS)),
        min(view.max_tricks, 10),
    )
    neighbours = (
        _bidder_features(view, 1)
        + _bidder_features(view, 2)
        + _bidder_features(view, 3)
        + _bidder_features(view, 4)
    )
    return own + neighbours + score_features(view)


def _no_context(view: View) -> Context:
    return (0,)


def _bid_features(_trick_context: Context, bid: int) -> Features:
    return pairs_bid(bid), tresses_bid(bid), clubs_bid(bid)


BIDDING: FeatureSet[State] = FeatureSet(
    "bid", _list_bids, _bidding_table, _no_context, _bid_features, entropy_bonus=0.01
)


# The tricks.


def _list_leads(view: View, moves: Ints) -> int:
    listed, joker = list_cards(view.hand & ~JOKERS, moves), highest(view.hand & JOKERS)
    for suit in range(4):
        moves[listed + suit] = naming(joker, suit)
    return listed + where(joker, 4, 0)


def _list_follows(view: View, moves: Ints) -> int:
    return list_cards(view.legal & ~JOKERS | highest(view.legal & JOKERS), moves)


def _later(view: View) -> int:
    return seats_between(view.seat, view.leader, view.players)


def _known_later(view: View) -> Cards:
    """The cards that the seats yet to play are known to hold."""
    cards, later = 0, _later(view)
    for seat in range(1, MOST_SEATS + 1):
        cards |= where(has_seat(later, seat), view.known[seat], 0)
    return cards


def _following_table(view: View) -> Features:
    """What the trick would bring this seat, and the seat that is winning it."""
    trick, winner, later = view.trick & NATURALS, view.winner, _later(view)
    melds, size, places = view.melds[view.seat], view.sizes[winner], view.seat - winner
    mine, theirs = (
        gathered(view.hand | trick, melds),
        gathered(view.known[winner] | trick, view.melds[winner]),
    )
    twos, threes = trick & ranks_reaching(mine, 2), trick & ranks_reaching(mine, 3)
    live = threes & live_ranks(view, melds)
    their_best = (trick & ranks_reaching(theirs, 3) != 0) + (trick & ranks_reaching(theirs, 4) != 0)
    features = (
        count(later) + 5 * (view.trick & JOKERS != 0) + 5 * view.joker_led,
        (threes != 0)
        + (live != 0)
        + (live & ranks_reaching(mine, 4) != 0)
        + 4 * min(count(twos), 3),
        (twos & ~WORTH_5 != 0) + 2 * (view.trick & TWOS != 0) + 4 * their_best,
        min(size, 8) + up_to(size - 7 >> 1, 7),
        where(places < 0, places + view.players, places)
        + 5 * (view.beating & _known_later(view) != 0),
        lead_over(view, winner),
        where(later, 1 + min(count(view.beating & unseen(view)), 6), 0)
        + 8 * (view.legal & view.beating != 0),
    )
    return features + table_features(view)


def _leading_table(view: View) -> Features:
    tops = min(count(view.hand & ACES), 3) + 4 * min(count(view.hand & KINGS), 3)
    return (tops,) + table_features(view)


def _trick_context(view: View, taker: int) -> Context:
    """Three features for each rank, in its digit. A card may well go to the seat `taker`."""
    hand, melds, partner = view.hand, view.melds[view.seat], partner_of(view, view.seat)
    twice = thrice = 0
    for seat in range(1, MOST_SEATS + 1):
        is_rival = (seat != view.seat) & (seat != partner)
        counts = where(is_rival, rank_counts(view.known[seat]) + meld_sizes(view.melds[seat]), 0)
        twice, thrice = twice | counts + 6 * EACH_RANK, thrice | counts + 5 * EACH_RANK
    rivals = (twice >> 3 & EACH_RANK) + (thrice >> 3 & EACH_RANK)
    laid = (melds >> 1 & EACH_RANK) + (melds & EACH_RANK)  # 1 for a pair, 2 for a tres
    live = live_ranks(view, melds)
    marks = live & EACH_RANK | whole_ranks(view.trick) & 2 * EACH_RANK
    return (
        rank_counts(hand) + 5 * laid,
        marks + 4 * up_to_three(rank_counts(unseen(view))),
        rivals + 4 * up_to_three(gathered(view.known[taker] | view.trick, view.melds[taker])),
    )


def _rank_features(by_rank: Context, card: Cards) -> Features:
    shift = count(card - 1) & ~3  # of its digit; that of the jokers is empty
    return shift >> 2, by_rank[0] >> shift & 15, by_rank[1] >> shift & 15, by_rank[2] >> shift & 15


def _leading_context(view: View) -> Context:
    melds, known = view.melds[view.seat], _known_later(view)
    counts, sought = gathered(view.hand, melds), (unseen(view) | known) & live_ranks(view, melds)
    wanted = sought & ranks_reaching(counts, 2), sought & ranks_reaching(counts, 3)
    return _trick_context(view, partner_of(view, view.seat)) + wanted + (unseen(view), known)


def _lead_features(context: Context, move: int) -> Features:
    """Beside its rank's: what may beat it, and which wanted cards it may draw out."""
    thirds, fourths, hidden, known = context[3:]
    card = move & DECK
    suit = suit_cards(where(card & JOKERS, suit_named(move), count(card - 1)) & 3)
    higher = where(card & JOKERS, 0, above(card) & suit)
    return _rank_features(context, card) + (
        min(count(higher & hidden), 4) + 5 * min(count(higher & known), 2),
        min(count(suit & thirds), 4) + 5 * min(count(suit & fourths), 2),
    )


def _following_context(view: View) -> Context:
    threats = where(_later(view), unseen(view), 0) | _known_later(view)
    return _trick_context(view, view.winner) + (
        threats & view.led,
        view.hand & NATURALS,
        view.beating,
        view.led,
    )


def _follow_features(context: Context, card: Cards) -> Features:
    """Beside its rank's: whether it wins and what may beat it, and its place in the hand's suit."""
    threats, naturals, beating, led = context[3:]
    suit = naturals & suit_cards(count(card - 1) & 3)
    winning = where(card & JOKERS, 1, 1 + min(count(above(card) & threats), 6))
    return _rank_features(context, card) + (
        where(card & beating, winning, 0) + 8 * (card & led != 0),
        where(card & JOKERS, 0, min(count(suit), 7) + 8 * (suit & above(card) == 0)),
    )


LEADING: FeatureSet[State] = FeatureSet(
    "lead", _list_leads, _leading_table, _leading_context, _lead_features, entropy_bonus=0.003
)
FOLLOWING: FeatureSet[State] = FeatureSet(
    "follow",
    _list_follows,
    _following_table,
    _following_context,
    _follow_features,
    entropy_bonus=0.003,
)


# The meld round.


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


def _melding_table(view: View) -> Features:
    return ((view.out != 0) + 2 * (view.out == partner_of(view, view.seat)),) + table_features(view)


def _owner_context(view: View, owner: int) -> Context:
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


def _melding_context(view: View) -> Context:
    elsewhere = up_to_three(rank_counts(unseen(view))) + 4 * up_to_three(
        rank_counts(known_to_others(view))
    )
    return (
        _owner_context(view, view.seat)
        + _owner_context(view, partner_of(view, view.seat))
        + (elsewhere, view.hand)
    )


def _meld_features(context: Context, move: int) -> Features:
    kind, cards = kind_of_move(move), move & DECK
    melds, live, rooms = context[3:6] if kind == GIVE else context[:3]
    elsewhere, hand = context[6:]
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


MELDING: FeatureSet[State] = FeatureSet(
    "meld", _list_melds, _melding_table, _melding_context, _meld_features, entropy_bonus=0.003
)


# The critic, which sees every hand in training. No player ever does.


def _seat_features(state: State, seat: int) -> Features:
    """Its score and its way to the target if the hand ended now, and what it has yet to lay."""
    melds, bid = state.melds[seat], state.bids[seat]
    hand = state.dealt[seat] & ~state.seen | state.known[seat]
    counts, live = gathered(hand, melds), live_ranks(state, melds)
    twice, thrice = ranks_reaching(counts, 2), ranks_reaching(counts, 3)
    short, has_club = melds_short(melds, bid), natural_clubs(melds) != 0
    value, score = counted_melds(melds, bid)[1], score_now(state, seat)
    return (
        up_to(value + 5 >> 4, 15),
        graded(state.target - side_total(state, seat) - score, 5),
        up_to(short, 3) + 4 * has_club + 8 * (ranks_reaching(counts, 4) & live != 0),
        up_to(how_many(thrice & live), 3)
        + 4 * up_to(how_many(twice & ~ranks_laid(melds) & ~WORTH_5), 3),
        up_to(count(hand & NATURALS & ~twice), 7) + 8 * (state.out == seat),
        up_to(count(hand & TWOS), 4) + 5 * count(hand & JOKERS),
    )


def critic_features(state: State) -> Features:
    """From the mover round to its right."""
    return (
        _seat_features(state, state.seat)
        + _seat_features(state, seat_after(state, 1))
        + _seat_features(state, seat_after(state, 2))
        + _seat_features(state, seat_after(state, 3))
        + _seat_features(state, seat_after(state, 4))
    )
