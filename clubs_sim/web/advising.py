"""The screen Advise. Its address holds the rules, and every answer so far."""

from collections.abc import Callable, Mapping
from dataclasses import fields
from functools import partial
from typing import NamedTuple

from clubs_sim.advice import questions
from clubs_sim.advice.advise import advise as advice_for
from clubs_sim.advice.interview import TITLES, Interview
from clubs_sim.advice.page import AdviceWords, move_name
from clubs_sim.advice.result import Advice
from clubs_sim.display.page import rows_of
from clubs_sim.games import rules_class, rules_from
from clubs_sim.model.options import Rules, changed_options
from clubs_sim.web.site import SEED, Screen, Visit, Waiting, address, go_to

_MOST_BARS = 6


class Bar(NamedTuple):
    move: str
    figure: str
    made: float | None  # how often the bid is, if the move leaves one to make
    length: float  # from 0 to 1
    is_close: bool  # to the best
    goes_to: str | None


class Answer(NamedTuple):
    bars: list[Bar]
    measure: str  # what they show
    lines: list[str]


def answer_of(
    words: AdviceWords, lines: list[str], goes_to: Callable[[str, str], str | None]
) -> Answer:
    """`goes_to` gets a move by itself, and with the suit that may go with it."""
    every = rows_of(words.tables["moves"])
    rows = every[:_MOST_BARS] + [row for row in every[_MOST_BARS:] if row["move"] == "pass"]
    values = [row["p_win" if words.by_wins else "points"] for row in rows]
    shows_made = len({f"{row['p_made']:.0%}" for row in rows}) > 1
    floor = 0 if words.by_wins else min(values) - (max(values) - min(values)) / 9
    bars = [
        Bar(
            move_name(row),
            f"{value:.1%}" if words.by_wins else f"{words.sign * value:+z.{words.digits}f}",
            row["p_made"] if row["p_bidder"] and shows_made and row["move"] != "pass" else None,
            (value - floor) / (max(values) - floor) if max(values) > floor else 1,
            row is rows[0] or row["too_close"],
            goes_to(row["move"], move_name(row)),
        )
        for row, value in zip(rows, values, strict=True)
    ]
    measure = "Your chance of winning the game" if words.by_wins else "Your score for this hand"
    # The bars say what the first line does, and which moves are close.
    return Answer(bars, measure, [line for line in lines[1:] if line not in words.too_close()])


def _rules_in(query: Mapping[str, str], usual: Rules) -> Rules:
    if "game" not in query:
        return usual
    names = ["game", *(option.name for option in fields(rules_class(query["game"])))]
    return rules_from({name: query[name] for name in names if name in query})


def advise(visit: Visit) -> Screen:
    query = visit.query
    rules = _rules_in(query, visit.site.rules)
    of_rules = {"game": rules.game, **changed_options(rules)}
    asked = Interview(rules, query)

    def link(answers: Mapping[str, str]) -> str:
        return address("/advise", of_rules | dict(answers))

    if "counts" in query and asked.auction and not asked.auction.over:
        move = asked.game.presentation.counted(asked.auction.phase, query["counts"])
        if not (asked := Interview(rules, asked.after(move) or {})).errors:
            return go_to(link(asked.answers))

    def after(move: str, _with_suit: str) -> str | None:
        return ((answers := asked.after(move)) and link(answers)) or None

    answer: Answer | Waiting | None = None
    if situation := asked.situation:
        key = rules, *sorted(asked.changed().items())
        job = visit.site.advice.get(key, lambda _: advice_for(situation, seed=SEED))
        if isinstance(found := visit.result(job.future), Advice):
            answer = answer_of(found._words, found._page().findings, after)
        elif isinstance(found, Waiting):
            answer = found
    name = asked.open_question
    return visit.page(
        "advise",
        rules,
        asked=asked,
        titles=TITLES,
        told=partial(questions.told, asked),
        choices=questions.choices(asked, name) if name else None,
        kept=of_rules | asked.changed(**{name: ""} if name in ("sizes", "totals") else {}),
        link=link,
        answer=answer,
        typed=query.get("counts", "").split(","),
    )
