"""Advice for one turn: the moves weighed among the assumed players, and again among `casual`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import pandas as pd

from clubs_sim.advice.hidden_cards import expect_guessing
from clubs_sim.advice.listening import listener_of
from clubs_sim.advice.move_tables import in_order, moves_table, tricks_table
from clubs_sim.advice.ranking import weigh
from clubs_sim.advice.reasons import bluff_warning, why
from clubs_sim.advice.trials import POINTS, WIN, Outcomes, Trial
from clubs_sim.display.advice import move_name
from clubs_sim.display.page import rows_of
from clubs_sim.engine.engine import Engine, expect_play
from clubs_sim.inputs.errors import one_of
from clubs_sim.model.game import Game
from clubs_sim.model.hand import Hand
from clubs_sim.model.options import Rules
from clubs_sim.model.player import Player, with_seat
from clubs_sim.runs.chunks import Workers
from clubs_sim.runs.table_chances import TableChances, chances_among
from clubs_sim.stats.tables import Tables

MEASURES = {"win": WIN, "points": POINTS}  # by objective

_CASUAL_BUDGET, _MOST_CASUAL_SAMPLES = 0.3, 20_000


def parse_objective(objective: object) -> str:
    word = objective.strip().lower() if isinstance(objective, str) else objective
    return one_of("objective", word, MEASURES)


def expect_advice(game: Game, rules: Rules, players: Sequence[Player]) -> None:
    """Announce all that advice will compile, so that it is done on every core."""
    expect_play(game, rules, players)
    expect_guessing(game)
    listener_of(game).expect(game.layout)


class Advised(NamedTuple):
    tables: Tables
    findings: list[str]
    notes: list[str]
    kept: float  # the share of the guesses at hidden cards that were used


@dataclass(frozen=True)
class Adviser:
    players: Sequence[Player]
    objective: str
    seed: int
    workers: Workers
    samples: int | None = None
    effort: float = 1  # a share of the usual budget
    chances: TableChances | None = None  # if the later hands are not among the same players

    def advise(self, origin: Hand, turn: Hand, among_casual: bool = True) -> Advised:
        """For the seat to move in `turn`. Hands are played out from `origin`, which leads to it."""
        game, rules, seat = turn.game, turn.rules, int(turn.state.seat)
        measure, has_totals = MEASURES[self.objective], bool(turn.state.in_game)
        casual = with_seat([game.players["casual"]] * rules.players, seat, self.players[seat - 1])
        expect_advice(game, rules, [*self.players, *casual * among_casual])
        engine = Engine(game, rules, self.players)
        usual = partial(engine.usual_move, turn.state)
        candidates, note = game.advice.candidates(turn.phase, turn.state, usual)
        labels, plans = pd.DataFrame([c.labels for c in candidates]), [c.plan for c in candidates]

        chances = self.chances or chances_among(game, rules, self.players, self.workers)
        trial = Trial.at(origin, seat, engine, chances, self.seed, self.workers)
        outcomes = weigh(trial, plans, measure, game.advice.budget * self.effort, self.samples)
        order = in_order(outcomes, measure)
        tables = {
            "moves": moves_table(trial, labels, outcomes, measure, has_totals),
            "tricks": tricks_table(labels, outcomes, measure),
        }
        if among_casual and casual != list(self.players) and len(plans) > 1:
            # Only this hand changes. Valued as before, its gaps can be set beside the others.
            engine = Engine(game, rules, casual)
            second = Trial.at(origin, seat, engine, chances, self.seed, self.workers)
            samples = self.samples and min(self.samples, _MOST_CASUAL_SAMPLES)
            budget = game.advice.budget * self.effort * _CASUAL_BUDGET
            others = weigh(second, plans, measure, budget, samples, favoured=order[:1])
            table = moves_table(second, labels, others, measure, has_totals)
            tables["casual"] = table.drop(columns=["p_win", "p_win_low", "p_win_high"])
        findings = self._findings(turn, tables["moves"], [outcomes[n] for n in order])
        return Advised(tables, findings, [note] * bool(note) + chances.caveats, trial.deals.kept)

    def _findings(self, turn: Hand, moves: pd.DataFrame, outcomes: list[Outcomes]) -> list[str]:
        rows, game, found = rows_of(moves), turn.game, []
        if (rival := 1 + int(moves["too_close"].sum())) < len(rows):
            name, measure = move_name(rows[rival]), MEASURES[self.objective]
            found.append(why(game, outcomes[0], outcomes[rival], name, measure))
        if turn.phase is game.phases[1]:
            found += bluff_warning(game, move_name(rows[0]), outcomes[0])
        return found
