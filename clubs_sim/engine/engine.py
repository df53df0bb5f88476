"""The engine: some players at a table, playing batches of hands from any position."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple, NoReturn

import numpy as np

from clubs_sim.cards.seats import seat_bit
from clubs_sim.engine import driver, stages
from clubs_sim.engine.batch import Batch
from clubs_sim.engine.kernel import block_function
from clubs_sim.engine.stopping import checkpoint, interruptible
from clubs_sim.engine.user_errors import raised_at
from clubs_sim.inputs.errors import StrategyError
from clubs_sim.model.game import Game
from clubs_sim.model.options import Rules
from clubs_sim.model.phase import Phase
from clubs_sim.model.player import Player, Policy
from clubs_sim.model.state import FOUL, INVALID, HandState
from clubs_sim.model.views import view_from


class _Stages(NamedTuple):
    steps: tuple[int, ...]
    summon: int
    refresh: int
    score: int
    review: int


@cache
def _stages_of(game: Game) -> _Stages:
    others = (
        stages.summon,
        stages.refreshing(game.begin_turn),
        stages.seat_by_seat(game.scoring.score_seat),
        stages.seat_by_seat(game.scoring.review_seat),
    )
    steps = tuple(block_function(stages.stepping(phase), game.layout) for phase in game.phases)
    return _Stages(steps, *(block_function(function, game.layout) for function in others))


class Engine:
    """Holds no hands of its own, so threads can share it."""

    def __init__(self, game: Game, rules: Rules, players: Sequence[Player]) -> None:
        self.game, self.rules, self.players = game, rules, list(players)
        distinct = list(dict.fromkeys(players))
        self._policies: dict[tuple[Player, Phase], Policy] = {}
        self._calls = np.zeros((len(game.phases), len(distinct), 4), np.int64)
        for line, player in enumerate(distinct):
            users = sum(seat_bit(n) for n, each in enumerate(players, 1) if each is player)
            for number, phase in enumerate(game.phases):
                if phase.decision:
                    policy = self._policies[player, phase] = player.policy(
                        game.layout, rules, phase
                    )
                    self._add_call(number, line, users, policy)
        self._stages = _stages_of(game)
        self._steps = np.array(self._stages.steps)

    def __reduce__(self) -> tuple[object, ...]:
        return Engine, (self.game, self.rules, self.players)

    def _add_call(self, phase: int, line: int, users: int, policy: Policy) -> None:
        """Players who share a policy, such as a common base, share one call."""
        call = [policy.function, policy.first, policy.second]
        lines = self._calls[phase]
        line = next((n for n in range(line) if lines[n, 1:].tolist() == call), line)
        lines[line] = [lines[line, 0] | users, *call]

    def _run(self, batch: Batch, function: int, first: int = 0, second: int = 0) -> int:
        return driver.each_block(batch, batch.size, function, first, second)

    def refresh(self, batch: Batch) -> None:
        """Call after dealing into hands that have begun."""
        self._run(batch, self._stages.refresh)

    def summon(self, batch: Batch, phase: Phase, players: int = 0xFF) -> bool:
        return bool(self._run(batch, self._stages.summon, phase.flag, players))

    def ask(self, batch: Batch, phase: Phase) -> None:
        """Have the players set `move` in each hand that is in `phase`."""
        for users, *call in self._calls[self.game.phases.index(phase)].tolist():
            if users and self.summon(batch, phase, users):
                self._run(batch, *call)

    def step(self, batch: Batch, phase: Phase) -> int:
        """Make the `move` of each hand that is in `phase`. Returns the phases now reached."""
        phases = self._run(batch, self._stages.steps[self.game.phases.index(phase)])
        if phases & FOUL:
            self.refuse(batch)
        return phases

    @interruptible
    def usual_move(self, state: HandState) -> int:
        """The move that its player makes in one hand, checked."""
        batch = Batch.of_each(self.game.layout, [state])
        phase = self.game.phase_by_flag[state.phase]
        self.refresh(batch)
        self.ask(batch, phase)
        move = int(batch["move"][0])
        self.step(batch, phase)
        return move

    def turns(self, batch: Batch) -> Iterator[Phase]:
        """Play on, pausing before each decision. The caller must `ask`, or set `move` itself."""
        phases = int(np.bitwise_or.reduce(batch["phase"]))
        while phases:
            for phase in self.game.phases:
                while phases & phase.flag:
                    if phase.decision:
                        yield phase
                    phases = self.step(batch, phase)

    def finish(self, batch: Batch) -> None:
        """Play every hand to its end, and score it."""
        checkpoint()
        program = self._steps, self._stages.summon, self._calls
        if self.game.ragged:
            pool = batch.take([])
            rows = batch.layout.playing_rows
            legal = driver.play_pooled(
                batch, batch.size, *program, batch.words, pool, pool.words, rows
            )
        else:
            legal = driver.play_in_place(batch, batch.size, *program)
        if not legal:
            self.refuse(batch)
        self._run(batch, self._stages.score)
        self._run(batch, self._stages.review)

    def refuse(self, batch: Batch) -> NoReturn:
        """Raise the error for the first hand in which a strategy failed."""
        state = batch.state(int(np.flatnonzero(batch["phase"] & FOUL)[0]))
        phase = self.game.phase_by_flag[state.phase & ~FOUL]
        player = self.players[state.player_at[state.seat] - 1]
        policy, move = self._policies[player, phase], state.move
        index = state.index_high << 32 | state.index_low
        context = f"strategy {player.name}, in seat {state.seat} on deal {index}: {phase.decision}"
        if policy.failure:
            policy.failure()
        if policy.rerun and move == INVALID:
            try:
                move = policy.rerun(view_from(self.game, state))
            except Exception as error:
                raise StrategyError(f"{context} raised {raised_at(error)}") from error
        reason = phase.foul(state, move).format_map(vars(state))
        if not reason and policy.trace and (failure := policy.trace(state)):
            raise StrategyError(f"{context} cannot be worked out in compiled code: {failure}")
        reason = reason or "it failed when compiled"
        raise StrategyError(
            f"{context}{policy.source} chose '{phase.text(move)}', which is illegal: {reason}"
        )
