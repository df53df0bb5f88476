"""Why the best move is best, and whether it is a bluff, in sentences made from its figures."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from clubs_sim.advice import trials
from clubs_sim.advice.page import points_text
from clubs_sim.advice.trials import ASPECTS, HAS_BID, MADE, ONE, POINTS, Outcomes
from clubs_sim.model.game import Game
from clubs_sim.model.parts import WALKOVER, is_bluff
from clubs_sim.stats.intervals import Z

_TELLING = 0.4  # the share of a lead that a reason must explain


class _Reason(NamedTuple):
    measure: int
    sign: int  # 1 if more is better
    words: str
    form: str


def why(
    game: Game,
    best: Outcomes,
    rival: Outcomes,
    rivals_name: str,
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
            return f"Why: it {chosen.words} than {rivals_name} ({ours} against {theirs})."
    if measure == POINTS:
        return f"Why: it scores slightly better for you than {rivals_name}."
    return (
        f"Why: it wins the game more often than {rivals_name}, for no one reason that stands out."
    )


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
