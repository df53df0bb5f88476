"""A Monte Carlo simulator and strategy library for the card games Clubs and Dirty Clubs.

Public are the names in `__all__`, and the modules `cards`, `plots`, `testing`, `clubs.kit` and
`dirty_clubs.kit`. All else is internal, and may change in any release.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from clubs_sim.api.rules import load_rules
from clubs_sim.clubs.rules import Clubs
from clubs_sim.core.errors import IllegalMoveError, InputError, Interrupted, StrategyError
from clubs_sim.core.version import __version__
from clubs_sim.dirty_clubs.rules import DirtyClubs

if TYPE_CHECKING:
    from clubs_sim import cards, plots
    from clubs_sim.api.advice import advise
    from clubs_sim.api.bids import BidTable, bid_table
    from clubs_sim.api.matches import Match, match
    from clubs_sim.api.position import Position, deal
    from clubs_sim.api.replay import replay
    from clubs_sim.api.results import Result
    from clubs_sim.api.sampling import sample, sample_chunks
    from clubs_sim.api.saved import load, merge
    from clubs_sim.api.simulation import Run, simulate
    from clubs_sim.api.solving import solve
    from clubs_sim.api.strategies import Strategy

__all__ = [
    "BidTable", "Clubs", "DirtyClubs", "IllegalMoveError", "InputError", "Interrupted", "Match",
    "Position", "Result", "Run", "Strategy", "StrategyError", "__version__", "advise", "bid_table",
    "cards", "deal", "load", "load_rules", "match", "merge", "plots", "replay", "sample",
    "sample_chunks", "simulate", "solve",
]  # fmt: skip

# Imported on first use, so that `--help` and usage errors do not wait for numpy and pandas.
_API_MODULES = {
    "advice": ("advise",),
    "bids": ("BidTable", "bid_table"),
    "matches": ("Match", "match"),
    "position": ("Position", "deal"),
    "replay": ("replay",),
    "results": ("Result",),
    "sampling": ("sample", "sample_chunks"),
    "saved": ("load", "merge"),
    "simulation": ("Run", "simulate"),
    "solving": ("solve",),
    "strategies": ("Strategy",),
}


def _find(name: str) -> Any:
    if name in ("cards", "plots"):
        return import_module(f"{__name__}.{name}")
    for module, names in _API_MODULES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.api.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


if not TYPE_CHECKING:
    __getattr__ = _find


def __dir__() -> list[str]:
    return __all__
