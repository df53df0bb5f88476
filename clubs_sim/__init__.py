"""A Monte Carlo simulator and strategy library for Clubs, Dirty Clubs and Buck Euchre.

Choose rules with `DirtyClubs`, `BuckEuchre` or `Clubs`. Then `simulate` gives the odds, `sample`
the hands, `advise` the best move, `bid_table` what to bid, `odds` who wins from a score pad,
`review` which moves were mistakes, `sweep` what a rule changes, and `match` which strategy is
better. `Env` offers the games to a model that learns. Every example assumes
`import clubs_sim as cs`.

Seats are numbered clockwise from 1, on the dealer's left, so the last seat deals. A card is written
as its rank and suit: "JH", "TS" or "10S", and "JO" for a joker. A wrong argument raises
`InputError`.

Public are the names in `__all__`, and the modules `cards`, `plots`, `testing`, `gymnasium`,
`pettingzoo` and each game's `kit`. All else is internal, and may change in any release.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from clubs_sim import registry
from clubs_sim.buck_euchre.rules import BuckEuchre
from clubs_sim.clubs.rules import Clubs
from clubs_sim.dirty_clubs.rules import DirtyClubs
from clubs_sim.games import load_rules
from clubs_sim.inputs.errors import IllegalMoveError, InputError, Interrupted, StrategyError
from clubs_sim.version import __version__

if TYPE_CHECKING:
    from clubs_sim import cards, plots
    from clubs_sim.advice.advise import advise
    from clubs_sim.advice.situation import Situation
    from clubs_sim.bid_cards.bid_table import bid_table
    from clubs_sim.bid_cards.result import BidTable
    from clubs_sim.coaching.review import review
    from clubs_sim.learning.env import Env
    from clubs_sim.learning.train import train
    from clubs_sim.matches.match import match
    from clubs_sim.matches.odds import odds
    from clubs_sim.matches.result import Match
    from clubs_sim.records.position import Position, deal
    from clubs_sim.records.replay import replay
    from clubs_sim.simulation.result import Run
    from clubs_sim.simulation.sample import sample, sample_chunks
    from clubs_sim.simulation.simulate import simulate
    from clubs_sim.simulation.sweep import sweep
    from clubs_sim.solving.solve import solve
    from clubs_sim.storage.result import Result
    from clubs_sim.storage.saved import load, merge
    from clubs_sim.strategies.strategy import Strategy

__all__ = [
    "BidTable", "BuckEuchre", "Clubs", "DirtyClubs", "Env", "IllegalMoveError", "InputError",
    "Interrupted", "Match", "Position", "Result", "Run", "Situation", "Strategy", "StrategyError",
    "__version__", "advise", "bid_table", "cards", "deal", "load", "load_rules", "match", "merge",
    "odds", "plots", "replay", "review", "sample", "sample_chunks", "simulate", "solve", "sweep",
    "train",
]  # fmt: skip


def _find(name: str) -> object:
    if name in ("cards", "plots"):
        return import_module(f"{__name__}.{name}")
    if name in registry.PUBLIC:
        return registry.imported(f"{registry.PUBLIC[name]}:{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


if not TYPE_CHECKING:
    __getattr__ = _find


def __dir__() -> list[str]:
    return __all__
