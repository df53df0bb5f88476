"""The rows of a bid table: for some kinds of hand in one seat, play out each bid and pick the best.

The seat's hand is drawn from its kind, the other cards are dealt at random, and the earlier seats
bid as they like. Whatever bid they leave to beat decides the row that the deal counts for, so each
row sees just the hidden cards that go with its auction.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from clubs_sim.advice.race import Gaps, Look, race, scattered_gaps
from clubs_sim.bid_cards.seats import RARE, CardSeat
from clubs_sim.cards.sets import deck_of
from clubs_sim.engine.batch import Batch, batches
from clubs_sim.engine.dealing import Dealer
from clubs_sim.model.arrays import Flags, Ints
from clubs_sim.model.chance import Purpose
from clubs_sim.model.parts import WALKOVER, set_pile
from clubs_sim.stats.intervals import Doubles, Z

SUMS = ("samples", "points", "points_squares", "gain", "gain_squares", "win", "win_squares")
FLAGS = ("has_bid", "made", "extra", "walkover")

_SURE = 2.2  # standard errors by which a candidate must trail to be dropped
_SCHEDULE = [Look(share, bar=-_SURE) for share in (0.06, 0.2, 0.5, 1.0)]  # of a row's samples
_FIRST_LOOK = 24  # samples, at the least
_UNSEEN_GAP = 40  # in ties: the gap of one more sample, in case all so far happen to agree
_DEALS_PER_TASK = 1 << 26


class Weighed(NamedTuple):
    """Arrays over rows, which are [kind of hand * bids to beat], and most then over candidates."""

    allowed: Flags
    gaps: Doubles  # to the best, in points or their like; 0 without samples
    errors: Doubles
    spreads: Doubles
    flags: Doubles  # [FLAGS, row, candidate]
    samples: Ints  # of a row
    often: Doubles  # the share of its kind's auctions that a row has

    def choice(self, expected: Ints, doubt: float) -> Ints:
        """The best, if it leads the expected one by so many standard errors."""
        holds = (self.gaps + doubt * self.errors)[np.arange(len(expected)), expected] >= 0
        return np.where(holds, expected, np.where(self.allowed, self.gaps, -np.inf).argmax(axis=1))

    def merged(self, lines: int) -> "Weighed":
        """With every so many rows as one."""

        def mean(values: Doubles, power: int = 1) -> Doubles:
            weighted = values * self.often[:, None] ** power
            return np.asarray(
                weighted.reshape(*values.shape[:-2], -1, lines, values.shape[-1]).sum(-2)
            )

        gaps, errors = mean(self.gaps), np.sqrt(mean(self.errors**2, 2))
        samples, gaps = (
            self.samples.reshape(-1, lines).sum(axis=1),
            gaps - gaps.max(axis=1)[:, None],
        )
        figures = gaps, errors, mean(self.spreads), mean(self.flags), samples
        return Weighed(self.allowed[::lines], *figures, np.ones(len(samples)))

    def close(self, tie: float) -> Flags:
        return np.asarray((self.allowed & (self.gaps + Z * self.errors > -tie)).sum(axis=1) > 1)

    def bolder(self, choice: Ints, price: float) -> Ints:
        """The riskiest candidate that costs little."""
        cheap = self.allowed & (
            self.gaps >= self.gaps[np.arange(len(choice)), choice, None] - price
        )
        riskiest = np.where(cheap, self.spreads, -1).argmax(axis=1)
        return np.where(self.samples >= _FIRST_LOOK, riskiest, choice)


@dataclass(frozen=True)
class RowTask:
    seat: CardSeat
    number: int  # gives the task its own deals
    draw: Callable[[Ints, np.random.Generator], Ints]  # a hand of each given kind
    quota: Ints  # [kind]: how many deals one row may use
    allowed: Flags  # [row, candidate]; candidate 0 is the baseline
    by_context: bool = False  # whether rows are by context, in place of the bid to beat

    def weigh(self, least: int = 0) -> Weighed:
        """Race the candidates of each row that gets at least so many samples."""
        count, width = self.allowed.shape
        hands, rows, often = self._positions(Purpose.CHOOSE, self.allowed.sum(axis=1) > 1)
        sizes, places = np.bincount(rows, minlength=count), _places_among_equals(rows)
        values = np.full((width, hands.size), np.nan)
        flags, unplayed = np.zeros((len(FLAGS), count * width)), sizes[rows] >= least
        unseen = self.seat.engine.game.bid_card.close * _UNSEEN_GAP

        def sample(running: Flags, share: float) -> Gaps:
            due = unplayed & (places < np.maximum(share * sizes, _FIRST_LOOK)[rows])
            due &= (running.sum(axis=1) > 1)[rows]
            unplayed[due] = False
            lanes, candidates = np.nonzero(running[rows] & due[:, None])
            values[candidates, lanes], _, _, *found = self._play(hands, lanes, candidates)
            cells = rows[lanes] * width + candidates
            flags[:] += [np.bincount(cells, flag, count * width) for flag in found]
            own = scattered_gaps(values, rows, count)
            best = np.where(running, own.means, -np.inf).argmax(axis=1)
            gaps = scattered_gaps(values - values[best[rows], np.arange(len(rows))], rows, count)
            spreads = np.hypot(gaps.spreads, unseen / np.sqrt(own.samples + 1))
            return Gaps(gaps.means, spreads, own.samples)

        _, seen = race(self.allowed, _SCHEDULE, sample)
        gaps, spreads = seen[-1], scattered_gaps(values, rows, count).spreads
        shares = flags.reshape(-1, count, width) / np.maximum(gaps.samples, 1)
        samples = gaps.samples.max(axis=1).astype(np.int64)
        return Weighed(self.allowed, gaps.means, gaps.errors, spreads, shares, samples, often)

    def report(self, choice: Ints, with_baseline: bool = True) -> dict[str, Doubles]:
        """For each row, SUMS and FLAGS over a sample that had no part in the choice."""
        hands, rows, _ = self._positions(Purpose.REPORT, self.allowed.sum(axis=1) > 0)
        _, points, win, *flags = self._play(hands, np.arange(hands.size), choice[rows])
        gains = np.zeros((2, hands.size))
        if with_baseline:
            other = np.flatnonzero(((choice != 0) & self.allowed[:, 0])[rows])
            gains[:, other] = (points[other], win[other]) - self._play(hands, other, 0 * other)[1:3]
        powers = [each**power for each in (points, *gains) for power in (1, 2)]
        columns = zip(SUMS + FLAGS, [np.ones_like(points), *powers, *flags], strict=True)
        return {name: np.bincount(rows, each, len(choice)).astype(float) for name, each in columns}

    def _positions(self, purpose: Purpose, wanted: Flags) -> tuple[Batch, Ints, Doubles]:
        """Hands at the seat's turn to bid; each one's row; and how often each row came up."""
        contexts = len(wanted) // len(self.quota)
        room = (self.quota.repeat(contexts) * wanted).reshape(-1, contexts)
        borrowed, met = (np.arange(contexts) == 0) & self.seat.timid, np.zeros((2, len(wanted)))
        parts = [
            *self._deal_for(room * ~borrowed, purpose, False, met[0]),
            *self._deal_for(room * borrowed, purpose, True, met[1]),
        ]
        by_kind = met[0].reshape(room.shape)
        often = np.maximum(by_kind / np.maximum(by_kind.sum(axis=1)[:, None], 1), RARE * borrowed)
        rows = np.concatenate([rows for _, rows in parts])
        return Batch.joined([hands for hands, _ in parts]), rows, often.ravel()

    def _deal_for(
        self, room: Ints, purpose: Purpose, timid: bool, met: Doubles
    ) -> Iterator[tuple[Batch, Ints]]:
        """Hands and their rows, until `room[kind, bid to beat]` is filled or the deals run out."""
        seat, state = self.seat, self.seat.state(purpose)
        game, rules = seat.engine.game, seat.engine.rules
        piles, rounds = game.deck.piles(rules), game.bid_card.rounds
        drawn = [piles[seat.number - 1], *(piles[-1:] if rounds else [])]
        for pile in drawn:  # the dealer needs only their sizes
            set_pile(state, pile, deck_of(pile.size))
        dealer, number, left = Dealer(game, rules, state), 2 * self.number + timid, room.flatten()
        auction = game.bid_card.auction
        deals = auction.deals_for(self.quota, seat.number) if auction else self.quota
        deals = deals * seat.deals_a_turn
        kinds = np.repeat(np.arange(len(room)), deals * (room.sum(axis=1) > 0) // (1 + timid))
        hands = self.draw(kinds, np.random.default_rng([seat.seed, int(purpose), number]))
        cards = rounds.piles(hands) if rounds else (hands,)
        yield dealer.undealt(0, 0), kinds[:0]
        for first, size in batches(0, len(kinds)):
            batch = dealer.undealt(number * _DEALS_PER_TASK + first, size)
            for pile, each in zip(drawn, cards, strict=True):
                batch[pile.field, pile.seat] = each[first : first + size]
            lanes = seat.to_bid(dealer.deal_into(batch), timid)
            line = seat.contexts(batch) if self.by_context else seat.to_beat(batch)
            rows = kinds[first + lanes] * room.shape[1] + line[lanes]
            kept, counts = (
                _places_among_equals(rows) < left[rows],
                np.bincount(rows, None, len(left)),
            )
            left -= counts
            met += counts
            yield batch.take(lanes[kept]), rows[kept]

    def _play(self, hands: Batch, lanes: Ints, candidates: Ints) -> Doubles:
        """[measure, lane]: the value, the points, the chance of winning, and then FLAGS."""
        game, seat = self.seat.engine.game, self.seat.number
        measures, dealt = np.zeros((3 + len(FLAGS), len(lanes))), hands["dealt", seat]
        if rounds := game.bid_card.rounds:
            is_dealer = hands["seat"] == hands.players
            dealt = rounds.packed(dealt, hands["upcard"], 0 * dealt + self.seat.round, is_dealer)
        for first, size in batches(0, len(lanes)):
            part = slice(first, first + size)
            moves = game.bid_card.moves(dealt[lanes[part]], candidates[part])
            batch, value, win = self.seat.play(hands, lanes[part], moves)
            flags = game.bid_card.outcome(batch, seat)
            measures[:-1, part] = value, batch["points", seat], win, *flags
            if walkover := game.advice.aspects.get(WALKOVER):
                measures[-1, part] = walkover.measure(batch, seat)
        return measures


def _places_among_equals(keys: Ints) -> Ints:
    order = np.argsort(keys, kind="stable")
    places = np.empty_like(order)
    places[order] = np.arange(len(keys)) - np.searchsorted(keys[order], keys[order])
    return places
