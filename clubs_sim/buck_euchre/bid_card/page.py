"""The bid cards of Buck Euchre in words."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from clubs_sim.buck_euchre.bid_card.calls import LABELS
from clubs_sim.buck_euchre.bid_card.pocket import HOLDING, JACK_UP, NEVER
from clubs_sim.buck_euchre.rules import BuckEuchre
from clubs_sim.dirty_clubs.bid_card import page
from clubs_sim.dirty_clubs.bid_card.holder import needed_to_stay
from clubs_sim.display.page import Page, Row, Section, rows_of, text_table
from clubs_sim.model.bid_card import CardPage
from clubs_sim.stats.tables import Tables

_NEEDS = dict(enumerate(["yes", "A", "AA", "-"]))
_CELLS = dict(zip(LABELS, ["-", "C", "N"], strict=True))
_KEY = (
    "C is a call: to order up in the first round, or to name your best other suit in the second. N "
    "is no trump, and - a pass. The dealer counts the upcard in. Top cards are aces, kings beside "
    'their aces, and queens beside both; with three, the second round goes by "+ 3 top".'
)


def _turn_name(rules: BuckEuchre, row: Row) -> str:
    seat = {JACK_UP: "J up", rules.players: "deal"}.get(row["seat"], row["seat"])
    return f"{'order' if row['round'] == 1 else 'name'}\n{seat}"


def pocket_page(rules: BuckEuchre, tables: Tables) -> Page:
    pocket = tables["pocket"]
    needs = pocket.groupby(HOLDING)["side_aces"].agg(["min", "max"]).reset_index()
    calls_from = needs["trumps"][needs["min"] < NEVER].min()
    always_from = needs["trumps"][needs["max"] > 0].to_numpy().max(initial=0) + 1
    cells: dict[str, dict[str, str]] = {}
    shades: dict[str, dict[str, float]] = {}
    turns = list(dict.fromkeys(_turn_name(rules, row) for row in rows_of(pocket)))
    turns.insert(rules.players - 1, turns.pop(0))  # a jack up, beside the seats that it is for
    for row in rows_of(pocket.sort_values(HOLDING, kind="stable")):
        held = f"{row['trumps']}, {page.bauers_text(row)}"
        if not calls_from <= row["trumps"] < always_from:
            held = (
                f"{always_from} or more" if row["trumps"] >= always_from else f"under {calls_from}"
            )
        turn = _turn_name(rules, row)
        cells.setdefault(held, dict.fromkeys(turns, ""))[turn] = _NEEDS[row["side_aces"]]
        shades.setdefault(held, {})[turn] = 1 - row["side_aces"] / NEVER
    if pocket["no_trump"].any():
        named = {_turn_name(rules, row): "NT" for row in rows_of(pocket[pocket["no_trump"]])}
        cells["or 3 top cards"] = dict.fromkeys(turns, "-") | named
        shades["or 3 top cards"] = {turn: float(turn in named) for turn in turns}
    table = text_table([{"trumps": held} | line for held, line in cells.items()])
    return Page(
        "",
        sections=[Section("", table, shades=pd.DataFrame(shades.values()))],
        notes=_pocket_notes(bool(pocket["no_trump"].any()), needed_to_stay(tables)),
    )


def _pocket_notes(has_no_trump: bool, to_stay: int) -> list[str]:
    no_trump = " If that fails, NT is no trump; top cards are A, AK or AKQ." if has_no_trump else ""
    return [
        "Go by your seat, or by J up if the dealer would get a jack. A needs a side ace, AA two. "
        "The dealer counts the upcard in.",
        f"Second round: name the other suit that is furthest down.{no_trump}",
        "Discard a lone side card, but no ace; else your lowest. "
        + page.staying_line(to_stay)
        + (" In no trump, stay with an ace." if to_stay else ""),
    ]


def back_page(rules: BuckEuchre, tables: Tables) -> Page:
    if "stay_grid" not in tables:
        return Page("")
    staying = page.staying(tables["stay_grid"].query("high_bid"))
    table = staying.table.set_axis(["in the maker's suit", "what to do"], axis=1)
    return Page("", sections=[replace(staying, table=table)])


def _hand_label(row: Row) -> str:
    return page.hand_label(row) + (", 3 top cards" if row["top_cards"] else "")


def _cell(row: Row, mark: str) -> str:
    return _CELLS[row["bid"]] + mark


def _sections(tables: Tables, marks: Sequence[str]) -> list[Section]:
    bids, sections = tables["bids"].assign(mark=marks), []
    for number, title in enumerate(["First round", "Second round"], 1):
        rows = bids[bids["round"] == number].sort_values(["top_cards", *HOLDING, "side_aces"])
        blank = {f"seat\n{seat}": "" for seat in bids["seat"].unique()}
        lines = {name: {"you hold": name} | blank for name in map(_hand_label, rows_of(rows))}
        for row in rows_of(rows):
            lines[_hand_label(row)][f"seat\n{row['seat']}"] = _cell(row, row["mark"])
        sections.append(Section(title, text_table(list(lines.values()))))
    return sections


PAGE = CardPage(
    sections=_sections,
    notes=lambda _: [_KEY, page.CHOOSING_TRUMP],
    legend=lambda _: {label: label for label in LABELS},
    hand_label=page.hand_label,
    column_label=lambda row: ("first", "second", "+ 3 top")[row["round"] - 1 + row["top_cards"]],
    cell=_cell,
    sheet_notes=None,
)
