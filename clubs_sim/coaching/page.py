"""A review in words and tables."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import pandas as pd

from clubs_sim.coaching.stories import MARKS, SIGNS, Entry, Story, doing, spoken, with_names
from clubs_sim.display.page import Row, Section, percent, rows_of, text_table
from clubs_sim.inputs.names import counted

_WORST_SHOWN, _HANDS_TOLD = 8, 40
_THEY = {"you": "they", "your": "their", "yours": "theirs", "You": "They", "Your": "Their"}
END_TITLES = {"tricks": "Tricks won", "melds": "All melds"}
KEY = "> led the trick, * won it. ?! is an inaccuracy, ? a mistake, and ?? a blunder."


def cost_text(verdict: Row, by_wins: bool) -> str:
    return percent(verdict, "loss") if by_wins else f"{verdict['points_loss']:.1f} points"


def remedy(verdict: Row) -> str:
    return spoken(f"Better was {doing(verdict['best'])}. {verdict['why']}")


def _of_another(text: str) -> str:
    text = re.sub(
        r"\b(gives?|leaves?|takes|brings?|for|lets|gets|wins|after) you\b", r"\1 them", text
    )
    return re.sub(r"(?i)\byou(rs?)?\b", lambda word: _THEY[word[0]], text)


def _in_view(entry: Entry, names: list[str]) -> str:
    """Such as `Bids: You (2), Seat 2 (pass). Tricks: You (1), Seat 2 (0).`"""
    parts = []
    for fact in entry.in_view[0]:
        cells = zip(names, entry.in_view, strict=True)
        if told := [f"{name} ({own[fact]})" for name, own in cells if own.get(fact)]:
            parts.append(f"{fact.capitalize().removesuffix('s')}s: {', '.join(told)}.")
    return " ".join(parts)


class Slip(NamedTuple):
    """A marked move."""

    row: Row
    where: str
    who: str
    entry: Entry
    move: str
    cost: str
    remedy: str
    table: str  # what was in view: the bids, the melds, the tricks won


@dataclass(frozen=True)
class ReviewWords:
    tables: Mapping[str, pd.DataFrame]
    stories: Sequence[Story]
    you: int | None  # the one player that was judged, unless that is the computer
    by_wins: bool
    is_game: bool  # so that players move from seat to seat

    @cached_property
    def games(self) -> int:
        return self.stories[-1].game_number

    def name(self, player: int) -> str:
        word = "Player" if self.is_game else "Seat"
        return "You" if player == self.you else f"{word} {player}"

    def names(self, story: Story) -> list[str]:
        return list(map(self.name, story.player_at))

    @cached_property
    def slips(self) -> dict[tuple[int, int], Slip]:
        """By line and number, the worst first."""
        decisions, stories = self.tables["decisions"], {story.line: story for story in self.stories}
        marked = decisions[decisions["mark"].notna()]
        by = "loss" if self.by_wins else "points_loss"
        slips = {}
        for row in rows_of(marked.sort_values(by, ascending=False, kind="stable")):
            [(title, entry)] = [
                (each.name, entry)
                for each in stories[row["line"]].rounds
                for entry in each.entries.values()
                if entry.number == row["number"]
            ]
            where = f"Hand {row['line']}, {title}" if len(stories) > 1 else title.capitalize()
            better = remedy(row) if self.you else _of_another(remedy(row))
            better = with_names(better, self.names(stories[row["line"]]))
            words = (
                spoken(row["move"]),
                cost_text(row, self.by_wins),
                better,
                _in_view(entry, self.names(stories[row["line"]])),
            )
            slips[row["line"], row["number"]] = Slip(
                row, where, self.name(row["player"]), entry, *words
            )
        return slips

    @property
    def worst(self) -> list[Slip]:
        return list(self.slips.values())[:_WORST_SHOWN]

    @property
    def told(self) -> list[Story]:
        """All the hands, or of very many, those with the worst moves."""
        lines = {slip.row["line"] for slip in self.worst}
        return [s for s in self.stories if len(self.stories) <= _HANDS_TOLD or s.line in lines]

    def findings(self) -> list[str]:
        players = self.tables["players"]
        choices, counts = players["decisions"].sum(), players[list(MARKS.values())].sum()
        marked = [
            f"{counts[plural]} {mark if counts[plural] == 1 else plural}"
            for mark, plural in reversed(MARKS.items())
            if counts[plural]
        ]
        who = "You had" if self.you else "There were" if choices != 1 else "There was"
        found = f"{who} {counted(choices, 'real choice')}"
        listed = " and ".join(filter(None, [", ".join(marked[:-1]), *marked[-1:]]))
        slips = f", with {listed}." if marked else ", and no move was clearly costly."
        return [*self._last_move(), found + (slips if choices else "."), *self._fortunes()]

    def _last_move(self) -> list[str]:
        """Whoever gives one hand and stops at a move is asking about that move."""
        story, judged = self.stories[-1], set(self.tables["players"]["player"])
        if len(self.stories) > 1 or story.scores:
            return []
        made = [
            (e.number, story.player_at[s - 1], e)
            for r in story.rounds
            for s, e in r.entries.items()
        ]
        if not (made := [each for each in made if each[1] in judged]):
            return []
        number, player, entry = max(made)
        whose = "Your" if player == self.you else f"{self.name(player)}'s"
        opening = f"{whose} last move, {entry.text},"
        if not (rows := rows_of(self.tables["decisions"].query(f"number == {number}"))):
            return [f"{opening} was the only legal one."]
        if (row := rows[0])["best"] == row["move"]:
            return [f"{opening} was fine: no other is clearly better."]
        kind = (
            f"{'an' if row['mark'] == 'inaccuracy' else 'a'} {row['mark']}"
            if row["mark"]
            else "nearly the best"
        )
        better = remedy(row) if row["why"] else f"Better was {doing(row['best'])}."
        better = with_names(better if self.you else _of_another(better), self.names(story))
        return [f"{opening} was {kind}: it cost {cost_text(row, self.by_wins)}. {better}"]

    def _fortunes(self) -> list[str]:
        if not self.you or self.games > 1:
            return []
        own = self.tables["hands"].query(f"player == {self.you}")
        first, last = own["p_win_before"].iloc[0], own["p_win_after"].iloc[-1]
        course = f"went from {first:.0%} to {last:.0%}" if pd.notna(last) else f"was {first:.0%}"
        deals = "The luck of the deals" if len(own) > 1 else "The luck of the deal"
        losses, costs = self.tables["decisions"]["loss"], ""
        if losses.any():
            usual, worst = losses.mean(), losses.max()
            costs = f" Your choices cost {usual:.1%} on average, and {worst:.1%} at most."
        return [
            f"Your chance of winning the game {course}. {deals} was worth "
            f"{own['luck'].sum():+z.0%}.{costs}"
        ]

    def course(self, stories: Sequence[Story], player: int) -> pd.DataFrame:
        """A player's chance of winning over one game, where hand `n` spans `n` ± 0.5."""
        hands, decisions = (
            self.tables[name].query(f"player == {player}") for name in ("hands", "decisions")
        )
        points = []
        for story in stories:
            [pads] = hands[hands["line"] == story.line].to_dict("records")
            moves = sum(len(each.entries) for each in story.rounds)
            points.append((story.line - 0.5, pads["p_win_before"], None))
            for row in decisions[decisions["line"] == story.line].to_dict("records"):
                x = story.line - 0.5 + row["number"] / (moves + 1)
                if pd.notna(row["mark"]):  # a sheer drop from what the best move would have kept
                    points.append((x, row["p_win"] + row["loss"], None))
                points.append((x, row["p_win"], row["mark"]))
            points.append((story.line + 0.5, pads["p_win_after"], None))
        return pd.DataFrame(points, columns=["x", "p_win", "mark"])

    def worst_section(self) -> list[Section]:
        rows = []
        for slip in self.worst:
            entry = slip.entry
            trick = f", after {' '.join(entry.trick)}" if entry.trick else ""
            chose = f"{slip.who} held {' '.join(entry.held)}{trick}, and chose {slip.move}."
            story = " ".join(
                filter(None, [f"{slip.where}.", entry.headline, slip.table, chose, slip.remedy])
            )
            rows.append({"mark": slip.row["mark"], "cost": slip.cost, "what happened": story})
        return [Section("The worst moves", text_table(rows), self.cost_note)] if rows else []

    @property
    def cost_note(self) -> str:
        more = len(self.slips) - len(self.worst)
        lost = "the chance of winning the game that it lost" if self.by_wins else "in points"
        note = f"A move's cost is {lost}, by what the player knew then."
        return note + (f" The table decisions has {more:,} more that are marked." if more else "")

    def players_section(self) -> Section:
        rows = [
            {
                "who": self.name(row["player"]),
                "choices": f"{row['decisions']:,}",
                "error rate": self._error_rate(row),
                "luck": f"{row['luck']:+z.0%}",
                **{plural: row[plural] for plural in reversed(MARKS.values())},
            }
            for row in rows_of(self.tables["players"])
        ]
        note = (
            "A real choice is a turn with more than one legal move, and the error rate is what one "
            "cost on average. Luck is how much the cards that were dealt added to the chance of "
            f"winning{' in an average game' if self.games > 1 else ''}, with good play."
        )
        return Section("Choices and luck", text_table(rows), note)

    def _error_rate(self, row: Row) -> str:
        if not row["decisions"]:
            return "-"
        return f"{row['error_rate']:.2%}" if self.by_wins else f"{row['points_error_rate']:.2f}"

    end_titles = END_TITLES

    def story_title(self, story: Story) -> str:
        title = f"Hand {story.line}" if len(self.stories) > 1 else "The hand"
        return title + (" (unfinished)" if not story.scores else "")

    def slips_in(self, story: Story) -> list[Slip]:
        return [slip for (line, _), slip in sorted(self.slips.items()) if line == story.line]

    def sign(self, story: Story, entry: Entry) -> str:
        slip = self.slips.get((story.line, entry.number))
        return SIGNS[slip.row["mark"]] if slip else ""

    def story_section(self, story: Story) -> Section:
        names, rows = self.names(story), []

        def add(title: str, cells: Sequence[object]) -> None:
            if cells:
                rows.append({"": title} | dict(zip(names, map(_indented, cells), strict=True)))

        add("Total", story.totals)
        for each in story.rounds:
            cells = [""] * len(names)
            for seat, entry in each.entries.items():
                led, won = ">" if seat == each.leader else "", "*" if seat == each.winner else ""
                cells[seat - 1] = f"{led}{entry.text}{won} {self.sign(story, entry)}".strip()
            add(each.title, cells)
        for fact in story.in_view[0]:
            add(END_TITLES[fact], [own[fact] for own in story.in_view])
        add("Score", story.scores)
        lines = [story.headline]
        lines += [f"{names[seat - 1]}: {' '.join(held)}" for seat, held in story.dealt.items()]
        slips = [
            f"{self.sign(story, slip.entry)} {slip.where}: {slip.move} cost "
            f"{slip.who.lower()} {slip.cost}. {slip.remedy}"
            for slip in self.slips_in(story)
        ]
        lead = "\n".join(filter(None, lines))
        table = text_table(rows).apply(_flush_left)
        return Section(self.story_title(story), table, "\n".join(slips), lead=lead)


def _indented(cell: object) -> str:
    return str(cell) if str(cell).startswith(">") else f" {cell}"


def _flush_left(column: "pd.Series[str]") -> "pd.Series[str]":
    """So that the cards stand under each other, whatever signs follow them."""
    return column.str.ljust(max(len(str(column.name)), *map(len, column)))
