"""A hand that is set up from the table as it stands, and not from its moves."""

from collections.abc import Sequence
from itertools import combinations

from clubs_sim.cards.notation import as_list, cards_text
from clubs_sim.cards.sets import Cards, count, deck_of
from clubs_sim.inputs.errors import InputError, argument, quoted
from clubs_sim.inputs.names import counted
from clubs_sim.model.deal_text import TotalsLike, set_totals
from clubs_sim.model.game import Game
from clubs_sim.model.hand import Hand
from clubs_sim.model.move_words import MoveWords, Reading
from clubs_sim.model.options import Rules
from clubs_sim.model.parts import pile_cards, set_pile
from clubs_sim.model.phase import Made
from clubs_sim.model.situation import Facts, Layouts, Told, clash
from clubs_sim.model.state import FACE_DOWN, HandState
from clubs_sim.model.written_moves import checked_moves, play, play_all

_ANY_CARD = deck_of(54)


class RecalledHand(Hand):
    """Its history has the auction and the present trick, but nothing in between."""

    auction: Hand  # as it stood before the first card
    forgotten: list[int]  # the places of the bids in it that are only stand-ins
    layouts: Layouts  # as the present trick began, with its cards in their seats' hands
    trick: list[Made]
    states: list[HandState]  # each of the layouts, after those cards

    @classmethod
    def of(
        cls, game: Game, rules: Rules, facts: Facts, totals: TotalsLike | None
    ) -> "RecalledHand":
        told = Told(facts.cards("holding"), _trick(game, facts), facts.turn(game.decisions))
        if not told.holding:
            raise InputError(f"{argument('holding')} needs the cards that you hold now")
        auction, forgotten = _auction(game, rules, facts, told, totals)
        hand = cls(game, rules, auction.copy().state)
        hand.auction, hand.forgotten = auction, forgotten
        hand.layouts = game.situation.lay_out(hand.state, facts, told)
        hand.states = [hand._after(start, told.trick) for start in hand.layouts.states]
        hand._keep_those_that_fit(facts)
        hand.state, hand.promised = hand.states[0], auction.promised
        hand.history = [*auction.history, *hand.trick]
        hand.moves = [(s, game.phase_by_flag[flag].text(m)) for flag, s, m in hand.history]
        if hand.state.seat != facts.seat:
            how = f"it is for seat {hand.state.seat} to {hand.phase.decision}"
            raise clash("bids", "seat", f"after these bids {how}")
        if told.turn not in ("", hand.phase.decision):
            name = "trick" if told.trick else "bids"
            raise clash(name, "turn", f"it is your turn to {hand.phase.decision}")
        return hand

    def unknown_in(self, seat: int) -> int:
        return self.layouts.sizes[seat - 1] - count(self.state.dealt[seat])

    def _after(self, start: HandState, moves: Sequence[int]) -> HandState:
        """The trick's cards are also added to `start`."""
        hand = Hand(self.game, self.rules, start).copy()
        self.game.begin_turn(hand.state)
        for move in moves:
            if not hand.phase.is_play:
                raise clash("trick", "bids", f"seat {hand.state.seat} is to {hand.phase.decision}")
            for state in start, hand.state:
                state.dealt[hand.state.seat] |= move & _ANY_CARD & ~state.picked_up
            self.game.begin_turn(hand.state)
            if reason := hand.phase.foul(hand.state, move):
                raise InputError(f"{argument('trick')}: {hand.phase.text(move)}: {reason}")
            # Not `make`, which would go on to swap the jokers about.
            hand.history.append(Made(hand.state.phase, hand.state.seat, move))
            hand.phase.apply(hand.state, move)
        self.trick = hand.history
        return hand.state

    def _keep_those_that_fit(self, facts: Facts) -> None:
        lacks = [self._lack(state) for state in self.states]
        if all(lacks):
            other = next(name for name in ("gone", "known", "melds", "holding") if name in facts)
            raise clash("void" if "void" in facts else "trick", other, lacks[0])
        kept = [place for place, lack in enumerate(lacks) if not lack]
        self.states, layouts = [self.states[place] for place in kept], self.layouts
        self.layouts = layouts._replace(
            states=[layouts.states[place] for place in kept],
            also_dealt=layouts.also_dealt and [layouts.also_dealt[place] for place in kept],
        )

    def _lack(self, state: HandState) -> str:
        """Why the hidden cards cannot be shared out, by Hall's theorem; or nothing."""
        game, piles = self.game, self.game.deck.piles(self.rules)
        placed = sum(pile_cards(state, pile) for pile in piles)
        hidden = deck_of(game.deck.size(self.rules)) & ~placed & ~state.seen
        needs = {s: n - count(state.dealt[s]) for s, n in enumerate(self.layouts.sizes, 1)}
        needs[self.rules.players] -= state.laid_away == FACE_DOWN  # which may be of any suit
        for size in range(1, self.rules.players + 1):
            for seats in combinations(needs, size):
                barred = _ANY_CARD
                for seat in seats:
                    barred &= game.inference.cannot_hold(state, piles[seat - 1])
                if (needed := sum(map(needs.__getitem__, seats))) > count(hidden & ~barred):
                    who = f"seat{'s' if size > 1 else ''} {' and '.join(map(str, seats))}"
                    left = cards_text(hidden & ~barred) or "none"
                    return f"{who} must hold {counted(needed, 'card')}, but could have only: {left}"
        return ""


def _trick(game: Game, facts: Facts) -> list[int]:
    given = facts.given.get("trick", "")
    if not isinstance(given, str):
        if (cards := as_list(given)) is None or isinstance(given, set | frozenset):
            raise InputError(f"{argument('trick')} is cards in their order, not {quoted(given)}")
        given = ", ".join(map(str, cards))
    words, view, moves = MoveWords(given), game.layout.state(), list[int]()
    phase = next(phase for phase in game.phases if phase.is_play)
    while words:
        words.begin_move()
        try:
            if (reading := phase.read(words, view)) is None:
                raise InputError(f"{quoted(words.this_move())} is not a card")
        except InputError as error:
            raise InputError(f"{argument('trick')}: {error}") from None
        card: Cards = facts.cards("trick", cards_text(reading.move & _ANY_CARD))
        moves.append(reading.move & ~_ANY_CARD | card)
        view.trick |= card
    return moves


def _auction(
    game: Game, rules: Rules, facts: Facts, told: Told, totals: TotalsLike | None
) -> tuple[Hand, list[int]]:
    """The moves before the first card, made through the rules, and the places of stand-ins."""
    hand, forgotten = Hand.dealt(game, rules, []), []
    set_totals(hand, totals)
    hand.state.dealt[facts.seat] = told.holding
    for pile in game.deck.piles(rules)[rules.players :]:
        # One that the dealer can take may be among the other facts too.
        card = facts.parsed(pile.field) if game.discarding else facts.cards(pile.field)
        set_pile(hand.state, pile, card)
        hand.state.dealt[facts.seat] &= ~card
        if count(card) > 1:
            raise InputError(f"the {pile.field} is one card, not {cards_text(card)}")
    game.situation.before_bids(hand.state, facts)
    hand.begin()
    text = facts.bids
    if not text.strip() and not told.trick and facts.seat > 1 and not hand.phase.is_play:
        text = "?" * (facts.seat - 1) if game.situation.open_bids else "pass " * (facts.seat - 1)
        facts.notes.append(game.advice.skipped_note.replace("moves", "bids"))
    try:
        for place, part in enumerate(text.split("?")):
            if place:
                if hand.state.seat == facts.seat and game.situation.open_bids:
                    raise InputError("advice needs your own bid")
                forgotten.append(len(hand.history))
                play(hand, game.advice.skipped_bid)
            play_all(hand, checked_moves(part))
    except InputError as error:
        raise InputError(f"{argument('bids')}, {error}") from None
    if hand.state.seen:
        raise InputError(f"{argument('bids')} has a card; give those in {argument('trick')}")
    while not hand.over and (move := game.situation.next_move(hand.state, facts, told)) is not None:
        hand.attempt(Reading(move))
    if hand.over:
        raise clash("dropped" if "dropped" in facts else "bids", "seat", "the hand is over")
    return hand, forgotten
