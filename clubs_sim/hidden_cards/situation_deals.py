"""The likely deals of a hand whose earlier tricks are not known move by move.

What each seat holds now is proposed as for any position, and made up to a hand as dealt. That is
weighed by the bids. Where cards leave the game, the assumed players then play the earlier tricks,
as far as the facts leave them a choice, and are weighed by how near they come to the tricks won.
Last come the cards of the present trick.
"""

from itertools import islice
from math import comb

import numpy as np

from clubs_sim.cards.notation import each_card
from clubs_sim.cards.sets import deck_of
from clubs_sim.engine.batch import Batch
from clubs_sim.hidden_cards.deal_sampling import MOST_CARDS, deal_hidden
from clubs_sim.hidden_cards.discards import taken_back
from clubs_sim.hidden_cards.evidence import Evidence, Line, lines_of
from clubs_sim.hidden_cards.guessing import Guesser
from clubs_sim.hidden_cards.likelihood import misfits
from clubs_sim.hidden_cards.likely_deals import LikelyDeals, held
from clubs_sim.hidden_cards.recalled import RecalledHand
from clubs_sim.model.arrays import Ints
from clubs_sim.model.chance import Purpose, seeded
from clubs_sim.model.hand import Hand
from clubs_sim.model.state import UNDECIDED, HandState
from clubs_sim.stats.intervals import Doubles

# Misfits: for not following suit, for a trick that goes to the wrong seat, and for a seat that
# has not shown out as it was seen to. They are finite, so that some guess is always the best.
_REVOKE, _WRONG_TRICK, _UNSHOWN = 4.0, 4.0, 2.0
_GUESSING_COST, _PLAYING_COST = 0.4, 5.0  # in whole hands; the second is for all of one
_WAYS_TO_CHOOSE = np.array([[max(comb(n, k), 1) for k in range(8)] for n in range(8)])
_WAY, _INDEX = -2, -1  # a guess is the piles as dealt, as they are now, and these two columns


class SituationDeals(LikelyDeals):
    def _prepare(self, hand: Hand, seed: int) -> None:
        assert isinstance(hand, RecalledHand)
        self._hand, engine, sizes = hand, self._engine, hand.layouts.sizes

        def choosing(states: list[HandState]) -> Guesser:
            chosen = [seeded(state, seed, Purpose.CHOOSE) for state in states]
            for state in chosen:
                state.moves_made = 0
            return Guesser(engine, chosen, sizes=sizes)

        self._guesser, self._starts = choosing(hand.states), choosing([*hand.layouts.states])
        self._piles = hand.game.deck.piles(hand.rules)
        self._spent = np.array(hand.layouts.spent or [0] * hand.rules.players)
        # One fewer for a dealer who has played the upcard, which it was not dealt.
        self._lacking = np.array([p.size - n for p, n in zip(self._piles, sizes, strict=False)])
        seats = range(1, hand.rules.players + 1)
        self._seats = {s for s in seats if hand.unknown_in(s) or self._spent[s - 1]}
        lines = lines_of(hand.auction, self._seats)
        lines[0] = Line(
            lines[0].moves, [t and n not in hand.forgotten for n, t in enumerate(lines[0].telling)]
        )
        self._evidence = [Evidence([line]) for line in lines]
        self._trick = [Evidence([Line(hand.trick, [True] * len(hand.trick))])]
        plays = sum(hand.per_seat("tricks")) * hand.rules.players + len(hand.trick)
        self._moves = len(hand.auction.history) + plays

    @property
    def cost(self) -> float:
        playing = _PLAYING_COST * self.played * bool(self._spent.any())
        return (_GUESSING_COST + playing) / self.kept

    def hands(self, cards: Ints, numbers: Ints) -> Batch:
        batch = self._at(self._guesser, cards, numbers)
        if self._hand.forgotten and self._engine.game.situation.open_bids:
            batch["bids"] = self._after_auction(cards[:, : len(self._piles)], cards[:, _INDEX])[
                "bids"
            ]
        return batch

    def _at(self, guesser: Guesser, cards: Ints, numbers: Ints) -> Batch:
        dealt, now = np.split(cards[:, :_WAY], 2, axis=1)
        batch = guesser.completed(cards[:, _WAY], dealt if self._spent.any() else now, numbers)
        if self._spent.any():
            batch["seen"] = batch["seen"] | (dealt & ~now).sum(axis=1)
            self._engine.refresh(batch)
        return batch

    def _weighed(self, first: int, count: int) -> tuple[Ints, Doubles, Doubles]:
        indexes = np.arange(first, first + count)
        ways = indexes // 64 % len(self._hand.states)  # in runs, which are quicker to deal
        hands, luck = self._guesser.proposed(ways, indexes, 0 * ways, self._leaning)
        now = self._guesser.cards_in(hands)
        if self._spent.any():
            dealt = self._with_spent(hands, now)
            by_seat = self._leant(now | dealt & self._hand.layouts.states[0].seen)
        else:
            dealt, by_seat = self._resized(hands, now, ways), self._leant(now)
        self._guesser.fill(hands, dealt)
        by_seat += misfits(self._engine, hands, 0 * ways, self._evidence)
        if self._spent.any():
            now, misfit = self._after_tricks(dealt, indexes)
            by_seat += misfit
        cards = np.column_stack([dealt, now, ways, indexes])
        if self._hand.trick:
            hands = self._at(self._starts, cards, indexes)
            by_seat += misfits(self._engine, hands, 0 * ways, self._trick)
        return cards, by_seat, luck

    def _leant_cards(self, cards: Ints) -> Ints:
        return np.split(cards[:, :_WAY], 2, axis=1)[0 if self._spent.any() else 1]

    def _with_spent(self, streams: Batch, now: Ints) -> Ints:
        """The cards that are known to be gone go to the seats, and then enough others."""
        start, seats = self._hand.layouts.states[0], slice(len(self._spent))
        gone = start.seen & ~start.picked_up
        # Cards that are not gone stand for the forgotten ones, while the rest lean to their seats.
        forgotten = self._lacking.sum() - gone.bit_count()
        blanks = sum(islice(each_card(deck_of(MOST_CARDS - 2) & ~gone), forgotten))
        leaning = (
            np.ones((len(self._spent), MOST_CARDS))
            if self._leaning is None
            else self._leaning[seats]
        )
        spent, one = np.zeros((len(now), len(self._spent)), np.int64), self._lacking[None]
        streams["round"] = streams["round"] + 1
        leaning = np.where(held(np.array([gone])) > 0, leaning, 1.0)
        deal_hidden(streams, 0 * now[:, 0], np.array([gone | blanks]), one, 0 * one, spent, leaning)
        left = deck_of(self._engine.game.deck.size(self._hand.rules)) & ~gone
        left &= ~np.bitwise_or.reduce(now, axis=1)
        dealt = now.copy()
        dealt[:, seats] |= spent & gone | _drawn(streams, left, *np.bitwise_count(spent & blanks).T)
        return dealt

    def _resized(self, streams: Batch, now: Ints, ways: Ints) -> Ints:
        """For each seat by itself: some of the cards that it has, or those and some others."""
        game, also, dealt = self._engine.game, self._hand.layouts.also_dealt, now.copy()
        jokers = game.deck.twins.cards if game.deck.twins else 0
        others = deck_of(game.deck.size(self._hand.rules)) & ~jokers
        for seat in range(1, self._hand.rules.players + 1) if also else ():
            has = now[:, seat - 1] | np.array(also)[ways, seat - 1]
            size = self._piles[seat - 1].size
            is_more = np.bitwise_count(has) > size
            kept, choices = np.where(is_more, has & jokers, has), np.where(is_more, has, ~has)
            lacking = size - np.bitwise_count(kept).astype(np.int64)
            dealt[:, seat - 1] = kept | _drawn(streams, choices & others, lacking)[:, 0]
        return dealt

    def _after_auction(self, dealt: Ints, indexes: Ints) -> Batch:
        hand, engine = self._hand, self._engine
        hands = self._guesser.before_first_move(dealt, indexes)
        discards = taken_back(hands)
        moves = zip(enumerate(hand.auction.history), engine.turns(hands), strict=False)
        for (place, made), phase in moves:
            if place in hand.forgotten and engine.game.situation.open_bids:
                engine.ask(hands, phase)
            else:
                hands["move"] = discards if phase.is_secret else made.move
        if hand.auction.history:  # the last is still to be made
            engine.step(hands, phase)
        return hands

    def _after_tricks(self, dealt: Ints, indexes: Ints) -> tuple[Ints, Doubles]:
        """Each seat keeps the cards that it is known to have, and plays those that it has not."""
        hand, engine, start = self._hand, self._engine, self._hand.layouts.states[0]
        seats, tricks, hands = (
            slice(len(self._spent)),
            self._spent.max(),
            self._after_auction(dealt, indexes),
        )
        barred = [engine.game.inference.cannot_hold(hand.state, p) for p in self._piles[seats]]
        kept = sum(start.dealt) | start.picked_up & (hand.state.hand | hand.state.trick)
        due = (np.array([0, *barred]) | start.seen) & ~kept
        # A deal was proposed as often as there are ways to choose the cards that it has played.
        own = dealt[:, seats] & ~hands["laid_away"][:, None]
        free = np.bitwise_count(own & ~due[1:] & ~kept)
        chosen = np.maximum(self._lacking - np.bitwise_count(own & due[1:]), 0)
        misfit = np.log(_WAYS_TO_CHOOSE[free, chosen])
        playing = np.count_nonzero(self._spent)
        for number, phase in enumerate(engine.turns(hands)):
            if number == tricks * playing:
                break
            cards, legal, movers = hands["hand"], hands["legal"], hands["seat"]
            must = cards & due[movers]
            spare = np.where(
                np.bitwise_count(must) >= tricks - number // playing, must, cards & ~kept
            )
            misfit[np.arange(hands.size), movers - 1] += _REVOKE * (spare & legal == 0)
            hands["legal"] = spare = np.where(spare & legal, spare & legal, spare)
            hands["move"] = np.where(spare & spare - 1, UNDECIDED, spare)
            engine.ask(hands, phase)
            move = hands["move"]
            hands["move"] = np.where(move & ~spare, spare & -spare, move)
        wrong = np.abs(hands["tricks"] - start.tricks[1:][seats]) / 2
        wrong[:, start.leader - 1] += (hands["seat"] != start.leader) & ~wrong.any(axis=1)
        unshown = np.bitwise_count(~hands["shown_out"] & start.shown_out[1:][seats])
        return dealt & ~hands["seen"][:, None], misfit + _WRONG_TRICK * wrong + _UNSHOWN * unshown


def _drawn(streams: Batch, choices: Ints, *counts: int | Ints) -> Ints:
    """[guess, pile]: so many of each guess's own choices. Every call takes fresh random bits."""
    streams["round"] = streams["round"] + 1
    missing = np.column_stack([0 * choices + count for count in counts])
    piles = np.zeros_like(missing)
    deal_hidden(streams, np.arange(len(choices)), choices, missing, 0 * missing, piles)
    return piles
