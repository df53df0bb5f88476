"""`match`: players compared on the same cards, over whole games or single hands."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from clubs_sim.display.matches import match_findings, match_sections
from clubs_sim.display.page import Page
from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.engine import Engine
from clubs_sim.games import game_of
from clubs_sim.inputs.errors import InputError
from clubs_sim.inputs.files import PathLike
from clubs_sim.inputs.numbers import parse_count
from clubs_sim.model.options import Rules
from clubs_sim.results import plotting
from clubs_sim.results.checkpoints import Plan, run_plan
from clubs_sim.results.tallied_result import Progress, Tallied
from clubs_sim.runs.chunks import Workers
from clubs_sim.runs.games import DEFAULT_MAX_HANDS, MAX_GAME_HANDS
from clubs_sim.runs.matches import Duplicate
from clubs_sim.stats.matches import match_tables
from clubs_sim.stats.tables import Tables
from clubs_sim.strategies.lookup import players_for, strategy_facts
from clubs_sim.strategies.strategy import DEFAULT, Strategies

if TYPE_CHECKING:
    from matplotlib.axes import Axes

DEFAULT_GAMES = 10_000


@dataclass(eq=False, repr=False, kw_only=True)
class Match(Tallied):
    """The result of `match`."""

    _kind = "match"
    _command_name = "match"

    @property
    def _unit(self) -> str:
        return "games" if self._facts["max_hands"] else "hands"

    def _heading(self) -> dict[str, Any]:
        return super()._heading() | {self._unit: self._done * self.rules.players}

    def _options(self) -> dict[str, Any]:
        limit = self._facts["max_hands"]
        return {
            self._unit: self._done * self.rules.players,
            "max-hands": None if limit in (0, DEFAULT_MAX_HANDS) else limit,
            "first-hand": self._asked[0][0] or None,
        }

    def _make_tables(self) -> Tables:
        return match_tables(self._tallies, self.strategies, self._unit == "games")

    def _page(self) -> Page:
        game, digits = game_of(self.rules), game_of(self.rules).part("summary").DIGITS + 1
        subtitle = (
            f"{self._done * self.rules.players:,} {self._unit}: {self._done:,} sets of cards, each "
            f"with the players rotated through the seats; seed {self.seed}; ± is a 95% interval"
        )
        findings = match_findings(self.tables, game.sides(self.rules), digits)
        sections = match_sections(
            self.tables, game.sides(self.rules), digits, game.part("summary").POINTS
        )
        return Page(self._title("match"), subtitle, self._notes() + findings, sections)

    def _plots(self) -> dict[str, Any]:
        if self._unit == "hands":
            return {"scores": self.plot_scores}
        return {"totals": self.plot_totals, "lengths": self.plot_lengths}

    def plot_scores(self, *, ax: "Axes | None" = None) -> "Axes":
        """Each player's scores, in a match of single hands."""
        return plotting.scores(self, by="strategy", ax=ax)

    def plot_totals(self, *, ax: "Axes | None" = None) -> "Axes":
        """Each player's total when the game ends."""
        return plotting.totals(self, ax=ax)

    def plot_lengths(self, *, ax: "Axes | None" = None) -> "Axes":
        return plotting.lengths(self, ax=ax)


def match_plan(
    rules: Rules,
    strategies: Strategies,
    games: object,
    hands: object,
    max_hands: object,
    first_hand: object,
) -> Plan[Match]:
    if games is not None and hands is not None:
        raise InputError("a match is of --games or of --hands, not both")
    game, first = game_of(rules), parse_count(first_hand, "the first hand", low=0)
    if hands is None:
        count = parse_count(DEFAULT_GAMES if games is None else games, "games")
        limit = parse_count(max_hands, "max_hands", high=MAX_GAME_HANDS)
    else:
        count, limit = parse_count(hands, "hands"), 0
    players = players_for(game, rules, strategies)
    facts = strategy_facts(players, strategies) | {"max_hands": limit}
    asked = [(first, first - (-count // rules.players))]

    def plan(seed: int) -> Any:
        def make_work() -> Any:
            dealer = Dealer.fresh(game, rules, seed)
            return Duplicate(Engine(game, rules, players), dealer, limit).tally

        names = [player.name for player in players]
        return Match(
            rules=rules, seed=seed, strategies=names, _facts=facts, _asked=asked
        ), make_work

    return plan


def match(
    rules: Rules,
    strategies: Strategies = DEFAULT,
    *,
    games: int | float | str | None = None,
    hands: int | float | str | None = None,
    max_hands: int = DEFAULT_MAX_HANDS,
    seed: int | None = None,
    first_hand: int = 0,
    threads: int | None = None,
    executor: Any = None,
    out: PathLike | None = None,
    resume: bool = False,
    overwrite: bool = False,
    progress: Progress | None = None,
) -> Match:
    """Play `games` whole games or `hands` single hands, rounded up to whole rotations."""
    plan = match_plan(rules, strategies, games, hands, max_hands, first_hand)
    return run_plan(plan, seed, Workers.of(threads, executor), progress, out, resume, overwrite)
