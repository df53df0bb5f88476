"""What a move cost, judged by what its seat knew.

The best move is picked on one sample of deals, and set against the move made on a fresh one. So a
move that only had a lucky sample cannot make the other look worse than it is.
"""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count
from typing import NamedTuple

import numpy as np

from clubs_sim.advice.adviser import MEASURES, expect_advice
from clubs_sim.advice.race import Gaps, Look, gaps_to, paired_gaps, race
from clubs_sim.advice.reasons import Tried, why
from clubs_sim.advice.trials import POINTS, WIN, Outcomes, Trial
from clubs_sim.advice.weighing import Rollouts, shortlist
from clubs_sim.coaching.stories import MARKS
from clubs_sim.engine.engine import Engine
from clubs_sim.jobs.chunks import Workers
from clubs_sim.matches.win_chances import USUAL_SWING, WinChances, win_chances
from clubs_sim.model.arrays import Flags
from clubs_sim.model.game import Game
from clubs_sim.model.hand import Hand
from clubs_sim.model.options import Rules
from clubs_sim.model.parts import ForcedMoves
from clubs_sim.model.player import Player
from clubs_sim.simulation.start import Start
from clubs_sim.stats.intervals import Z

# In chance of winning. For points, a tenth of that is taken to be the spread of a hand's score.
_MARKED_FROM = dict(zip(MARKS, (0.01, 0.03, 0.06), strict=True))
_PRECISION, _NEGLIGIBLE = 0.001, 0.003

_SURE = 2.5  # standard errors by which a loss must stand clear of nothing
_PICKING, _MEASURING = 0.08, 0.3  # shares of the budget of one piece of advice
_PILOT_GUESSES, _FIRST_RACED, _FIRST_SAMPLES = 1536, 128, 256
_RELATIVE_PRECISION = 1 / 16  # of a loss: an error that is small enough, however large the loss


class Table(NamedTuple):
    """The players that a seat is judged among in this hand, and the chances from any score pad."""

    engine: Engine
    chances: WinChances


class Study(NamedTuple):
    """Of a position, before the move is known."""

    known: Hand
    trial: Trial
    best: int
    p_win: float


class Verdict(NamedTuple):
    """Where no move is clearly better, the one that was made counts as the best."""

    move: str
    best: str
    loss: float
    loss_low: float
    loss_high: float
    points_loss: float
    mark: str | None
    p_win: float  # after the move that was made
    why: str | None


@dataclass(frozen=True)
class Judge:
    objective: str
    seed: int
    workers: Workers
    _tables: dict[object, Table] = field(default_factory=dict)

    def table(self, game: Game, rules: Rules, players: Sequence[Player]) -> Table:
        if (key := (rules, *players)) not in self._tables:
            expect_advice(game, rules, players)
            chances = win_chances(game, rules, self.workers)
            self._tables[key] = Table(Engine(game, rules, players), chances)
        return self._tables[key]

    def study(self, hand: Hand, table: Table) -> Study:
        known, flag = Start.known_to_mover(hand).hand, hand.phase.flag
        usual = partial(table.engine.usual_move, known.state)
        candidates, _ = hand.game.advice.candidates(known.phase, known.state, usual)
        # A bid is judged without its suit, since naming that is a choice of its own.
        moves = list(dict.fromkeys(candidate.forced[flag] for candidate in candidates))
        trial = Trial.at(
            known, int(known.state.seat), *table, self.seed, self.workers, _PILOT_GUESSES
        )
        measure, budget = MEASURES[self.objective], hand.game.advice.budget * _PICKING
        left, outcomes = shortlist(
            trial, [{flag: move} for move in moves], measure, budget, _FIRST_RACED, places=1
        )
        means = outcomes.mean(axis=2)
        first = np.lexsort([-means[:, POINTS], -means[:, measure].round(12)])[0]
        return Study(known, trial, moves[left[first]], float(means[first, WIN]))

    def verdict(self, study: Study, move: int) -> Verdict:
        known, measure = study.known, MEASURES[self.objective]
        made, best = known.phase.text(move), known.phase.text(study.best)
        fine = Verdict(made, made, 0.0, 0.0, 0.0, 0.0, None, study.p_win, None)
        if made == best or (measure == WIN and study.p_win < _PRECISION):  # nothing to lose
            return fine
        unit = 1 if measure == WIN else known.game.advice.hand_points[1] / USUAL_SWING
        both = _duel(study, move, measure, unit)
        loss, error = _loss(both, measure)
        win_loss, win_error = _loss(both, WIN)
        high = max(win_loss + Z * win_error, 0.0)
        if loss <= _SURE * error:
            return fine._replace(loss_high=high, p_win=both[1].mean(WIN))
        marks = [mark for mark, least in _MARKED_FROM.items() if loss >= least * unit]
        pairs = zip((study.best, move), (best, made), both, strict=True)
        better, worse = (Tried({known.phase.flag: m}, name, each) for m, name, each in pairs)
        return Verdict(
            move=made,
            best=best,
            loss=max(win_loss, 0.0),
            loss_low=max(win_loss - Z * win_error, 0.0),
            loss_high=high,
            points_loss=_loss(both, POINTS)[0],
            mark=marks[-1] if marks else None,
            p_win=both[1].mean(WIN),
            why=why(known, better, worse, measure),
        )


def _duel(study: Study, move: int, measure: int, unit: float) -> tuple[Outcomes, Outcomes]:
    """The best move and another on the same fresh deals, until the gap is known well enough."""
    # A copy, so that a move tried after taking one back gets the deals that it would have had.
    trial = replace(study.trial, deals=copy(study.trial.deals))
    forced: list[ForcedMoves] = [{study.known.phase.flag: each} for each in (study.best, move)]
    budget = study.known.game.advice.budget * _MEASURING
    most = max(_FIRST_SAMPLES, trial.affordable(len(forced), budget))
    rollouts = Rollouts(trial, forced, trial.deals.take(_FIRST_SAMPLES))

    def sample(running: Flags, samples: int) -> Gaps:
        values = rollouts.values(running, samples)[:, measure]
        return paired_gaps([values - values[0]], running)

    def is_known(_running: Flags, gaps: Gaps) -> bool:
        if gaps.samples[1] >= most:
            return True
        loss, error = _loss(rollouts.outcomes, measure)
        is_precise = error <= max(_PRECISION * unit, _RELATIVE_PRECISION * loss)
        return is_precise or loss + Z * error < _NEGLIGIBLE * unit

    tripling = (Look(min(_FIRST_SAMPLES * 3**n, most)) for n in count())
    race(np.ones(len(forced), bool), tripling, sample, is_known)
    best, made = rollouts.outcomes
    return best, made


def _loss(both: Sequence[Outcomes], measure: int) -> tuple[float, float]:
    """How far the second lies behind the first, and the standard error of that."""
    gap, _, high = (float(part[1]) for part in gaps_to(list(both), 0, measure))
    return -gap, (high - gap) / Z
