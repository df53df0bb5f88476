"""Text on figures: measured, wrapped, and never read as markup."""

import logging
from functools import lru_cache
from typing import Any

from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.colors import to_hex
from matplotlib.font_manager import FontProperties, get_font_names
from matplotlib.textpath import text_to_path

LEADING = 1.3  # the height of a line, in font sizes

# For letters that the style's font lacks. The last comes with matplotlib and has a sign for every
# script, and matplotlib warns of it only if it was not asked for.
_FALLBACKS = (
    "DejaVu Sans",
    "Noto Sans CJK SC", "Noto Sans SC", "Source Han Sans SC", "WenQuanYi Micro Hei",
    "WenQuanYi Zen Hei", "Droid Sans Fallback", "Noto Sans Devanagari", "Noto Sans Thai",
    "PingFang SC", "Hiragino Sans GB", "Arial Unicode MS",
    "Microsoft YaHei", "SimHei", "Yu Gothic", "Malgun Gothic", "Nirmala UI", "Leelawadee UI",
    "Last Resort High-Efficiency",
)  # fmt: skip


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """Many fallbacks have only one weight, which matplotlib reports even if it never uses them."""
    message = record.getMessage()
    return not ("font weight" in message and any(f"for {name}," in message for name in _FALLBACKS))


logging.getLogger("matplotlib.font_manager").addFilter(_is_worth_logging)


def _families() -> list[str]:
    installed = set(get_font_names())  # matplotlib would complain of each of the others
    return [*rcParams["font.family"], *(name for name in _FALLBACKS if name in installed)]


def plain() -> dict[str, Any]:
    """The style of text that may hold a name, with $, _ or the letters of any script."""
    return {"parse_math": False, "usetex": False, "fontfamily": _families()}


def ink() -> str:
    """The style's colour for text, and so for any mark that must stand out as text does."""
    return to_hex(rcParams["text.color"])


def has_title(ax: Axes) -> bool:
    return bool(ax.get_title("left") or ax.get_title("center") or ax.get_title("right"))


def room(ax: Axes) -> tuple[float, float]:
    """The width and height of the axes, in points."""
    return ax.bbox.width * 72 / ax.figure.dpi, ax.bbox.height * 72 / ax.figure.dpi


@lru_cache(maxsize=4096)
def width_of(text: str) -> float:
    """In font sizes, with a little to spare: hinting widens small letters."""
    font = FontProperties(family=_families(), size=100)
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
