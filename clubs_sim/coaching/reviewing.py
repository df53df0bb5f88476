"""A review's tables: every real choice judged, every deal's luck, and the sums for each player."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import Future
from dataclasses import dataclass, replace
from typing import NamedTuple, get_type_hints

import numpy as np
import pandas as pd

from clubs_sim.coaching.judging import Judge, Table, Verdict
from clubs_sim.coaching.past_hands import PastHand, totals_after
from clubs_sim.coaching.stories import MARKS
from clubs_sim.display.page import Row
from clubs_sim.engine.batch import Batch, batches
from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.stopping import awaited, interruptible
from clubs_sim.jobs.chunks import Workers
from clubs_sim.jobs.progress import Progress
from clubs_sim.matches.win_chances import BETWEEN_EQUALS
from clubs_sim.model.chance import Purpose, seeded
from clubs_sim.model.hand import Hand
from clubs_sim.model.player import Player, rule_notes
from clubs_sim.stats.intervals import Doubles, plain_mean
from clubs_sim.stats.tables import Tables

_PLAYINGS, _OTHER_DEALS = 1024, 4096


def luck_of(past: PastHand, table: Table, seed: int) -> Doubles:
    """[seat], in chance of winning. The assumed players play both, so no real move counts."""
    dealt, game, rules = past.dealt, past.dealt.game, past.dealt.rules
    blank = Hand.dealt(game, rules, [])
    blank.state.in_game, blank.state.totals = dealt.state.in_game, dealt.state.totals

    def played(hand: Hand, count: int) -> Batch:
        # Each line has deals of its own, or their errors would add up over a file.
        dealer = Dealer(game, rules, seeded(hand.state, seed, Purpose.REPORT))
        table.engine.finish(batch := dealer.deal(past.line * _OTHER_DEALS, count))
        return batch

    own = played(dealt, _PLAYINGS)
    fits = np.ones(_PLAYINGS, bool)
    for pile in game.deck.piles(rules)[rules.players :]:  # the first move tells of the upcard
        fits &= own[pile.field] & game.inference.cannot_hold(past.played.state, pile) == 0
    usual = table.chances.after(played(blank, _OTHER_DEALS)).mean(axis=0)
    return np.asarray(table.chances.after(own)[fits].mean(axis=0) - usual)


Verdicts = Mapping[tuple[int, int], Future[Verdict]]  # by line, and the number of the move

_DECISIONS: dict[str, type] = dict.fromkeys(["line", "number", "player", "seat"], int) | {
    name: float if kind is float else object for name, kind in get_type_hints(Verdict).items()
}


class Reviewed(NamedTuple):
    """The rows for one hand."""

    decisions: list[Row]
    chances: list[Row]


def is_choice(hand: Hand) -> bool:
    return len(hand.legal_moves()) > 1


@dataclass(frozen=True)
class Reviewer:
    judge: Judge
    assumed: Callable[[PastHand, int], Sequence[Player]]  # the players that a seat is judged among
    player: int | None  # None for all

    def each(
        self, hands: Sequence[PastHand], known: Verdicts, progress: Progress
    ) -> Iterator[Reviewed]:
        """`known` are verdicts that this judge has given, or is giving, already."""
        moves, done = sum(len(hand.played.moves) for hand in hands), 0
        for hand in hands:
            tables = {seat: self._table(hand, seat) for seat in hand.seats_of(self.player)}
            decisions = []
            for row in self._decisions(hand, tables, known):
                decisions.append(row)
                progress(done + row["number"], moves)
            yield Reviewed(decisions, _chances(hand, tables, self.judge.seed))
            progress(done := done + len(hand.played.moves), moves)

    def tables(self, hands: Sequence[Reviewed]) -> Tables:
        decisions = [row for hand in hands for row in hand.decisions]
        judged = pd.DataFrame(decisions, columns=list(_DECISIONS), dtype=object).astype(_DECISIONS)
        by_hand = pd.DataFrame([row for hand in hands for row in hand.chances])
        return {"decisions": judged, "players": self._players(judged, by_hand), "hands": by_hand}

    def opponents(self, hands: Sequence[PastHand]) -> list[str]:
        """The names of the strategies that were assumed."""
        names = (
            player.name
            for hand in hands
            for seat in hand.seats_of(self.player)
            for other, player in enumerate(self.assumed(hand, seat), 1)
            if other != seat
        )
        return list(dict.fromkeys(names))

    def caveats(self, hands: Sequence[PastHand]) -> list[str]:
        notes = [f"Hand {h.line} does not follow from the last: {h.gap}." for h in hands if h.gap]
        for hand in hands:
            engine, chances = self._table(hand, hand.seats_of(self.player)[0])
            notes += rule_notes(engine.players, engine.rules) + chances.caveats
            if len(set(engine.players)) > 1:
                notes.append(BETWEEN_EQUALS)
        return list(dict.fromkeys(notes))

    def _table(self, hand: PastHand, seat: int) -> Table:
        return self.judge.table(hand.dealt.game, hand.dealt.rules, self.assumed(hand, seat))

    def _decisions(
        self, hand: PastHand, tables: Mapping[int, Table], known: Verdicts
    ) -> Iterator[Row]:
        choices = [
            (number, before, after.history[-1])
            for number, before, after in hand.turns()
            if before.state.seat in tables and is_choice(before)
        ]
        judge = replace(self.judge, workers=Workers(1))  # the threads take a choice each

        def judged(place: int, _count: int) -> Row:
            number, before, (_, seat, move) = choices[place]
            if begun := known.get((hand.line, number)):
                found = awaited(begun)
            else:
                found = judge.verdict(judge.study(before, tables[seat]), move)
            key = {"line": hand.line, "number": number, "player": hand.player_at[seat - 1]}
            return key | {"seat": seat} | found._asdict()

        return self.judge.workers.map(judged, batches(0, len(choices), 1))

    def _players(self, decisions: pd.DataFrame, hands: pd.DataFrame) -> pd.DataFrame:
        rows = []
        for player in [self.player] if self.player else sorted(hands["player"].unique()):
            own, held = (table[table["player"] == player] for table in (decisions, hands))
            rate = plain_mean(len(own), own["loss"].sum(), (own["loss"] ** 2).sum())
            rows.append(
                {"player": player, "decisions": len(own)}
                | {name: max(float(end), 0.0) for name, end in rate.columns("error_rate").items()}
                | {"points_error_rate": own["points_loss"].mean()}
                | {plural: int((own["mark"] == mark).sum()) for mark, plural in MARKS.items()}
                | {"luck": held["luck"].sum() / held["game_number"].nunique()}
            )
        return pd.DataFrame(rows)


@interruptible
def _chances(hand: PastHand, tables: Mapping[int, Table], seed: int) -> list[Row]:
    """For every seat. One that is not judged goes by the table of the one that is."""
    game, rules, played = hand.dealt.game, hand.dealt.rules, hand.played
    rows, lucks = [], {}
    for seat, player in enumerate(hand.player_at, 1):
        table = tables.get(seat) or next(iter(tables.values()))
        if table.engine not in lucks:
            lucks[table.engine] = luck_of(hand, table, seed)
        pads = game.progress_at(rules, np.array([played.per_seat("totals"), totals_after(played)]))
        before, after = table.chances.before_hand(pads)[0], table.chances.after_hand(pads)[1]
        rows.append(
            {"line": hand.line, "player": player, "seat": seat, "game_number": hand.game_number}
            | {"p_win_before": before[seat - 1]}
            | {"p_win_after": after[seat - 1] if played.over else np.nan}
            | {"luck": lucks[table.engine][seat - 1]}
        )
    return rows
