"""Each seat's chance of winning the game from a score pad, with the later hands between equals.

There is one model for each set of rules. A side's log odds fall in line with its gap to the leader,
and a small network says how steeply, and what its seat is worth. It is fitted to hands that
`strong` plays, by temporal-difference learning (Sutton, 1988). The usual tables come with a model,
and that for any other rules starts from the nearest of those.
"""

from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Self

import msgspec
import numpy as np

from clubs_sim.engine.batch import Batch, batches
from clubs_sim.engine.compiler import cache
from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.engine import Engine
from clubs_sim.engine.stopping import checkpoint, interruptible
from clubs_sim.jobs.chunks import Workers, build_id
from clubs_sim.model.arrays import Ints
from clubs_sim.model.game import Game
from clubs_sim.model.options import Rules, changed_options
from clubs_sim.simulation.games import play_games, play_round, seating
from clubs_sim.stats.intervals import Doubles, Z

BETWEEN_EQUALS = (
    "Each hand is played out against those opponents, but the chances of winning take the later "
    "hands to be between equals."
)
USUAL_SWING = 0.1  # about the standard deviation of what one hand does to a chance of winning
_POINTS_WEIGHT = 0.05  # beside that chance, so that a seat which has none still plays sensibly
_ERROR = 0.03  # the model's, in units of sqrt(p(1 - p)); `benchmarks.forecasts` checks it

_NEARNESS = np.array([0.4, 1.0, 2.5])[:, None, None]  # to the goal, in spreads
_HORIZONS = np.array([1.0, 4.0, 20.0])[:, None]  # in hands
_STEEPNESS = 1.4  # of the log odds before any fit, as for totals that are random walks
_WIDTH = 64

_SEED = 2**61
_HANDS_ON = 8  # played from each random score pad
_FARTHEST = 80  # the leader's distance from the goal on those, in spreads
_PADS_PER_TASK, _PADS_PER_STEP = 4096, 128
_STEPS, _LEARNING_RATE, _LAMBDA = 1200, 0.006, 0.6
_TRIAL_GAMES, _LONG_GAME, _MOST_UNFINISHED = 64, 100, 0.05


@dataclass(frozen=True)
class WinChances:
    game: Game
    rules: Rules
    spread: float  # the standard deviation of a side's points in one hand
    pace: float  # about how many points a hand brings the leader
    hidden: Doubles  # [feature, unit]
    output: Doubles  # [unit, each side's log odds and then each side's steepness]
    unfinished: float = 0  # the share of games that last very long

    def rescaled(self, rules: Rules, points: Ints) -> Self:
        """The same network for other rules, given [hand, seat]: the points of some hands."""
        points = points @ self.game.side_matrix(rules)
        usual = max(np.quantile(points[points >= 0], 0.99) if points.max() > 0 else 0, 1)
        points = points.clip(-usual, None)  # a ruinous penalty says nothing of the others' race
        spread = max(float(points.std()), 0.5)
        pace = max(float(points.mean()), 0) + 0.4 * spread
        return replace(self, rules=rules, spread=spread, pace=pace)

    @cached_property
    def sides(self) -> Doubles:
        return self.game.side_matrix(self.rules).astype(float)

    def features(self, progress: Ints) -> tuple[Doubles, Doubles]:
        """[feature, pad], and [side, pad]: the gaps, against what the hands to come may change."""
        totals = self.sides.T @ progress.T  # pads come last, for numpy is slow along short rows
        to_go = np.maximum(self.game.scoring.goal(self.rules) - totals, 0)
        hands_left = to_go.min(axis=0) / self.pace
        gaps = (totals.max(axis=0) - totals) / (self.spread * np.sqrt(hands_left + 0.5))
        nearness = np.concatenate(np.exp(-to_go / self.spread / _NEARNESS))
        soon = _HORIZONS / (_HORIZONS + hands_left)
        bias = np.ones(len(progress))
        return np.vstack([2 * np.exp(-gaps / 2) - 1, 2 * nearness, 2 * soon - 1, bias]), gaps

    def forward(self, features: Doubles, gaps: Doubles) -> tuple[Doubles, Doubles, Doubles]:
        """[unit, pad]; and for [side, pad], what its gap takes off its log odds, and its chance."""
        units = self.hidden.T @ features
        np.maximum(units, 0, out=units)
        log_odds, steepness = np.split(self.output.T @ units, 2)
        handicaps = _STEEPNESS * np.exp(steepness / 2) * gaps
        log_odds -= handicaps
        odds = np.exp(log_odds - log_odds.max(axis=0))
        return units, handicaps, odds / odds.sum(axis=0)

    def before_hand(self, progress: Ints) -> Doubles:
        """[pad, seat]: the chance of the seat's side, given each seat's own points so far."""
        return np.asarray(self.sides @ self.forward(*self.features(progress))[2]).T

    def after_hand(self, progress: Ints) -> Doubles:
        """The same once a hand is scored: the game may be over, and if not, the deal moves on."""
        chances = np.roll(self.before_hand(np.roll(progress, -1, axis=1)), 1, axis=1)
        won = self.game.winners(self.rules, progress)
        return np.where(won.any(axis=1, keepdims=True), won, chances)

    def after(self, hands: Batch) -> Doubles:
        """[hand, seat]: the chance of winning the game once each of these hands is scored."""
        return self.after_hand(self.game.progress_at(self.rules, hands["totals"] + hands["score"]))

    def worth(self, hands: Batch, swing: float = USUAL_SWING) -> Doubles:
        """[hand, seat]: the chance of winning after a finished hand, plus a little for points."""
        return self.after(hands) + self.for_points(hands, swing)

    def for_points(self, hands: Batch, swing: float) -> Doubles:
        return np.asarray(_POINTS_WEIGHT * swing * (hands["points"] / self.spread).clip(-4, 4))

    def margin(self, chance: Doubles) -> Doubles:
        """About how far a chance may be from the true one: half a 95% interval."""
        return np.asarray(Z * _ERROR * np.sqrt(chance * (1 - chance)))

    @property
    def caveats(self) -> list[str]:
        if self.unfinished <= _MOST_UNFINISHED:
            return []
        return [
            f"Under these rules many games last over {_LONG_GAME} hands, so the chances of winning "
            "are rough. Go by the points."
        ]


class Stored(msgspec.Struct):
    """A model as it is shipped or cached. It is rounded, so as to be the same on any machine."""

    rules: dict[str, bool | int]
    player: str  # the version of `strong` that it was fitted to
    spread: float
    pace: float
    hidden: list[list[float]]
    output: list[list[float]]
    unfinished: float

    @classmethod
    def of(cls, model: WinChances) -> Self:
        return cls(
            changed_options(model.rules),
            model.game.strong.version,
            round(model.spread, 3),
            round(model.pace, 3),
            model.hidden.round(3).tolist(),
            model.output.round(3).tolist(),
            model.unfinished,
        )

    def model(self, game: Game, rules: Rules) -> WinChances:
        weights = np.array(self.hidden), np.array(self.output)
        return WinChances(game, rules, self.spread, self.pace, *weights, self.unfinished)


def shipped_file(game: Game, rules: Rules) -> Path:
    """It lies beside the weights of `strong` that suit these rules."""
    return game.learning.shipped(rules).with_suffix(".json")


_models: dict[Rules, WinChances] = {}


def win_chances(game: Game, rules: Rules, workers: Workers) -> WinChances:
    """It depends on no seed. A fit takes a second or two, so it is kept with the compiled code."""
    if rules not in _models:
        stored = None
        if game.learning:
            stored = msgspec.json.decode(shipped_file(game, rules).read_bytes(), type=Stored)
        if stored is None or stored.rules != changed_options(rules):
            name = cache.entry_name("win_chances", build_id(), game.strong.version, rules)
            if not (content := cache.load(name)):
                start = stored.model(game, rules) if stored else unfitted(game, rules)
                model = fitted(start, game.advice.fitted_hands, _STEPS, workers)
                cache.save(name, content := msgspec.json.encode(Stored.of(model)))
            stored = msgspec.json.decode(content, type=Stored)
        _models[rules] = stored.model(game, rules)
    return _models[rules]


def unfitted(game: Game, rules: Rules) -> WinChances:
    """The model that takes the totals for random walks."""
    sides = len(game.scoring.sides(rules))
    features = (1 + len(_NEARNESS)) * sides + len(_HORIZONS) + 1
    hidden = np.random.default_rng(_SEED).normal(0, features**-0.5, (features, _WIDTH))
    return WinChances(game, rules, 1, 1, hidden, np.zeros((_WIDTH, 2 * sides)))


def fitted(start: WinChances, hands: int, steps: int, workers: Workers) -> WinChances:
    """To so many hands under the rules of `start`, in so many steps from its weights."""
    game, rules = start.game, start.rules
    engine = Engine(game, rules, [game.strong] * rules.players)
    dealer = Dealer.fresh(game, rules, _SEED)
    plan = batches(0, hands // _HANDS_ON, _PADS_PER_TASK)
    parts = workers.map(partial(_played_on, engine, dealer), plan)
    progress, points = map(np.concatenate, zip(*parts, strict=True))
    model = start.rescaled(rules, points[: 4 * _PADS_PER_TASK].reshape(-1, rules.players))
    model = _descended(model, progress, points, steps)
    return replace(model, unfinished=_unfinished(engine, dealer))


def _played_on(engine: Engine, dealer: Dealer, first: int, count: int) -> tuple[Ints, Ints]:
    """[pad, hand, seat]: the progress before each hand, and its points. A new pad follows a win."""
    game, rules, rng = engine.game, engine.rules, np.random.default_rng([_SEED, first])
    indexes, rounds = np.arange(first, first + count), []
    progress, seats = _wide_pads(game, rules, count, rng), seating(rules.players, 0 * indexes)
    for number in range(_HANDS_ON):
        points = play_round(engine, dealer, indexes, number, seats, progress)
        rounds.append((progress, points))
        progress = np.roll(progress + points, -1, axis=1)
        is_won = game.winners(rules, progress).any(axis=1)
        progress[is_won] = _wide_pads(game, rules, int(is_won.sum()), rng)
    before, scored = (np.stack(each, axis=1) for each in zip(*rounds, strict=True))
    return before, scored


def _wide_pads(game: Game, rules: Rules, count: int, rng: np.random.Generator) -> Ints:
    """[pad, seat]: progress of any kind, even far behind the start, but mostly near the end."""
    (mean, spread), sides = game.advice.hand_points, game.side_matrix(rules)
    goal = game.scoring.goal(rules)
    reach = np.log([0.05 * spread, max(2 * goal, _FARTHEST * spread)])
    to_go = np.exp(rng.triangular(reach[0], np.log(2 * spread), reach[1], (count, 1)))
    width = np.sqrt(1 + to_go / mean) * rng.uniform(0, 1.5, (count, 1))
    totals = spread * width * rng.standard_t(3, (count, sides.shape[1])).clip(-30, 30)
    totals += goal - np.ceil(to_go) - totals.max(axis=1, keepdims=True)
    return np.asarray(np.floor(totals @ sides.T / sides.sum(axis=0)[0]), np.int64)


@interruptible
def _descended(start: WinChances, progress: Ints, points: Ints, steps: int) -> WinChances:
    """By Adam (Kingma and Ba, 2015), with a learning rate that falls to nothing."""
    weights = np.concatenate([start.hidden.ravel(), start.output.ravel()])
    hidden, output = np.split(weights, [start.hidden.size])
    model = replace(start, hidden=hidden.reshape(-1, _WIDTH), output=output.reshape(_WIDTH, -1))
    mean, square = np.zeros((2, len(weights)))
    for step in range(steps):
        checkpoint()
        some = np.arange(step * _PADS_PER_STEP, (step + 1) * _PADS_PER_STEP) % len(progress)
        gradient = _gradient(model, progress[some].swapaxes(0, 1), points[some].swapaxes(0, 1))
        mean += 0.1 * (gradient - mean)
        square += 0.01 * (gradient**2 - square)
        scale = np.sqrt(square / (1 - 0.99 ** (step + 1))) + 1e-3
        weights -= _LEARNING_RATE * (1 - step / steps) * mean / scale
    return model


def _gradient(model: WinChances, progress: Ints, points: Ints) -> Doubles:
    """Of the cross-entropy between each pad's chances and its λ-return, for [hand, pad, seat]."""
    players, sides, after = model.rules.players, len(model.sides.T), progress + points
    pads = np.concatenate([progress, np.roll(after[-1:], -1, axis=2)])
    features, gaps = model.features(pads.reshape(-1, players))
    units, handicaps, chances = model.forward(features, gaps)
    chances = chances.reshape(sides, len(pads), -1)
    won = model.game.winners(model.rules, after.reshape(-1, players)).T[:sides]
    won, errors, later = won.reshape(sides, len(after), -1), 0 * chances, chances[:, -1]
    for hand in reversed(range(len(after))):
        target = np.where(won[:, hand].any(axis=0), won[:, hand], later[np.arange(sides) - 1])
        errors[:, hand] = chances[:, hand] - target
        later = chances[:, hand] - _LAMBDA * errors[:, hand]
    at_odds = errors.reshape(sides, -1)
    at_output = np.vstack([at_odds, -at_odds * handicaps / 2])
    at_units = (model.output @ at_output) * (units > 0)
    return np.concatenate([(features @ at_units.T).ravel(), (units @ at_output.T).ravel()])


@interruptible
def _unfinished(engine: Engine, dealer: Dealer) -> float:
    indexes = np.arange(_TRIAL_GAMES)
    seats = seating(engine.rules.players, 0 * indexes)
    games = play_games(engine, dealer, indexes, seats, 0 * seats, range(_LONG_GAME))
    return float(1 - games.won.any(axis=1).mean())
