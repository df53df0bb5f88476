"""What goes on and around the bid card of Dirty Clubs."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from clubs_sim.cards.sets import JACKS
from clubs_sim.dirty_clubs.play.auction import may_drop
from clubs_sim.dirty_clubs.play.ranking import trump_cards
from clubs_sim.dirty_clubs.play.scoring import points_range
from clubs_sim.dirty_clubs.play.state import View
from clubs_sim.dirty_clubs.rules import DirtyClubs
from clubs_sim.display.page import Row, Section, estimate, percent, rows_of, text_table
from clubs_sim.model.arrays import Params
from clubs_sim.model.bid_card import Play
from clubs_sim.model.player import Player
from clubs_sim.players.scalar import ScalarPlayer
from clubs_sim.stats.intervals import effects
from clubs_sim.stats.tables import Tables, means, with_moments

_HOLDING = ["trumps", "bauers", "side_aces"]


def _always_stay(view: View, params: Params) -> bool:
    return True


def extra_tables(rules: DirtyClubs, card_player: Player, play: Play) -> Tables:
    tables = {"upcard": _upcard_effect(play(card_player, 0))}
    if rules.drop_out and rules.no_trick_penalty:
        stayer = ScalarPlayer("stayer", {"stay": _always_stay}, base=card_player)
        choosing, reporting = (_staying(rules, play(stayer, stream)) for stream in (0, 1))
        keys = [*_HOLDING, "high_bid"]
        stay = choosing[keys].assign(stay=choosing["points"] > 0).merge(reporting, on=keys)
        tables["stay"] = stay.assign(close=(stay["points_low"] < 0) & (stay["points_high"] > 0))
    return tables


def _upcard_effect(rows: pd.DataFrame) -> pd.DataFrame:
    """Bidders with a bauer of their suit turned up, beside those with the same hand and bid."""
    bidders = rows[(rows["role"] == "bidder") & (rows["bauers"] < 2)]
    bauers = np.array([trump_cards(suit) & JACKS for suit in range(4)])[bidders["trump"].cat.codes]
    cells = bidders.assign(
        up=bidders["upcard"] & bauers != 0, n=1.0, squares=bidders["points"] ** 2.0
    )
    sums = cells.groupby([*_HOLDING, "bid", "up"], as_index=False)[
        ["n", "points", "squares", "made"]
    ].sum()
    alike = sums.groupby([*_HOLDING, "bid"]).ngroup().to_numpy()
    design = np.column_stack([sums["up"], np.eye(alike.max(initial=0) + 1)[alike]])
    n, total, squares, made = (
        sums[name].to_numpy(float) for name in ("n", "points", "squares", "made")
    )
    columns = effects(design, n, total, squares, 1).columns("points")
    columns |= effects(design, n, made, made, 1).columns("p_made")
    return pd.DataFrame(
        {"upcard": ["bauer"]} | {name: column[:1] for name, column in columns.items()}
    )


def _staying(rules: DirtyClubs, rows: pd.DataFrame) -> pd.DataFrame:
    view = View()
    vars(view).update(vars(rules))
    asked = np.array([may_drop(view) for view.trump in range(4)])[rows["trump"].cat.codes]
    stayed = rows[(rows["role"] == "defender") & asked]
    stayed = stayed.assign(
        count=1, high_bid=stayed["winning_bid"] >= 3, blank=stayed["tricks"] == 0
    )
    counts = with_moments(stayed[[*_HOLDING, "high_bid", "count", "blank"]], stayed["points"])
    return means(counts, [*_HOLDING, "high_bid"], points_range(rules), {"p_no_trick": "blank"})


def hand_label(row: Row) -> str:
    bauers = ("no bauer", "right bauer" if row["right_bauer"] else "left bauer", "both bauers")
    aces = f"{row['side_aces']} ace{'s' * (row['side_aces'] != 1)}"
    return f"{row['trumps']} trumps, {bauers[row['bauers']]}, {aces}"


def column_label(row: Row) -> tuple[str, str]:
    return f"seat {row['seat']}", str(row["to_beat"] or "-")


def cell(row: Row, mark: str) -> str:
    return f"{row['bid'] or '-'}{mark}"


def legend(bids: pd.DataFrame) -> dict[int | str, str]:
    return {bid: f"bid {bid}" if bid else "pass" for bid in range(6)}


def _short_label(row: Row) -> str:
    bauers = ("- ", "R " if row["right_bauer"] else "L ", "RL")[row["bauers"]]
    return f"{row['trumps']} {bauers} {row['side_aces']}"


def _opening(row: Row) -> str:
    chance = "" if np.isnan(row["p_made"]) else f"{row['p_made']:.0%}"
    return (
        f"{cell(row, row['mark']):2} {chance:>4} {row['gain']:+z.1f}"
        if row["bid"]
        else cell(row, row["mark"])
    )


def sections(tables: Tables, marks: Sequence[str]) -> list[Section]:
    bids = tables["bids"].assign(mark=marks)
    step = 3 if bids["seat"].max() <= 4 else 2
    headings = {
        seat: f"seat {seat}\n"
        + "".join(f"{b or '-':<{step}}" for b in group["to_beat"].unique()).rstrip()
        for seat, group in bids.groupby("seat")
    } | {1: "seat 1\n-  made gain"}
    rows: dict[str, dict[str, str]] = {}
    for row in rows_of(bids):
        line, heading = (
            rows.setdefault(_short_label(row), {"T B  A": _short_label(row)}),
            headings[row["seat"]],
        )
        text = _opening(row) if row["seat"] == 1 else f"{cell(row, row['mark']):{step}}"
        line[heading] = line.get(heading, "") + text
    lines = [{heading: text.rstrip() for heading, text in line.items()} for line in rows.values()]
    note = (
        "T: trumps; B: the right or left bauer; A: side aces. Under each seat stand the bids to "
        "beat, and - is none, or a pass. As CSV, it has every cell's chance and gain."
    )
    return [Section("What to bid", text_table(lines), note), *_stay_section(tables)]


def _stay_section(tables: Tables) -> list[Section]:
    if "stay" not in tables:
        return []
    rows: dict[tuple[int, ...], dict[str, object]] = {}
    for row in rows_of(tables["stay"].query("trumps <= 3 and samples >= 30")):
        line = rows.setdefault(
            tuple(row[key] for key in _HOLDING), {k.replace("_", " "): row[k] for k in _HOLDING}
        )
        verdict = f"{'stay' if row['stay'] else 'drop'}{'?' if row['close'] else ' '}"
        line["against 3 or more" if row["high_bid"] else "against 1 or 2"] = (
            f"{verdict} {row['points']:+z.1f}"
        )
    note = "With what staying takes off your score. Dropping gives 0. With four trumps, stay."
    return [Section("Stay or drop", text_table(list(rows.values())), note)]


def notes(tables: Tables) -> list[str]:
    [upcard] = rows_of(tables["upcard"])
    found = [
        "Your suit is the one with most trumps, the left bauer counted; then the one with the "
        "better bauers, then more side aces, then the higher top card.",
        "Where these players hardly ever all pass, their lowest bid is taken for a pass.",
    ]
    if "stay" in tables:
        found.append("High bids count on these players dropping out. If yours stay in, bid less.")
    if not np.isnan(upcard["points"]):
        found.append(
            f"A bauer of your suit as the upcard is out of play. It changes your chance by "
            f"{percent(upcard, 'p_made', 1, '+')} and your points by "
            f"{estimate(upcard, 'points', 2, '+')}."
        )
    return found


def sheet_notes(tables: Tables) -> list[str]:
    """What the printed sheet adds, having no room for a second table."""
    found = ["Under each seat stand the bids to beat; - is none, or a pass."]
    if "stay" in tables:
        drops = tables["stay"].query("not stay and samples >= 30")
        for high_bid, group in drops.groupby("high_bid"):
            worst = group.groupby(["trumps", "bauers"], as_index=False)[["side_aces"]].max()
            hands = "; ".join(
                "{trumps} trumps, {bauers} bauers, up to {side_aces} aces".format_map(r)
                for r in rows_of(worst)
            )
            found.append(
                f"Against a bid of {'3 or more' if high_bid else '1 or 2'}, drop with: {hands}."
            )
    return found
