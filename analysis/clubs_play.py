"""How should I play Clubs: what are jokers for, when should I duck, and when should I meld?"""

from collections.abc import Mapping, Sequence

import clubs_sim as cs
from analysis import rules_of_thumb as habit
from analysis.page import OPPONENTS, SEED, Page, figure, margin, mean_of, rows

RULES = cs.Clubs()

_JOKERS = {
    "hunt: with three of a kind, lead it and name the fourth's suit, or catch the fourth with it": (
        habit.FOR_A_FOUR, habit.HUNT,
    ),
    "keep it as a wild card for a meld": (habit.FOR_A_FOUR, habit.KEEP),
    "take a trick with it at the first chance": (habit.FOR_A_FOUR, habit.SPEND),
}  # fmt: skip
_TRICKS = {
    "never: always duck": (habit.NEVER, habit.HUNT),
    "if it holds your fourth of a kind": (habit.FOR_A_FOUR, habit.HUNT),
    "if it holds your third or fourth": (habit.FOR_A_THREE, habit.HUNT),
    "whenever you can": (habit.ALWAYS, habit.HUNT),
}
_MELDS = {
    "anything that you can, with wild cards": (2, 1),
    "anything that you can, but no wild cards": (2, 0),
    "only three or four of a kind": (3, 1),
    "only four of a kind": (4, 1),
}


def _points(page: Page, strategy: cs.Strategy | str, others: str) -> tuple[float, float]:
    match = cs.match(RULES, [strategy, *[others] * 3], hands=page.count(2e5), seed=SEED)
    first = rows(match, "standings")[0]
    return first["points"], margin(first, "points")


def _compared(
    page: Page, strategy: cs.Strategy, habits: Mapping[str, Sequence[int]]
) -> dict[str, list[tuple[float, float]]]:
    return {
        name: [_points(page, strategy.with_params(params), others) for others in OPPONENTS]
        for name, params in habits.items()
    }


def study(page: Page) -> None:
    playing = cs.Strategy("habit", base="strong", play=habit.play)
    melding = cs.Strategy("habit", base="strong", meld=habit.meld)
    found = {
        "With a joker": _compared(page, playing, _JOKERS),
        "Try for a trick": _compared(page, playing, _TRICKS),
        "Lay": _compared(page, melding, _MELDS),
    }
    page.say("LEAD", str([_points(page, "strong", o) for o in OPPONENTS]))
    for title, habits in found.items():
        page.table(
            {title.lower(): name}
            | {f"among `{o}`": figure(*each) for o, each in zip(OPPONENTS, points, strict=True)}
            for name, points in habits.items()
        )
    plays = cs.sample(RULES, page.count(1e5), per="play", seed=SEED)
    jokers = plays[plays["kind"] == "joker"]
    page.say(mean_of(jokers["order"].eq(1).groupby(jokers["deal"]).mean(), True))
    page.say(str(plays.groupby("order").won.mean()), str(jokers.groupby("trick").size()))
