"""Pages as HTML: a fragment for notebooks, or one document that needs no other file."""

from base64 import b64encode
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import jinja2

from clubs_sim.display.page import Page, Plot
from clubs_sim.inputs.names import printable


class Item(NamedTuple):
    page: Page
    plots: Mapping[str, Plot] = {}
    command: str = ""
    drawn: str = ""  # HTML from this module, in place of the page's sections and notes


@cache
def macros(
    package: str = __package__, template: str = "report", **filters: Callable[..., object]
) -> Any:
    return templates_in(package, **filters).get_template(f"{template}.html.jinja").module


def templates_in(package: str, **filters: Callable[..., object]) -> jinja2.Environment:
    """They may import this package's."""
    loaders = [jinja2.PackageLoader(each, "") for each in (package, __package__)]
    environment = jinja2.Environment(
        loader=jinja2.ChoiceLoader(loaders),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.filters.update(filters)
    return environment


def fragment(page: Page) -> str:
    return str(macros().fragment(page))


def document(items: Sequence[Item]) -> str:
    parts = [
        (page, [_picture(name, plot) for name, plot in plots.items()], command, drawn)
        for page, plots, command, drawn in items
    ]
    return str(macros().document(parts))


def _picture(name: str, plot: Plot) -> dict[str, object]:
    from clubs_sim.display.figures import SHEET, figure_bytes, figure_of  # fragments need no plots

    figure = figure_of([(name, plot)])
    return {
        "svg": b64encode(figure_bytes(figure, "svg")).decode(),
        "description": figure.axes[0].get_title("left") or name,
        "is_sheet": name.endswith(SHEET),
    }
