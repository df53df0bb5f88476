"""A sweep in words and tables."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from clubs_sim.display.page import (
    Row,
    Section,
    estimate,
    percent,
    rows_of,
    score_words,
    signed,
    text_table,
)
from clubs_sim.stats.intervals import share


def value_text(value: object) -> str:
    return str(value).lower()


@dataclass(frozen=True)
class SweepWords:
    tables: Mapping[str, pd.DataFrame]
    options: list[str]
    sign: int  # 1 if a higher score is better
    digits: int

    @cached_property
    def settings(self) -> pd.DataFrame:
        """A row for each, with its headline figures."""
        bids, seats = self.tables["bid_success"], self.tables["seats"]
        made = bids.assign(made=bids["p_made"] * bids["samples"]).groupby(self.options)
        sums = made[["made", "samples"]].sum().reset_index()
        # All seats of one deal may bid, so the interval takes them for one sample.
        company = max(1, sums["samples"].max() / seats["samples"].max())
        chances = sums[self.options].assign(
            **share(sums["made"], sums["samples"], company).columns("p_made")
        )
        usual = bids.loc[made["samples"].idxmax(), [*self.options, "bid"]]
        points = seats.groupby(self.options)[["points", "points_low", "points_high"]].mean()
        table = self.tables["games"].merge(points.reset_index())
        return table.merge(chances, how="left").merge(usual.astype(object), how="left")

    def name(self, row: Row) -> str:
        return " and ".join(f"{option}={value_text(row[option])}" for option in self.options)

    def findings(self) -> list[str]:
        found, wins = [], rows_of(self.tables["starting_seats"])
        unfinished = int(self.settings["unfinished"].sum())
        for name, what, show in (
            ("hands", "A game lasts" + (" at least" if unfinished else ""), "{:.1f} hands"),
            ("p_made", "Bids are made", "{:.0%} of the time"),
        ):
            if rows := sorted(rows_of(self.settings.dropna(subset=name)), key=lambda r: r[name]):
                least, most = (show.format(row[name]) for row in (rows[0], rows[-1]))
                if least != most and rows[0][f"{name}_high"] < rows[-1][f"{name}_low"]:
                    ends = (
                        f"{least} with {self.name(rows[0])}, and {most} with {self.name(rows[-1])}"
                    )
                else:
                    span = least if least == most else f"{least.split()[0]} to {most}"
                    ends = span + (
                        ", with no clear difference between settings" if len(rows) > 1 else ""
                    )
                found.append(f"{what} {ends}.")
        if unfinished:
            found.append(
                f"{unfinished:,} games were stopped unfinished. They count for nobody, and their "
                "length is the limit on hands."
            )
        return found + self._best_seat(wins)

    def _best_seat(self, wins: list[Row]) -> list[str]:
        """Only a lead that is clear of the noise, though it is the largest of many."""
        mean = self.tables["starting_seats"].groupby(self.options)["p_win"].transform("mean")
        row, even = max(zip(wins, mean, strict=True), key=lambda pair: pair[0]["p_win"] - pair[1])
        if row["p_win"] - even <= 1.5 * (row["p_win"] - row["p_win_low"]):
            return ["No starting seat clearly wins more than its share."]
        return [
            f"The starting seat matters most with {self.name(row)}: seat {row['seat']} wins "
            f"{percent(row, 'p_win')} of games, where the average is {even:.1%}."
        ]

    def sections(self) -> list[Section]:
        any_stopped = self.settings["unfinished"].any()
        hands = [
            self._key(row)
            | {
                "usual bid": "-" if pd.isna(row["bid"]) else row["bid"],
                "bids made": percent(row, "p_made"),
                "score": estimate(signed(row, "points", self.sign), "points", self.digits),
                "game length": estimate(row, "hands", 1),
            }
            | ({"unfinished": f"{row['unfinished'] / row['games']:.1%}"} if any_stopped else {})
            for row in rows_of(self.settings)
        ]
        wins = self.tables["starting_seats"]
        seats = [
            self._key(rows_of(rows)[0])
            | {f"seat {r['seat']}": f"{r['p_win']:.1%}" for r in rows_of(rows)}
            for _, rows in wins.groupby(self.options, sort=False)
        ]
        margin = (wins["p_win_high"] - wins["p_win"]).max()
        note = f"Seat 1 is on the first dealer's left. Each share is within ±{margin:.1%}."
        return [
            Section(
                "Hands and games",
                text_table(hands),
                "Scores are for one hand: a seat's, or with partners a side's; "
                f"{score_words(self.sign)}. Lengths are in hands.",
            ),
            Section("Games won from each starting seat", text_table(seats), note),
        ]

    def _key(self, row: Row) -> dict[str, object]:
        return {option: value_text(row[option]) for option in self.options}
