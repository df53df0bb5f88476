"""A supply of deals for one position, each about as likely as all the moves so far make it.

So that few guesses are wasted, they already lean toward the cards that a pilot run found each seat
likely to hold. The deals that are kept always differ, and always weigh the same.
"""

import numpy as np

from clubs_sim.engine.batch import Batch, batches
from clubs_sim.engine.engine import Engine
from clubs_sim.hidden_cards.deal_sampling import MOST_CARDS
from clubs_sim.hidden_cards.evidence import Evidence, lines_of
from clubs_sim.hidden_cards.guessing import Guesser, tolerance_for
from clubs_sim.hidden_cards.likelihood import misfits
from clubs_sim.jobs.chunks import Workers
from clubs_sim.model.arrays import Ints
from clubs_sim.model.chance import Purpose, seeded
from clubs_sim.model.hand import Hand
from clubs_sim.stats.intervals import Doubles

PILOT_GUESSES = 4096
_LEAST_KEPT = 1 / 30
_LEANING_FROM = 1 / 60  # for a leaning, a seat's best guesses count as equal down to this share
_MOST_LEANING = 12.0
_DEALING_COST, _HEARING_COST = 0.08, 0.25  # in whole hands, before any move is heard


class LikelyDeals:
    def __init__(
        self, engine: Engine, hand: Hand, seed: int, workers: Workers, pilot: int = PILOT_GUESSES
    ) -> None:
        self._engine, self._workers = engine, workers
        self._prepare(hand, seed)
        played = self._moves / (engine.game.advice.moves_per_seat * engine.rules.players)
        self.played = min(played, 1.0)  # roughly, the share of the hand that is over
        self._leaning: Doubles | None = None
        self._guessed = 0
        if self._seats:
            cards, by_seat, _ = self._guesses(pilot)
            self._leaning = _leaning(self._leant_cards(cards), by_seat)
        cards, by_seat, luck = self._guesses(pilot)
        self._tolerance, self.kept = tolerance_for(by_seat.sum(axis=1), _LEAST_KEPT)
        self._cards = self._those_kept(cards, by_seat, luck)
        self._taken = 0

    def _prepare(self, hand: Hand, seed: int) -> None:
        self._guesser = Guesser(self._engine, [seeded(hand.state, seed, Purpose.CHOOSE)])
        self._seats = {made.seat for made in hand.history if hand.unknown_in(made.seat)}
        self._evidence = [Evidence([line]) for line in lines_of(hand, self._seats)]
        self._moves = len(hand.history)

    @property
    def cost(self) -> float:
        """Of one deal, in whole hands."""
        return (_DEALING_COST + (_HEARING_COST + self.played) * bool(self._seats)) / self.kept

    def take(self, count: int) -> tuple[Ints, Ints]:
        """The next deals: the cards of each pile, and a number for each."""
        while (lacking := count - len(self._cards)) > 0:
            wanted = int(np.clip(1.1 * lacking / self.kept, 1024, 2**18))
            self._cards = np.concatenate([self._cards, self._those_kept(*self._guesses(wanted))])
        cards, self._cards = self._cards[:count], self._cards[count:]
        self._taken += count
        return cards, np.arange(self._taken - count, self._taken)

    def hands(self, cards: Ints, numbers: Ints) -> Batch:
        """Those deals at the position, ready to play on."""
        return self._guesser.completed(0 * numbers, cards, numbers)

    def _those_kept(self, cards: Ints, by_seat: Doubles, luck: Doubles) -> Ints:
        return cards.compress(by_seat.sum(axis=1) + luck <= self._tolerance, axis=0)

    def _guesses(self, count: int) -> tuple[Ints, Doubles, Doubles]:
        size = int(np.clip(-(-count // self._workers.threads), 512, 8192))
        parts = self._workers.map(self._weighed, batches(self._guessed, count, size))
        cards, by_seat, luck = map(np.concatenate, zip(*parts, strict=True))
        self._guessed += count
        return cards, by_seat, luck

    def _weighed(self, first: int, count: int) -> tuple[Ints, Doubles, Doubles]:
        """Guesses, each seat's misfit less what the leaning has allowed for, and their luck."""
        indexes, which = np.arange(first, first + count), np.zeros(count, np.int64)
        hands, luck = self._guesser.proposed(which, indexes, which, self._leaning)
        cards = self._guesser.cards_in(hands)
        return cards, misfits(self._engine, hands, which, self._evidence) + self._leant(cards), luck

    def _leant_cards(self, cards: Ints) -> Ints:
        """Of some guesses, the piles that a leaning is for."""
        return cards

    def _leant(self, cards: Ints) -> Doubles:
        """[guess, seat]: the logarithm of how much likelier the leaning has made its cards."""
        found = np.zeros((len(cards), self._engine.rules.players))
        if self._leaning is not None:
            for seat in self._seats:
                found[:, seat - 1] = held(cards[:, seat - 1]) @ np.log(self._leaning[seat - 1])
        return found


def held(cards: Ints) -> Doubles:
    """[card set, card]: 1 where it holds the card."""
    octets = np.ascontiguousarray(cards, "<i8").view(np.uint8).reshape(-1, 8)
    return np.unpackbits(octets, axis=1, count=MOST_CARDS, bitorder="little").astype(float)


def _leaning(cards: Ints, by_seat: Doubles) -> Doubles:
    """[pile, card]: how much better the seat's moves are explained with the card than without."""
    leaning = np.ones((cards.shape[1], MOST_CARDS))
    for seat, misfit in enumerate(by_seat.T):
        weights = np.exp(np.minimum(np.quantile(misfit, _LEANING_FROM) - misfit, 0))
        holds, usual = held(cards[:, seat]), weights.mean()
        times, doubt = holds.sum(axis=0), 2 / usual  # a few imagined guesses that tell nothing
        with_it = (weights @ holds + doubt * usual) / (times + doubt)
        without = (weights @ (1 - holds) + doubt * usual) / (len(holds) - times + doubt)
        leaning[seat] = np.clip(with_it / without, 1 / _MOST_LEANING, _MOST_LEANING)
    return leaning.round(2)  # so that no last bit, which may differ by machine, changes a deal
