"""The deals that pass a condition, and in which the players would have begun with some moves.

Each numbered hand has a stream of guesses of its own, and takes the first that is kept. So it does
not matter how many are tried at once, or on which thread.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from clubs_sim.engine.batch import BATCH_HANDS, Batch
from clubs_sim.engine.engine import Engine
from clubs_sim.engine.stopping import checkpoint, interruptible
from clubs_sim.hidden_cards.conditions import Condition, TextCondition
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

# Without one that passes among so many deals, a condition is refused.
_MOST_SIFTED, _MOST_TESTED = 10**8, 10**7  # in compiled code, and in Python
_SIFTED_AT_ONCE = 2**21
_PILOT_ROWS = 128  # of a list of deals
_MOST_ATTEMPTS = 2**31  # for one hand; their number must fit in a word


class Tested(NamedTuple):
    """How many deals a condition was put to, and how many of them passed."""

    deals: int = 0
    passed: int = 0


class _Guessed(NamedTuple):
    """Places count through the guesses of one hand after another."""

    uncounted: Ints  # the places of those that were dropped to keep the deal fair
    places: Ints  # of those that passed the condition
    cards: Ints  # [place, pile]
    is_kept: Flags
    departures: Ints  # where each first departs from the moves


class Sampler:
    """Keeps a guess only if it fits exactly. It refuses what is too rare."""

    def __init__(
        self,
        engine: Engine,
        state: HandState,
        lines: Sequence[Line],
        seed: int,
        hands: int,
        condition: Condition | None = None,
        known: Ints | None = None,
        name_of: Callable[[int], str] | None = None,
    ) -> None:
        """`hands` is how many deals will be asked for in all.

        For a list of deals, `known` [row, pile] has their cards, equally many in each row, and
        `name_of` names a row.
        """
        self._engine, self._condition, self._name_of = engine, condition, name_of
        self._lines = [line for line in lines if any(line.telling)]
        self._evidence = [Evidence([line]) for line in self._lines]
        telling = (m.seat for line in lines for m, tells in zip(*line, strict=True) if tells)
        self._slowness = max((engine.players[seat - 1].slowness for seat in telling), default=1)
        self.guesser = Guesser(engine, [seeded(state, seed)], known)
        self._is_sifted = isinstance(condition, TextCondition) and self.guesser.can_sift
        self._most_tested = _MOST_SIFTED if self._is_sifted else _MOST_TESTED
        few = None if known is None else known[:: -(-len(known) // _PILOT_ROWS)]
        pilot = Guesser(engine, [seeded(state, seed, Purpose.PILOT)], few)
        self._passing, self._kept = self._shares_kept(pilot, hands)

    def deal(self, first: int, hands: int) -> Batch:
        return self.tested(first, hands)[0]

    def tested(self, first: int, hands: int) -> tuple[Batch, Tested]:
        which, indexes = np.zeros(hands, np.int64), first + np.arange(hands)
        cards, tested = self.drawn(which, indexes)
        return self.guesser.completed(which, cards, indexes), tested

    def drawn(self, which: Ints, indexes: Ints) -> tuple[Ints, Tested]:
        """For each index, the cards of the first of its own guesses that is kept."""
        if not (self._condition or self._evidence) and self.guesser.can_sift:
            hands, is_out = self.guesser.shuffled(which, indexes, 0 * indexes)
            if not is_out.any():
                return self.guesser.cards_in(hands), Tested()
        waiting, tried = np.arange(len(indexes)), np.zeros(len(indexes), np.int64)
        found, deals, passed = np.zeros_like(self.guesser.known[which]), 0, 0
        least = min(512 // self._slowness / self._passing, BATCH_HANDS) if self._kept < 1 else 1
        most = self._at_once(self._passing)
        while len(waiting):
            # Few attempts at a time waste little, but the last few indexes may as well have many.
            stuck = tried[waiting[0]]
            self._refuse_if_hopeless(which[waiting[0]], stuck)
            tries = int(np.clip(max(0.2 / self._kept, stuck / 8, least / len(waiting)), 1, most))
            some = waiting[: most // tries]
            guessed = self._guessed(self.guesser, which[some], indexes[some], tried[some], tries)
            kept = np.flatnonzero(guessed.is_kept)
            done, earliest = np.unique(guessed.places[kept] // tries, return_index=True)
            found[some[done]] = guessed.cards[kept[earliest]]
            if self._condition:
                counted = np.full(len(some), tries)
                counted[done] = guessed.places[kept[earliest]] % tries + 1
                if self._name_of:  # or those of a list that pass seldom would count for more
                    counted = np.minimum(counted, tried[some] == 0)
                deals += int(counted.sum()) - _among(guessed.uncounted, counted, tries)
                passed += _among(guessed.places, counted, tries)
            tried[some] += tries
            waiting = np.delete(waiting, done)
            checkpoint()
        return found, Tested(deals, passed)

    def _at_once(self, passing: float) -> int:
        """So many guesses, of which about a batch get as far as Python."""
        return int(min(BATCH_HANDS / passing, _SIFTED_AT_ONCE)) if self._is_sifted else BATCH_HANDS

    def _guessed(
        self, guesser: Guesser, which: Ints, indexes: Ints, attempts: Ints, tries: int
    ) -> _Guessed:
        """So many guesses for each index, from its attempt on."""
        condition = self._condition
        if isinstance(condition, TextCondition) and self._is_sifted:
            places = guesser.sifted(condition.allowed, which, indexes, attempts, tries)
        else:
            places = np.arange(len(indexes) * tries)
        uncounted = np.zeros(0, np.int64)
        if not len(places):
            return _Guessed(uncounted, places, guesser.known[:0], places > 0, places)
        own, later = np.divmod(places, tries)
        hands, is_out = guesser.shuffled(which[own], indexes[own], attempts[own] + later)
        if condition and not self._is_sifted:
            is_fair = np.ones(hands.size, bool) if guesser.can_sift else ~is_out
            passing = np.flatnonzero(condition.passes(hands) & is_fair)
            uncounted, places = places[~is_fair], places[passing]
            hands, is_out = hands.take(passing), is_out[passing]
        cards, departures = guesser.cards_in(hands), np.full(hands.size, FITS)
        if self._evidence:
            departures = first_departures(self._engine, hands, self._evidence)
        return _Guessed(uncounted, places, cards, (departures == FITS) & ~is_out, departures)

    @interruptible
    def _shares_kept(self, guesser: Guesser, hands: int) -> tuple[float, float]:
        """The shares of the guesses that pass the condition, and that are kept."""
        most = max(_PILOT_GUESSES // self._slowness, _FEWEST_PILOT_GUESSES)
        departures, tried, passed, fits, rows = [], 0, 0, 0, np.arange(len(guesser.known))
        while fits < _ENOUGH_FITS and passed < most and tried < self._most_tested:
            size = min(max(tried, 128), self._at_once((passed + 1) / (tried + 1)))
            tries = max(1, min(size, self._most_tested - tried) // len(rows))
            guessed = self._guessed(guesser, rows, rows, 0 * rows + tried // len(rows), tries)
            departures.append(guessed.departures[guessed.is_kept | (guessed.departures != FITS)])
            tried, passed = tried + tries * len(rows), passed + len(guessed.places)
            fits += int(guessed.is_kept.sum())
            checkpoint()
        if self._condition and not (passed if self._evidence else fits):
            raise InputError(
                f"none of {tried:,} trial deals passes '{self._condition.text}'; it cannot be met, "
                f"or is too rare. Cards that every deal must have go in {argument('deal')}"
            )
        if self._evidence:
            self._require_common_moves(np.concatenate(departures), passed, fits, hands)
        return passed / tried, fits / tried

    def _require_common_moves(self, departures: Ints, tried: int, fits: int, hands: int) -> None:
        affordable = _GUESSES_IN_ALL // self._slowness * fits // tried
        per_hand = max(_GUESSES_PER_HAND // self._slowness, _FEWEST_PER_HAND)
        if fits >= _FEWEST_FITS and (tried <= per_hand * fits or hands <= affordable):
            return
        if fits < _FEWEST_FITS:
            found, remedy = f"{fits or 'none'} of {tried:,} trial deals began so", "To have moves"
        else:
            found = f"only one deal in {_roughly(tried / fits):,} begins so"
            remedy = f"Ask for {_roughly(0.9 * affordable):,} hands at most; or to have moves"
        raise InputError(
            f"{self._rarest(departures)}: {found}. {remedy} made whatever "
            f"the cards, give them as {argument('impose')}, not as {argument('moves')}"
        )

    def _rarest(self, departures: Ints) -> str:
        """Names the move that the largest share of the guesses which got so far did not make."""
        moves = [made for line in self._lines for made in line.moves]
        failed = np.bincount(departures[departures != FITS], minlength=len(moves))
        reached = len(departures) - failed.cumsum() + failed
        flag, seat, move = moves[np.argmax(failed / (reached + 1))]
        name, phase = self._engine.players[seat - 1].name, self._engine.game.phase_by_flag[flag]
        return f"{name} in seat {seat} too seldom chooses '{phase.text(move)}'"

    def _refuse_if_hopeless(self, row: int, tried: int) -> None:
        """The pilot saw only some deals of a list, and one of them may never fit."""
        most = _PILOT_GUESSES / self._slowness / self._passing if self._evidence else np.inf
        most = max(min(most, self._most_tested), 100 / self._kept) if self._name_of else np.inf
        if tried >= min(most, _MOST_ATTEMPTS):
            wanted = [f"passes '{self._condition.text}'"] if self._condition else []
            wanted += [f"begins with these {argument('moves')}"] if self._evidence else []
            raise InputError(
                f"{self._name_of(row) if self._name_of else 'for one hand'}: none of "
                f"{_roughly(tried):,} trial deals {' and '.join(wanted)}; leave it out"
            )


def _among(places: Ints, counted: Ints, tries: int) -> int:
    """How many of the guesses at some places are among the first `counted` of their hand."""
    return int(np.count_nonzero(places % tries < counted[places // tries]))


def _roughly(number: float) -> int:
    return int(float(f"{number:.2g}"))
