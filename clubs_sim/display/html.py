"""Pages as HTML: a fragment for notebooks, or one document that needs no other file."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

import jinja2

from clubs_sim.display.page import Page, Plot
from clubs_sim.display.text import printable

Item = tuple[Page, Mapping[str, Plot], str]  # with its plots and its command


@cache
def _macros() -> Any:
    environment = jinja2.Environment(
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    template = files(__package__).joinpath("report.html.jinja").read_text(encoding="utf-8")
    return environment.from_string(template).module


def fragment(page: Page) -> str:
    return str(_macros().fragment(page))


def document(items: Sequence[Item]) -> str:
    parts = [
        (page, [_picture(name, plot) for name, plot in plots.items()], command)
        for page, plots, command in items
    ]
    return str(_macros().document(parts))


def _picture(name: str, plot: Plot) -> dict[str, object]:
    from clubs_sim.display.figures import CARD, figure_bytes, figure_of  # fragments need no plots

    figure = figure_of([(name, plot)])
    return {
        "svg": b64encode(figure_bytes(figure, "svg")).decode(),
        "description": figure.axes[0].get_title("left") or name,
        "is_sheet": name.endswith(CARD),
    }
