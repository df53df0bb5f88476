"""The chances of winning that advice goes by: fitted to the very players at the table.

Beside the terms of `WinChances`, a side's log odds have some for how near it is to the goal, and
some for its strategy. The fitted games start from score pads of all kinds.
"""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Self

import numpy as np

from clubs_sim.engine.batch import batches
from clubs_sim.engine.compiler import cache
from clubs_sim.engine.engine import Engine
from clubs_sim.engine.stopping import interruptible
from clubs_sim.model.arrays import Ints
from clubs_sim.model.game import Game
from clubs_sim.model.options import Rules
from clubs_sim.model.player import Player
from clubs_sim.runs.builds import build_id
from clubs_sim.runs.chunks import Workers
from clubs_sim.runs.win_chances import Pads, WinChances, pads_from
from clubs_sim.stats.intervals import Doubles, Z

_SEED = 2**61 + 1
_LONGEST_GAME = 100  # hands
_PILOT_GAMES, _FEWEST_GAMES, _TASKS = 64, 200, 4
_MOST_KEPT = 64
_PADS_EACH = 6  # the earliest are used, or a few long games would outweigh the rest
_NEARNESS = np.array([0.5, 2.0])[:, None, None]  # in spreads of a hand's points
_BY_KIND = 5  # shapes for each further strategy
_BANDS = 10
_POOR_MISFIT, _POOR_UNFINISHED = 0.02, 0.05


@dataclass(frozen=True)
class TableChances(WinChances):
    # [side, pad or 1]: which strategy it plays, counting from 0 among those that differ.
    kinds: Ints = field(default_factory=lambda: np.zeros((1, 1), np.int64))
    games: int = 1
    misfit: float = 0  # how far the fitted games were from their chances, band by band
    unfinished: float = 0  # the share of the fitted pads whose game did not end
    has_stand_in: bool = False  # `strong`, for a player that is too slow

    def seated(self, shifts: int | Ints) -> Self:
        sides = np.arange(len(self.kinds))[:, None]
        return replace(self, kinds=self.kinds[(sides - shifts) % len(sides), 0])

    def _shapes(self, totals: Doubles, doubt: Doubles) -> list[Doubles]:
        to_go = np.maximum(self.game.scoring.goal(self.rules) - totals, 0) / self.spread
        usual, nearness = super()._shapes(totals, doubt), np.exp(-to_go / _NEARNESS)
        by_kind = doubt, usual[0], np.log1p(to_go), *nearness
        kinds = range(1, self.kinds.max() + 1)
        return [*usual, *nearness, *((self.kinds == k) * shape for k in kinds for shape in by_kind)]

    def margin(self, chance: Doubles) -> Doubles:
        """About how far a fitted chance may be from the true one: half a 95% interval."""
        variance = self.terms.size / self.games + 4 * self.misfit**2
        return np.asarray(Z * np.sqrt(variance * chance * (1 - chance)))

    @property
    def caveats(self) -> list[str]:
        found = []
        if self.unfinished > _POOR_UNFINISHED:
            found.append(
                f"Under these rules many games last over {_LONGEST_GAME} hands, so the chances of "
                "winning are poor: such a game was counted for whoever led then. Go by the points."
            )
        elif self.misfit > _POOR_MISFIT:
            found.append(
                "Under these rules the chances of winning are rough: in trial games they were "
                f"typically off by {self.misfit:.0%}. The command odds plays games out."
            )
        stand_in = (
            "The chances of winning take it that strong plays the later hands in a model's place."
        )
        return found + [stand_in] * self.has_stand_in


_fitted: dict[object, TableChances] = {}


def chances_among(
    game: Game, rules: Rules, players: Sequence[Player], workers: Workers
) -> TableChances:
    """For a hand in which the players sit in this order. It does not depend on any seed."""
    strong = game.players["strong"]
    is_model = [p not in game.players.values() and _is_model(game, rules, p) for p in players]
    players = [strong if model else p for p, model in zip(players, is_model, strict=True)]
    versions = [(player.name, player.version) for player in players]
    turn = min(range(len(players)), key=lambda n: versions[n:] + versions[:n])
    key = game, rules, (*versions[turn:], *versions[:turn])
    if key not in _fitted:
        if len(_fitted) >= _MOST_KEPT:
            _fitted.clear()
        _fitted[key] = _remembered_fit(game, rules, players[turn:] + players[:turn], workers)
    return replace(_fitted[key].seated(turn), has_stand_in=any(is_model))


def _is_model(game: Game, rules: Rules, player: Player) -> bool:
    """Whether it plays in Python, and so would take minutes over the games of a fit."""
    return Engine(game, rules, [player] * rules.players).wants_bulk


def _remembered_fit(
    game: Game, rules: Rules, players: Sequence[Player], workers: Workers
) -> TableChances:
    """A fit takes a second or two, so those among built-in players are kept with compiled code."""
    versions = [(player.name, player.version) for player in players]
    teams = [tuple(versions[seat - 1] for seat in side) for side in game.scoring.sides(rules)]
    kinds = np.array([[list(dict.fromkeys(teams)).index(team)] for team in teams])
    name = cache.entry_name("win_chances", build_id(), rules, versions)
    is_built_in = set(players) <= set(game.players.values())
    if not (kept := is_built_in and cache.load(name)):
        fit = _fit(Engine(game, rules, players), kinds, workers)
        figures = fit.spread, fit.pace, fit.games, fit.misfit, fit.unfinished
        # Rounded, so that it is the same on any machine.
        kept = json.dumps([fit.terms.round(3).tolist(), *(round(f, 3) for f in figures)]).encode()
        if is_built_in:
            cache.save(name, kept)
    terms, spread, pace, *quality = json.loads(kept)
    return TableChances(game, rules, spread, pace, np.array(terms), kinds, *quality)


def _fit(engine: Engine, kinds: Ints, workers: Workers) -> TableChances:
    game, rules = engine.game, engine.rules
    # How long games last depends much on who plays, so the number of games follows from a pilot.
    start = random_pads(game, rules, _PILOT_GAMES, np.random.default_rng(_SEED))
    pilot = interruptible(pads_from)(start, 0, engine, _SEED, _LONGEST_GAME)
    length = len(pilot.shifts) / _PILOT_GAMES
    games = max(_FEWEST_GAMES, int(game.advice.fitted_hands / length))
    parts = workers.map(partial(_pads, engine), batches(0, games, games // _TASKS + 1))
    pads = Pads(*map(np.concatenate, zip(*parts, strict=True)))
    guess = TableChances.guessed(game, rules, pads)
    terms = np.pad(guess.terms, [(0, len(_NEARNESS) + _BY_KIND * kinds.max()), (0, 0)])
    fit = replace(guess, terms=terms, kinds=kinds).fitted(pads)
    return replace(fit, games=games, misfit=_misfit(fit, pads), unfinished=1 - pads.ended.mean())


def _pads(engine: Engine, first: int, games: int) -> Pads:
    start = random_pads(engine.game, engine.rules, games, np.random.default_rng([_SEED, first]))
    pads = pads_from(start, first, engine, _SEED, _LONGEST_GAME)
    return Pads._make(column[: _PADS_EACH * games] for column in pads)


def random_pads(game: Game, rules: Rules, count: int, chance: np.random.Generator) -> Ints:
    """[pad, seat]: progress at any stage of a game, a little further apart than is usual."""
    mean, spread = game.advice.hand_points
    goal = game.scoring.goal(rules) * len(game.scoring.sides(rules)) // rules.players
    level = chance.uniform(0, 0.9 * goal, (count, 1))
    progress = chance.normal(level, spread * np.sqrt(1 + level / mean), (count, rules.players))
    past = np.maximum(progress - goal + 0.5, 0)
    return np.asarray(np.rint(progress - 2 * past).astype(np.int64).clip(None, goal - 1))


def _misfit(fit: TableChances, pads: Pads) -> float:
    seated, progress, won = fit.outcomes(pads)
    promised = seated.before_hand(progress).T[: len(won)].ravel()
    bands = (promised * _BANDS).astype(np.int64)
    stages = np.digitize(progress.max(axis=1), np.quantile(progress.max(axis=1), [1 / 3, 2 / 3]))
    bands += (_BANDS + 1) * (3 * seated.kinds + stages).ravel()
    errors, counts = np.bincount(bands, won.ravel() - promised), np.bincount(bands)
    return float(np.sqrt((errors**2 / np.maximum(counts, 1)).sum() / len(bands)))
