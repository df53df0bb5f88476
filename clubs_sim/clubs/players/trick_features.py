"""What the networks for leading and following read in Clubs."""

from clubs_sim.cards.bits import narrow, quotient, up_to
from clubs_sim.cards.seats import has_seat, seats_between
from clubs_sim.cards.sets import (
    EACH_RANK,
    above,
    rank_counts,
    ranks_reaching,
)
from clubs_sim.clubs.kit import (
    CLUBS,
    DIAMONDS,
    HEARTS,
    JOKERS,
    NATURALS,
    SPADES,
    TWOS,
    Cards,
    View,
    count,
    first_nonempty,
    highest,
    partner_of,
    suit_cards,
    unseen,
    where,
    whole_ranks,
)
from clubs_sim.clubs.play.melds import (
    meld_sizes,
)
from clubs_sim.clubs.play.scoring import WORTH_5
from clubs_sim.clubs.play.state import DECK, State
from clubs_sim.clubs.players import candidates
from clubs_sim.clubs.players.features import (
    common_features,
    gathered,
    live_ranks,
    shortest_hands,
    suit_count,
    up_to_three,
)
from clubs_sim.clubs.rules import MOST_SEATS
from clubs_sim.model.learning import Context, Features, FeatureSet


def later_seats(view: View) -> int:
    return seats_between(view.seat, view.leader, view.players)


def known_later(view: View) -> Cards:
    """The cards that the seats yet to play are known to hold."""
    cards, later = 0, later_seats(view)
    for seat in range(1, MOST_SEATS + 1):
        cards |= where(has_seat(later, seat), view.known[seat], 0)
    return cards


def prize_features(view: View) -> Features:
    """What the trick would bring this seat, and the seat that is winning it."""
    trick, winner, melds = view.trick & NATURALS, view.winner, view.melds[view.seat]
    mine = gathered(view.hand | trick, melds)
    theirs = gathered(view.known[winner] | trick, view.melds[winner])
    twos, threes = trick & ranks_reaching(mine, 2), trick & ranks_reaching(mine, 3)
    live = threes & live_ranks(view, melds)
    their_best = (trick & ranks_reaching(theirs, 3) != 0) + (trick & ranks_reaching(theirs, 4) != 0)
    return (
        count(later_seats(view)) + 5 * (view.trick & JOKERS != 0) + 5 * view.joker_led,
        (threes != 0)
        + (live != 0)
        + (live & ranks_reaching(mine, 4) != 0)
        + 4 * min(count(twos), 3),
        (twos & ~WORTH_5 != 0) + 2 * (view.trick & TWOS != 0) + 4 * their_best,
    )


def _following_table(view: View) -> Features:
    return prize_features(view) + common_features(view, view.winner)


def _leading_table(view: View) -> Features:
    return common_features(view, shortest_hands(view)[0] & 7)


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


def rank_features(by_rank: Context, index: int) -> Features:
    shift = index & 60  # of its digit; that of the jokers is empty
    return shift >> 2, by_rank[0] >> shift & 15, by_rank[1] >> shift & 15, by_rank[2] >> shift & 15


def wanted_context(view: View) -> Context:
    """After the ranks': the third and fourth cards that it seeks, and where cards may be."""
    melds, known = view.melds[view.seat], known_later(view)
    counts, sought = gathered(view.hand, melds), (unseen(view) | known) & live_ranks(view, melds)
    wanted = sought & ranks_reaching(counts, 2), sought & ranks_reaching(counts, 3)
    return _trick_context(view, partner_of(view, view.seat)) + wanted + (unseen(view), known)


def higher_in_suit(index: int) -> Cards:
    """The cards that beat a lead; or for a joker, those that it draws."""
    return suit_cards(index & 3) & above(1 << (index & 63))


def drawn_out(context: Context, suit: Cards) -> int:
    """The wanted cards that a lead of this suit may bring."""
    thirds, fourths = context[3:5]
    return min(count(suit & thirds), 4) + 5 * min(count(suit & fourths), 2)


_BY_SUIT = 0x0001_0001_0001_0001  # a one in each suit's 16 bits


def _suits_open(view: View, seat: int) -> int:
    """A one for each suit that it has not shown out of."""
    suits = ~view.shown_out[seat] & 15
    suits |= suits << 15
    return (suits | suits << 30) & _BY_SUIT


def _hidden_size(view: View, seat: int) -> int:
    return view.sizes[seat] - count(view.known[seat])


def _filled(ones: int) -> int:
    return (ones << 12) - ones


def _of_suit(context: Context, suit: int, places: int, lacking: int) -> tuple[int, int, int]:
    """In its 16 bits: two features, the odds of an unseen card for one place, and their sum."""
    (thirds, fourths, hidden), cards, shift = context[3:6], suit_cards(suit), 16 * suit
    best = highest(first_nonempty(fourths & cards, thirds & cards))
    in_the_way = where(best, up_to(count(hidden & cards & above(best)), 3), 3)
    scarcity = up_to(lacking >> shift & 7, 3) + 4 * in_the_way
    odds = quotient(255, max(places >> shift & 255, 1))
    return (
        (scarcity | drawn_out(context, cards) << 4) << shift,
        odds << shift,
        narrow(odds * count(hidden & cards)) << shift,
    )


def _guess_at(view: View, seat: int, odds: int, sums: int) -> Context:
    """Its known cards; each suit's odds; and a divisor for those, with its hidden cards' number."""
    open_suits = _filled(_suits_open(view, seat))
    sums &= open_suits
    sums += sums >> 32
    scale = quotient(1 << 20, (sums + (sums >> 16) & 0xFFFF) + 1)
    return view.known[seat] & ~JOKERS, odds & open_suits, scale << 8 | _hidden_size(view, seat)


def _leading_context(view: View) -> Context:
    """With a guess at each of the two shortest hands.

    A suit's unseen cards are taken to be spread evenly over the places that may hold them.
    """
    context, places, lacking = wanted_context(view), 0, 0
    for seat in range(1, MOST_SEATS + 1):
        open_suits = _suits_open(view, seat)
        size = where(seat == view.seat, 0, _hidden_size(view, seat))
        size |= size << 16
        places += _filled(open_suits) & (size | size << 32)
        lacking += where(seat == view.seat, 0, _BY_SUIT - open_suits)
    a, b = _of_suit(context, 0, places, lacking), _of_suit(context, 1, places, lacking)
    c, d = _of_suit(context, 2, places, lacking), _of_suit(context, 3, places, lacking)
    by_suit = a[0] | b[0] | c[0] | d[0]
    odds, sums = a[1] | b[1] | c[1] | d[1], a[2] | b[2] | c[2] | d[2]
    shortest, second = shortest_hands(view)
    guesses = _guess_at(view, shortest & 7, odds, sums) + _guess_at(view, second & 7, odds, sums)
    return context[:3] + context[5:] + (by_suit,) + guesses


def _must_win(guess: Context, index: int, hidden_higher: int) -> int:
    """Rises with the chance that a hand holds nothing but cards that beat this lead."""
    known, odds, scale = guess
    hidden, odds = scale & 255, odds >> 16 * (index & 3) & 255
    sixteenths = narrow(narrow(odds * hidden_higher) * narrow(scale >> 8)) >> 16
    doubt = narrow(up_to(16 - sixteenths, 16) * where(hidden, hidden + 1, 0)) >> 1
    is_possible = (known & ~higher_in_suit(index) == 0) & (hidden_higher >= hidden)
    return where(is_possible, up_to(16 - doubt, 15), 0)


def _lead_features(context: Context, index: int) -> Features:
    """Beside its rank's: what may beat it or must, and what its suit may draw out."""
    hidden, known, by_suit = context[3:6]
    higher, of_suit = higher_in_suit(index), by_suit >> 16 * (index & 3)
    hidden_higher = count(higher & hidden)
    first, second = (
        _must_win(context[6:9], index, hidden_higher),
        _must_win(context[9:], index, hidden_higher),
    )
    return rank_features(context, index) + (
        min(hidden_higher, 4) + 5 * min(count(higher & known), 2),
        of_suit & 15,
        of_suit >> 4 & 15,
        up_to(first + second - (narrow(first * second) >> 4), 15),
    )


def following_context(view: View) -> Context:
    threats = where(later_seats(view), unseen(view), 0) | known_later(view)
    return _trick_context(view, view.winner) + (
        threats & view.led,
        view.hand & NATURALS,
        view.beating,
        view.led,
    )


def follow_features(context: Context, index: int) -> Features:
    """Beside its rank's: whether it wins and what may beat it, and its place in the hand's suit."""
    threats, naturals, beating, led = context[3:]
    card, suit = 1 << (index & 63), naturals & suit_cards(index & 3)
    winning = where(card & JOKERS, 1, 1 + min(count(above(card) & threats), 6))
    return rank_features(context, index) + (
        where(card & beating, winning, 0) + 8 * (card & led != 0),
        where(card & JOKERS, 0, min(count(suit), 7) + 8 * (suit & above(card) == 0)),
    )


def _by_suit(cards: Cards) -> int:
    """How many there are of each suit, in its digit."""
    black = count(cards & suit_cards(CLUBS)) | count(cards & suit_cards(SPADES)) << 4 * SPADES
    red = count(cards & suit_cards(DIAMONDS)) | count(cards & suit_cards(HEARTS)) << 4
    return black | red << 4 * DIAMONDS


def _following_context(view: View) -> Context:
    counts = _by_suit(DECK & ~view.seen) | suit_count(view.hand) << 16
    return following_context(view) + (view.hand, counts)


def _follow_features(context: Context, index: int) -> Features:
    """A hand with few suits left may be made to win a trick, above all in one that is unseen."""
    hand, counts = context[7:]
    card, suit = 1 << (index & 63), suit_cards(index & 3)
    left = up_to((counts >> 16) - (hand & suit == card), 3) + 4 * (hand & suit & -2 * card != 0)
    return follow_features(context[:7], index) + (left, counts >> 4 * (index & 3) & 15)


LEADING: FeatureSet[State] = FeatureSet(
    name="lead",
    candidates=candidates.leads,
    move_at=candidates.lead_at,
    table_features=_leading_table,
    context=_leading_context,
    move_features=_lead_features,
    entropy_bonus=0.003,
)
FOLLOWING: FeatureSet[State] = FeatureSet(
    name="follow",
    candidates=candidates.follows,
    move_at=candidates.card_at,
    table_features=_following_table,
    context=_following_context,
    move_features=_follow_features,
    entropy_bonus=0.003,
)
