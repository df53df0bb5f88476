"""Each seat's chance of winning the game from a score pad, fitted to games that were played.

A side's log odds are a sum of terms in its gap to the leader and its seat, each weighted by how
long the game has yet to run. Points are measured against a hand's, so one fit suits like rules.
"""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple, Self

import numpy as np

from clubs_sim.engine.batch import Batch
from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.engine import Engine
from clubs_sim.model.arrays import Flags, Ints
from clubs_sim.model.game import Game
from clubs_sim.model.options import Rules
from clubs_sim.runs.games import play_round, seating
from clubs_sim.stats.intervals import Doubles

LONGEST_FITTED_GAME = 40  # hands

_FITTING_SEED, _FITTED_GAMES = 2**61, 4096
# Beside the chance of winning, so that a seat which has none left still plays sensibly.
_POINTS_WEIGHT, USUAL_SWING = 0.05, 0.1
_GAP_TERMS, _TIME_TERMS = 2, 3
_MOST_FITTED_PADS = 40_000
_PRIOR_WEIGHT = 2.0  # in pads: it only matters where the games say next to nothing


class Pads(NamedTuple):
    """The score pads that some games went through. Players are in their own order, not by seat."""

    progress: Ints  # [pad, player]: the points made so far
    shifts: Ints  # [pad]: player `p` is about to sit in seat `p + shift`
    winners: Ints  # [pad]: a player of the side that won, or that led when play stopped
    points: Ints  # [pad, player]: what the next hand brought
    ended: Flags  # [pad]: whether its game was played to the end


def pads_of_games(engine: Engine, seed: int, games: int, most_hands: int) -> Pads:
    start = np.zeros((games, engine.rules.players), np.int64)
    return pads_from(start, 0, engine, seed, most_hands)


def pads_from(start: Ints, first: int, engine: Engine, seed: int, most_hands: int) -> Pads:
    """Of one game from each row of `start`. The games are numbered from `first`."""
    game, rules = engine.game, engine.rules
    dealer, sides = Dealer.fresh(game, rules, seed), game.side_matrix(rules)
    going, progress, rounds = np.arange(len(start)), start.copy(), []
    for number in range(most_hands):
        indexes = first + going
        points = play_round(engine, dealer, indexes, number, indexes, progress[going])
        rounds.append((progress[going], (indexes - number) % rules.players, going, points))
        progress[going] += points
        going = going[~game.winners(rules, progress[going]).any(axis=1)]
        if not len(going):
            break
    before, shifts, of_game, points = map(np.concatenate, zip(*rounds, strict=True))
    winners = (progress @ sides @ sides.T).argmax(axis=1)
    return Pads(before, shifts, winners[of_game], points, ~np.isin(of_game, going))


@dataclass(frozen=True)
class WinChances:
    game: Game
    rules: Rules
    spread: float  # of a side's points in one hand
    pace: float  # about how fast the leader advances
    terms: Doubles  # [the gap's terms and then each side's, time term]

    @classmethod
    def guessed(cls, game: Game, rules: Rules, pads: Pads) -> Self:
        """Without a fit: the totals are taken for random walks."""
        points = pads.points @ game.side_matrix(rules)
        usual = max(np.quantile(np.abs(points[points >= 0]), 0.99) if points.max() > 0 else 0, 1)
        # A ruinous penalty says nothing of the race among the rest.
        points = points.clip(-usual, None)
        spread = max(float(points.std()), 0.5)
        terms = np.zeros((_GAP_TERMS + points.shape[1], _TIME_TERMS))
        terms[0, 0] = -1.3
        return cls(game, rules, spread, max(float(points.mean()), 0) + 0.4 * spread, terms)

    def outcomes(self, pads: Pads) -> tuple[Self, Ints, Doubles]:
        """For a sample of the pads: this as it applies to them, their progress, and who won."""
        some = slice(None, None, 1 + len(pads.shifts) // _MOST_FITTED_PADS)
        player_at = seating(self.rules.players, 0, pads.shifts[some])
        by_seat = np.take_along_axis(pads.progress[some], player_at, 1)
        won = self._sides[(player_at == pads.winners[some, None]).argmax(axis=1)].T
        return self.seated(pads.shifts[some]), by_seat, won

    def seated(self, shifts: int | Ints) -> Self:
        """For when the players have moved so many seats up. Here they are all alike."""
        return self

    def fitted(self, pads: Pads) -> Self:
        """By maximum likelihood, starting from this one's terms."""
        from scipy.optimize import minimize  # slow to import, and most commands never get here
        from scipy.special import log_softmax

        seated, by_seat, won = self.outcomes(pads)
        times, shapes = seated._parts(by_seat)
        design = np.array([(shape * time).ravel() for shape in shapes for time in times])

        def misfit(terms: Doubles) -> tuple[float, Doubles]:
            logs = log_softmax((terms @ design).reshape(won.shape), axis=0)
            drift = terms - self.terms.ravel()
            slopes = design @ (np.exp(logs) - won).ravel() + _PRIOR_WEIGHT * drift
            return _PRIOR_WEIGHT * drift @ drift / 2 - (logs * won).sum(), slopes

        best = minimize(misfit, self.terms.ravel(), jac=True, method="L-BFGS-B", tol=1e-7).x
        return replace(self, terms=best.reshape(self.terms.shape))

    @cached_property
    def _sides(self) -> Doubles:
        return self.game.side_matrix(self.rules).astype(float)

    def _parts(self, progress: Ints) -> tuple[Doubles, list[Doubles]]:
        """[time term, pad], and for each row of `terms` what it multiplies: [side, pad].

        Pads come last because numpy is slow along short rows.
        """
        totals = self._sides.T @ progress.T
        best = totals.max(axis=0)
        hands_left = np.maximum(self.game.scoring.goal(self.rules) - best, 0) / self.pace
        times = np.array([hands_left * 0 + 1, 1 / (1 + hands_left), 4 / (4 + hands_left)])
        return times, self._shapes(totals, np.sqrt(hands_left + 0.5))

    def _shapes(self, totals: Doubles, doubt: Doubles) -> list[Doubles]:
        gaps = (totals.max(axis=0) - totals) / (self.spread * doubt)
        return [gaps, np.log1p(gaps), *np.eye(len(totals))[:, :, None] / doubt]

    def _log_odds(self, progress: Ints) -> Doubles:
        times, shapes = self._parts(progress)
        return np.asarray(sum(map(np.multiply, shapes, self.terms @ times)))

    def before_hand(self, progress: Ints) -> Doubles:
        """[pad, seat]: the chance of the seat's side, given each seat's own points so far."""
        log_odds = self._log_odds(progress)
        odds = np.exp(log_odds - log_odds.max(axis=0))
        return np.asarray(self._sides @ (odds / odds.sum(axis=0))).T

    def after_hand(self, progress: Ints) -> Doubles:
        """The same once a hand is scored: the game may be over, and if not, the deal moves on."""
        chances = np.roll(self.seated(-1).before_hand(np.roll(progress, -1, axis=1)), 1, axis=1)
        won = self.game.winners(self.rules, progress)
        return np.where(won.any(axis=1, keepdims=True), won, chances)

    def after(self, hands: Batch) -> Doubles:
        """[hand, seat]: the chance of winning the game once each of these hands is scored."""
        return self.after_hand(self.game.progress_at(self.rules, hands["totals"] + hands["score"]))

    def worth(self, hands: Batch, swing: float = USUAL_SWING) -> Doubles:
        """[hand, seat]: the chance of winning after a finished hand, and a little for its points.

        `swing` is the standard deviation of the change that a hand makes to that chance.
        """
        points = (hands["points"] / self.spread).clip(-4, 4)
        return np.asarray(self.after(hands) + _POINTS_WEIGHT * swing * points)


@lru_cache(maxsize=32)
def among_strong(game: Game, rules: Rules) -> WinChances:
    """Always from the same games, and rounded, so that it is the same on any machine."""
    engine = Engine(game, rules, [game.players["strong"]] * rules.players)
    pads = pads_of_games(engine, _FITTING_SEED, _FITTED_GAMES, LONGEST_FITTED_GAME)
    fit = WinChances.guessed(game, rules, pads).fitted(pads)
    return replace(fit, terms=fit.terms.round(2))
