"""D12: the score of a hand, and what each seat's part in it was."""

from clubs_sim.cards.bits import where
from clubs_sim.cards.seats import has_seat
from clubs_sim.cards.sets import JACKS
from clubs_sim.dirty_clubs.play.ranking import count
from clubs_sim.dirty_clubs.play.state import BIDDER, DEFENDER, DIRTY, DROPPED, IDLE, State, cards_of
from clubs_sim.dirty_clubs.rules import HAND_SIZE, TrickRules


def role_of(state: State, seat: int) -> int:
    opponent = where(has_seat(state.staying, seat), DEFENDER, DROPPED)
    called = where(seat == state.bidder, BIDDER, opponent)
    return where(state.dirty, DIRTY, where(state.bidder, called, IDLE))


def score_seat(state: State, seat: int) -> None:
    role, tricks = role_of(state, seat), state.tricks[seat]
    is_set = (role == BIDDER) & (tricks < state.high_bid)
    took_nothing = has_seat(state.staying, seat) & (state.seen != 0) & (tricks == 0)
    set_penalty = where(state.set_costs_bid, state.high_bid, state.set_penalty)
    score = where(is_set, set_penalty, where(took_nothing, state.no_trick_penalty, -tricks))
    state.role[seat], state.score[seat], state.points[seat] = role, score, -score


def note_outcome(state: State, seat: int) -> None:
    trumps = cards_of(state, seat) & state.trumps
    state.trumps_held[seat], state.bauers_held[seat] = count(trumps), count(trumps & JACKS)


def points_range(rules: TrickRules) -> tuple[int, int]:
    set_penalty = HAND_SIZE if rules.set_costs_bid else rules.set_penalty
    return -max(set_penalty, rules.no_trick_penalty), HAND_SIZE
