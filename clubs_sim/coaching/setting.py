"""What a game against the computer is played with, as the person gave it."""

from dataclasses import dataclass, replace
from pathlib import Path

from clubs_sim.coaching.judging import Judge
from clubs_sim.coaching.past_hands import PERSON, past_hands, totals_after
from clubs_sim.coaching.sitting import Sitting
from clubs_sim.display.page import Row
from clubs_sim.engine.engine import Engine
from clubs_sim.games import game_and_rules, game_of
from clubs_sim.inputs.errors import InputError
from clubs_sim.inputs.numbers import parse_seed
from clubs_sim.jobs.chunks import Workers
from clubs_sim.model.deal_text import parse_totals, seat_number
from clubs_sim.model.options import Rules, describe_rules
from clubs_sim.model.player import Player, rule_notes
from clubs_sim.strategies.seating import around, is_too_slow, one_each, opponents_for
from clubs_sim.strategies.strategy import DEFAULT

Text = str | None


@dataclass(frozen=True)
class Setting:
    rules: Rules
    typed_opponents: Text
    opponents: list[Player]  # from the person's left
    seat: int
    totals: list[int]
    judge: Judge

    @classmethod
    def of(
        cls, rules: Rules, opponents: Text, seat: str, totals: Text, seed: Text, threads: Text
    ) -> "Setting":
        game, judge = game_of(rules), Judge("win", parse_seed(seed), Workers.of(threads))
        pad = parse_totals(game, rules, totals) or [game.scoring.first_total(rules)] * rules.players
        players = opponents_for(game, rules, DEFAULT if opponents is None else opponents)
        return cls(rules, opponents, players, seat_number(rules, seat), pad, judge)

    def assumed(self, seat: int) -> list[Player]:
        """For hints and verdicts, in which `search` would be far too slow."""
        strong = game_of(self.rules).strong
        return around(strong, [strong if is_too_slow(p) else p for p in self.opponents], seat)

    def among_strong(self) -> "Setting":
        strong = game_of(self.rules).strong
        return replace(self, opponents=[strong] * len(self.opponents))

    @property
    def _typed(self) -> list[str]:
        count, typed = self.rules.players - 1, self.typed_opponents or DEFAULT
        return list(map(str, one_each(typed, count, "opponents")))

    @property
    def opponents_to_assume(self) -> str:
        """For `review`."""
        pairs = zip(self._typed, self.opponents, strict=True)
        names = [DEFAULT if is_too_slow(player) else typed for typed, player in pairs]
        return ",".join(names if len(set(names)) > 1 else names[:1])

    def names(self, seat: int) -> list[str]:
        """By seat, for a record. A file goes by its own name: its player may be called anything."""
        files = [Path(typed).name if "." in typed else typed.lower() for typed in self._typed]
        return around(PERSON, files, seat)

    def hands_before(self, records: Path) -> list[Row]:
        """The records of this very game in a file, if it ends just where this sitting begins."""
        try:
            *_, last = hands = past_hands(records, game_and_rules)
        except InputError:
            return []
        totals, names = totals_after(last.played), last.strategies
        left = last.played.rules, [*totals[1:], *totals[:1]], [*names[1:], *names[:1]]
        if not last.played.over or left != (self.rules, self.totals, self.names(self.seat)):
            return []
        return [hand.record() for hand in hands if hand.game_number == last.game_number]

    def sitting(self, earlier: list[Row], seed: int) -> Sitting:
        """The players keep the numbers that they had in the earlier hands."""
        game, players, back = game_of(self.rules), self.rules.players, len(earlier)
        person = (self.seat - 1 + back) % players + 1
        totals = [self.totals[(player - back) % players] for player in range(players)]
        engine = Engine(game, self.rules, around(game.strong, self.opponents, person))
        return Sitting(engine, self.names(person), totals, seed, earlier)

    def goal(self) -> str:
        scoring = game_of(self.rules).scoring
        goal = scoring.first_total(self.rules) + scoring.sign * scoring.goal(self.rules)
        return f"The first to get {'up' if scoring.sign > 0 else 'down'} to {goal} wins."

    def greeting(self) -> str:
        names = [player.name for player in self.opponents]
        who = names[0] if len(set(names)) == 1 else f"{', '.join(names)}, from your left"
        lines = [
            describe_rules(self.rules),
            f"The computer plays {who}; seed {self.judge.seed}. {self.goal()}",
            *rule_notes(self.opponents, self.rules),
            "Type a move or its number, or: hint, auto, undo, help, quit.",
        ]
        return "\n".join(lines)
