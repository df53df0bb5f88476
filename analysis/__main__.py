"""`python -m analysis [STUDY...]`: rebuild the reports from fixed seeds."""

from pathlib import Path
from typing import Annotated

import typer

from analysis import (
    bids,
    clubs_play,
    dropping,
    honest_bids,
    melds,
    ordering_up,
    readings,
    score_pad,
    seats,
    skill,
)
from analysis.page import Page

_MODULES = (
    bids, score_pad, seats, dropping, ordering_up, melds, clubs_play, honest_bids, skill, readings
)  # fmt: skip
STUDIES = {module.__name__.rpartition(".")[2].replace("_", "-"): module for module in _MODULES}


def main(
    studies: Annotated[list[str] | None, typer.Argument()] = None,
    size: Annotated[float, typer.Option(help="Scales every sample.")] = 1.0,
    out: Path = Path("reports"),
) -> None:
    for name in studies or STUDIES:
        if name not in STUDIES:
            raise typer.BadParameter(f"choose from {', '.join(STUDIES)}")
        page = Page(out, name, str(STUDIES[name].__doc__), size)
        STUDIES[name].study(page)
        print(page.write(), flush=True)


if __name__ == "__main__":
    typer.run(main)
