"""Bar charts of a simulation's estimates."""

from collections.abc import Sequence
from typing import cast

import pandas as pd
from matplotlib.axes import Axes

from clubs_sim.display.drawing import UNLISTED, WHISKERS, Handle, bars, finish, legend, line_style
from clubs_sim.inputs.names import counted
from clubs_sim.model.tabulation import FEWEST_SHOWN, RARE_SHARE, is_usual

_BIDS_SHOWN = 6
_RANKS = "23456789TJQKA"
_ROLES = {
    "bidder": "The bidder's tricks",
    "defender": "A defender's tricks",
    "dirty": "Tricks in a dirty hand",
}
_HOLDERS = {"bidder": "the bidder", "defender": "a defender", "dirty": "in a dirty hand"}


def draw_bid_success(ax: Axes, table: pd.DataFrame, caption: Sequence[str], bid: str) -> Axes:
    numbered = pd.api.types.is_numeric_dtype(table["bid"])
    usual = table[is_usual(table["samples"])]
    shown = usual if numbered else usual.nlargest(_BIDS_SHOWN, "samples")
    places, shares = range(len(shown)), shown["samples"] / table["samples"].sum()
    if len(shown):
        bars(ax, places, shown, "p_made", 100)
    for place, chance, top in zip(places, shown["p_made"], shown["p_made_high"], strict=True):
        ax.text(place, 100 * top + 1.5, f"{chance:.0%}", ha="center", fontsize=8.5)
    labels = [f"{name}\n{share:.1%}" for name, share in zip(shown["bid"], shares, strict=True)]
    ax.set_xticks(places, labels, fontsize=8.5)
    ax.set(ylim=(0, 108), yticks=range(0, 101, 20))
    more = " Rarer bids are left out." if len(shown) < len(table) else ""
    x_label, y_label = f"{bid} (below it, how common it is)", "% made (higher is better)"
    return finish(ax, "How often bids are made", [*caption, WHISKERS + more], x_label, y_label)


def draw_trick_odds(ax: Axes, table: pd.DataFrame, caption: Sequence[str], role: str) -> Axes:
    odds = table[table["role"] == role]
    usual = odds[odds["samples"] >= RARE_SHARE * odds["count"].sum()]
    by_tricks = list(usual.groupby("tricks"))
    handles = [
        bars(ax, rows["trumps"], rows, "p", 100, place, len(by_tricks))
        for place, (_, rows) in enumerate(by_tricks)
    ]
    ax.set_xticks(usual["trumps"].unique())
    ax.set_ylim(0, min(100, ax.get_ylim()[1]))
    legend(ax, handles, [counted(cast(int, tricks), "trick") for tricks, _ in by_tricks])
    note = WHISKERS + (" Rare holdings are left out." if len(usual) < len(odds) else "")
    title = f"{_ROLES[role]} (more is better)"
    return finish(ax, title, [*caption, note], "trumps held", "% of hands with that many trumps")


def draw_card_odds(ax: Axes, table: pd.DataFrame, caption: Sequence[str], is_led: bool) -> Axes:
    name, samples = ("p_trick_when_led", "samples_led") if is_led else ("p_trick", "samples")
    fullest = table["role"].mode()[:1]  # that role's rows have the cards in their order
    cards = list(dict.fromkeys([*table["card"][table["role"].isin(fullest)], *table["card"]]))
    by_role = list(table[table[samples] >= FEWEST_SHOWN].groupby("role"))
    handles: list[Handle] = []
    for place, (_, rows) in enumerate(by_role):
        y, colour = rows["card"].map(cards.index), line_style(place)["color"]
        low, high = (100 * rows[name + end] for end in ("_low", "_high"))
        ax.hlines(y, low, high, colour, linewidth=1, label=UNLISTED)
        handles += ax.plot(100 * rows[name], y, "osD"[place], color=colour, markersize=5)
    ax.set_yticks(range(len(cards)), cards, fontsize=8.5)
    ax.set(xlim=(-2, 102), ylim=(len(cards) - 0.5, -0.7))
    legend(ax, handles, [_HOLDERS[str(role)] for role, _ in by_role])
    title = "How often a lead takes the trick" if is_led else "How often a card takes a trick"
    ax.grid(axis="x", linewidth=0.5, alpha=0.5)
    return finish(
        ax, title, caption, f"% of the times that it is {'led' if is_led else 'held'}", ""
    )


def draw_meld_values(ax: Axes, table: pd.DataFrame, caption: Sequence[str]) -> Axes:
    table = table[table["count"] >= min(FEWEST_SHOWN, table["count"].median())]
    ranks = [rank for rank in _RANKS if rank in set(table["rank"])]
    kinds = list(table["kind"].unique())
    # A kind that has its ranks to itself needs no place beside the others.
    shares_rank = table["rank"].duplicated(keep=False)
    beside = [kind for kind in kinds if shares_rank[table["kind"] == kind].any()]
    kinds = beside + [kind for kind in kinds if kind not in beside]
    handles = []
    for place, kind in enumerate(kinds):
        rows, of = table[table["kind"] == kind], max(len(beside), 1)
        centring = 0 if kind in beside else 0.8 / of * (place - (of - 1) / 2)
        x = [ranks.index(rank) - centring for rank in rows["rank"]]
        handles.append(bars(ax, x, rows, "value", 1, place, of))
    ax.set_xticks(range(len(ranks)), ranks)
    legend(ax, handles, kinds)
    title, y_label = "What a meld earns", "points (higher is better)"
    return finish(
        ax, title, [*caption, f"A meld beyond the bid earns nothing. {WHISKERS}"], "rank", y_label
    )
