"""Hands a second, and the time that advice takes."""

import time
from collections.abc import Callable, Iterable, Iterator, Sized
from functools import partial

import numpy as np

import clubs_sim as cs
from benchmarks.report import Row
from clubs_sim.dirty_clubs.solver import forced_tricks
from clubs_sim.games import game_of
from clubs_sim.model.options import Rules

FOUR_PLAYERS: list[Rules] = [cs.DirtyClubs(), cs.Clubs()]
TABLES: list[Rules] = [cs.DirtyClubs(players=n) for n in (3, 4, 5, 6)]
TABLES += [cs.Clubs(players=n) for n in (3, 4, 5)]


def best_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The quickest of a few runs, which is the one least disturbed by other programs."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def rate(rules: Rules, strategy: str | cs.Strategy) -> tuple[float, float]:
    """Millions of hands, and of tricks, a second on one core: dealt, played and tallied."""
    play = partial(cs.simulate, rules, seed=1, strategies=strategy, threads=1)
    lengths = play(20_000).tables.get("lengths")
    hands = int(0.4 * 50_000 / best_seconds(partial(play, 50_000), 1))
    speed = hands / best_seconds(partial(play, hands)) / 1e6
    return speed, speed * (5 if lengths is None else float(lengths["tricks"] @ lengths["p"]))


def rates() -> Iterator[Row]:
    """Millions of hands a second on one core; for Clubs, millions of tricks in brackets."""
    for rules in TABLES:
        row: Row = {"game": rules.title, "players": rules.players}
        for strategy in ("random", "basic", "strong"):
            hands, tricks = rate(rules, strategy)
            row[strategy] = f"{hands:.2f}" + (
                f" ({tricks:.1f})" if isinstance(rules, cs.Clubs) else ""
            )
        yield row


def buck_euchre() -> Iterator[Row]:
    """Millions of hands a second, and as a multiple of `euchre-deck`: medians of three turns."""
    for strategy in ("random", "basic", "strong"):
        both = cs.BuckEuchre(), cs.load_rules("euchre-deck")
        own, other = np.array([[rate(rules, strategy)[0] for rules in both] for _ in range(3)]).T
        speed, times = np.median([own, own / other], axis=1)
        yield {"strategy": strategy, "hands": f"{speed:.2f}", "times": f"{times:.2f}"}


def threads() -> Iterator[Row]:
    """Two threads against one: the median of three turns."""
    for rules in FOUR_PLAYERS:
        row = {"game": rules.title}
        for strategy in ("basic", "strong"):
            hands = int(2e6 * rate(rules, strategy)[0])  # so many that starting counts for little
            play = partial(cs.simulate, rules, hands, seed=1, strategies=strategy)
            turns = [[best_seconds(partial(play, threads=n), 1) for n in (1, 2)] for _ in range(3)]
            row[strategy] = f"{np.median([one / two for one, two in turns]):.2f}"
        yield row


def thinking() -> Iterator[Row]:
    """Advice and cards on all cores, once compiled; `search` and the solver on one core."""
    for rules in FOUR_PLAYERS:
        times, margins = [], []
        for position in _bids_to_make(rules, 8):
            times.append(best_seconds(partial(cs.advise, position, seed=1), 2))
            best = cs.advise(position, seed=1).tables["moves"].iloc[0]
            margins.append((best["points_high"] - best["points_low"]) / 2)
        figure = f"median {np.median(times):.2f} s, at most {max(times):.2f} s; "
        figure += f"±{np.median(margins):.3f}, at most ±{max(margins):.3f}"
        yield {"task": f"advise a bid in {rules.title}", "measured": figure}
        later = [best_seconds(partial(cs.advise, p, seed=1), 1) for p in _in_mid_hand(rules, 16)]
        figure = f"median {np.median(later):.2f} s, at most {max(later):.2f} s"
        yield {"task": f"advise later in a hand of {rules.title}", "measured": figure}
        seconds = best_seconds(partial(cs.bid_table, rules, seed=1), 2)
        yield {"task": f"make a bid card for {rules.title}", "measured": f"{seconds:.1f} s"}
        players, hands = (
            ["search", "strong", "strong", "strong"],
            200 if isinstance(rules, cs.Clubs) else 2000,
        )
        seconds = best_seconds(
            partial(cs.simulate, rules, hands, seed=1, strategies=players, threads=1), 2
        )
        yield {
            "task": f"search in {rules.title}",
            "measured": f"{hands / seconds:.0f} hands a second",
        }
    cards = cs.sample(cs.DirtyClubs(), 10_000, seed=1, strategies="basic")["cards"].to_numpy()
    hands_by_seat = cards.reshape(-1, 4).repeat(4, axis=0)
    ones = np.ones(len(hands_by_seat), np.int64)
    solve = partial(
        forced_tricks, hands_by_seat, 2 * ones, ones, np.tile(2 << np.arange(4), 10_000)
    )
    yield {
        "task": "solve, for each of four seats",
        "measured": f"{10_000 / best_seconds(solve):,.0f} deals a second",
    }
    for rules in FOUR_PLAYERS:
        seconds = best_seconds(partial(cs.sample, rules, 10**6, seed=1, strategies="basic"), 2)
        yield {
            "task": f"sample a million hands of {rules.title}, basic",
            "measured": f"{seconds:.1f} s",
        }


def plays() -> Iterator[Row]:
    """Millions of rows a second from `sample(per="play")` on all cores, whole and in ten chunks."""
    for rules in FOUR_PLAYERS:
        for strategy in ("basic", "strong"):
            whole = partial(cs.sample, rules, 2e5, per="play", seed=1, strategies=strategy)
            chunks = partial(cs.sample_chunks, *whole.args, **whole.keywords, chunk_hands=2e4)
            millions = len(whole()) / 1e6
            yield {
                "game": rules.title,
                "strategy": strategy,
                "whole": f"{millions / best_seconds(whole):.1f}",
                "in chunks": f"{millions / best_seconds(partial(_count_rows, chunks)):.1f}",
            }


def _count_rows(chunks: Callable[[], Iterable[Sized]]) -> int:
    return sum(map(len, chunks()))


def _in_mid_hand(rules: Rules, count: int) -> Iterator[cs.Position]:
    """Positions with a choice of cards, at all stages of a hand."""
    for number, position in enumerate(_bids_to_make(rules, count)):
        moves = (number + 1) * game_of(rules).advice.moves_per_seat * rules.players // (2 * count)
        while not position.over and (moves > 0 or len(position.legal_moves()) < 2):
            position.apply(position.suggest())
            moves -= 1
        if not position.over:
            yield position


def _bids_to_make(rules: Rules, count: int) -> Iterator[cs.Position]:
    """Positions with each seat in turn to bid."""
    index = found = 0
    while found < count:
        position, index = cs.deal(rules, seed=1, index=index), index + 1
        if not position.legal_moves()[0].startswith("play"):
            for _ in range(found % rules.players):
                position.apply(position.suggest())
            found += 1
            yield position
