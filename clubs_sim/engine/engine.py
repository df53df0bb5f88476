"""The engine: some players at a table, playing batches of hands from any position."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import NamedTuple, NoReturn

import numpy as np

from clubs_sim.cards.seats import seat_bit
from clubs_sim.engine import driver, pausing, stages
from clubs_sim.engine.batch import Batch
from clubs_sim.engine.kernel import block_function
from clubs_sim.engine.stopping import checkpoint, interruptible
from clubs_sim.engine.user_errors import raised_at
from clubs_sim.inputs.errors import StrategyError
from clubs_sim.model.arrays import Ints
from clubs_sim.model.game import Game
from clubs_sim.model.options import Rules
from clubs_sim.model.phase import Phase
from clubs_sim.model.player import Player, Policy
from clubs_sim.model.state import FOUL, INVALID, HandState
from clubs_sim.model.views import view_from

OnFoul = Callable[[Batch], None]  # ends the hands that have a foul, which is otherwise an error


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


def _phases_in(batch: Batch) -> int:
    return int(np.bitwise_or.reduce(batch["phase"]))


class Engine:
    """Holds no hands of its own, so threads can share it."""

    def __init__(self, game: Game, rules: Rules, players: Sequence[Player]) -> None:
        self.game, self.rules, self.players = game, rules, list(players)
        distinct = list(dict.fromkeys(players))
        self._policies: dict[tuple[Player, Phase], Policy] = {}
        self._calls = np.zeros((len(game.phases), len(distinct), 4), np.int64)
        self._in_bulk: dict[pausing.Decide, Ints] = {}  # by player: the phases that it decides
        for line, player in enumerate(distinct):
            users = sum(seat_bit(n) for n, each in enumerate(players, 1) if each is player)
            for number, phase in enumerate(game.phases):
                if phase.decision:
                    policy = self._policies[player, phase] = player.policy(
                        game.layout, rules, phase
                    )
                    self._add_call(number, line, users, policy)
                    if isinstance(policy, pausing.BulkPolicy):
                        none = np.zeros(len(players), np.int64)
                        phases = self._in_bulk.setdefault(policy.decide, none)
                        phases[[each is player for each in players]] |= phase.flag
        self._stages = _stages_of(game)
        self._steps = np.array(self._stages.steps)

    def __reduce__(self) -> tuple[object, ...]:
        return Engine, (self.game, self.rules, self.players)

    @property
    def wants_bulk(self) -> bool:
        """Whether a player costs much for each call, and so should get many hands at once."""
        return bool(self._in_bulk)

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
        if self._in_bulk and len(lanes := pausing.waiting(batch, pausing.FOR_POLICY)):
            batch.put(lanes, self._decided(batch.take(lanes)))

    def _decided(self, paused: Batch) -> Batch:
        """The same hands, resumed and with their moves. Each bulk policy is called once at most."""
        checkpoint()
        pausing.resume(paused, pausing.FOR_POLICY)
        moves, movers, flags = paused["move"], paused.movers, paused["phase"]
        for decide, phases in self._in_bulk.items():
            if len(lanes := np.flatnonzero(phases[movers - 1] & flags)):
                moves[lanes] = decide(paused if len(lanes) == paused.size else paused.take(lanes))
        paused["move"] = moves
        return paused

    def step(self, batch: Batch, phase: Phase, on_foul: OnFoul | None = None) -> int:
        """Make the `move` of each hand that is in `phase`. Returns the phases now reached."""
        phases = self._run(batch, self._stages.steps[self.game.phases.index(phase)])
        if phases & FOUL:
            (on_foul or self.refuse)(batch)
            return _phases_in(batch)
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

    def turns(self, batch: Batch, on_foul: OnFoul | None = None) -> Iterator[Phase]:
        """Play on, pausing before each decision. The caller must `ask`, or set `move` itself."""
        phases = _phases_in(batch)
        while phases:
            for phase in self.game.phases:
                while phases & phase.flag:
                    if phase.decision:
                        yield phase
                    phases = self.step(batch, phase, on_foul)

    def finish(self, batch: Batch) -> None:
        """Play every hand to its end, and score it."""
        self.play_on(batch)
        self.score(batch)

    def play_on(self, batch: Batch, summon: int = 0) -> None:
        """Play until each hand is over, or paused for the caller. `summon` replaces that stage."""
        self._drive(batch, summon)
        while self._in_bulk and len(lanes := pausing.waiting(batch, pausing.FOR_POLICY)):
            hands = self._decided(batch.take(lanes))
            self._drive(hands, summon)
            batch.put(lanes, hands)

    def _drive(self, batch: Batch, summon: int) -> None:
        checkpoint()
        program = self._steps, summon or self._stages.summon, self._calls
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

    def score(self, batch: Batch) -> None:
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
