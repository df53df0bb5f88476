"""Advice for one turn: the moves weighed among the assumed players, and again among `casual`."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import pandas as pd

from clubs_sim.advice.move_tables import in_order, moves_table, tricks_table
from clubs_sim.advice.page import move_name
from clubs_sim.advice.reasons import Tried, bluff_warning, why
from clubs_sim.advice.trials import POINTS, WIN, Outcomes, Trial
from clubs_sim.advice.weighing import weigh
from clubs_sim.display.page import rows_of
from clubs_sim.engine.engine import Engine, expect_play
from clubs_sim.hidden_cards.guessing import expect_guessing
from clubs_sim.hidden_cards.likelihood import listener_of
from clubs_sim.inputs.errors import one_of
from clubs_sim.jobs.chunks import Workers
from clubs_sim.matches.win_chances import BETWEEN_EQUALS, win_chances
from clubs_sim.model.game import Game
from clubs_sim.model.hand import Hand
from clubs_sim.model.options import Rules
from clubs_sim.model.parts import ForcedMoves
from clubs_sim.model.player import Player, with_seat
from clubs_sim.stats.tables import Tables

MEASURES = {"win": WIN, "points": POINTS}  # by objective

_CASUAL_BUDGET, _MOST_CASUAL_SAMPLES = 0.3, 20_000
_DECIDED, _HARMLESS = 0.02, 0.01  # in chance of winning


def parse_objective(objective: object) -> str:
    word = objective.strip().lower() if isinstance(objective, str) else objective
    return one_of("objective", word, MEASURES)


def expect_advice(game: Game, rules: Rules, players: Sequence[Player]) -> None:
    """Announce all that advice will compile, so that it is done on every core."""
    expect_play(game, rules, players)
    expect_guessing(game, rules)
    listener_of(game).expect(game.layout)


class Advised(NamedTuple):
    tables: Tables
    findings: list[str]
    notes: list[str]
    kept: float  # the share of the guesses at hidden cards that were used
    is_decided: bool  # the game is as good as won or lost, so the moves are ranked by points


@dataclass(frozen=True)
class Adviser:
    players: Sequence[Player]
    objective: str
    seed: int
    workers: Workers
    samples: int | None = None
    effort: float = 1  # a share of the usual budget

    def advise(self, origin: Hand, turn: Hand, among_casual: bool = True) -> Advised:
        """For the seat to move in `turn`. Hands are played out from `origin`, which leads to it."""
        game, rules, seat = turn.game, turn.rules, int(turn.state.seat)
        measure = MEASURES[self.objective]
        casual = self.players
        if among_casual and "casual" in game.players:
            casual = with_seat([game.players["casual"]] * rules.players, seat, casual[seat - 1])
        expect_advice(game, rules, [*self.players, *casual])
        engine = Engine(game, rules, self.players)
        usual = partial(engine.usual_move, turn.state)
        candidates, note = game.advice.candidates(turn.phase, turn.state, usual)
        labels = pd.DataFrame([c.labels for c in candidates])
        forced = [c.forced for c in candidates]

        chances = win_chances(game, rules, self.workers)
        trial = Trial.at(origin, seat, engine, chances, self.seed, self.workers)
        budget = game.advice.budget * self.effort
        outcomes = weigh(trial, forced, measure, budget, self.samples)
        if is_decided := measure == WIN and _is_decided(outcomes):
            measure, outcomes = POINTS, weigh(trial, forced, POINTS, budget, self.samples)
        order = in_order(outcomes, measure)
        tables = {
            "moves": moves_table(trial, labels, outcomes, measure),
            "tricks": tricks_table(labels, outcomes, measure),
        }
        if list(casual) != list(self.players) and len(forced) > 1:
            # Only this hand changes. Valued as before, its gaps can be set beside the others.
            engine = Engine(game, rules, casual)
            second = Trial.at(origin, seat, engine, chances, self.seed, self.workers)
            samples = self.samples and min(self.samples, _MOST_CASUAL_SAMPLES)
            others = weigh(
                second, forced, measure, budget * _CASUAL_BUDGET, samples, favoured=order[:1]
            )
            table = moves_table(second, labels, others, measure)
            tables["casual"] = table.drop(columns=["p_win", "p_win_low", "p_win_high"])
        findings = _findings(
            turn, tables["moves"], [(forced[n], outcomes[n]) for n in order], measure
        )
        notes = [note] if note else []
        if set(self.players) != {game.strong}:
            notes.append(BETWEEN_EQUALS)
        return Advised(tables, findings, notes + chances.caveats, trial.deals.kept, is_decided)


def _is_decided(outcomes: list[Outcomes]) -> bool:
    """Whether the game is as good as won or lost, and the move that scores best leaves it so."""
    best, scoring = (outcomes[in_order(outcomes, each)[0]].mean(WIN) for each in (WIN, POINTS))
    return min(best, 1 - best) < _DECIDED and best - scoring < _HARMLESS


def _findings(
    turn: Hand, moves: pd.DataFrame, in_order: list[tuple[ForcedMoves, Outcomes]], measure: int
) -> list[str]:
    names, found = map(move_name, rows_of(moves)), []
    best, *others = (Tried(move, name, o) for name, (move, o) in zip(names, in_order, strict=True))
    if (close := int(moves["too_close"].sum())) < len(others):
        between = [each.outcomes for each in others[:close]]
        found.append(
            f"Why not {others[close].name}? {why(turn, best, others[close], measure, between)}"
        )
    if turn.phase.decision == "bid":
        found += bluff_warning(turn.game, best.name, best.outcomes)
    return found
