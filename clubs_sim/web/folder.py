"""The user's data folder: the table's rules, finished games as records, and games in play."""

import json
import os
import secrets
from datetime import datetime
from pathlib import Path
from typing import Literal, Self

import msgspec
from platformdirs import user_data_path

from clubs_sim.display.page import Row
from clubs_sim.games import load_rules
from clubs_sim.inputs.errors import InputError
from clubs_sim.inputs.files import explained, write_atomically
from clubs_sim.model.options import Rules, changed_options
from clubs_sim.records.recording import Move, as_lines

Opponents = Literal["basic", "casual", "strong"]
FINISHED, IN_PLAY = ".jsonl", ".game"


class MissingError(InputError):
    pass


class GameInPlay(msgspec.Struct, kw_only=True):
    format: Literal[1] = 1
    game: str
    rules: dict[str, bool | int]
    opponents: Opponents
    seed: int  # it settles the cards, so no page may show it
    tutor: bool = True
    hands: list[Row] = []  # the records of those that are finished
    # Of the hand in play.
    seat: int = 1
    totals: list[int] = []
    moves: list[Move] = []


class Folder:
    def __init__(self, path: Path) -> None:
        self.path, self._games, self._table = path, path / "games", path / "table.toml"
        with explained("write", self._games):
            self._games.mkdir(parents=True, exist_ok=True)

    @classmethod
    def of_user(cls) -> Self:
        return cls(Path(os.environ.get("CLUBS_SIM_DATA") or user_data_path("clubs-sim", False)))

    def rules(self) -> Rules | None:
        return load_rules(self._table) if self._table.exists() else None

    def keep_rules(self, rules: Rules) -> None:
        options = {"game": rules.game, **changed_options(rules)}
        _write(
            self._table, "".join(f"{k} = {json.dumps(v)}\n" for k, v in options.items()).encode()
        )

    def files(self, kind: str) -> dict[str, Path]:
        """By name, the newest first."""
        return {path.stem: path for path in sorted(self._games.glob(f"*{kind}"), reverse=True)}

    def file(self, name: str, kind: str) -> Path:
        """A name from a browser only ever picks among the files that are there."""
        if not (path := self.files(kind).get(name)):
            raise MissingError("There is no such game. It may have been deleted.")
        return path

    def new_name(self) -> str:
        return f"{datetime.now():%Y-%m-%d-%H%M%S}-{secrets.token_hex(3)}"

    def game(self, name: str) -> GameInPlay:
        with explained("read", path := self.file(name, IN_PLAY)):
            try:
                return msgspec.json.decode(path.read_bytes(), type=GameInPlay)
            except msgspec.DecodeError as error:
                raise InputError(f"{path.name} is damaged: {error}") from None

    def keep_game(self, name: str, game: GameInPlay) -> None:
        _write(self._games / f"{name}{IN_PLAY}", msgspec.json.encode(game))

    def finish(self, name: str, hands: list[Row]) -> None:
        """Its records are written before the game in play is let go."""
        if hands:
            _write(self._games / f"{name}{FINISHED}", as_lines(hands))
        (self._games / f"{name}{IN_PLAY}").unlink(missing_ok=True)


def _write(path: Path, content: bytes) -> None:
    with explained("write", path):
        write_atomically(path, content)
