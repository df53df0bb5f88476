"""How should I bid from behind, and from ahead?"""

from typing import NamedTuple

import numpy as np
import pandas as pd

import clubs_sim as cs
from analysis.page import SEED, Page, Rules, is_exact, rows, shown

_STANDINGS = (
    "level at the start",
    "behind early on",
    "behind a rival who is nearly home",
    "level with all nearly home",
    "far ahead",
)


class _Game(NamedTuple):
    rules: Rules
    seat: int
    hands: float
    pads: list[list[int]]  # one for each standing
    bold: str  # what counts as a bold bid
    answer: str


_DIRTY = _Game(
    cs.DirtyClubs(),
    4,
    2e6,
    [[15, 15, 15, 15], [11, 11, 11, 18], [10, 2, 10, 8], [3, 3, 3, 3], [11, 11, 11, 4]],
    "bids 3 or more over a bid of 2",
    "bid more boldly from behind, most boldly when all are nearly home, and carefully from ahead",
)
_CLUBS = _Game(
    cs.Clubs(),
    2,
    6e5,
    [[0, 0, 0, 0], [200, 0, 200, 200], [250, 300, 450, 250], [450] * 4, [250, 450, 250, 250]],
    "makes an exact bid",
    "bid much as usual from behind, but play safe with a wide bid when you are far ahead",
)


def _bold_shares(page: Page, game: _Game, pad: list[int]) -> tuple[float, float]:
    """Of all hands: against `strong`, and with the changes that `casual` opponents call for."""
    card = cs.bid_table(game.rules, hands=page.count(game.hands), totals=pad, seed=SEED)
    own = card.tables["bids"].query("seat == @game.seat")
    own = own[own["to_beat"] == 2] if "to_beat" in own else own
    strong, casual = (own["share"] @ _is_bold(own[name]) for name in ("bid", "casual_bid"))
    return strong, casual


def _is_bold(bids: "pd.Series[str]") -> "pd.Series[bool]":
    if pd.api.types.is_numeric_dtype(bids):
        return bids.astype(int) > 0
    return bids.map(is_exact)


def _section(page: Page, game: _Game, found: dict[str, tuple[float, float]]) -> None:
    page.say(f"## {game.rules.title}", f"The share of hands on which seat {game.seat} {game.bold}:")
    size = page.games(20_000, 400)
    page.table(
        {
            "you are": standing,
            "totals": ", ".join(
                f"**{t}**" if n == game.seat else str(t) for n, t in enumerate(pad, 1)
            ),
            "your chance of winning": shown(
                rows(cs.odds(game.rules, pad, seed=SEED, **size), "odds")[game.seat - 1], "p_win"
            ),
            "against `strong`": f"{found[standing][0]:.0%}",
            "against `casual`": f"{found[standing][1]:.0%}",
        }
        for standing, pad in zip(found, game.pads, strict=False)
    )


def study(page: Page) -> None:
    dirty, clubs = (
        {
            name: _bold_shares(page, game, pad)
            for name, pad in zip(page.some(_STANDINGS, 1), game.pads, strict=False)
        }
        for game in (_DIRTY, _CLUBS)
    )
    page.say(
        *(f"**In {game.rules.title}, {game.answer}.**" for game in (_DIRTY, _CLUBS)),
        "Against `casual` players the pattern is the same, and you can often be somewhat "
        "bolder. Each row below comes from a bid card that was made for that score pad, with "
        "`clubs-sim bids --totals`. Your own total is in bold.",
    )
    _section(page, _DIRTY, dirty)
    page.say(
        "When all are nearly home, whoever names trump is likely to win with this hand, so passing "
        "is seldom safe. From far ahead, being set is the main way left to lose."
    )
    _section(page, _CLUBS, clubs)
    page.say(
        "An [exact bid](../docs/clubs.md#exact-and-wide-bids) scores much or nothing. A wide one "
        "scores a little nearly always, which is all that you need from 450."
    )
    with page.figure("bold", "How often to bid boldly, by the score pad") as ax:
        places = np.arange(len(dirty))
        for shift, game, found in ((-0.2, _DIRTY, dirty), (0.2, _CLUBS, clubs)):
            shares = [100 * strong for strong, _ in found.values()]
            ax.barh(places + shift, shares, 0.4, label=f"{game.rules.title}: {game.bold}")
        ax.set_yticks(places, list(dirty))
        ax.set(xlabel="% of hands, against strong players", xlim=(0, 100))
        ax.invert_yaxis()
        ax.legend(loc="lower left", bbox_to_anchor=(0, 1), frameon=False)
