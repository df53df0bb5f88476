"""`simulate`: many single hands, tallied."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from clubs_sim.advice.start import Start
from clubs_sim.display.page import Page
from clubs_sim.engine.engine import Engine
from clubs_sim.games import game_of
from clubs_sim.inputs.files import PathLike
from clubs_sim.inputs.numbers import parse_count
from clubs_sim.model.deal_text import DealLike, MovesLike, parse_deal
from clubs_sim.model.options import Rules
from clubs_sim.results import plotting
from clubs_sim.results.checkpoints import Plan, run_plan
from clubs_sim.results.tallied_result import Progress, Tallied
from clubs_sim.runs.chunks import Workers
from clubs_sim.runs.simulation import Simulation
from clubs_sim.stats.tables import Tables
from clubs_sim.strategies.lookup import players_for, strategy_facts
from clubs_sim.strategies.strategy import DEFAULT, Strategies

if TYPE_CHECKING:
    from matplotlib.axes import Axes


@dataclass(eq=False, repr=False, kw_only=True)
class Run(Tallied):
    """The result of `simulate`."""

    _kind = "simulation"

    @property
    def hands(self) -> int:
        return self._done

    def _heading(self) -> dict[str, Any]:
        return super()._heading() | {"hands": self.hands}

    def _options(self) -> dict[str, Any]:
        first = self._asked[0][0]
        return {"hands": self.hands, "first-hand": first or None, **self._facts.get("start", {})}

    def _make_tables(self) -> Tables:
        tables: Tables = (
            game_of(self.rules).part("tables").tables(self.rules, self._tallies, self.hands)
        )
        return tables

    def _page(self) -> Page:
        subtitle = f"{self.hands:,} hands; {self._played_by()}"
        if not self.hands:
            return Page(self._title(), subtitle, self._notes())
        summary = game_of(self.rules).part("summary")
        given = [
            f"{name.capitalize()}: "
            + (", ".join(map(str, value)) if isinstance(value, list) else value)
            for name, value in self._facts.get("start", {}).items()
        ]
        findings = [*self._notes(), *given, *summary.findings(self.tables)]
        return Page(self._title(), subtitle, findings, summary.sections(self.tables))

    def _plots(self) -> dict[str, Any]:
        plots = {"scores": self.plot_scores, "scores-by-bid": partial(self.plot_scores, by="bid")}
        plots["bid-success"] = self.plot_bid_success
        own = {"trick_odds": self.plot_trick_odds, "meld_values": self.plot_meld_values}
        return plots | {name.replace("_", "-"): own[name] for name in own if name in self.tables}

    def plot_scores(self, *, by: str = "seat", ax: "Axes | None" = None) -> "Axes":
        """The distribution of scores, by "seat", "bid" or "strategy"."""
        return plotting.scores(self, by=by, ax=ax)

    def plot_bid_success(self, *, ax: "Axes | None" = None) -> "Axes":
        return plotting.bid_success(self, ax=ax)

    def plot_trick_odds(self, *, role: str = "bidder", ax: "Axes | None" = None) -> "Axes":
        return plotting.trick_odds(self, role=role, ax=ax)

    def plot_meld_values(self, *, ax: "Axes | None" = None) -> "Axes":
        return plotting.meld_values(self, ax=ax)


def simulation_plan(
    start: Start, hands: object, strategies: Strategies, first_hand: object, recording: bool
) -> Plan[Run]:
    game, rules = start.hand.game, start.hand.rules
    count, first = parse_count(hands, "hands"), parse_count(first_hand, "the first hand", low=0)
    players = players_for(game, rules, strategies)
    facts = strategy_facts(players, strategies) | (
        {"start": start.options} if start.options else {}
    )

    def plan(seed: int) -> Any:
        def make_work() -> Any:
            engine = Engine(game, rules, players)
            simulation = Simulation(engine, start.source(engine, seed), start.hand.moves)
            return partial(simulation.tally, recording=recording)

        names = [player.name for player in players]
        return Run(
            rules=rules, seed=seed, strategies=names, _facts=facts, _asked=[(first, first + count)]
        ), make_work

    return plan


def simulate(
    rules: Rules,
    hands: int | float | str = 10**6,
    *,
    seed: int | None = None,
    strategies: Strategies = DEFAULT,
    deal: DealLike | None = None,
    upcard: str | None = None,
    moves: MovesLike | None = None,
    first_hand: int = 0,
    threads: int | None = None,
    executor: Any = None,
    records: PathLike | None = None,
    out: PathLike | None = None,
    resume: bool = False,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Run:
    """Play `hands` hands and tally them. The result depends on neither `threads` nor `executor`."""
    start = Start.of(parse_deal(game_of(rules), rules, deal, upcard), moves)
    plan = simulation_plan(start, hands, strategies, first_hand, records is not None)
    return run_plan(
        plan, seed, Workers.of(threads, executor), progress, out, resume, overwrite, records
    )
