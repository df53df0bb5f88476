"""What a simulation of Buck Euchre counts and shows, and the columns of `sample`."""

from dataclasses import replace

import numpy as np

from clubs_sim.buck_euchre.rules import BuckEuchre
from clubs_sim.buck_euchre.state import NAMED, NO_TRUMP, State
from clubs_sim.cards.bits import up_to
from clubs_sim.cards.sets import ACES
from clubs_sim.cards.words import TRUMP_LETTERS
from clubs_sim.dirty_clubs import rows, tables, tallies
from clubs_sim.dirty_clubs.play.scoring import points_range
from clubs_sim.dirty_clubs.play.state import DIRTY, NO_SUIT, ROLES
from clubs_sim.dirty_clubs.rules import HAND_SIZE
from clubs_sim.display.page import Section, percent, rows_of, text_table
from clubs_sim.model.arrays import Columns, Hands, Ints
from clubs_sim.model.state import MAX_SEATS
from clubs_sim.model.tabulation import FEWEST_SHOWN, Tabulation
from clubs_sim.stats.tables import Tables, frame, means
from clubs_sim.stats.tallies import Tallies

_BIDS = ("pass", "order", "suit", "no trump")  # the kinds of call; the last two are second-round
_KINDS, _TRUMPS = len(_BIDS), HAND_SIZE + 1
_AXES = tallies.AXES | {
    "auctions": {"seat": MAX_SEATS + 1, "bid": _KINDS, "trumps": _TRUMPS, **tallies.RESULT_AXES}
}


def _auction_cell(state: State) -> int:
    maker = state.bidder
    kind = up_to(state.bids[maker], NAMED) + (state.bids[maker] == NO_TRUMP)
    return tallies.result_cell(state, (maker * _KINDS + kind) * _TRUMPS + state.trumps_held[maker])


def _tables(rules: BuckEuchre, counted: Tallies, hands: int) -> Tables:
    bids = tables.winning_bids(counted, _AXES)
    first_seat = frame(counted["seats"], list(_AXES["seats"])).query("seat == 1")
    dirty = int(first_seat["count"][first_seat["role"] == DIRTY].sum())
    kinds = {"dirty": dirty, "all pass": counted.totals("auctions", 0)[0] - dirty}
    found = tables.tables_of(rules, counted, hands, bids, kinds)
    keys = ["bid", "trumps", "seat"]
    found["bid_success_by_trumps"] = means(bids, keys, points_range(rules), {"p_made": "made"})
    return {
        name: table.assign(bid=[_BIDS[kind] for kind in table["bid"]]) if "bid" in table else table
        for name, table in found.items()
    }


def _findings(found: Tables) -> list[str]:
    kinds = {row["outcome"]: percent(row, "p") for row in rows_of(found["outcomes"])}
    lines = [
        f"Hands: {kinds['dirty']} are dirty, in {kinds['all pass']} all pass twice, in "
        f"{kinds['walkover']} all drop.",
        tables.best_seat(found),
    ]
    for row in rows_of(found["bid_success"].query("bid == 'order'")):
        lines.append(f"Ordering it up succeeds {percent(row, 'p_made')} of the time.")
    return lines


def _sections(found: Tables) -> list[Section]:
    calls, *others = tables.sections(found)
    lines: dict[tuple[str, int], dict[str, object]] = {}
    blank = {f"seat {seat}": "-" for seat in found["seats"]["seat"]}
    for row in rows_of(found["bid_success_by_trumps"].query("bid != 'no trump'")):
        if row["samples"] >= FEWEST_SHOWN:
            key = {"bid": row["bid"], "trumps": row["trumps"]}
            line = lines.setdefault((row["bid"], row["trumps"]), key | blank)
            line[f"seat {row['seat']}"] = f"{row['p_made']:.0%}"
    meaning = "An order is made in the first round, and a suit or no trump is named in the second."
    return [
        replace(
            calls,
            title="Calls: how common they are, and how often they succeed",
            note=f"{meaning} A call also succeeds if all drop. {calls.note}",
        ),
        Section(
            "How often a call succeeds, by the maker's trumps",
            text_table(list(lines.values())),
            "A dealer's are those after the discard. The next tables leave out no-trump hands.",
        ),
        *others,
    ]


def _columns(batch: Hands, seat: int) -> Columns:
    shared, call, maker = rows.columns(batch, seat), batch["bids", seat], batch["bidder"]
    discard = batch["laid_away"] * (seat == batch["players"])
    held = (batch["dealt", seat] | batch["picked_up"] * (discard != 0)) & ~discard
    last_round = batch["turned_down"] + ((maker == 0) | (seat <= maker)) - batch["dirty"]
    small = {
        "round": last_round,
        "bid": np.where(last_round, np.minimum(call, NAMED) + (call == NO_TRUMP), -1),
        "trump": batch["trump"],
        "side_aces": np.bitwise_count(held & ACES & ~batch["trumps"]),
    }
    del shared["to_beat"], shared["winning_bid"]
    return {"discard": discard, **shared, **{k: v.astype(np.int8) for k, v in small.items()}}


def _play_columns(batch: Hands, lanes: Ints, seats: Ints, cards: Ints) -> Columns:
    """Without trumps, every card counts as a side card, like a diamond when clubs are trump."""
    as_side_cards = (cards & ~3 | 1) ^ NO_SUIT
    has_trumps = batch["trumps"][lanes] != 0
    return rows.play_columns(batch, lanes, seats, np.where(has_trumps, cards, as_side_cards))


TABULATION: Tabulation[BuckEuchre] = Tabulation(
    axes=_AXES,
    count=tallies.counting(_auction_cell),
    check=tallies.check_sums,
    tables=_tables,
    findings=_findings,
    sections=_sections,
    columns=_columns,
    play_columns=_play_columns,
    categories=rows.CATEGORIES
    | {"role": ["all pass", *ROLES[1:]], "trump": list(TRUMP_LETTERS), "bid": list(_BIDS)},
    dealt=rows.DEALT,
)
