"""A simulation of Clubs as tables, and as a summary of those."""

from collections.abc import Sequence
from itertools import compress

import numpy as np
import pandas as pd

from clubs_sim.cards.notation import rank_text
from clubs_sim.cards.sets import ACE, rank_cards
from clubs_sim.clubs.play.bids import LEGAL_BIDS, WIDE_FROM, melds_bid
from clubs_sim.clubs.play.notation import bid_name
from clubs_sim.clubs.play.scoring import card_value, points_range
from clubs_sim.clubs.rules import Clubs
from clubs_sim.clubs.tallies import APART, AXES, HOLDINGS, SCORE_OFFSET, SUMS
from clubs_sim.display.page import Section, estimate, percent, quantiles, rows_of, text_table
from clubs_sim.model.arrays import Flags, Hands, Ints
from clubs_sim.model.tabulation import BY_SEAT_NOTE, is_usual, made_by_seat
from clubs_sim.stats.intervals import bounded_mean, effects, share
from clubs_sim.stats.tables import Tables, distribution, frame, means, shares, sums, with_moments
from clubs_sim.stats.tallies import Tallies

KINDS = ("pair", "tres", "wild club", "natural club", "eight for ten")

_KIND_BY_DIGIT = {2: 0, 3: 1, 11: 1, 12: 2, 4: 3}
_OWNERS = (2, 2, 2, 1, 1)  # how many seats can hold such a meld of one rank in one hand
_WIDE = "wide"
_IS_WIDE = [melds_bid(bid) >= WIDE_FROM for bid in LEGAL_BIDS]
_WIDE_NAMES = [bid_name(bid) for bid in compress(LEGAL_BIDS, _IS_WIDE)]
_CHANCES = {"p_made": "made", "p_natural_club": "natural_club"}


def tables(rules: Clubs, tallies: Tallies, hands: int) -> Tables:
    scores, melds, lengths = (
        frame(tallies[n], list(AXES[n])) for n in ("scores", "melds", "lengths")
    )
    bids, dealt, apart = (
        sums(tallies[n], list(AXES[n])[:-1], SUMS) for n in ("bids", "holdings", "apart")
    )
    holdings, values = _holdings(dealt, HOLDINGS, rules), _holding_values(dealt, HOLDINGS, rules)
    if len(apart):
        holdings = pd.concat([holdings, _holdings(apart, APART[-2:], rules)], ignore_index=True)
        values = pd.concat([values, _holding_values(apart, APART, rules)[-2:]], ignore_index=True)
    scores["score"] -= SCORE_OFFSET
    by_bid = frame(tallies["bid_scores"], list(AXES["bid_scores"]))
    by_bid = by_bid.assign(score=5 * by_bid["fives"] - SCORE_OFFSET, company=rules.players)
    limits, seat_hands = points_range(rules), hands * rules.players
    melds = _named_melds(melds)
    stalled = int(lengths["count"][lengths["stalled"] == 1].sum())
    return {
        "bid_success": _named_bids(means(bids, ["bid"], limits, _CHANCES, "company")),
        "bid_success_by_seat": _named_bids(means(bids, ["seat", "bid"], limits, _CHANCES)),
        "wide_bids": _wide_bids(bids, rules),
        "meld_values": _meld_values(melds, seat_hands),
        "meld_kinds": _meld_kinds(melds, rules.players, hands),
        "holdings": holdings,
        "holding_values": values,
        "scores": distribution(scores, ["seat"], "score"),
        "scores_by_bid": _named_bids(distribution(by_bid, ["bid"], "score")),
        "seats": means(bids, ["seat"], limits, _CHANCES | {"p_out": "out"}),
        "lengths": shares("tricks", lengths.groupby("tricks")["count"].sum().to_dict(), hands),
        "outcomes": shares("outcome", {"stalled": stalled}, hands),
    }


def _named_bids(table: pd.DataFrame) -> pd.DataFrame:
    return table.assign(bid=[bid_name(LEGAL_BIDS[bid]) for bid in table["bid"]])


def _wide_bids(bids: pd.DataFrame, rules: Clubs) -> pd.DataFrame:
    """All together, for it is mere habit which of them a player makes."""
    wide = bids[np.take(_IS_WIDE, bids["bid"])].assign(bid=0)
    return means(wide, ["bid"], points_range(rules), _CHANCES, rules.players).assign(bid=_WIDE)


def kinds_and_worths(digits: Ints, ranks: Ints) -> dict[str, Ints]:
    """Of melds, by their digits. A kind is a place in KINDS."""
    kinds = np.array([_KIND_BY_DIGIT.get(digit, 0) for digit in range(16)])[digits]
    per_card = np.array([card_value(rank_cards(rank)) for rank in range(ACE + 1)])[ranks]
    return {"kind": np.where(ranks == 2, len(KINDS) - 1, kinds), "worth": (digits & 7) * per_card}


def _named_melds(melds: pd.DataFrame) -> pd.DataFrame:
    return melds.assign(**kinds_and_worths(melds["digit"].to_numpy(), melds["rank"].to_numpy()))


def _meld_values(melds: pd.DataFrame, seat_hands: int) -> pd.DataFrame:
    counted = melds.assign(counted=melds["count"] * melds["counted"])
    table = counted.groupby(["kind", "rank", "worth"], as_index=False)[["count", "counted"]].sum()
    owners = np.take(_OWNERS, table["kind"])
    p_counted = share(table.pop("counted"), table["count"], owners)
    return table.assign(
        kind=[KINDS[kind] for kind in table["kind"]],
        rank=[rank_text(rank) for rank in table["rank"]],
        samples=seat_hands,
        **share(table["count"], seat_hands, owners).columns("p_laid"),
        **p_counted.columns("p_counted"),
        **p_counted.times(table["worth"].to_numpy()).columns("value"),
    )


def _meld_kinds(melds: pd.DataFrame, players: int, hands: int) -> pd.DataFrame:
    table = with_moments(melds, melds["worth"] * melds["counted"]).groupby("kind").sum()
    # A hand has a dozen melds at most, and few of them of one kind.
    company = np.maximum(2 * table["count"] / max(hands, 1), 1) + 1
    value = bounded_mean(table["samples"], table["total"], table["squares"], (0, 80), company)
    cells = 12 * players * hands  # each seat may own a meld of each natural rank
    per_seat = share(table["count"], cells, company).times(12)
    return pd.DataFrame(
        {
            "kind": [KINDS[kind] for kind in table.index],
            "count": table["count"].to_numpy(),
            **per_seat.columns("per_seat"),
            **value.columns("value"),
        }
    )


def _holdings(dealt: pd.DataFrame, names: Sequence[str], rules: Clubs) -> pd.DataFrame:
    chances = {"p_natural_club": "natural_club"}
    parts = [
        means(dealt.assign(held=dealt[name]), ["held"], points_range(rules), chances, rules.players)
        for name in names
    ]
    return (
        pd.concat(parts, keys=names, names=["holding", None]).reset_index(0).reset_index(drop=True)
    )


def _holding_values(dealt: pd.DataFrame, names: Sequence[str], rules: Clubs) -> pd.DataFrame:
    """Each one's worth in place of odd cards: slopes with the seat and the others held fixed."""
    players = rules.players
    design = np.hstack([dealt[list(names)], np.eye(players)[dealt["seat"] - 1]]).astype(float)
    samples, total, squares, clubs = (dealt[name].to_numpy() for name in SUMS[:4])
    columns = effects(design, samples, total, squares, players).columns("points")
    columns |= effects(design, samples, clubs, clubs, players).columns("p_natural_club")
    return pd.DataFrame({"holding": names} | {n: c[: len(names)] for n, c in columns.items()})


POINTS = "points"

_BIDS_SHOWN = 6
_WHAT_IS_WIDE = (
    f"A wide bid is any of {WIDE_FROM} melds or more, such as 4P4T5C. It is not meant to be made: "
    "only the melds that you bid can score, so it gives up the contract bonus to let them count."
)
_ONE_OF = {
    "fours": "four of a kind",
    "threes": "three of a kind",
    "pairs": "pair",
    "wilds": "wild card",
    "twos": "deuce (a 2)",
    "jokers": "joker",
}


def findings(tables: Tables) -> list[str]:
    [stalled], lengths = rows_of(tables["outcomes"]), tables["lengths"]
    best = max(rows_of(tables["seats"]), key=lambda row: row["points"])
    usual, *others = rows_of(_usual_bids(tables))
    name = "a wide one" if usual["bid"] == _WIDE else usual["bid"]
    stalls = (
        f"; {percent(stalled, 'p', 3)} of hands reach the limit on tricks"
        if stalled["p"] > 0
        else ""
    )
    return [
        f"A hand lasts {lengths['tricks'] @ lengths['p']:.1f} tricks on average{stalls}.",
        f"Seat {best['seat']} does best: {estimate(best, 'points', 1)} points a hand.",
        "A bid counts pairs (P), tresses of three cards (T) and clubs of four (C).",
        f"The most common bid is {name}, worth {estimate(usual, 'points', 1)} points.",
        *([_WHAT_IS_WIDE] if any(row["bid"] == _WIDE for row in (usual, *others)) else []),
    ]


def _usual_bids(tables: Tables) -> pd.DataFrame:
    """The most common first, with their `share`."""
    exact = tables["bid_success"][~tables["bid_success"]["bid"].isin(_WIDE_NAMES)]
    bids = pd.concat([each for each in (exact, tables["wide_bids"]) if len(each)])
    bids["share"] = bids["samples"] / bids["samples"].sum()
    return bids[is_usual(bids["samples"])].nlargest(_BIDS_SHOWN, "samples")


def sections(tables: Tables) -> list[Section]:
    return [
        _bids(tables),
        _melds(tables),
        _holdings_section(tables["holding_values"]),
        _scores(tables),
    ]


def _bids(tables: Tables) -> Section:
    by_seat = tables["bid_success_by_seat"]
    wide = by_seat[by_seat["bid"].isin(_WIDE_NAMES)]
    wide = wide.assign(made=wide["samples"] * wide["p_made"])[["seat", "samples", "made"]]
    wide = wide.groupby("seat").sum().reset_index()
    wide = wide.assign(bid=_WIDE, p_made=wide["made"] / wide["samples"])
    with_wide = {**tables, "bid_success_by_seat": wide}
    rows = [
        {
            "bid": row["bid"],
            "share": f"{row['share']:.1%}",
            "made": percent(row, "p_made"),
            POINTS: estimate(row, "points", 1),
            **made_by_seat(with_wide if row["bid"] == _WIDE else tables, row["bid"]),
        }
        for row in rows_of(_usual_bids(tables))
    ]
    note = BY_SEAT_NOTE
    return Section(
        "The usual bids: how common they are, and how often they succeed", text_table(rows), note
    )


def _melds(tables: Tables) -> Section:
    values, rows = tables["meld_values"], []
    for row in rows_of(tables["meld_kinds"]):
        of_kind = values[values["kind"] == row["kind"]]
        earned = {}
        for title, ranks in (("3-9", "3456789"), ("T Q K", "TQK"), ("J A", "JA")):
            some = of_kind[of_kind["rank"].isin(list(ranks))]
            earned[title] = (
                f"{some['value'] @ some['count'] / some['count'].sum():.1f}" if len(some) else "-"
            )
        laid = estimate(row, "per_seat", 3)
        rows.append(
            {
                "meld": row["kind"],
                "laid per seat": laid,
                "earns": estimate(row, "value", 1),
                **earned,
            }
        )
    note = (
        "These are averages, in which a meld beyond its owner's bid earns nothing. The kinds "
        "differ in all partly because they are laid in different ranks."
    )
    return Section("What a meld earns, in all and by its rank", text_table(rows), note)


def _holdings_section(values: pd.DataFrame) -> Section:
    rows = [
        {
            "dealt": _ONE_OF[row["holding"]],
            POINTS: estimate(row, "points", 1, "+"),
            "chance of a natural club": percent(row, "p_natural_club", 1, "+"),
        }
        for row in rows_of(values)
        if row["holding"] != "wilds" or "jokers" not in set(values["holding"])
    ]
    return Section(
        "What it is worth to be dealt one more, in place of unmatched cards", text_table(rows)
    )


def _scores(tables: Tables) -> Section:
    rows = []
    for row in rows_of(tables["seats"]):
        scores = tables["scores"].query("seat == @row['seat']")
        rows.append(
            {
                "seat": row["seat"],
                POINTS: estimate(row, "points", 1),
                "natural club": percent(row, "p_natural_club"),
                "out": percent(row, "p_out"),
                "poor, middling, good score": ", ".join(
                    map(str, quantiles(scores, "score", 0.1, 0.5, 0.9))
                ),
            }
        )
    note = "One score in ten is below the poor one, and one in ten above the good one."
    return Section("Scores by seat (higher is better)", text_table(rows), note)


def contract(batch: Hands, seat: int) -> tuple[Flags, Flags]:
    """Whether the seat had a bid to make, and whether it made it."""
    return np.ones(batch.size, bool), batch["contract", seat] == 1
