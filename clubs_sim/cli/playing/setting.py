"""What a game against the computer is played with, as the command line gave it."""

from dataclasses import dataclass

from clubs_sim.coaching.judging import Judge
from clubs_sim.coaching.sitting import Sitting
from clubs_sim.engine.engine import Engine
from clubs_sim.games import game_of
from clubs_sim.inputs.numbers import parse_seed
from clubs_sim.model.deal_text import parse_totals, seat_number
from clubs_sim.model.options import Rules, describe_rules
from clubs_sim.model.player import Player
from clubs_sim.results.result import command_line
from clubs_sim.runs.chunks import Workers
from clubs_sim.strategies.seating import around, opponents_for, searches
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
        strong = game_of(self.rules).players[DEFAULT]
        return around(strong, [strong if searches(p) else p for p in self.opponents], seat)

    def sitting(self) -> Sitting:
        game = game_of(self.rules)
        engine = Engine(game, self.rules, around(game.players[DEFAULT], self.opponents, self.seat))
        return Sitting(engine, self.seat, self.totals, self.judge.seed)

    def greeting(self) -> str:
        scoring, names = game_of(self.rules).scoring, [player.name for player in self.opponents]
        goal = scoring.first_total(self.rules) + scoring.sign * scoring.goal(self.rules)
        who = names[0] if len(set(names)) == 1 else f"{', '.join(names)}, from your left"
        return (
            f"{describe_rules(self.rules)}\nThe computer plays {who}; seed {self.judge.seed}. "
            f"The first to get {'up' if scoring.sign > 0 else 'down'} to {goal} wins.\n"
            "Type a move or its number, or: hint, auto, undo, help, quit."
        )

    def command_to_go_on(self, sitting: Sitting) -> str:
        options = {"opponents": self.typed_opponents, "seat": sitting.seat}
        return command_line(
            "play", self.rules, {**options, "totals": sitting.hand.per_seat("totals")}
        )
