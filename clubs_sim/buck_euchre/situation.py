"""Buck Euchre from the table as it stands. Unless told, it takes the upcard to have been kept."""

from collections.abc import Sequence

from clubs_sim.buck_euchre.state import DISCARD, State
from clubs_sim.cards.notation import cards_text, parse_trump
from clubs_sim.cards.seats import first_from
from clubs_sim.cards.sets import count
from clubs_sim.dirty_clubs import situation
from clubs_sim.dirty_clubs.kit import cannot_hold, suit_with
from clubs_sim.dirty_clubs.play.state import BID, STAY
from clubs_sim.dirty_clubs.rules import HAND_SIZE
from clubs_sim.model.phase import Made
from clubs_sim.model.situation import Facts, Layouts, Situating, Told, clash
from clubs_sim.model.state import FACE_DOWN


def _next_move(state: State, facts: Facts, told: Told) -> int | None:
    if state.phase != DISCARD:
        return situation.stay_move(state, facts, told) if state.phase == STAY else None
    if facts.seat != state.players:
        return FACE_DOWN
    if "discard" in facts:
        return facts.cards("discard")
    if count(told.holding & ~state.upcard) < HAND_SIZE:
        return FACE_DOWN
    is_over = told.trick or told.turn not in ("", "discard")
    return state.upcard if is_over else None


def _lay_out(state: State, facts: Facts, told: Told) -> Layouts:
    if "trump" in facts and (
        state.phase == BID or parse_trump(facts.given["trump"]) != state.trump
    ):
        raise clash("bids", "trump", "these calls do not make that trump")
    if "discard" in facts and not (state.picked_up and facts.seat == state.players):
        raise clash("discard", "seat", "only a dealer who took the upcard knows of a discard")
    if state.phase == DISCARD:
        told = told._replace(holding=told.holding & ~state.upcard)
    if count(told.holding) > HAND_SIZE:
        raise clash("holding", "bids", "only a dealer who is to discard holds six cards")
    layouts = situation.lay_out_tricks(state, facts, told)
    played, seat = {}, state.leader
    for card in told.trick:
        played[seat], seat = card, first_from(state.staying, seat + 1)
    dealers = played.get(state.players, 0)
    if name := facts.named_in.get(state.upcard, ""):
        is_dealers = {
            "holding": facts.seat == state.players,
            "trick": dealers == state.upcard,
            "gone": layouts.spent[-1] > 0,
        }
        if not (state.picked_up and is_dealers.get(name, True)):
            raise clash(
                "upcard", name, "only a dealer who has taken the upcard can hold or play it"
            )
    elif state.laid_away and state.laid_away != state.upcard:
        _part_with_upcard(state, facts, told, layouts, dealers)
    # The dealer's pile has its discard and not the upcard, so it is a card up once that is played.
    sizes = [*layouts.sizes[:-1], layouts.sizes[-1] + bool(state.seen & state.picked_up)]
    return layouts._replace(sizes=sizes)


def _part_with_upcard(state: State, facts: Facts, told: Told, now: Layouts, card: int) -> None:
    """If the dealer, who played `card` to this trick, cannot hold it: it is gone, or laid away."""
    is_trump_led = bool(told.trick and suit_with(told.trick[0], state.trumps) == state.trumps)
    shows_out = card and (now.sizes[-1] == 1 or (is_trump_led and not card & state.trumps))
    if shows_out or facts.seat == state.players or cannot_hold(state, state.players) & state.upcard:
        if now.spent[-1] and count(state.seen) < sum(now.spent):
            state.seen |= state.upcard
        elif state.laid_away == FACE_DOWN:
            state.laid_away = state.upcard
        else:
            raise clash("holding", "discard", "the upcard must be in one of them, or be gone")


def _facts_of(state: State, history: Sequence[Made]) -> dict[str, str]:
    return {"discard": cards_text(state.discard), **situation.facts_of_tricks(state, history)}


SITUATING: Situating[State] = Situating(
    facts=(*situation.SITUATING.facts, "discard"),
    before_bids=situation.refuse_bids_if_dirty,
    next_move=_next_move,
    lay_out=_lay_out,
    facts_of=_facts_of,
)
