"""Dirty Clubs from the table as it stands."""

from collections.abc import Sequence

from clubs_sim.cards.notation import cards_text, parse_suit
from clubs_sim.cards.seats import first_from, has_seat
from clubs_sim.cards.sets import CLUBS, count
from clubs_sim.cards.words import SUIT_LETTERS, SUIT_NAMES
from clubs_sim.dirty_clubs.play.ranking import suit_cards, suits_marked
from clubs_sim.dirty_clubs.play.state import LEAD, STAY, TRUMP, State
from clubs_sim.dirty_clubs.rules import HAND_SIZE
from clubs_sim.inputs.errors import InputError, argument
from clubs_sim.inputs.names import counted
from clubs_sim.model.phase import Made
from clubs_sim.model.situation import Facts, Layouts, Situating, Told, clash


def _trump(facts: Facts) -> int | None:
    return parse_suit(facts.given["trump"]) if "trump" in facts else None


def refuse_bids_if_dirty(state: State, facts: Facts) -> None:
    if state.upcard & suit_cards(CLUBS) and facts.bids:
        raise clash("upcard", "bids", "a club makes the hand dirty, and nobody bids")


def _before_bids(state: State, facts: Facts) -> None:
    """Clubs without an auction make a dirty hand."""
    refuse_bids_if_dirty(state, facts)
    state.dirty = int(not state.upcard and not facts.bids and _trump(facts) == CLUBS)


def _dropped(facts: Facts) -> list[int]:
    return [facts.seat_in("dropped", seat) for seat in facts.items("dropped")]


def stay_move(state: State, facts: Facts, told: Told) -> int | None:
    """None at the player's own turn to say."""
    if state.seat == facts.seat:
        if told.turn == "stay":
            return None
        if not told.turn and not told.trick and count(told.holding) == HAND_SIZE:
            is_first = set(range(1, facts.seat)) <= set(_dropped(facts))
            if state.bidder_leads or not is_first:  # it cannot be their lead
                return None
            facts.notes.append(
                f"It is taken to be your lead. To ask whether to stay in, give "
                f"{argument('turn', 'stay')}."
            )
    return int(state.seat not in _dropped(facts))


def _next_move(state: State, facts: Facts, told: Told) -> int | None:
    if state.phase == TRUMP:
        if "trump" not in facts and (state.seat != facts.seat or told.trick):
            raise InputError(f"seat {state.seat} has won the auction; give {argument('trump')}")
        return _trump(facts)
    return stay_move(state, facts, told) if state.phase == STAY else None


def _lay_out(state: State, facts: Facts, told: Told) -> Layouts:
    if _trump(facts) not in (None, state.trump):
        if state.dirty:
            raise clash("upcard", "trump", "a club makes the hand dirty, and clubs are trump")
        unnamed = f"the auction is not over: seat {state.seat} has yet to bid"
        raise clash("bids", "trump", "they name different suits" if state.trumps else unnamed)
    return lay_out_tricks(state, facts, told)


def lay_out_tricks(state: State, facts: Facts, told: Told) -> Layouts:
    seats, done = range(1, facts.players + 1), HAND_SIZE - count(told.holding)
    _check_dropped(state, facts)
    if done and state.phase != LEAD:
        raise clash("holding", "bids", f"before the first trick, a seat holds {HAND_SIZE} cards")
    playing = [seat for seat in seats if has_seat(state.staying, seat)]
    if state.phase == LEAD:
        if len(told.trick) >= len(playing):
            how = f"{len(playing)} seats are in, so you play after {len(playing) - 1} at most"
            raise clash("trick", "dropped" if "dropped" in facts else "seat", how)
        leader = playing[playing.index(facts.seat) - len(told.trick)]
        if not done and leader != state.leader:
            how = (
                f"seat {state.leader} leads the first trick, but these cards make it seat {leader}"
            )
            raise clash("trick", "seat", how)
        state.seat = state.leader = leader
    _set_tricks(state, facts, done)
    state.seen = facts.cards("gone")
    if count(state.seen) > done * len(playing):
        how = f"after {counted(done, 'trick')}, {done * len(playing)} cards are gone"
        raise clash("gone", "holding", f"{how}, not {count(state.seen)}")
    state.shown_out[: facts.players + 1] = facts.voids()
    _check_voids(state, facts, told, done)
    spent = [done * (seat in playing) for seat in seats]
    return Layouts([state], [HAND_SIZE - each for each in spent], spent)


def _check_dropped(state: State, facts: Facts) -> None:
    for seat in _dropped(facts):
        if seat == facts.seat:
            raise clash("dropped", "seat", "a seat that has dropped out has no move to make")
        if seat == state.bidder:
            raise clash("dropped", "bids", f"seat {seat} won the auction, and cannot drop out")
        if has_seat(state.staying, seat):
            if state.phase == LEAD:
                raise clash("dropped", "trump", "in this hand nobody may drop out")
            raise clash("dropped", "seat", f"seat {seat} has not yet had its turn to say")


def _set_tricks(state: State, facts: Facts, done: int) -> None:
    if "tricks" in facts:
        state.tricks[: facts.players + 1] = facts.numbers("tricks", HAND_SIZE)
    elif done == 1:
        state.tricks[state.leader] = 1
    elif done:
        raise InputError(f"{done} tricks are over; say who won them with {argument('tricks')}")
    if sum(state.tricks) != done:
        how = f"with {counted(HAND_SIZE - done, 'card')} left, the tricks add up to {done}"
        raise clash("tricks", "holding", f"{how}, not {sum(state.tricks)}")
    for seat in _dropped(facts):
        if state.tricks[seat]:
            raise clash("tricks", "dropped", f"seat {seat} has dropped out, and takes no trick")
    if done and not state.tricks[state.leader]:
        how = f"seat {state.leader} leads this trick, so it won the last, but it has none"
        raise clash("tricks", "trick", how)


def _check_voids(state: State, facts: Facts, told: Told, done: int) -> None:
    seat, shown = state.leader, {facts.seat: ("holding", told.holding)}
    for card in told.trick:
        shown[seat], seat = ("trick", card), first_from(state.staying, seat + 1)
    for seat, suits in enumerate(state.shown_out):
        name, cards = shown.get(seat, ("", 0))
        if held := cards & suits_marked(suits, state.trumps):
            raise clash("void", name, f"seat {seat} has shown out, yet has {cards_text(held)}")
        if suits and not has_seat(state.staying, seat):
            raise clash("void", "dropped", f"seat {seat} has played no card")
        if count(suits) > done + (name == "trick"):
            names = " and ".join(name for n, name in enumerate(SUIT_NAMES) if suits >> n & 1)
            how = f"seat {seat} has played too few cards to have shown out of {names}"
            raise clash("void", "holding", how)


def facts_of_tricks(state: State, history: Sequence[Made]) -> dict[str, str]:
    seats = range(1, state.players + 1)
    dropped = [str(seat) for phase, seat, move in history if phase == STAY and not move]
    return {
        "upcard": cards_text(state.upcard),
        "dropped": ",".join(dropped),
        "tricks": ",".join(str(state.tricks[seat]) for seat in seats) if any(state.tricks) else "",
        "gone": cards_text(state.seen & ~state.trick),
    }


def _facts_of(state: State, history: Sequence[Made]) -> dict[str, str]:
    trump = SUIT_LETTERS[state.trump] if state.trumps else ""
    return {"trump": trump, **facts_of_tricks(state, history)}


SITUATING: Situating[State] = Situating(
    facts=("upcard", "trump", "dropped", "tricks", "gone"),
    before_bids=_before_bids,
    next_move=_next_move,
    lay_out=_lay_out,
    facts_of=_facts_of,
)
