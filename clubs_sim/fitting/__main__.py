"""Remake the weights of `strong`: `python -m clubs_sim.fitting GAME`."""

import copy
from pathlib import Path

import typer

from clubs_sim.fitting.rounds import School
from clubs_sim.games import game_named
from clubs_sim.model.options import describe_rules
from clubs_sim.players.fitted import save_weights
from clubs_sim.players.network import Weights


def fit(game: str, updates: int = 60, seed: int = 2**40, out: Path | None = None) -> None:
    """Fit every kind of table, with `updates` in each round, and replace the shipped weights."""
    chosen = game_named(game)
    school = School(chosen, seed)
    weights: dict[str, Weights] = {}
    first_learners = None
    for table in school.strong.tables:
        if first_learners:
            school.learners = copy.deepcopy(first_learners)
        for number, result in enumerate(
            school.rounds(table, updates * (1 if first_learners else 2)), 1
        ):
            last, basic = (f"{g.value:+.3f} ± {g.high - g.value:.3f}" for g in result[1:])
            line = f"round {number}: {last} points a hand on the last round, {basic} on basic"
            print(f"{describe_rules(table)}, {line}", flush=True)
        name = result.player.table_of(table)
        weights |= {f"{name}.{menu}": each for menu, each in result.player.trial_weights.items()}
        first_learners = first_learners or copy.deepcopy(school.learners)
        save_weights(out or school.strong.file, weights)


if __name__ == "__main__":
    typer.run(fit)
