"""Writing down a sheet of paper that is one Axes."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.collections import PolyCollection
from numpy.typing import ArrayLike, NDArray

from clubs_sim.display.lettering import LEADING, has_title, ink, legible, plain, room, wrapped

_LUMINANCE = (0.30, 0.59, 0.11)


def shades(levels: ArrayLike) -> NDArray[np.float64]:
    """Light to dark for 0 to 1, so that the order survives colour blindness and a grey printer."""
    return np.asarray(colormaps["YlGnBu"](0.8 * np.asarray(levels, float)))


def ink_on(fill: ArrayLike) -> str:
    return "black" if np.dot(np.asarray(fill)[:3], _LUMINANCE) > 0.5 else "white"


def blank_sheet(ax: Axes) -> tuple[float, float]:
    """Its width and height. The axes' units become points, from the top left corner."""
    width, height = room(ax)
    ax.set(xlim=(0, width), ylim=(height, 0))
    ax.set_axis_off()
    return width, height


@dataclass
class Pen:
    ax: Axes | None  # without one, it only finds out how far down it gets
    width: float
    y: float = 0

    def write(self, x: float, y: float, text: str, size: float, **style: Any) -> None:
        usual: dict[str, Any] = {"color": ink(), "va": "center_baseline", "in_layout": False}
        if self.ax:
            self.ax.text(x, y, legible(text), fontsize=size, **usual | plain() | style)

    def title(self, text: str, size: float) -> None:
        """The first thing on the sheet. It is the axes' title, so that a user's replaces it."""
        lines = wrapped(text, self.width, 1.15 * size)
        self.y += LEADING * size * len(lines)
        if self.ax and not has_title(self.ax):
            style: dict[str, Any] = {"fontsize": size, "weight": 700, "va": "center_baseline"}
            self.ax.set_title("\n".join(lines), y=1, pad=-self.y / 2, **style)

    def paragraph(self, text: str, size: float, bold: bool = False) -> None:
        for line in wrapped(text, self.width, size * (1.15 if bold else 1)):
            self.write(0, self.y + LEADING * size / 2, line, size, weight=700 if bold else 400)
            self.y += LEADING * size

    def boxes(
        self, corners: list[tuple[float, float]], width: float, height: float, **style: Any
    ) -> None:
        outline = np.array([(0, 0), (width, 0), (width, height), (0, height)])
        shapes = [outline + corner for corner in corners]
        if self.ax:
            self.ax.add_collection(PolyCollection(shapes, clip_on=False, **style), autolim=False)
