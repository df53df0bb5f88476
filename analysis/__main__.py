"""`python -m analysis [STUDY...]`: rebuild the reports from fixed seeds."""

from pathlib import Path
from typing import Annotated

import typer

from analysis import bids, dropping, melds, readings, seats, skill
from analysis.page import Page

STUDIES = {
    module.__name__.rpartition(".")[2]: module
    for module in (bids, seats, dropping, melds, skill, readings)
}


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
