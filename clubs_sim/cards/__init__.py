"""Card sets in bulk: each helper takes one set, a numpy array, or a column of `cs.sample`.

The names in `__all__` are public. The modules in this folder are internal.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = ["count", "holds", "parse", "rank", "suit", "text"]

if TYPE_CHECKING:
    from clubs_sim.cards.bulk import count, holds, parse, rank, suit, text
else:

    def __getattr__(name: str) -> object:
        # On first use, so that `--help` and usage errors do not wait for pandas.
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.bulk"), name)


def __dir__() -> list[str]:
    return __all__
