"""What the networks of Clubs read in the tricks."""

from clubs_sim.cards.bits import up_to
from clubs_sim.cards.seats import has_seat, seats_between
from clubs_sim.cards.sets import (
    ACES,
    EACH_RANK,
    KINGS,
    above,
    rank_counts,
    ranks_reaching,
)
from clubs_sim.clubs.kit import (
    JOKERS,
    NATURALS,
    TWOS,
    Cards,
    View,
    count,
    highest,
    naming,
    partner_of,
    suit_cards,
    unseen,
    where,
    whole_ranks,
)
from clubs_sim.clubs.play.melds import meld_sizes
from clubs_sim.clubs.play.scoring import WORTH_5
from clubs_sim.clubs.play.state import DECK, State
from clubs_sim.clubs.play.tricks import suit_named
from clubs_sim.clubs.players.common_facts import (
    gathered,
    lead_over,
    live_ranks,
    table_facts,
    up_to_three,
)
from clubs_sim.clubs.rules import MOST_SEATS
from clubs_sim.model.arrays import Ints
from clubs_sim.model.learning import Facts, Notes, Senses
from clubs_sim.players.facts import list_cards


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


def _following_table(view: View) -> Facts:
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
    facts = (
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
    return facts + table_facts(view)


def _leading_table(view: View) -> Facts:
    tops = min(count(view.hand & ACES), 3) + 4 * min(count(view.hand & KINGS), 3)
    return (tops,) + table_facts(view)


def _notes(view: View, taker: int) -> Notes:
    """Three facts for each rank, in its digit. `taker` is the seat that a card may well go to."""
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


def _rank_facts(by_rank: Notes, card: Cards) -> Facts:
    shift = count(card - 1) & ~3  # of its digit; that of the jokers is empty
    return shift >> 2, by_rank[0] >> shift & 15, by_rank[1] >> shift & 15, by_rank[2] >> shift & 15


def _leading_notes(view: View) -> Notes:
    melds, known = view.melds[view.seat], _known_later(view)
    counts, sought = gathered(view.hand, melds), (unseen(view) | known) & live_ranks(view, melds)
    wanted = sought & ranks_reaching(counts, 2), sought & ranks_reaching(counts, 3)
    return _notes(view, partner_of(view, view.seat)) + wanted + (unseen(view), known)


def _lead_facts(notes: Notes, move: int) -> Facts:
    """Beside its rank's: what may beat it, and which wanted cards it may draw out."""
    thirds, fourths, hidden, known = notes[3:]
    card = move & DECK
    suit = suit_cards(where(card & JOKERS, suit_named(move), count(card - 1)) & 3)
    higher = where(card & JOKERS, 0, above(card) & suit)
    return _rank_facts(notes, card) + (
        min(count(higher & hidden), 4) + 5 * min(count(higher & known), 2),
        min(count(suit & thirds), 4) + 5 * min(count(suit & fourths), 2),
    )


def _following_notes(view: View) -> Notes:
    threats = where(_later(view), unseen(view), 0) | _known_later(view)
    return _notes(view, view.winner) + (
        threats & view.led,
        view.hand & NATURALS,
        view.beating,
        view.led,
    )


def _follow_facts(notes: Notes, card: Cards) -> Facts:
    """Beside its rank's: whether it wins and what may beat it, and its place in the hand's suit."""
    threats, naturals, beating, led = notes[3:]
    suit = naturals & suit_cards(count(card - 1) & 3)
    winning = where(card & JOKERS, 1, 1 + min(count(above(card) & threats), 6))
    return _rank_facts(notes, card) + (
        where(card & beating, winning, 0) + 8 * (card & led != 0),
        where(card & JOKERS, 0, min(count(suit), 7) + 8 * (suit & above(card) == 0)),
    )


LEADING: Senses[State] = Senses(
    "lead", _list_leads, _leading_table, _leading_notes, _lead_facts, mixing=0.003
)
FOLLOWING: Senses[State] = Senses(
    "follow", _list_follows, _following_table, _following_notes, _follow_facts, mixing=0.003
)
