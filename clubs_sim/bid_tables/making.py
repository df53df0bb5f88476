"""The bid card from its rows: weigh all bids, fit the pocket card, choose, and measure afresh."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

import numpy as np
import pandas as pd

from clubs_sim.advice.reasons import is_bluff
from clubs_sim.bid_tables.chairs import Chair
from clubs_sim.bid_tables.rows import FLAGS, RowTask, Weighed
from clubs_sim.engine.batch import batches
from clubs_sim.model.arrays import Ints
from clubs_sim.model.bid_card import CONTEXTS, BidCard
from clubs_sim.runs.chunks import Workers
from clubs_sim.runs.progress import Progress
from clubs_sim.stats.intervals import Doubles, Z, bounded_mean, plain_mean, share
from clubs_sim.stats.tables import Tables

T = TypeVar("T")

FEW_SAMPLES = 100
_CASUAL_EFFORT, _REPORT_EFFORT, _CONTEXT_EFFORTS = 0.25, 0.6, {1: 0.4, 2: 0.15}
_MOST_PASSES = 5
_HANDS_FOR_ONE_KIND_A_TASK, _MOST_KINDS_A_TASK = 20_000_000, 8
_LEAST_OFTEN = 0.002
_BORROWED_SAMPLES = 8  # so many of seat 1's count for a rare auction too


def figures_of(chair: Chair, sums: dict[str, Doubles]) -> dict[str, Doubles]:
    n, limits = sums["samples"], chair.engine.game.scoring.points_range(chair.engine.rules)
    figures = share(sums["made"], sums["has_bid"]).columns("p_made")
    return figures | bounded_mean(n, sums["points"], sums["points_squares"], limits).columns(
        "points"
    )


class _Maker:
    def __init__(self, chairs: list[Chair], hands: int, workers: Workers, progress: Progress):
        self.chairs, self._hands, self._workers, self._progress = chairs, hands, workers, progress
        self.game, self.rules = chairs[0].engine.game, chairs[0].engine.rules
        self.card = card = self.game.bid_card
        self._kinds = [card.kinds(self.rules, chair.seat) for chair in chairs]
        self._passes, parts = 0, []
        for seat, kinds in enumerate(self._kinds, 1):
            beaten = np.arange(len(card.allowed(self.rules, seat)))
            lines = pd.DataFrame({"seat": seat, "to_beat": beaten})[card.situation]
            parts.append(kinds[kinds["share"] > 0].merge(lines, how="cross"))
        self.rows = pd.concat(parts, ignore_index=True)[[*card.keys, "share"]]  # some cannot occur

    def _tasks(self, chairs: list[Chair], effort: float, by_context: bool) -> Iterator[RowTask]:
        card, rules = self.card, self.rules
        together = int(np.clip(_HANDS_FOR_ONE_KIND_A_TASK // self._hands, 1, _MOST_KINDS_A_TASK))
        for chair, kinds in zip(chairs, self._kinds, strict=True):
            # Common hands get more samples, but not in proportion: rare ones need them too.
            weights, seat = kinds["share"].to_numpy() ** 0.4, chair.seat
            quotas = (
                effort * self._hands * weights / weights.sum() / card.effort.cost / rules.players
            )
            dealt = np.flatnonzero(weights)
            for some in np.array_split(dealt, -(-len(dealt) // together)):
                allowed = np.tile(card.allowed(rules, seat), (len(some) * CONTEXTS**by_context, 1))
                draw = partial(_drawn, partial(card.draw, rules, seat), some)
                quota = np.maximum(quotas[some].round().astype(np.int64), 2)
                yield RowTask(
                    chair, int(some[0]) * rules.players + seat, draw, quota, allowed, by_context
                )

    def _done(self, work: Callable[[int, int], T], tasks: int) -> list[T]:
        results = []
        for result in self._workers.map(work, batches(0, tasks, 1)):
            results.append(result)
            self._progress(self._passes * tasks + len(results), _MOST_PASSES * tasks)
        self._passes += 1
        return results

    def weighed(self, chairs: list[Chair], effort: float = 1) -> Weighed:
        tasks = list(self._tasks(chairs, effort, not self.card.pocket.is_by_pad))
        fields = zip(*self._done(partial(_weighing, tasks), len(tasks)), strict=True)
        parts = zip(Weighed._fields, fields, strict=True)
        return Weighed(*(np.concatenate(part, axis=int(name == "flags")) for name, part in parts))

    def reported(self, choice: Ints) -> dict[str, Doubles]:
        tasks, self._passes = (
            list(self._tasks(self.chairs, _REPORT_EFFORT, False)),
            _MOST_PASSES - 1,
        )
        choices = np.split(choice, np.cumsum([len(task.allowed) for task in tasks[:-1]]))
        parts = self._done(partial(_reporting, tasks, choices), len(tasks))
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def _drawn(
    draw: Callable[[int, Ints, np.random.Generator], Ints],
    kinds: Ints,
    places: Ints,
    chance: np.random.Generator,
) -> Ints:
    """`places` are in `kinds`, and in order."""
    return np.concatenate(
        [draw(k, places[places == n], chance) for n, k in enumerate(kinds.tolist())]
    )


def _weighing(tasks: list[RowTask], number: int, _count: int) -> Weighed:
    return tasks[number].weigh()


def _reporting(
    tasks: list[RowTask], choices: list[Ints], number: int, _count: int
) -> dict[str, Doubles]:
    return tasks[number].report(choices[number])


def bid_card(chairs: list[Chair], hands: int, workers: Workers, progress: Progress) -> Tables:
    """The table `bids`, and those of the pocket card."""
    maker = _Maker(chairs, hands, workers, progress)
    game, rules, card, rows = maker.game, maker.rules, maker.card, maker.rows
    weighed = among_casual = maker.weighed(chairs)
    casual = game.players["casual"]
    if any(chair.engine.players.count(casual) < rules.players - 1 for chair in chairs):
        among_casual = maker.weighed([chair.among(casual) for chair in chairs], _CASUAL_EFFORT)

    if card.pocket.is_by_pad:
        seen = [chair.contexts(chair.at_turn(game.phases[1].flag, 0, 256)) for chair in chairs]
        fine = rows.assign(
            context=np.array([each.max(initial=0) for each in seen])[rows["seat"] - 1]
        )
    else:
        fine = rows.merge(pd.DataFrame({"context": range(CONTEXTS)}), how="cross")
    trials = [_trials(card, fine, weighed)]
    if card.pocket.is_by_pad and chairs[0].point and not chairs[0].totals:
        for context, effort in _CONTEXT_EFFORTS.items():
            others = maker.weighed([chair.in_context(context) for chair in chairs], effort)
            trials.append(_trials(card, rows.assign(context=context), others))
    pocket = card.pocket.fit(rules, pd.concat(trials), _trials(card, fine, among_casual))

    expected = card.pocket.candidates(rules, pocket, fine, 0)
    choice = weighed.choice(expected, card.doubt)
    if not card.pocket.is_by_pad:
        # A row of the table is for all contexts. It starts from the best of their pocket bids.
        ordinary, is_only_context = choice[::CONTEXTS], weighed.often[::CONTEXTS] == 1
        weighed, among_casual = weighed.merged(CONTEXTS), among_casual.merged(CONTEXTS)
        options, every = expected.reshape(-1, CONTEXTS), np.arange(len(rows))
        best = weighed.gaps[every[:, None], options].argmax(axis=1)
        choice = np.where(
            is_only_context, ordinary, weighed.choice(options[every, best], card.doubt)
        )
        rows = rows.assign(ordinary_bid=card.labels(ordinary))
    sums = maker.reported(choice)

    n, (low, high) = sums["samples"], game.scoring.points_range(rules)
    gain = bounded_mean(n, sums["gain"], sums["gain_squares"], (low - high, high - low))
    is_costly = among_casual.gaps[np.arange(len(choice)), choice] < -card.bold
    bids = rows.assign(
        bid=card.labels(choice),
        bolder_bid=card.labels(weighed.bolder(choice, card.bold)),
        **figures_of(chairs[0], sums),
        **gain.times(choice != 0).columns("gain"),
        **share(sums["extra"], n).columns(card.extra_chance),
        samples=n.astype(np.int64),
        close=weighed.close(card.close),
        few_samples=n < FEW_SAMPLES,
        **plain_mean(n, sums["win"], sums["win_squares"]).columns("p_win_gain"),
        casual_bid=card.labels(np.where(is_costly, among_casual.choice(choice, Z), choice)),
        bluff=list(map(is_bluff, sums["has_bid"], sums["made"], sums["walkover"])),
    )
    bids = bids.iloc[np.flatnonzero(weighed.allowed.any(axis=1))]
    bids = bids[[*(c for c in bids if c != "ordinary_bid"), *bids.filter(["ordinary_bid"])]]
    return {"bids": bids.sort_values(card.keys, ignore_index=True)} | pocket


def _trials(card: BidCard, rows: pd.DataFrame, weighed: Weighed) -> pd.DataFrame:
    """As `Pocket` describes them."""
    row, candidate = np.nonzero(weighed.allowed)
    often = np.maximum(weighed.often, _LEAST_OFTEN if card.auction else 0)
    trials = rows.iloc[row].assign(
        candidate=candidate,
        weight=(rows["share"].to_numpy() * often)[row],
        gap=weighed.gaps[row, candidate],
        error=weighed.errors[row, candidate],
        **dict(zip(FLAGS, weighed.flags[:, row, candidate], strict=True)),
    )
    if card.auction:
        keys = [*card.features, "candidate"]
        first = trials[keys].merge(trials[trials["seat"] == 1], on=keys, how="left")
        own = weighed.samples[row] / (weighed.samples[row] + _BORROWED_SAMPLES)
        gap = own * trials["gap"].to_numpy() + (1 - own) * first["gap"].to_numpy()
        trials = trials.assign(gap=gap, error=own * trials["error"].to_numpy())
    return trials[trials["weight"] > 0].reset_index(drop=True)
