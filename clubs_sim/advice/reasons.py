"""Why the best move is best, by its cards or else by its figures; and whether it is a bluff."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clubs_sim.advice import trials
from clubs_sim.advice.page import points_text
from clubs_sim.advice.trials import ASPECTS, HAS_BID, MADE, ONE, POINTS, Outcomes
from clubs_sim.model.game import Game
from clubs_sim.model.hand import Hand
from clubs_sim.model.parts import (
    LOSES_NOW,
    OWN_POINTS,
    RIVALS_POINTS,
    WALKOVER,
    ForcedMoves,
    is_bluff,
)
from clubs_sim.model.views import as_known_to_mover
from clubs_sim.stats.intervals import Z

NO_REASON = "No simple fact about the cards explains it"
_TELLING = 0.4  # the share of a lead that a reason must explain


class _Reason(NamedTuple):
    measure: int
    sign: int  # 1 if more is better
    words: str
    form: str


class Tried(NamedTuple):
    moves: ForcedMoves
    name: str
    outcomes: Outcomes


def why(turn: Hand, best: Tried, rival: Tried, measure: int, close: Sequence[Outcomes] = ()) -> str:
    """A fact about the cards, if play bears one out. Or else it says that it knows none."""
    game, known = turn.game, as_known_to_mover(turn.state)
    gains = {OWN_POINTS: (POINTS, 1), LOSES_NOW: (trials.LOST_NOW, -1)}
    gains[RIVALS_POINTS] = trials.RIVAL_POINTS, -1
    for place, (name, each) in enumerate(game.advice.aspects.items(), ASPECTS):
        gains[name] = place, 1 if each.more else -1
    for fact, aspect in game.advice.reasons(known, turn.phase.flag, best.moves, rival.moves):
        place, sign = gains[aspect] if aspect else (measure, 1)
        if sign * (best.outcomes.mean(place) - rival.outcomes.mean(place)) > 0:
            return f"{fact[0].upper()}{fact[1:]}."
    figure = by_figures(game, best.outcomes, rival.outcomes, measure, close)
    return f"{NO_REASON}." + (f" Played out, it {figure}." if figure else "")


def by_figures(
    game: Game,
    best: Outcomes,
    rival: Outcomes,
    measure: int,
    close: Sequence[Outcomes] = (),
) -> str:
    """The first kind of reason that explains much of the lead, and of that kind the strongest.

    None is given that would speak even more for one of the `close` moves, which lie between.
    """
    particular = [
        _Reason(place, 1 if a.more else -1, a.more or a.less, ".0%" if a.is_chance else ".1f")
        for place, a in enumerate(game.advice.aspects.values(), ASPECTS)
        # A bidder takes more tricks as a matter of course, so that is no reason to bid.
        if a.is_chance or abs(best.mean(HAS_BID) - rival.mean(HAS_BID)) < 0.05
    ]
    if min(best.mean(HAS_BID), rival.mean(HAS_BID)) > 0.99:
        particular.insert(0, _Reason(MADE, 1, "makes your bid more often", ".0%"))
    ending = [
        _Reason(trials.WON_NOW, 1, "wins you the game on this very deal more often", ".0%"),
        _Reason(trials.LOST_NOW, -1, "loses the game on this very deal less often", ".0%"),
    ]
    form = f"z.{game.presentation.digits}f"
    scoring = [
        _Reason(POINTS, 1, "scores better for you", form),
        _Reason(trials.RIVAL_POINTS, -1, "leaves the others a worse score", form),
    ]
    lead = best.mean(measure) - rival.mean(measure)
    kinds = [particular, ending, scoring] if measure == trials.WIN else [particular, scoring[:1]]
    for reasons in filter(None, kinds):
        parts = [
            0
            if any(_explained(reason, other, best, reason.measure) for other in close)
            else _explained(reason, best, rival, measure)
            for reason in reasons
        ]
        if max(parts) > (0 if reasons is kinds[-1] else _TELLING * lead):
            chosen = reasons[int(np.argmax(parts))]
            sign = game.scoring.sign if chosen in scoring else 1
            ours, theirs = (
                format(sign * o.mean(chosen.measure), chosen.form) for o in (best, rival)
            )
            return f"{chosen.words} ({ours} against {theirs})"
    return ""


def _explained(reason: _Reason, best: Outcomes, rival: Outcomes, measure: int) -> float:
    """The part of the lead that goes with a difference, if that is clear enough to be told."""
    both = (best.products / best.samples + rival.products / rival.samples) / 2
    moments = both - np.outer(both[ONE], both[ONE])
    ours, theirs = best.mean(reason.measure), rival.mean(reason.measure)
    variance = moments[reason.measure, reason.measure]
    noise = (max(variance, 0) / min(best.samples, rival.samples)) ** 0.5
    if reason.sign * (ours - theirs) <= Z / 2 * noise or variance <= 0:
        return 0
    if format(ours, reason.form) == format(theirs, reason.form):
        return 0
    return float((ours - theirs) * moments[reason.measure, measure] / variance)


def bluff_warning(game: Game, name: str, bid: Outcomes) -> list[str]:
    if WALKOVER not in game.advice.aspects:
        return []
    walkover = ASPECTS + list(game.advice.aspects).index(WALKOVER)
    has_bid, made, walkovers = bid.products[ONE, [HAS_BID, MADE, walkover]]
    if not is_bluff(has_bid, made, walkovers):
        return []
    called = has_bid - walkovers
    points = (bid.products[HAS_BID, POINTS] - bid.products[walkover, POINTS]) / called
    cost = points_text(points, 1, game.scoring.sign)
    return [
        f"Beware: {name} is a bluff: it works only if all drop, as these players do "
        f"{walkovers / has_bid:.0%} of the time. If one of them stays in, it is made "
        f"{(made - walkovers) / called:.0%} of the time, and {cost}."
    ]
