"""The engine: some players at a table, playing batches of hands from any position."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import chain
from typing import NamedTuple, NoReturn

import numpy as np

from clubs_sim.cards.seats import seat_bit
from clubs_sim.engine import driver, pausing, stages
from clubs_sim.engine.batch import Batch, fill
from clubs_sim.engine.driver import stage_job
from clubs_sim.engine.routines import Job, Routine, block_routine
from clubs_sim.engine.stopping import checkpoint, interruptible
from clubs_sim.engine.user_errors import raised_at
from clubs_sim.inputs.errors import StrategyError
from clubs_sim.model.arrays import Ints
from clubs_sim.model.game import Game
from clubs_sim.model.layout import Layout
from clubs_sim.model.options import Rules
from clubs_sim.model.phase import Phase
from clubs_sim.model.player import Player, Policy
from clubs_sim.model.state import FOUL, INVALID, HandState
from clubs_sim.model.views import view_from

Call = tuple[int, int, int]  # a block function and its two integers
OnFoul = Callable[[Batch], None]  # ends the hands that have a foul, which is otherwise an error

_TOO_SLOW_FOR_BULK = 256  # thousands of hands would then pass with no progress to show or to save


class Stages(NamedTuple):
    summon: Routine
    refresh: Routine
    score: Routine
    outcome: Routine
    steps: dict[Phase, Routine]


def stages_of(game: Game, rules: Rules) -> Stages:
    return _stages_of(game, game.layout.for_rules(rules))


@cache
def _stages_of(game: Game, layout: Layout) -> Stages:
    routine = partial(block_routine, layout=layout)
    return Stages(
        block_routine(stages.summon, game.layout),
        routine(stages.refreshing(game.begin_turn)),
        routine(stages.seat_by_seat(game.scoring.score_seat)),
        routine(stages.seat_by_seat(game.scoring.note_outcome)),
        {phase: routine(stages.stepping(phase)) for phase in game.phases},
    )


def expect_play(game: Game, rules: Rules, players: Sequence[Player]) -> None:
    """Announce the routines that an engine will need, the longest to compile first."""
    layout, stages = game.layout, stages_of(game, rules)
    for player in dict.fromkeys(players):
        for phase in game.phases:
            if phase.decision:
                player.expect(layout, rules, phase)
    play = driver.play_pooled if game.ragged else driver.play_in_place
    others = play.of(layout), fill.of(layout), stages.score, stages.outcome, stages.summon
    for routine in (*stages.steps.values(), *others, driver.each_block):
        routine.expect(layout)


def _phases_in(batch: Batch) -> int:
    return int(np.bitwise_or.reduce(batch["phase"]))


class Engine:
    """Holds no hands of its own, so threads can share it."""

    def __init__(self, game: Game, rules: Rules, players: Sequence[Player]) -> None:
        self.game, self.rules, self.players = game, rules, list(players)
        expect_play(game, rules, players)
        self._policies: dict[tuple[Player, Phase], Policy] = {}
        # For each phase, the players who use each call. Those with a common base share one.
        self._calls: dict[Phase, dict[Call, int]] = {phase: {} for phase in game.phases}
        self._in_bulk: dict[pausing.Decide, Ints] = {}  # by player: the phases that it decides
        for player in dict.fromkeys(players):
            for phase in game.phases:
                if phase.decision:
                    self._add_policy(player, phase)
        self._stages = stages_of(game, rules)
        self._program = np.array([*chain(*map(self._lines_of, game.phases)), driver.END])

    def _add_policy(self, player: Player, phase: Phase) -> None:
        policy = self._policies[player, phase] = player.policy(self.game.layout, self.rules, phase)
        is_its = [each is player for each in self.players]
        users = sum(seat_bit(number) for number, uses in enumerate(is_its, 1) if uses)
        calls, call = self._calls[phase], (policy.function, policy.first, policy.second)
        calls[call] = calls.get(call, 0) | users
        if isinstance(policy, pausing.BulkPolicy):
            phases = self._in_bulk.setdefault(policy.decide, np.zeros(len(is_its), np.int64))
            phases[is_its] |= phase.flag

    def _lines_of(self, phase: Phase) -> list[tuple[int, ...]]:
        calls = self._calls[phase]
        asking = [
            (phase.flag, users if len(calls) > 1 else stages.EVERYONE, *call)
            for call, users in calls.items()
        ]
        return [*asking, (phase.flag, 0, self._stages.steps[phase].address, 0, 0)]

    def __reduce__(self) -> tuple[object, ...]:
        return Engine, (self.game, self.rules, self.players)

    def policy_of(self, player: int, phase: Phase) -> Policy:
        return self._policies[self.players[player - 1], phase]

    @property
    def calls_python(self) -> bool:
        return bool(self._in_bulk)

    @property
    def wants_bulk(self) -> bool:
        """Whether play costs much for each call but little for each hand, and so wants many."""
        return self.calls_python and all(
            each.slowness < _TOO_SLOW_FOR_BULK for each in self.players
        )

    def refresh(self, batch: Batch) -> None:
        """Call after dealing into hands that have begun."""
        stage_job(batch, self._stages.refresh.address).do()

    def summon(self, batch: Batch, phase: Phase, players: int = stages.EVERYONE) -> bool:
        return bool(stage_job(batch, self._stages.summon.address, phase.flag, players).do())

    def ask(self, batch: Batch, phase: Phase) -> None:
        """Have the players set `move` in each hand that is in `phase`."""
        for call, users in self._calls[phase].items():
            if self.summon(batch, phase, users):
                stage_job(batch, *call).do()
        for decide, lanes in self._waiting(batch).items():
            batch.put(lanes, pausing.decided(batch.take(lanes), decide))

    def _waiting(self, batch: Batch) -> dict[pausing.Decide, Ints]:
        """The hands that wait for each bulk policy, if any do."""
        if not self._in_bulk or not len(lanes := pausing.waiting(batch, pausing.FOR_POLICY)):
            return {}
        if len(self._in_bulk) == 1:
            return dict.fromkeys(self._in_bulk, lanes)
        movers, flags = batch.movers[lanes], pausing.phases_of(batch)[lanes]
        return {
            decide: own
            for decide, phases in self._in_bulk.items()
            if len(own := lanes[phases[movers - 1] & flags != 0])
        }

    def step(self, batch: Batch, phase: Phase, on_foul: OnFoul | None = None) -> int:
        """Make the `move` of each hand that is in `phase`. Returns the phases now reached."""
        phases = stage_job(batch, self._stages.steps[phase].address).do()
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
        while waiting := self._waiting(batch):
            # The longest queue first, while the others grow: that makes the fewest calls.
            decide, lanes = max(waiting.items(), key=lambda queue: len(queue[1]))
            hands = pausing.decided(batch.take(lanes), decide)
            self._drive(hands, summon)
            batch.put(lanes, hands)

    def _drive(self, batch: Batch, summon: int) -> None:
        checkpoint()
        if self._driving(batch, summon).do():
            self.refuse(batch)

    def _driving(self, batch: Batch, summon: int = 0) -> Job:
        given = batch, batch.size, self._program, summon or self._stages.summon.address
        if self.game.ragged:
            return driver.play_pooled.job(*given, batch.spare_block(), batch.layout.playing_rows)
        return driver.play_in_place.job(*given)

    def score(self, batch: Batch) -> None:
        for job in self._scoring(batch):
            job.do()

    def _scoring(self, batch: Batch) -> list[Job]:
        both = self._stages.score, self._stages.outcome
        return [stage_job(batch, stage.address) for stage in both]

    def jobs(self, batch: Batch) -> list[Job]:
        """What `finish` does unless it `calls_python`. If one does not give 0, `refuse`."""
        return [self._driving(batch), *self._scoring(batch)]

    def refuse(self, batch: Batch) -> NoReturn:
        """Raise the error for the first hand in which a strategy failed."""
        state = batch.state(int(np.flatnonzero(batch["phase"] & FOUL)[0]))
        phase = self.game.phase_by_flag[state.phase & ~FOUL]
        player = self.players[state.player_at[state.seat] - 1]
        policy, move = self._policies[player, phase], state.move
        index = state.index_high << 32 | state.index_low
        context = f"strategy {player.name}, in seat {state.seat} on deal {index}: {phase.decision}"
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
