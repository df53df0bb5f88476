"""Each seat's chance of winning the game from a score pad, fitted to games that were played.

A side's log odds are a sum of terms in its gap to the leader and its seat, each weighted by how
long the game has yet to run. Points are measured against a hand's, so one fit suits like rules.
"""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from clubs_sim.engine.batch import Batch
from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.engine import Engine
from clubs_sim.model.arrays import Ints
from clubs_sim.model.game import Game
from clubs_sim.model.options import Rules
from clubs_sim.runs.games import play_round, seating
from clubs_sim.stats.intervals import Doubles

LONGEST_FITTED_GAME = 40  # hands

_FITTING_SEED, _FITTED_GAMES = 2**61, 4096
# Beside the chance of winning, so that a seat which has none left still plays sensibly.
_POINTS_WEIGHT, _USUAL_SWING = 0.05, 0.1
_GAP_TERMS, _TIME_TERMS = 2, 3
_MOST_FITTED_PADS = 40_000
_PRIOR_WEIGHT = 2.0  # in pads: it only matters where the games say next to nothing


class Pads(NamedTuple):
    """The score pads that some games went through. Players are in their own order, not by seat."""

    progress: Ints  # [pad, player]: the points made so far
    shifts: Ints  # [pad]: player `p` is about to sit in seat `p + shift`
    winners: Ints  # [pad]: a player of the side that won, or that led when play stopped
    points: Ints  # [pad, player]: what the next hand brought


def pads_of_games(engine: Engine, seed: int, games: int, most_hands: int) -> Pads:
    game, rules = engine.game, engine.rules
    dealer, sides = Dealer.fresh(game, rules, seed), game.side_matrix(rules)
    going, progress = np.arange(games), np.zeros((games, rules.players), np.int64)
    rounds = []
    for number in range(most_hands):
        points = play_round(engine, dealer, going, number, going, progress[going])
        rounds.append((progress[going], (going - number) % rules.players, going, points))
        progress[going] += points
        going = going[~game.winners(rules, progress[going]).any(axis=1)]
        if not len(going):
            break
    before, shifts, of_game, points = map(np.concatenate, zip(*rounds, strict=True))
    return Pads(before, shifts, (progress @ sides @ sides.T).argmax(axis=1)[of_game], points)


@dataclass(frozen=True)
class WinChances:
    game: Game
    rules: Rules
    spread: float  # of a side's points in one hand
    pace: float  # about how fast the leader advances
    terms: Doubles  # [the gap's terms and then each side's, time term]

    @classmethod
    def guessed(cls, game: Game, rules: Rules, pads: Pads) -> "WinChances":
        """Without a fit: the totals are taken for random walks."""
        points = pads.points @ game.side_matrix(rules)
        usual = max(np.quantile(np.abs(points[points >= 0]), 0.99) if points.max() > 0 else 0, 1)
        points = points.clip(
            -usual, None
        )  # a ruinous penalty says nothing of the race among the rest
        spread = max(float(points.std()), 0.5)
        terms = np.zeros((_GAP_TERMS + points.shape[1], _TIME_TERMS))
        terms[0, 0] = -1.3
        return cls(game, rules, spread, max(float(points.mean()), 0) + 0.4 * spread, terms)

    def fitted(self, pads: Pads) -> "WinChances":
        """By maximum likelihood, starting from this one's terms."""
        from scipy.optimize import minimize  # slow to import, and most commands never get here
        from scipy.special import log_softmax

        some = slice(None, None, 1 + len(pads.shifts) // _MOST_FITTED_PADS)
        player_at = seating(self.rules.players, 0, pads.shifts[some])
        by_seat = np.take_along_axis(pads.progress[some], player_at, 1)
        won = self._sides[(player_at == pads.winners[some, None]).argmax(axis=1)].T
        # The log odds are linear in the terms, so each term alone gives a column of the design.
        units = np.eye(self.terms.size).reshape(-1, *self.terms.shape)
        design = np.array([replace(self, terms=unit)._log_odds(by_seat).ravel() for unit in units])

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

    def _log_odds(self, progress: Ints) -> Doubles:
        """[side, pad], because numpy is slow along short rows."""
        totals = self._sides.T @ progress.T
        best = totals.max(axis=0)
        hands_left = np.maximum(self.game.scoring.goal(self.rules) - best, 0) / self.pace
        weights = self.terms @ np.array(
            [hands_left * 0 + 1, 1 / (1 + hands_left), 4 / (4 + hands_left)]
        )
        doubt = np.sqrt(hands_left + 0.5)
        gaps = (best - totals) / (self.spread * doubt)
        return np.asarray(weights[0] * gaps + weights[1] * np.log1p(gaps) + weights[2:] / doubt)

    def before_hand(self, progress: Ints) -> Doubles:
        """[pad, seat]: the chance of the seat's side, given each seat's own points so far."""
        log_odds = self._log_odds(progress)
        odds = np.exp(log_odds - log_odds.max(axis=0))
        return np.asarray(self._sides @ (odds / odds.sum(axis=0))).T

    def after_hand(self, progress: Ints) -> Doubles:
        """The same once a hand is scored: the game may be over, and if not, the deal moves on."""
        chances = np.roll(self.before_hand(np.roll(progress, -1, axis=1)), 1, axis=1)
        won = self.game.winners(self.rules, progress)
        return np.where(won.any(axis=1, keepdims=True), won, chances)

    def worth(self, hands: Batch, swing: float = _USUAL_SWING) -> Doubles:
        """[hand, seat]: the chance of winning after a finished hand, and a little for its points.

        `swing` is the standard deviation of the change that a hand makes to that chance.
        """
        progress = self.game.progress_at(self.rules, hands["totals"] + hands["score"])
        points = (hands["points"] / self.spread).clip(-4, 4)
        return np.asarray(self.after_hand(progress) + _POINTS_WEIGHT * swing * points)


@lru_cache(maxsize=32)
def among_strong(game: Game, rules: Rules) -> WinChances:
    """Always from the same games, and rounded, so that it is the same on any machine."""
    engine = Engine(game, rules, [game.players["strong"]] * rules.players)
    pads = pads_of_games(engine, _FITTING_SEED, _FITTED_GAMES, LONGEST_FITTED_GAME)
    fit = WinChances.guessed(game, rules, pads).fitted(pads)
    return replace(fit, terms=fit.terms.round(2))
