"""Several calls that draw one kind of plot on the same Axes make one plot of it."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, TypeVar

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.ticker import AutoLocator, ScalarFormatter

Layer = TypeVar("Layer")
_KEPT = "_clubs_sim_plot"  # on the Axes, so that it goes when they do


class _Drawn(NamedTuple):
    kind: object
    layers: Sequence[Any]
    artists: list[Artist]
    texts: list[tuple[Callable[[], str], Callable[[str], object], str]]  # that it has set


def drawn_together(
    ax: Axes, kind: object, layers: Sequence[Layer], draw: Callable[[Sequence[Layer]], object]
) -> Axes:
    """Bars must stand side by side and share a caption, so earlier layers are drawn anew."""
    earlier: _Drawn | None = getattr(ax, _KEPT, None)
    if earlier and earlier.kind == kind and set(earlier.artists) & set(ax.get_children()):
        layers = [*earlier.layers, *layers]
        _erase(ax, earlier)
    texts = (ax.get_xlabel, ax.set_xlabel), (ax.get_ylabel, ax.set_ylabel), _title_of(ax)
    before, blank = set(ax.get_children()), [(get, put) for get, put in texts if not get()]
    draw(layers)
    artists = [artist for artist in ax.get_children() if artist not in before]
    setattr(ax, _KEPT, _Drawn(kind, layers, artists, [(get, put, get()) for get, put in blank]))
    return ax


def _title_of(ax: Axes) -> tuple[Callable[[], str], Callable[[str], object]]:
    return lambda: ax.get_title("left") + ax.get_title() + ax.get_title("right"), ax.set_title


def _erase(ax: Axes, drawn: _Drawn) -> None:
    """What the user has added stays."""
    gone = set(drawn.artists) & set(ax.get_children())
    ax.containers[:] = [bars for bars in ax.containers if not gone & set(bars.get_children())]
    for artist in gone:
        artist.remove()
    for get, put, ours in drawn.texts:
        if get() == ours:
            put("")
    ax.yaxis.set_major_locator(AutoLocator())
    ax.yaxis.set_major_formatter(ScalarFormatter())
    ax.relim()
    ax.autoscale()
