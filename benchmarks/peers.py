"""Other engines that pip installs (the extra [peers]). They play related games, not these."""

from collections.abc import Callable, Iterator
from functools import partial

import clubs_sim as cs
from benchmarks.rates import best_seconds, rate
from benchmarks.report import Row


def _open_spiel(name: str, hands: int) -> float:
    import pyspiel

    game = pyspiel.load_game(name)
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(game.num_players())]

    def play() -> None:
        for seed in range(hands):
            pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)

    return hands / best_seconds(play)


def _colver(hands: int) -> float:
    import colver

    table = colver.Env()
    table.reset()
    return hands / best_seconds(partial(table.rollout, hands))


_PEERS: dict[str, Callable[[], float]] = {
    "OpenSpiel euchre, evaluate_bots": partial(_open_spiel, "euchre", 10_000),
    "OpenSpiel gin rummy, evaluate_bots": partial(_open_spiel, "gin_rummy", 100),
    "colver Belote, rollouts of one deal": partial(_colver, 100_000),
}


def peers() -> Iterator[Row]:
    """Hands a second on one core. The peers play at random, and related games, not these."""
    for rules in (cs.DirtyClubs(), cs.Clubs()):
        for strategy in ("random", "strong"):
            speed = f"{1e6 * rate(rules, strategy)[0]:,.0f}"
            yield {"engine": f"clubs-sim {rules.title}, {strategy}", "hands a second": speed}
    for name, measure in _PEERS.items():
        try:
            yield {"engine": name, "hands a second": f"{measure():,.0f}"}
        except ImportError:
            yield {"engine": name, "hands a second": "not installed"}
