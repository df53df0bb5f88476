"""Text on figures: measured, wrapped, and never read as markup."""

from functools import lru_cache
from typing import Any

from matplotlib.axes import Axes
from matplotlib.font_manager import FontProperties
from matplotlib.textpath import text_to_path

PLAIN: dict[str, Any] = {"parse_math": False, "usetex": False}  # a name may hold $ or _
LEADING = 1.3  # the height of a line, in font sizes


def room(ax: Axes) -> tuple[float, float]:
    """The width and height of the axes, in points."""
    return ax.bbox.width * 72 / ax.figure.dpi, ax.bbox.height * 72 / ax.figure.dpi


@lru_cache(maxsize=4096)
def width_of(text: str) -> float:
    """In font sizes, with a little to spare: hinting widens small letters."""
    font = FontProperties(size=100)
    return 1.04 * text_to_path.get_text_width_height_descent(text, font, False)[0] / 100


def wrapped(text: str, width: float, size: float) -> list[str]:
    """Lines of at most `width` points, unless a single word is longer."""
    lines: list[str] = []
    for word in legible(text).split():
        if lines and size * width_of(f"{lines[-1]} {word}") <= width:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines


def legible(text: str) -> str:
    """Control characters have no glyph, and would make an SVG invalid."""
    return "".join(letter if letter.isprintable() else " " for letter in text)
