"""What the critic reads in Clubs. It sees every hand, but only in training; no player ever does."""

from clubs_sim.cards.bits import up_to
from clubs_sim.cards.sets import (
    ranks_reaching,
)
from clubs_sim.clubs.kit import (
    JOKERS,
    NATURALS,
    TWOS,
    count,
    natural_clubs,
    ranks_laid,
    where,
)
from clubs_sim.clubs.play.bids import melds_bid
from clubs_sim.clubs.play.scoring import WORTH_5, counted_melds, melds_short, score_with
from clubs_sim.clubs.play.state import State
from clubs_sim.clubs.players.features import (
    POINTS_SHIFT,
    gathered,
    graded_size,
    how_many,
    live_ranks,
    side_total,
    suit_count,
)
from clubs_sim.model.learning import Features
from clubs_sim.players.features import graded


def seat_features(state: State, seat: int) -> Features:
    """Its score and its way to the target if the hand ended now, and what it has yet to lay."""
    melds, bid = state.melds[seat], state.bids[seat]
    hand = state.dealt[seat] & ~state.seen | state.known[seat]
    counts, live = gathered(hand, melds), live_ranks(state, melds)
    twice, thrice = ranks_reaching(counts, 2), ranks_reaching(counts, 3)
    short, has_club = melds_short(melds, bid), natural_clubs(melds) != 0
    value, score = counted_melds(melds, bid)[1], score_with(state, seat, melds)
    is_on_top = seat == where(state.winner, state.winner, state.leader)
    return (
        up_to(value + 5 >> 4, 15),
        graded(state.target - side_total(state, seat) - score, POINTS_SHIFT),
        graded_size(state.sizes[seat]),
        up_to(suit_count(hand) - 1, 3) + 4 * is_on_top + 8 * (melds_bid(bid) > 4),
        up_to(short, 3) + 4 * has_club + 8 * (ranks_reaching(counts, 4) & live != 0),
        up_to(how_many(thrice & live), 3)
        + 4 * up_to(how_many(twice & ~ranks_laid(melds) & ~WORTH_5), 3),
        up_to(count(hand & NATURALS & ~twice), 7) + 8 * (state.out == seat),
        up_to(count(hand & TWOS), 4) + 5 * count(hand & JOKERS),
    )
