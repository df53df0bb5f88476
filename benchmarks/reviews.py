"""Whether a review's verdicts can be trusted, and how long a person waits for them."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np
import pandas as pd

import clubs_sim as cs
from benchmarks.rates import FOUR_PLAYERS
from benchmarks.report import Row
from clubs_sim.advice.trials import WIN, Trial
from clubs_sim.coaching.judging import Judge, Table
from clubs_sim.coaching.past_hands import PERSON, past_hands, totals_after
from clubs_sim.coaching.reviewing import is_choice
from clubs_sim.coaching.sitting import Sitting
from clubs_sim.coaching.stories import MARKS
from clubs_sim.coaching.tutor import Tutor
from clubs_sim.display.page import rows_of
from clubs_sim.engine.engine import Engine
from clubs_sim.engine.stopping import Threads, awaited
from clubs_sim.games import game_and_rules, game_of
from clubs_sim.jobs.chunks import Workers
from clubs_sim.model.hand import Hand
from clubs_sim.model.options import Rules
from clubs_sim.model.parts import ForcedMoves
from clubs_sim.model.written_moves import play
from clubs_sim.stats.intervals import Z

_STRONG = ["strong"] * 4
_HANDS = 200


def _sitting(rules: Rules, names: Sequence[str], seed: int) -> Sitting:
    game = game_of(rules)
    engine = Engine(game, rules, [game.players[name] for name in names])
    totals = [game.scoring.first_total(rules)] * rules.players
    return Sitting(engine, [PERSON, *names[1:]], totals, seed)


def _game(rules: Rules, names: Sequence[str], seed: int, most_hands: int = 100) -> list[Row]:
    sitting = _sitting(rules, names, seed)
    while not sitting.winners and sitting.line <= most_hands:
        while not sitting.hand.over:
            sitting.move_unasked()
        sitting.end_hand()
    return sitting.finished


def error_rates() -> Iterator[Row]:
    """One player among three `strong`, in the first hands of games. Luck is that of a hand."""
    # In later hands a weak player is so far behind that it has little chance left to lose.
    for rules in FOUR_PLAYERS:
        for name in ("random", "basic", "casual", "strong"):
            reviews = [_reviewed(rules, name, seed).tables for seed in range(_HANDS)]
            choices = pd.concat(tables["decisions"] for tables in reviews)
            luck = pd.concat(tables["players"] for tables in reviews)["luck"]
            yield {
                "game": rules.title,
                "player": name,
                "choices": len(choices),
                "error rate": _mean(choices["loss"], "{:.2%}"),
                **{plural: (choices["mark"] == mark).sum() for mark, plural in MARKS.items()},
                "luck": _mean(luck, "{:+.1%}"),
            }


def _reviewed(rules: Rules, name: str, seed: int) -> cs.Result:
    seat = seed % rules.players + 1
    names = [name if each == seat else "strong" for each in range(1, rules.players + 1)]
    return cs.review(_game(rules, names, seed, 1), seat=seat, seed=1)


def _mean(values: "pd.Series[float]", form: str) -> str:
    margin = form.format(Z * values.std() / len(values) ** 0.5).strip("+%")
    return f"{form.format(values.mean())} ±{margin}"


def losses() -> Iterator[Row]:
    """The mean loss of `casual`'s choices: as reviewed, and on 2,000 fresh deals.

    The last column picks the best of up to 22 moves, and measures it, on one sample of 256 deals.
    """
    for rules, games in zip(FOUR_PLAYERS, (12, 2), strict=True):
        game, judge, found = game_of(rules), Judge("win", 1, Workers.of()), []
        table = judge.table(game, rules, [game.strong] * 4)
        records = [r for seed in range(games) for r in _game(rules, ["casual"] * 4, seed, 1)]
        for hand in past_hands(records, game_and_rules):
            for _, before, after in (turn for turn in hand.turns() if is_choice(turn[1])):
                study, (flag, seat, move) = judge.study(before, table), after.history[-1]
                trial = Trial.at(study.known, seat, *table, 2, judge.workers)
                best, made = trial.run([{flag: study.best}, {flag: move}], trial.deals.take(2000))
                tried = [move, study.best, *before.legal_moves()[:20]]
                every: list[ForcedMoves] = [{flag: each} for each in tried]
                means = [each.mean(WIN) for each in trial.run(every, trial.deals.take(256))]
                again = best.mean(WIN) - made.mean(WIN)
                found.append((judge.verdict(study, move).loss, again, max(means) - means[0]))
        columns = "as reviewed", "measured again", "on one sample"
        figures = (f"{mean:.3%}" for mean in np.mean(found, axis=0))
        yield {
            "game": rules.title,
            "choices": len(found),
            **dict(zip(columns, figures, strict=True)),
        }


def confirmed() -> Iterator[Row]:
    """`strong`'s marked moves: their loss as reviewed, and when played out on the real cards."""
    for rules in FOUR_PLAYERS:
        game, judge, found = game_of(rules), Judge("win", 1, Workers.of()), []
        table = judge.table(game, rules, [game.strong] * 4)
        for seed in range(_HANDS):
            [hand] = past_hands(_game(rules, _STRONG, seed, 1), game_and_rules)
            before = {number: position for number, position, _ in hand.turns()}
            decisions = _reviewed(rules, "strong", seed).tables["decisions"]
            for row in rows_of(decisions.dropna(subset="mark")):
                best, made = (
                    _played_out(before[row["number"]], row[name], table)
                    for name in ("best", "move")
                )
                found.append({**row, "real": best - made})
        marked = pd.DataFrame(found)
        for is_small, rows in marked.groupby(marked["mark"] == "inaccuracy"):
            yield {
                "game": rules.title,
                "marks": "inaccuracies" if is_small else "mistakes and blunders",
                "moves": len(rows),
                "bids among them": rows["move"].str.match("bid|pass").sum(),
                "as reviewed": f"{rows['loss'].mean():.1%}",
                "on the real cards": _mean(rows["real"], "{:.1%}"),
            }


def _played_out(position: Hand, move: str, table: Table) -> float:
    """The mover's chance of winning the game, once the hand is over."""
    play(hand := position.copy(), move)
    while not hand.over:
        play(hand, hand.phase.text(table.engine.usual_move(hand.state)))
    pad = hand.game.progress_at(hand.rules, np.array([totals_after(hand)]))
    return float(table.chances.after_hand(pad)[0, position.state.seat - 1])


def practice() -> Iterator[Row]:
    """Seconds in a game against `strong`, and to review one seat of three games of `casual`."""
    for rules in FOUR_PLAYERS:
        seconds = _waits(rules)
        for seed in range(3):
            records = _game(rules, ["casual"] * 4, seed)
            seconds["review"].append(_timed(partial(cs.review, records, seat=1, seed=1)))
        for what, times in seconds.items():
            spread = {"median": f"{np.median(times):.3f}", "slowest": f"{max(times):.3f}"}
            yield {"game": rules.title, "what": what, "times": len(times), **spread}


def _waits(rules: Rules) -> dict[str, list[float]]:
    seconds, sitting = defaultdict(list), _sitting(rules, _STRONG, 1)
    game, judge = game_of(rules), Judge("win", 1, Workers.of())
    with Threads(1) as background:
        tutor = Tutor(judge, lambda _seat: [game.strong] * 4, background)
        tutor.prepare(sitting.hand)
        while not sitting.winners:
            if sitting.hand.over:
                sitting.end_hand()
            elif sitting.hand.state.seat == sitting.seat and is_choice(sitting.hand):
                tutor.watch(sitting.hand, sitting.line)
                seconds["hint, asked for at once"].append(_timed(lambda: awaited(tutor.hint())))
                sitting.move_unasked()
                seconds["tutor"].append(_timed(partial(awaited, tutor.note(sitting.hand))))
            else:
                seconds["computer's move"].append(_timed(sitting.move_unasked))
    return seconds


def _timed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start
