"""The results that `plot` and `report` show: saved ones, or a new run."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import typer

from clubs_sim.cli import options as opt
from clubs_sim.engine.stopping import ctrl_c_held_back
from clubs_sim.inputs.errors import InputError, Interrupted
from clubs_sim.jobs.progress import note, progress_shown
from clubs_sim.storage.claims import Claim

if TYPE_CHECKING:
    from clubs_sim.simulation.result import Run
    from clubs_sim.storage.result import Result

Named = list[tuple[str, "Result"]]  # each with the name of its file, if it has one

DEFAULT_STRATEGY = "strong"


@dataclass(frozen=True)
class Source:
    files: Sequence[str]
    game: opt.Text
    players: opt.Text
    settings: list[str] | None
    rules: opt.Text
    strategy: str
    hands: opt.Text
    seed: opt.Text
    threads: opt.Text

    def write(
        self, file: Claim, content: Callable[[Named], bytes], check: Callable[[Named], object] = len
    ) -> None:
        """`check` sees a new run before it is played. After Ctrl-C, its part is still shown."""
        named: Named
        is_stopped = False
        try:
            named = self._loaded() if self.files else [("", r) for r in self._simulated(check)]
        except Interrupted as stop:
            named, is_stopped = [("", result) for result in stop.partial], True
        if named:
            with ctrl_c_held_back():
                file.write(content(named))
            note(f"Stopped. {file.path} is partial." if is_stopped else f"Wrote {file.path}")
        if is_stopped:
            raise typer.Exit(130)

    def _loaded(self) -> Named:
        given = {name: getattr(self, name) for name in ("players", "rules", "hands", "seed")}
        given["set"] = self.settings or None
        given["strategy"] = None if self.strategy == DEFAULT_STRATEGY else self.strategy
        for name, value in given.items():
            if value is not None:
                raise InputError(f"--{name} is for a new run; leave out either it or the file")

        from clubs_sim.storage.saved import load

        named: Named = []
        for file in self.files:
            loaded = load(file, self.game)
            named += [(file, one) for one in (loaded if isinstance(loaded, list) else [loaded])]
        return named

    def _simulated(self, check: Callable[[Named], object]) -> "list[Run]":
        opt.check_numbers(self.seed, hands=self.hands)
        chosen = opt.games_given(
            self.game, self.players, self.settings, self.rules, None, None, None
        )

        from clubs_sim.games import game_of
        from clubs_sim.jobs.chunks import Workers
        from clubs_sim.model.deal_text import parse_deal
        from clubs_sim.simulation.simulate import simulation_plan
        from clubs_sim.simulation.start import Start
        from clubs_sim.storage.checkpoints import run_plans

        starts = [Start.of(parse_deal(game_of(r), r, None, None), None) for r in chosen]
        hands = self.hands or None
        plans = [simulation_plan(start, hands, self.strategy, 0, False) for start in starts]
        check([("", plan(0)[0]) for plan in plans])
        with progress_shown("playing") as progress:
            return run_plans(plans, self.seed, Workers.of(self.threads, None), progress)
