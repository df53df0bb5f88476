"""The deals in which the players would have begun with some moves, numbered for a run to play."""

from collections.abc import Sequence

import numpy as np

from clubs_sim.engine.batch import BATCH_HANDS, Batch
from clubs_sim.engine.engine import Engine
from clubs_sim.engine.stopping import checkpoint, interruptible
from clubs_sim.hidden_cards.evidence import Evidence, Line
from clubs_sim.hidden_cards.guessing import Guesser
from clubs_sim.hidden_cards.likelihood import FITS, first_departures
from clubs_sim.inputs.errors import InputError, argument
from clubs_sim.model.arrays import Flags, Ints
from clubs_sim.model.chance import Purpose, seeded
from clubs_sim.model.state import HandState

# Counts of guesses, for players as quick as `strong`. Slower ones get fewer.
_PILOT_GUESSES, _FEWEST_PILOT_GUESSES = 2**21, 512
_GUESSES_PER_HAND, _FEWEST_PER_HAND = 2000, 10  # allowed in a run of any length
_GUESSES_IN_ALL = 10**8  # allowed in a short one
_FEWEST_FITS, _ENOUGH_FITS = 10, 30  # in the pilot


class Sampler:
    """Keeps a guess only if the players make the very moves. It refuses moves that are too rare."""

    def __init__(
        self, engine: Engine, state: HandState, lines: Sequence[Line], seed: int, hands: int
    ) -> None:
        """`hands` is how many deals will be asked for in all."""
        self._engine, self._evidence = engine, [Evidence([line]) for line in lines]
        self._guesser = Guesser(engine, [seeded(state, seed)])
        self._kept = self._share_kept(seeded(state, seed, Purpose.PILOT), lines, hands)

    def deal(self, first: int, hands: int) -> Batch:
        """For each index, the first of its own guesses that is kept."""
        waiting, tried = np.arange(hands), 0
        found = np.zeros((hands, self._guesser.missing.shape[1]), np.int64)
        least = 512 // self._slowness if self._kept < 1 else 1
        while len(waiting):
            # Few attempts at a time waste little, but the last few indexes may as well have many.
            tries = min(int(0.25 / self._kept), BATCH_HANDS // len(waiting))
            tries = max(1, tries, least // len(waiting))
            lanes, attempts = waiting.repeat(tries), np.tile(np.arange(tries) + tried, len(waiting))
            guesses, is_kept, _ = self._guessed(self._guesser, first + lanes, attempts)
            kept = np.flatnonzero(is_kept)
            done, earliest = np.unique(lanes[kept], return_index=True)
            found[done] = self._guesser.cards_in(guesses.take(kept[earliest]))
            waiting, tried = waiting[found[waiting, 0] == 0], tried + tries
            checkpoint()
        return self._guesser.completed(np.zeros(hands, np.int64), found, first + np.arange(hands))

    def _guessed(
        self, guesser: Guesser, indexes: Ints, attempts: Ints
    ) -> tuple[Batch, Flags, Ints]:
        """Guesses, whether they are kept, and where they first depart from the moves."""
        hands, is_out = guesser.shuffled(indexes, attempts)
        departures = first_departures(self._engine, hands, self._evidence)
        return hands, (departures == FITS) & ~is_out, departures

    @interruptible
    def _share_kept(self, state: HandState, lines: Sequence[Line], hands: int) -> float:
        asked = {made.seat for line in lines for made, tells in zip(*line, strict=True) if tells}
        self._slowness = max((self._engine.players[seat - 1].slowness for seat in asked), default=1)
        guesser, most = Guesser(self._engine, [state]), _PILOT_GUESSES // self._slowness
        departures, tried, fits = [], 0, 0
        while fits < _ENOUGH_FITS and tried < max(most, _FEWEST_PILOT_GUESSES):
            indexes = np.arange(tried, tried + min(max(tried, 128), BATCH_HANDS))
            _, is_kept, more = self._guessed(guesser, indexes, 0 * indexes)
            departures.append(more[is_kept | (more != FITS)])
            tried, fits = tried + len(indexes), fits + int(is_kept.sum())
        affordable = _GUESSES_IN_ALL // self._slowness * fits // tried
        per_hand = max(_GUESSES_PER_HAND // self._slowness, _FEWEST_PER_HAND)
        if fits >= _FEWEST_FITS and (tried <= per_hand * fits or hands <= affordable):
            return fits / tried
        if fits < _FEWEST_FITS:
            found, remedy = f"{fits or 'none'} of {tried:,} trial deals began so", "To have moves"
        else:
            found = f"only one deal in {_roughly(tried / fits):,} begins so"
            remedy = f"Ask for {_roughly(0.9 * affordable):,} hands at most; or to have moves"
        raise InputError(
            f"{self._rarest(lines, np.concatenate(departures))}: {found}. {remedy} made whatever "
            f"the cards, give them as {argument('impose')}, not as {argument('moves')}"
        )

    def _rarest(self, lines: Sequence[Line], departures: Ints) -> str:
        """Names the move that the largest share of the guesses which got so far did not make."""
        moves = [made for line in lines for made in line.moves]
        failed = np.bincount(departures[departures != FITS], minlength=len(moves))
        reached = len(departures) - failed.cumsum() + failed
        flag, seat, move = moves[np.argmax(failed / (reached + 1))]
        name, phase = self._engine.players[seat - 1].name, self._engine.game.phase_by_flag[flag]
        return f"{name} in seat {seat} too seldom chooses '{phase.text(move)}'"


def _roughly(number: float) -> int:
    return int(float(f"{number:.2g}"))
