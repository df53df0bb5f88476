"""Results that come from play, and so say who played."""

from dataclasses import asdict, dataclass
from typing import TypedDict

from clubs_sim.games import game_of
from clubs_sim.model.game import Game
from clubs_sim.model.options import Rules
from clubs_sim.results.result import Options, Result


@dataclass(frozen=True)
class Lineup:
    """The players, seat by seat."""

    names: list[str]
    versions: list[str]
    sources: list[str] | None = None  # as typed, where that is not the name
    repeats: bool = True  # whether the seed settles all that they do


class PlayersFields(TypedDict):
    game: str
    rules: dict[str, bool | int]
    seed: int
    strategies: list[str]
    strategy_versions: list[str]
    strategy_sources: list[str] | None
    repeats: bool


@dataclass(eq=False, repr=False, kw_only=True)
class Played(Result):
    rules: Rules
    seed: int = 0
    _lineup: Lineup

    @property
    def strategies(self) -> list[str]:
        return self._lineup.names

    @property
    def _game(self) -> Game:
        return game_of(self.rules)

    def _players_fields(self) -> PlayersFields:
        return PlayersFields(
            game=self.rules.game,
            rules=asdict(self.rules),
            seed=self.seed,
            strategies=self._lineup.names,
            strategy_versions=self._lineup.versions,
            strategy_sources=self._lineup.sources,
            repeats=self._lineup.repeats,
        )

    def _played_by(self) -> str:
        names = self.strategies
        who = f"all seats {names[0]}" if len(set(names)) == 1 else f"seats {', '.join(names)}"
        return f"{who}; seed {self.seed}; ± is a 95% interval"

    def _command(self, name: str, options: Options) -> str:
        named = self._lineup.sources or self.strategies
        strategy = ",".join(named if len(set(named)) > 1 else named[:1])
        return super()._command(name, {**options, "strategy": strategy, "seed": self.seed})
