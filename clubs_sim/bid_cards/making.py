"""The bid card from its rows: weigh all bids, fit the pocket card, choose, and measure afresh.

A *pass* goes through all the rows, cut into tasks. The game's studies then add to the pocket card.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

import numpy as np
import pandas as pd

from clubs_sim.bid_cards.rows import FLAGS, RowTask, Weighed
from clubs_sim.bid_cards.seats import CardSeat
from clubs_sim.engine.batch import BATCH_HANDS, batches
from clubs_sim.jobs.chunks import Workers
from clubs_sim.jobs.progress import Progress
from clubs_sim.model.arrays import Flags, Ints
from clubs_sim.model.bid_card import CONTEXTS, BidCard, Draw, Study
from clubs_sim.model.parts import is_bluff
from clubs_sim.stats.intervals import Doubles, Z, bounded_mean, plain_mean, share
from clubs_sim.stats.tables import Tables

T = TypeVar("T")

FEW_SAMPLES = 100
_CASUAL_EFFORT, _CONTEXT_EFFORTS = 0.25, {1: 0.4, 2: 0.15}  # beside that of the main pass
_LEAST_OFTEN = 0.002
_BORROWED_SAMPLES = 8  # so many of seat 1's count for a rare auction too
_FEWEST_STUDIED, _MOST_STUDY_EFFORT = 1000, 16  # a study's rows must fit in memory
_REPORT_EFFORT = 0.6
_FAVOUR_TO_COMMON = 0.4  # the power of its share by which a kind gets samples: rare ones need some
_MOST_PASSES = 5  # for showing progress
# Several kinds in a task make for larger batches, as far as memory allows.
_HANDS_FOR_ONE_KIND_A_TASK, _MOST_KINDS_A_TASK = 20_000_000, 8


class _Passes:
    """`rows` has the keys of the rows that each pass goes through, in its order."""

    def __init__(
        self, seats: list[CardSeat], hands: int, workers: Workers, progress: Progress
    ) -> None:
        self.seats, self._hands, self._workers, self._progress = seats, hands, workers, progress
        self.game, self.rules = seats[0].engine.game, seats[0].engine.rules
        self.card = card = self.game.bid_card
        self._kinds = [card.kinds(self.rules, seat.number) for seat in seats]
        self._most_passes = _MOST_PASSES + 2 * len(card.pocket.variants(self.rules))
        self._passes, parts = 0, []
        for number, kinds in enumerate(self._kinds, 1):
            beaten = np.arange(len(card.allowed(self.rules, number)))
            lines = pd.DataFrame({"seat": number, "to_beat": beaten})[card.situation]
            parts.append(kinds[kinds["share"] > 0].merge(lines, how="cross"))
        self.rows = pd.concat(parts, ignore_index=True)[[*card.keys, "share"]]  # some cannot occur

    def _tasks(
        self, seats: list[CardSeat], effort: float, by_context: bool, draw: Draw | None = None
    ) -> Iterator[RowTask]:
        card, rules, contexts = self.card, self.rules, CONTEXTS if by_context else 1
        together = int(np.clip(_HANDS_FOR_ONE_KIND_A_TASK // self._hands, 1, _MOST_KINDS_A_TASK))
        for seat, kinds in zip(seats, self._kinds, strict=True):
            weights = kinds["share"].to_numpy() ** _FAVOUR_TO_COMMON
            quotas = (
                effort * self._hands * weights / weights.sum() / card.effort.cost / rules.players
            )
            for turn, lines, dealt in self._turns(seat, kinds[weights > 0]):
                for some in np.array_split(dealt, -(-len(dealt) // together)):
                    allowed = np.tile(lines, (len(some) * contexts, 1))
                    drawn = partial(_drawn, partial(draw or card.draw, rules, seat.number), some)
                    quota = np.maximum(quotas[some].round().astype(np.int64), 2)
                    number = int(some[0]) * rules.players + seat.number
                    yield RowTask(turn, number, drawn, quota, allowed, by_context)

    def _turns(self, seat: CardSeat, kinds: pd.DataFrame) -> Iterator[tuple[CardSeat, Flags, Ints]]:
        """For each round: the seat in it, what it may bid, and the numbers of its kinds."""
        if not (rounds := self.card.rounds):
            yield seat, self.card.allowed(self.rules, seat.number), kinds.index.to_numpy()
            return
        for number in kinds["round"].unique().tolist():
            own = kinds.index[kinds["round"] == number].to_numpy()
            yield seat.in_round(number), rounds.allowed(self.rules, seat.number, number), own

    def _done(self, work: Callable[[int, int], T], tasks: int) -> list[T]:
        results = []
        for result in self._workers.map(work, batches(0, tasks, 1)):
            results.append(result)
            self._progress(self._passes * tasks + len(results), self._most_passes * tasks)
        self._passes += 1
        return results

    def weighed(
        self, seats: list[CardSeat], effort: float = 1, draw: Draw | None = None
    ) -> Weighed:
        tasks = list(self._tasks(seats, effort, not self.card.pocket.is_by_pad, draw))
        fields = zip(*self._done(partial(_weighing, tasks), len(tasks)), strict=True)
        parts = zip(Weighed._fields, fields, strict=True)
        return Weighed(*(np.concatenate(part, axis=int(name == "flags")) for name, part in parts))

    def reported(self, choice: Ints) -> dict[str, Doubles]:
        self._passes = self._most_passes - 1
        tasks = list(self._tasks(self.seats, _REPORT_EFFORT, by_context=False))
        choices = np.split(choice, np.cumsum([len(task.allowed) for task in tasks[:-1]]))
        parts = self._done(partial(_reporting, tasks, choices), len(tasks))
        return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def _drawn(
    draw: Callable[[int, Ints, np.random.Generator], Ints],
    kinds: Ints,
    places: Ints,
    rng: np.random.Generator,
) -> Ints:
    """`places` are in `kinds`, and in order."""
    return np.concatenate([draw(k, places[places == n], rng) for n, k in enumerate(kinds.tolist())])


def _weighing(tasks: list[RowTask], number: int, _count: int) -> Weighed:
    return tasks[number].weigh()


def _reporting(
    tasks: list[RowTask], choices: list[Ints], number: int, _count: int
) -> dict[str, Doubles]:
    return tasks[number].report(choices[number])


def figures_of(seat: CardSeat, sums: dict[str, Doubles]) -> dict[str, Doubles]:
    n, limits = sums["samples"], seat.engine.game.scoring.points_range(seat.engine.rules)
    points = bounded_mean(n, sums["points"], sums["points_squares"], limits)
    return share(sums["made"], sums["has_bid"]).columns("p_made") | points.columns("points")


def bid_card(seats: list[CardSeat], hands: int, workers: Workers, progress: Progress) -> Tables:
    """The table `bids`, and those of the pocket card."""
    passes = _Passes(seats, hands, workers, progress)
    rules, card, casual = passes.rules, passes.card, passes.game.players["casual"]
    rows = _with_contexts(passes)

    def weighed_twice(draw: Draw | None) -> tuple[Weighed, Weighed]:
        weighed = passes.weighed(seats, 1, draw)
        if all(seat.engine.players.count(casual) == rules.players - 1 for seat in seats):
            return weighed, weighed
        return weighed, passes.weighed([seat.among(casual) for seat in seats], _CASUAL_EFFORT, draw)

    both = list(map(weighed_twice, [None, *card.pocket.variants(rules)]))
    trials, casual_trials = (
        [_trials(card, rows, each).assign(variant=number) for number, each in enumerate(passed)]
        for passed in zip(*both, strict=True)
    )
    trials += [each.assign(variant=0) for each in _trials_on_other_pads(passes)]
    pocket = card.pocket.fit(rules, pd.concat(trials), pd.concat(casual_trials))
    weighed, among_casual = both[0]
    expected = card.pocket.candidates(rules, pocket, rows, 0)
    choice = weighed.choice(expected, card.doubt)
    if card.pocket.is_by_pad:
        bids = _table(passes, choice, weighed, among_casual)
    else:
        bids = _table_over_contexts(passes, expected, choice, weighed, among_casual)
    return {"bids": bids.sort_values(card.keys, ignore_index=True)} | pocket


def _with_contexts(passes: _Passes) -> pd.DataFrame:
    """The rows that were weighed: in the one context that a seat's pad gives, or else in each."""
    if not passes.card.pocket.is_by_pad:
        return passes.rows.merge(pd.DataFrame({"context": range(CONTEXTS)}), how="cross")
    by_seat = np.array([seat.context_of(seat.totals) for seat in passes.seats])
    return passes.rows.assign(context=by_seat[passes.rows["seat"] - 1])


def _trials_on_other_pads(passes: _Passes) -> Iterator[pd.DataFrame]:
    """A pocket card for a whole game must also know how to bid from behind and from ahead."""
    seats = passes.seats
    if passes.card.pocket.is_by_pad and seats[0].point and not seats[0].totals:
        for context, effort in _CONTEXT_EFFORTS.items():
            weighed = passes.weighed([seat.in_context(context) for seat in seats], effort)
            yield _trials(passes.card, passes.rows.assign(context=context), weighed)


def _table_over_contexts(
    passes: _Passes, expected: Ints, choice: Ints, weighed: Weighed, among_casual: Weighed
) -> pd.DataFrame:
    """A row of the table is for all its contexts. It starts from the best of their pocket bids."""
    ordinary, is_only_context = choice[::CONTEXTS], weighed.often[::CONTEXTS] == 1
    weighed, options = weighed.merged(CONTEXTS), expected.reshape(-1, CONTEXTS)
    best = np.take_along_axis(weighed.gaps, options, 1).argmax(axis=1)
    overall = weighed.choice(options[np.arange(len(options)), best], passes.card.doubt)
    overall = np.where(is_only_context, ordinary, overall)
    table = _table(passes, overall, weighed, among_casual.merged(CONTEXTS))
    return table.assign(ordinary_bid=passes.card.labels(ordinary))


def _table(passes: _Passes, choice: Ints, weighed: Weighed, among_casual: Weighed) -> pd.DataFrame:
    card = passes.card
    sums = passes.reported(choice)
    n, (low, high) = sums["samples"], passes.game.scoring.points_range(passes.rules)
    gain = bounded_mean(n, sums["gain"], sums["gain_squares"], (low - high, high - low))
    is_costly = among_casual.gaps[np.arange(len(choice)), choice] < -card.bold
    bids = passes.rows.assign(
        bid=card.labels(choice),
        bolder_bid=card.labels(weighed.bolder(choice, card.bold)),
        **figures_of(passes.seats[0], sums),
        **gain.times(choice != 0).columns("gain"),
        **share(sums["extra"], n).columns(card.extra_chance),
        samples=n.astype(np.int64),
        close=weighed.close(card.close),
        few_samples=n < FEW_SAMPLES,
        **plain_mean(n, sums["win"], sums["win_squares"]).columns("p_win_gain"),
        casual_bid=card.labels(np.where(is_costly, among_casual.choice(choice, Z), choice)),
        bluff=list(map(is_bluff, sums["has_bid"], sums["made"], sums["walkover"])),
    )
    return bids.iloc[np.flatnonzero(weighed.allowed.any(axis=1))]


def _trials(card: BidCard, rows: pd.DataFrame, weighed: Weighed) -> pd.DataFrame:
    """As `Pocket` describes them."""
    row, candidate = np.nonzero(weighed.allowed)
    often = np.maximum(weighed.often, _LEAST_OFTEN if card.auction else 0)
    trials = rows.iloc[row].assign(
        candidate=candidate,
        weight=(rows["share"].to_numpy() * often)[row],
        samples=weighed.samples[row],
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


def studied(seats: list[CardSeat], tables: Tables, effort: float, workers: Workers) -> Tables:
    """`tables`, with what the studies add to them."""
    game, rules = seats[0].engine.game, seats[0].engine.rules
    for study in game.bid_card.pocket.studies:
        if usual := study.hands(rules):
            hands = max(_FEWEST_STUDIED, int(usual * min(effort, _MOST_STUDY_EFFORT)))
            tasks = 2 * rules.players * (hands // (2 * rules.players * BATCH_HANDS) + 1)
            size = hands // tasks
            parts = workers.map(
                partial(_study_rows, study, seats, tables), batches(0, tasks * size, size)
            )
            tables = tables | study.tables(rules, tables, pd.concat(parts, ignore_index=True))
    return tables


def _study_rows(
    study: Study, seats: list[CardSeat], tables: Tables, first: int, hands: int
) -> pd.DataFrame:
    seat = seats[first // hands % len(seats)]
    return study.rows(seat.engine.rules, tables, seat, first, hands)
