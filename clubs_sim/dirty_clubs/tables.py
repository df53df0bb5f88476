"""A simulation of Dirty Clubs as tables, and as a summary of those."""

from collections.abc import Mapping

import pandas as pd

from clubs_sim.dirty_clubs.play.scoring import points_range
from clubs_sim.dirty_clubs.play.state import BIDDER, DEFENDER, DIRTY, IDLE, ROLES
from clubs_sim.dirty_clubs.rules import HAND_SIZE, DirtyClubs, TrickRules
from clubs_sim.dirty_clubs.tallies import AXES, SCORE_OFFSET, card_odds
from clubs_sim.display.page import Row, Section, estimate, percent, rows_of, signed, text_table
from clubs_sim.model.arrays import Flags, Hands
from clubs_sim.model.tabulation import (
    BY_SEAT_NOTE,
    FEWEST_SHOWN,
    RARE_SHARE,
    is_usual,
    made_by_seat,
)
from clubs_sim.stats.tables import Tables, distribution, frame, means, shares, with_moments
from clubs_sim.stats.tallies import Axes, Tallies


def tables(rules: DirtyClubs, tallies: Tallies, hands: int) -> Tables:
    bids = winning_bids(tallies, AXES)
    first_seat = frame(tallies["seats"], list(AXES["seats"])).query("seat == 1")
    roles = first_seat.groupby("role")["count"].sum()
    kinds = {"dirty": int(roles.get(DIRTY, 0)), "void": int(roles.get(IDLE, 0))}
    return tables_of(rules, tallies, hands, bids, kinds)


def winning_bids(tallies: Tallies, axes: Mapping[str, Axes]) -> pd.DataFrame:
    auctions = frame(tallies["auctions"], list(axes["auctions"]))
    auctions["score"] -= SCORE_OFFSET
    bids = with_moments(auctions, -auctions["score"]).query("seat > 0")
    return bids.assign(made=bids["count"] * (bids["score"] < 0))


def tables_of(
    rules: TrickRules, tallies: Tallies, hands: int, bids: pd.DataFrame, kinds: Mapping[str, int]
) -> Tables:
    """`kinds` are the outcomes of a hand to count, beside walkovers."""
    seats, scores = (frame(tallies[name], list(AXES[name])) for name in ("seats", "scores"))
    scores["score"] -= SCORE_OFFSET
    limits = points_range(rules)
    bid_seats = bids.groupby("seat")["count"].sum()
    by_seat = with_moments(scores, -scores["score"])
    by_seat["bids"] = by_seat["seat"].map(bid_seats).fillna(0) * ~by_seat["seat"].duplicated()

    playing = seats[seats["role"].isin([BIDDER, DEFENDER, DIRTY])]
    walkovers = int(bids["count"][bids["walkover"] == 1].sum())
    return {
        "bid_success": means(bids, ["bid"], limits, {"p_made": "made"}),
        "bid_success_by_seat": means(bids, ["seat", "bid"], limits, {"p_made": "made"}),
        "trick_odds": _trick_odds(playing, ["role", "trumps"]),
        "trick_odds_by_bauers": _trick_odds(playing, ["role", "trumps", "bauers"]),
        "trick_odds_by_seat": _trick_odds(
            playing.assign(company=1), ["role", "seat", "trumps", "bauers"]
        ),
        "card_odds": card_odds(tallies["cards"]),
        "scores": distribution(scores, ["seat"], "score"),
        "scores_by_bid": distribution(bids, ["bid"], "score"),
        "seats": means(by_seat, ["seat"], limits, {"p_bidder": "bids"}),
        "outcomes": shares("outcome", {**kinds, "walkover": walkovers}, hands),
    }


def _trick_odds(seats: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    odds = distribution(seats, keys, "tricks", range(HAND_SIZE + 1))
    return odds.assign(role=[ROLES[role] for role in odds["role"]])


_CARDS_SHOWN = (
    "right bauer", "left bauer", "ace of trumps", "king of trumps", "ten of trumps", "side ace",
    "side king",
)  # fmt: skip
_CARD_COLUMNS = ("held", "p_trick", "samples"), ("led", "p_trick_when_led", "samples_led")


def _score(row: Row) -> str:
    return estimate(signed(row, "points", -1), "points")


def best_seat(tables: Tables) -> str:
    best = max(rows_of(tables["seats"]), key=lambda row: row["points"])
    return f"Seat {best['seat']} does best: it scores {_score(best)} a hand, where low is good."


def findings(tables: Tables) -> list[str]:
    kinds = {row["outcome"]: percent(row, "p") for row in rows_of(tables["outcomes"])}
    found = [
        "Hands: {dirty} are dirty, in {void} all pass, in {walkover} all drop.".format_map(kinds),
        best_seat(tables),
    ]
    if bids := rows_of(tables["bid_success"]):
        usual = max(bids, key=lambda row: row["samples"])
        found.append(
            f"The auction is most often won at {usual['bid']}, "
            f"and that bid is made {percent(usual, 'p_made')} of the time."
        )
    return found


def sections(tables: Tables) -> list[Section]:
    return [_bids(tables), _tricks(tables["trick_odds"]), *_cards(tables), _scores(tables)]


def _bids(tables: Tables) -> Section:
    bids = tables["bid_success"]
    usual = bids[is_usual(bids["samples"])]
    rows = [
        {
            "bid": row["bid"],
            "share": f"{row['samples'] / bids['samples'].sum():.1%}",
            "made": percent(row, "p_made"),
            "score": _score(row),
            **made_by_seat(tables, row["bid"]),
        }
        for row in rows_of(usual)
    ]
    rare = [f"{row['bid']} ({row['samples']:,} times)" for row in rows_of(bids.drop(usual.index))]
    note = BY_SEAT_NOTE + (f" Too rare to show: {', '.join(rare)}." if rare else "")
    return Section(
        "Winning bids: how common they are, and how often they succeed", text_table(rows), note
    )


def _cards(tables: Tables) -> list[Section]:
    odds, rows = tables["card_odds"], {card: {"card": card} for card in _CARDS_SHOWN}
    for row in rows_of(odds[odds["card"].isin(_CARDS_SHOWN)]):
        for event, name, samples in _CARD_COLUMNS:
            chance = f"{100 * row[name]:.0f}" if row[samples] >= FEWEST_SHOWN else "-"
            rows[row["card"]][f"{row['role']}\n{event}"] = chance
    note = (
        "A side card is not a trump. A bidder's low trumps do well because it saves them for "
        "trumping in, or until the high ones are gone."
    )
    playing = tables["trick_odds"]["count"].sum() - _walkovers(tables)
    if odds["samples"].sum() < HAND_SIZE * playing:
        note += " The cards were counted in only some of these hands."
    shown = text_table([row for row in rows.values() if len(row) > 1])
    return (
        [
            Section(
                "Chance that a card takes a trick, in %: whenever it is held, and when it is led",
                shown,
                note,
            )
        ]
        if len(shown)
        else []
    )


def _walkovers(tables: Tables) -> int:
    return int(tables["outcomes"].query("outcome == 'walkover'")["count"].sum())


def _tricks(odds: pd.DataFrame) -> Section:
    rows = []
    in_role = odds.groupby("role")["count"].transform("sum")
    for (role, trumps), group in odds[odds["samples"] >= RARE_SHARE * in_role].groupby(
        ["role", "trumps"]
    ):
        margin = max((group["p_high"] - group["p"]).max(), (group["p"] - group["p_low"]).max())
        chances = {f"{row['tricks']}": f"{100 * row['p']:.1f}" for row in rows_of(group)}
        rows.append({"role": role, "trumps": trumps, **chances, "±": f"{100 * margin + 0.05:.1f}"})
    return Section(
        "Chance of taking 0 to 5 tricks, in %", text_table(rows), "Rare holdings are left out."
    )


def _scores(tables: Tables) -> Section:
    chances = tables["scores"].pivot_table(index="seat", columns="score", values="p", fill_value=0)
    rows = [
        {
            "seat": row["seat"],
            "score": _score(row),
            **{f"{score:+}".replace("+0", "0"): f"{100 * p:.1f}" for score, p in by_score.items()},
        }
        for row, by_score in zip(rows_of(tables["seats"]), rows_of(chances), strict=True)
    ]
    return Section("Scores by seat, in % (lower is better)", text_table(rows))


def contract(batch: Hands, seat: int) -> tuple[Flags, Flags]:
    """Whether the seat had a bid to make, and whether it made it."""
    bidding = batch["role", seat] == BIDDER
    return bidding, bidding & (batch["tricks", seat] >= batch["high_bid"])
