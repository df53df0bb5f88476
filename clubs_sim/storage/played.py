"""Results that come from play, and so say who played."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from clubs_sim.display.page import Row
from clubs_sim.games import built_in_players, game_of
from clubs_sim.inputs.errors import require
from clubs_sim.inputs.numbers import parse_seed
from clubs_sim.model.game import Game
from clubs_sim.model.options import Rules, options_of
from clubs_sim.model.player import Player, rule_notes
from clubs_sim.storage.result import Options, Result
from clubs_sim.storage.shapes import OfGame


class OfPlayers(OfGame, kw_only=True):
    seed: int
    strategies: list[str]
    strategy_versions: list[str]
    strategy_sources: list[str] | None = None  # as typed, where that is not the name
    repeats: bool = True  # false if a strategy draws random numbers of its own
    strategy_notes: list[str] = []  # on those that were made for other rules


def lineup_of(rules: Rules, players: Sequence[Player], sources: list[str] | None) -> Row:
    """The fields of `OfPlayers`, all but the seed."""
    return {
        "game": rules.game,
        "rules": options_of(rules),
        "strategies": [player.name for player in players],
        "strategy_versions": [player.version for player in players],
        "strategy_sources": sources,
        "repeats": all(player.repeats for player in players),
        "strategy_notes": rule_notes(players, rules),
    }


@dataclass(eq=False, repr=False)
class Played(Result):
    _heading: OfPlayers
    rules: Rules = field(init=False)
    seed: int = field(init=False)

    @property
    def strategies(self) -> list[str]:
        return self._heading.strategies

    @property
    def _game(self) -> Game:
        return game_of(self.rules)

    def _notices(self) -> list[str]:
        return super()._notices() + self._heading.strategy_notes

    def _check(self) -> None:
        parse_seed(self.seed)
        seats = {len(self.strategies), len(self._heading.strategy_versions)}
        require(seats == {self.rules.players}, "it needs a strategy and a version for each seat")

    def _played_by(self) -> str:
        names = self.strategies
        who = f"all seats {names[0]}" if len(set(names)) == 1 else f"seats {', '.join(names)}"
        return f"{who}; {self._seed_text()}; ± is a 95% interval"

    def _seed_text(self) -> str:
        caveat = "" if self._heading.repeats else ", which repeats the cards but not the play"
        return f"seed {self.seed}{caveat}"

    def _commands(self) -> list[str]:
        return self._commands_to_play() if self._can_be_played_again() else []

    def _commands_to_play(self) -> list[str]:
        raise NotImplementedError

    def _can_be_played_again(self) -> bool:
        """A command can name a file or today's built-in, but not an object in Python."""
        heading, built_in = self._heading, built_in_players(self._game)
        typed = heading.strategy_sources or self.strategies
        return heading.repeats and all(
            built_in[name.lower()].version == version
            if name.lower() in built_in
            else heading.strategy_sources
            for name, version in zip(typed, heading.strategy_versions, strict=False)
        )

    def _command(self, name: str, options: Options) -> str:
        named = self._heading.strategy_sources or self.strategies
        strategy = ",".join(named if len(set(named)) > 1 else named[:1])
        return super()._command(name, {"strategy": strategy, "seed": self.seed, **options})
