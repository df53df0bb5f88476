"""C16 to C20: what melds are worth, which of them count, and the score of a hand."""

from clubs_sim.cards.bits import prefer, where
from clubs_sim.cards.sets import ACES, EACH_RANK, JACKS, KINGS, QUEENS, TENS, TWOS, Cards, highest
from clubs_sim.clubs.play.bids import MOST_MELDS, clubs_bid, pairs_bid, tresses_bid
from clubs_sim.clubs.play.melds import (
    CLUB,
    PAIR,
    TRES,
    clubs_laid,
    natural_clubs,
    pairs_laid,
    tresses_laid,
)
from clubs_sim.clubs.play.state import NATURALS, State, View, partner_of
from clubs_sim.clubs.rules import Clubs

# C16, per card. Twos stand for themselves only in eight for ten, which is worth 80.
WORTH_15, WORTH_10 = ACES | JACKS, KINGS | QUEENS | TENS
WORTH_5 = NATURALS & ~(WORTH_15 | WORTH_10)
MOST_MELD_POINTS = 490  # every natural card, eight for ten, and both jokers as aces


def card_value(card: Cards) -> int:
    return where(card & TWOS, 20, where(card & WORTH_15, 15, where(card & WORTH_10, 10, 5)))


def most_valuable(cards: Cards) -> Cards:
    """The card whose rank is worth most in a meld; of equals, the highest.

    Parameters
    ----------
    cards : Cards
        Any card set. Twos come first, then aces and jacks, then kings, queens and tens.

    Returns
    -------
    Cards
        One card, or 0 if there is none.

    Examples
    --------
    >>> text(most_valuable(parse("KS JH 9C")))
    'JH'
    """
    return highest(prefer(prefer(prefer(cards, TWOS), WORTH_15), WORTH_10 | WORTH_15 | TWOS))


def _running_counts(marks: int) -> int:
    """In each digit, how many ranks are marked up to and including that one."""
    return marks * EACH_RANK & 15 * EACH_RANK


def ranks_in(ranks: Cards) -> int:
    """Count ranks.

    Parameters
    ----------
    ranks : Cards
        All four cards of each rank, as from `of_a_kind`, `ranks_laid` or `whole_ranks`.

    Returns
    -------
    int
        How many ranks there are.

    Examples
    --------
    >>> ranks_in(clubs_laid(melds))
    2
    """
    return _running_counts(ranks & EACH_RANK) >> 48


def _first(marks: int, room: int) -> tuple[int, int]:
    """The highest `room` of up to seven marked ranks, and how many that is."""
    running, room = _running_counts(marks), min(room, 7)
    beyond = (running + (7 - room) * EACH_RANK) >> 3
    return marks & ~beyond, min(room, running >> 48)


def _best_of(ranks: Cards, room: int) -> tuple[int, int]:
    """C17: marks for the `room` most valuable of `ranks`, and their value per card."""
    marks = ranks & EACH_RANK
    twos = where(room > 0, marks & TWOS, 0)
    worth_20 = int(twos != 0)
    top, worth_15 = _first(marks & WORTH_15, room - worth_20)
    middle, worth_10 = _first(marks & WORTH_10, room - worth_20 - worth_15)
    rest, worth_5 = _first(marks & WORTH_5, room - worth_20 - worth_15 - worth_10)
    return twos | top | middle | rest, 20 * worth_20 + 15 * worth_15 + 10 * worth_10 + 5 * worth_5


def counted_melds(melds: int, bid: int) -> tuple[int, int]:
    """C17: a mark for each rank whose meld counts, and the points of those melds."""
    natural = most_valuable(natural_clubs(melds) & EACH_RANK)
    pairs, per_pair_card = _best_of(pairs_laid(melds), pairs_bid(bid))
    tresses, per_tres_card = _best_of(tresses_laid(melds), tresses_bid(bid))
    room = max(clubs_bid(bid) - (natural != 0), 0)
    clubs, per_club_card = _best_of(clubs_laid(melds) & ~natural, room)
    per_club_card += where(natural, card_value(natural), 0)
    value = PAIR * per_pair_card + TRES * per_tres_card + CLUB * per_club_card
    return natural | pairs | tresses | clubs, value


def melds_short(melds: int, bid: int) -> int:
    """C18, C19: how many melds were bid and are not owned. Each kind is counted apart."""
    return (
        max(pairs_bid(bid) - ranks_in(pairs_laid(melds)), 0)
        + max(tresses_bid(bid) - ranks_in(tresses_laid(melds)), 0)
        + max(clubs_bid(bid) - ranks_in(clubs_laid(melds)), 0)
    )


def score_parts(view: View, seat: int, melds: int) -> tuple[int, int, int, int, int]:
    """C19, with these melds: those, the contract, going out, no natural club, and melds short."""
    bid = view.bids[seat]
    return (
        counted_melds(melds, bid)[1],
        where(_is_made(melds, bid), view.contract_bonus, 0),
        where(view.out == seat, view.out_bonus, 0),
        where(natural_clubs(melds), 0, -view.no_club_penalty),
        -melds_short(melds, bid) * view.shortfall_penalty,
    )


def score_with(view: View, seat: int, melds: int) -> int:
    value, contract, out, no_club, short = score_parts(view, seat, melds)
    return value + contract + out + no_club + short


def _is_made(melds: int, bid: int) -> bool:
    """C18."""
    return (melds_short(melds, bid) == 0) & (natural_clubs(melds) != 0)


def score_seat(state: State, seat: int) -> None:
    melds, bid = state.melds[seat], state.bids[seat]
    score = score_with(state, seat, melds)
    state.counted[seat] = counted_melds(melds, bid)[0]
    state.contract[seat], state.score[seat] = int(_is_made(melds, bid)), score


def note_outcome(state: State, seat: int) -> None:
    """C20: partners' scores are added together."""
    state.points[seat] = state.score[seat] + state.score[partner_of(state, seat)]


def points_range(rules: Clubs) -> tuple[int, int]:
    side = 2 if rules.partners else 1
    most = MOST_MELD_POINTS + rules.out_bonus + side * rules.contract_bonus
    return -side * (rules.no_club_penalty + MOST_MELDS * rules.shortfall_penalty), most


def sides(rules: Clubs) -> list[tuple[int, ...]]:
    return [(1, 3), (2, 4)] if rules.partners else [(s,) for s in range(1, rules.players + 1)]
