"""Results that come from play, and so say who played."""

from dataclasses import dataclass, field
from typing import TypedDict

from clubs_sim.advice.search import built_in_players
from clubs_sim.games import game_of
from clubs_sim.inputs.errors import require
from clubs_sim.model.game import Game
from clubs_sim.model.options import Rules, options_of
from clubs_sim.storage.result import Options, Result


@dataclass(frozen=True)
class Lineup:
    """The players, seat by seat."""

    names: list[str]
    versions: list[str]
    sources: list[str] | None = None  # as typed, where that is not the name
    repeats: bool = True  # whether the seed settles all that they do
    notes: list[str] = field(default_factory=list)  # on those that were made for other rules


class PlayersFields(TypedDict):
    game: str
    rules: dict[str, bool | int]
    seed: int
    strategies: list[str]
    strategy_versions: list[str]
    strategy_sources: list[str] | None
    repeats: bool
    strategy_notes: list[str]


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
            rules=options_of(self.rules),
            seed=self.seed,
            strategies=self._lineup.names,
            strategy_versions=self._lineup.versions,
            strategy_sources=self._lineup.sources,
            repeats=self._lineup.repeats,
            strategy_notes=self._lineup.notes,
        )

    def _notices(self) -> list[str]:
        return super()._notices() + self._lineup.notes

    def _check(self) -> None:
        seats = {len(self._lineup.names), len(self._lineup.versions)}
        require(seats == {self.rules.players}, "it needs a strategy and a version for each seat")

    def _played_by(self) -> str:
        names = self.strategies
        who = f"all seats {names[0]}" if len(set(names)) == 1 else f"seats {', '.join(names)}"
        return f"{who}; {self._seed_text()}; ± is a 95% interval"

    def _seed_text(self) -> str:
        caveat = "" if self._lineup.repeats else ", which repeats the cards but not the play"
        return f"seed {self.seed}{caveat}"

    def _commands(self) -> list[str]:
        return self._commands_to_play() if self._can_be_played_again() else []

    def _commands_to_play(self) -> list[str]:
        raise NotImplementedError

    def _can_be_played_again(self) -> bool:
        """A command can name a file or today's built-in, but not an object in Python."""
        lineup, built_in = self._lineup, built_in_players(self._game)
        typed = lineup.sources or lineup.names
        return lineup.repeats and all(
            built_in[name.lower()].version == version
            if name.lower() in built_in
            else lineup.sources
            for name, version in zip(typed, lineup.versions, strict=False)
        )

    def _command(self, name: str, options: Options) -> str:
        named = self._lineup.sources or self.strategies
        strategy = ",".join(named if len(set(named)) > 1 else named[:1])
        return super()._command(name, {"strategy": strategy, "seed": self.seed, **options})
