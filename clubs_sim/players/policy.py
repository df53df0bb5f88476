"""A user's Python model as a player."""

import inspect
import secrets
import threading
from collections.abc import Callable

from numpy.typing import ArrayLike

from clubs_sim.engine.batch import Batch
from clubs_sim.engine.pausing import bulk_policy
from clubs_sim.engine.user_errors import definition, raised_at
from clubs_sim.inputs.errors import InputError, StrategyError
from clubs_sim.model.arrays import Ints
from clubs_sim.model.game import Game
from clubs_sim.model.layout import Layout
from clubs_sim.model.options import Rules
from clubs_sim.model.phase import Phase
from clubs_sim.model.player import Player, Policy
from clubs_sim.players.encoder import encoder_of
from clubs_sim.players.step import Step

Model = Callable[[Step], ArrayLike]


class PolicyPlayer(Player):
    __slots__ = ("_lock",)  # which keeps it out of `vars`, and so out of a pickle

    def __init__(self, name: str, game: Game, model: Model, token: str = "") -> None:
        self.name, self.game, self.model = name, game, model
        self.token = token or secrets.token_hex(6)
        self._lock = threading.Lock()  # a model need not be safe for threads

    @property
    def version(self) -> str:
        """New for every run: there is no telling whether a model has changed since the last."""
        return self.token

    @property
    def repeats(self) -> bool:
        return False

    @property
    def slowness(self) -> int:
        return 16

    def policy(self, layout: Layout, rules: Rules, phase: Phase) -> Policy:
        return bulk_policy(layout, self._decide)

    def _decide(self, hands: Batch) -> Ints:
        encoder = encoder_of(self.game, hands.players)
        step = encoder.step(hands)
        with self._lock:
            try:
                actions = self.model(step)
            except (Exception, SystemExit) as error:
                raise StrategyError(
                    f"strategy {self.name}: policy raised {raised_at(error)}"
                ) from error
            try:  # still locked, for the model may write its next answer into the same array
                return encoder.moves(hands, actions)
            except InputError as error:
                raise StrategyError(
                    f"strategy {self.name}: policy{self._source}: {error}"
                ) from None

    @property
    def _source(self) -> str:
        model = inspect.unwrap(getattr(self.model, "func", self.model))  # also of a `partial`
        found = [each for each in (model, type(model).__call__) if hasattr(each, "__code__")]
        return f" ({definition(found[0])})" if found else ""

    def __reduce__(self) -> tuple[object, ...]:
        try:
            return super().__reduce__()
        except Exception as error:
            raise StrategyError(
                f"strategy {self.name}: policy{self._source} cannot be sent to another process "
                f"({error}); use threads, or let it load its model on first use"
            ) from error
