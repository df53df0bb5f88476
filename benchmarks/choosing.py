"""What it costs to choose the hands that are played."""

import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial

import clubs_sim as cs
from benchmarks.rates import FOUR_PLAYERS, best_seconds
from benchmarks.report import Row
from clubs_sim.engine.conveyor import batch_size
from clubs_sim.engine.dealing import Dealer
from clubs_sim.games import game_of
from clubs_sim.model.options import Rules

_RARE = [
    (cs.DirtyClubs(), "1: jacks = 4, aces = 1"),
    (cs.DirtyClubs(), "1: best_trumps = 5, jacks = 2; 2: aces >= 3"),
    (cs.Clubs(), "1: fours >= 2; 2: jokers = 2"),
]


def _dealing_rate(rules: Rules) -> float:
    """Of the shuffle alone, in a batch that stays in the cache."""
    game = game_of(rules)
    dealer, size = Dealer.fresh(game, rules, 1), batch_size(game)
    jobs = dealer.jobs(dealer.undealt(0, size), 0)
    return 2000 * size / best_seconds(lambda: [job.do() for _ in range(2000) for job in jobs])


def conditions() -> Iterator[Row]:
    """Millions of deals a second on one core: only dealt, and in a whole run with a condition."""
    for rules, where in _RARE:
        run = partial(cs.simulate, rules, 1000, where=where, seed=1, threads=1)
        [condition] = run().tables["condition"].to_dict("records")
        dealt, tested = _dealing_rate(rules), condition["samples"] / best_seconds(run, 2)
        yield {
            "game": rules.title,
            "where": where,
            "one in": f"{1 / condition['p']:,.0f}",
            "dealt": f"{dealt / 1e6:.0f}",
            "tested": f"{tested / 1e6:.0f}",
            "ratio": f"{tested / dealt:.2f}",
        }


def _peak_megabytes(work: Callable[[], object]) -> float:
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def lists() -> Iterator[Row]:
    """The speed of `sample` with a million `deals`, over a plain one's; and a run's memory."""
    for rules in FOUR_PLAYERS:
        rows = cs.sample(rules, 10**6, seed=1, strategies="basic")
        deals = rows.pivot(index="deal", columns="seat", values="cards").add_prefix("cards_")
        if "upcard" in rows:
            deals["upcard"] = rows["upcard"].to_numpy()[:: rules.players]
        row: Row = {"game": rules.title}
        for strategy in ("basic", "strong"):
            sample = partial(cs.sample, rules, seed=1, strategies=strategy)
            plain = best_seconds(partial(sample, 10**6), 2)
            for name, given in (("whole", deals), ("seat 1 alone", deals[["cards_1"]])):
                seconds = best_seconds(partial(sample, deals=given), 2)
                row[f"{strategy}, {name}"] = f"{plain / seconds:.2f}"
        for count, repeats in ((10**5, 1), (10**5, 100), (10**6, 1)):
            run = partial(cs.simulate, rules, deals=deals[:count], repeats=repeats)
            peak = _peak_megabytes(partial(run, strategies="basic"))
            row[f"MB for {count:,} × {repeats}"] = f"{peak:.0f}"
        yield row
