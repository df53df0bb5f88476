"""What the critic of Clubs reads in training. It sees every hand, and no player ever does."""

from clubs_sim.cards.bits import up_to
from clubs_sim.cards.sets import ranks_reaching
from clubs_sim.clubs.kit import (
    JOKERS,
    NATURALS,
    TWOS,
    count,
    natural_clubs,
    ranks_laid,
)
from clubs_sim.clubs.play.scoring import WORTH_5, counted_melds, melds_short, score_now
from clubs_sim.clubs.play.state import State
from clubs_sim.clubs.players.common_facts import (
    gathered,
    how_many,
    live_ranks,
    seat_after,
    side_total,
)
from clubs_sim.model.learning import Facts
from clubs_sim.players.facts import graded


def _seat_facts(state: State, seat: int) -> Facts:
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


def open_facts(state: State) -> Facts:
    """From the mover round to its right."""
    return (
        _seat_facts(state, state.seat)
        + _seat_facts(state, seat_after(state, 1))
        + _seat_facts(state, seat_after(state, 2))
        + _seat_facts(state, seat_after(state, 3))
        + _seat_facts(state, seat_after(state, 4))
    )
