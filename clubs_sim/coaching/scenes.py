"""What one seat sees of a hand at one moment, for any kind of screen. It has no hidden card."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from clubs_sim.coaching.past_hands import totals_after
from clubs_sim.coaching.reviewing import is_choice
from clubs_sim.coaching.stories import held, in_view, round_title, trick_so_far
from clubs_sim.model.hand import Hand
from clubs_sim.model.written_moves import play


class Place(NamedTuple):
    """A seat at the table."""

    name: str
    roles: list[str]  # such as "dealer"
    total: int
    facts: dict[str, str]  # such as its bid
    card: str  # that it has played to the trick
    is_to_move: bool
    has_won: bool  # that trick
    outcome: str  # these two once the hand is over, when `total` includes the score
    score: str


class Scene(NamedTuple):
    headline: str
    upcard: str  # while the bidding lasts
    trump: str  # a suit's letter, once there is one
    places: list[Place]  # by seat
    seat: int  # the viewer's
    held: list[str]  # its cards, in groups
    sides: str  # with partners, their totals
    news: list[str]  # of the last move
    is_over: bool


def steps(earlier: Hand, later: Hand) -> Iterator[tuple[Hand, Hand]]:
    """The hand before and after each move that leads from one to the other."""
    for move in later.moves[len(earlier.moves) :]:
        before, earlier = earlier, earlier.copy()
        play(earlier, move)
        yield before, earlier


def scene_of(hand: Hand, seat: int, names: Sequence[str], before: Hand | None = None) -> Scene:
    """With the hand `before` the last move, it tells of that, and keeps a trick that it ended."""
    presentation, state = hand.game.presentation, hand.state
    trick, news, winner = dict(trick_so_far(hand)), [], 0
    if before:
        _, mover, move = hand.history[-1]
        deed = presentation.deed(before.phase, before.phase.as_seen(move, mover == seat))
        is_forced = mover == seat and not is_choice(before)
        news.append(f"{names[mover - 1]} {deed}{', having no choice' if is_forced else ''}.")
        if before.state.trick and not state.trick:
            trick = dict(trick_so_far(before)) | {mover: presentation.brief(before.phase, move)}
            winner = int(state.leader)
            news.append(f"{names[winner - 1]} won {round_title(before).lower()}.")
    totals = totals_after(hand) if hand.over else hand.per_seat("totals")
    sides = sorted(hand.game.scoring.sides(hand.rules), key=lambda side: seat not in side)
    places = [
        Place(
            name=names[n - 1],
            roles=_roles(hand, n, is_partner=n != seat and n in sides[0]),
            total=totals[n - 1],
            facts=facts,
            card=trick.get(n, ""),
            is_to_move=not hand.over and n == state.seat,
            has_won=n == winner,
            outcome=presentation.outcome(state, n) if hand.over else "",
            score=(f"{state.score[n]:+}" if state.score[n] else "0") if hand.over else "",
        )
        for n, facts in enumerate(in_view(hand), 1)
    ]
    sums = [sum(totals[n - 1] for n in side) for side in sides]
    by_side = f"Your side has {sums[0]}, and the other {sums[1]}." if len(sides[0]) > 1 else ""
    cards = held(hand, hand.held_by(seat))
    is_bidding = not hand.over and hand.phase.decision == "bid"
    shown = presentation.upcard(state) if is_bidding else "", presentation.trump(state)
    return Scene(
        presentation.headline(state), *shown, places, seat, cards, by_side, news, hand.over
    )


def _roles(hand: Hand, seat: int, is_partner: bool) -> list[str]:
    roles = {"partner": is_partner, "dealer": seat == hand.rules.players}
    return [role for role, has_it in roles.items() if has_it]
