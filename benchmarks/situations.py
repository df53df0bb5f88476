"""Advice from the table as it stands, against advice from the whole history; and its reasons."""

import time
from collections.abc import Iterator
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

import clubs_sim as cs
from benchmarks.forecasts import turns_of
from benchmarks.rates import FOUR_PLAYERS
from benchmarks.report import Row
from clubs_sim.advice.reasons import NO_REASON
from clubs_sim.advice.situation import facts_of
from clubs_sim.model.hand import Hand
from clubs_sim.model.options import Rules
from clubs_sim.records.position import Position
from clubs_sim.stats.intervals import Z

_FORGETTABLE = "gone", "known", "void"


def _choices(rules: Rules) -> Iterator[Hand]:
    """After the first trick, where a situation is not the whole history."""
    for _, hand in turns_of(rules, "strong", at_bid=False):
        if sum(hand.per_seat("tricks")) and len(hand.legal_moves()) > 1:
            yield hand


def _mean(values: ArrayLike, form: str) -> str:
    values = np.asarray(values, float)
    margin = Z * np.std(values) / np.size(values) ** 0.5
    return f"{np.mean(values):{form}} ±{margin:{form.lstrip('+')}}"


def situations(positions: str = "300") -> Iterator[Row]:
    """What a situation's best move loses by the whole history; and the error of its forecast."""
    for rules in FOUR_PLAYERS:
        found: dict[str, list[tuple[float, ...]]] = {"all": [], "none": []}
        for number, hand in enumerate(islice(_choices(rules), int(positions))):
            position, facts = Position._of(hand), facts_of(hand)
            start = time.perf_counter()
            whole = cs.advise(position, seed=number).tables["moves"].set_index("move")
            usual = time.perf_counter() - start
            for remembered, rows in found.items():
                told = {
                    k: v for k, v in facts.items() if remembered == "all" or k not in _FORGETTABLE
                }
                start = time.perf_counter()
                moves = cs.advise(cs.Situation(rules, **told), seed=number + 10**6).tables["moves"]
                seconds, best = time.perf_counter() - start, moves.iloc[0]
                same = whole.loc[best["move"] if best["move"] in whole.index else whole.index[0]]
                errors = (best[name] - same[name] for name in ("p_win", "points"))
                rows.append((-same["p_win_gap"], *errors, seconds, usual))
        for remembered, rows in found.items():
            loss, wins, points, seconds, usual_seconds = np.transpose(rows)
            yield {
                "game": rules.title,
                "cards remembered": remembered,
                "loses": _mean(loss, ".2%"),
                "promises more, in wins": _mean(wins, "+.2%"),
                "in points": _mean(points, "+.2f"),
                "time": f"{seconds.sum() / usual_seconds.sum():.2f}",
            }


def reasons(hands: str = "60") -> Iterator[Row]:
    """Of the marked moves of `casual` and of `random`, the share that get a reason about cards."""
    for rules in FOUR_PLAYERS:
        for player, count in ("casual", int(hands)), ("random", int(hands) // 3):
            played = []
            for index in range(count):
                position = cs.deal(rules, seed=11, index=index)
                while not position.over:
                    position.apply(
                        position.suggest(player if position.seat == index % 4 + 1 else "strong")
                    )
                played.append(cs.review(position, seat=index % 4 + 1, seed=1).tables["decisions"])
            whys = [why for table in played for why in table.dropna(subset="mark")["why"]]
            told = [NO_REASON not in why for why in whys]
            yield {
                "game": rules.title,
                "player": player,
                "marked": len(told),
                "with a reason": _mean(told, ".0%"),
            }
