"""Where hands start: nothing known, some cards known, or some moves made as well."""

import warnings
from dataclasses import dataclass

from msgspec import Struct, structs

from clubs_sim.advice.sampler import Sampler
from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.engine import Engine
from clubs_sim.inputs.errors import InputError
from clubs_sim.model.chance import seeded
from clubs_sim.model.deal_text import TotalsLike, deal_text, set_totals, totals_text, upcard_text
from clubs_sim.model.game import Game
from clubs_sim.model.hand import Hand
from clubs_sim.model.options import Rules
from clubs_sim.model.views import as_known_to_mover
from clubs_sim.model.written_moves import MovesLike, checked_moves, play, play_all
from clubs_sim.runs.simulation import Source


class StartOptions(Struct, kw_only=True, omit_defaults=True):
    """What was known of the hands, in a standard form."""

    deal: str = ""
    upcard: str = ""
    moves: list[str] = []
    totals: list[int] = []

    def texts(self) -> dict[str, str]:
        """Those that were given, as they would be typed."""
        return {
            name: value if isinstance(value, str) else ", ".join(map(str, value))
            for name, value in structs.asdict(self).items()
            if value
        }

    def shown(self, game: Game, rules: Rules) -> dict[str, str]:
        """The same for a reader, who is also told how partners' totals add up."""
        texts = self.texts()
        if self.totals:
            texts["totals"] = totals_text(game, rules, self.totals)
        return texts


@dataclass(frozen=True)
class Start:
    hand: Hand
    options: StartOptions

    @classmethod
    def of(
        cls, hand: Hand, moves: MovesLike | None = None, totals: TotalsLike | None = None
    ) -> "Start":
        deal, upcard, listed = deal_text(hand), upcard_text(hand), checked_moves(moves)
        set_totals(hand, totals)
        if listed:
            hand.begin(listed if isinstance(listed, str) else listed[0][1])
            play_all(hand, listed)
            if hand.over:
                raise InputError("after these moves the hand is over; `replay` scores it")
        return cls._after(hand, deal, upcard)

    @classmethod
    def known_to_mover(cls, whole: Hand, totals: TotalsLike | None = None) -> "Start":
        """A hand in play, without the cards that the seat to move has not seen."""
        hand = Hand(whole.game, whole.rules, as_known_to_mover(whole.state))
        hand.moves, hand.history, hand.promised = whole.moves, whole.history, whole.promised
        hand.state.index_low = hand.state.index_high = hand.state.round = 0
        hand.state.player_at = whole.game.fresh_state(whole.rules).player_at
        set_totals(hand, totals)
        own = hand.copy()
        own.state.dealt = [
            cards * (seat == hand.state.seat) for seat, cards in enumerate(hand.state.dealt)
        ]
        return cls._after(hand, deal_text(own), upcard_text(own))

    @classmethod
    def _after(cls, hand: Hand, deal: str, upcard: str) -> "Start":
        moves = [text for _, text in hand.moves]
        totals = hand.per_seat("totals") if hand.state.in_game else []
        return cls(hand, StartOptions(deal=deal, upcard=upcard, moves=moves, totals=totals))

    def notes(self) -> list[str]:
        """On a suit that was said with the highest bid so far: the engine does not know of it."""
        ahead = self.hand.copy()
        while ahead.promised and not ahead.over and ahead.phase is ahead.game.phases[1]:
            play(ahead, ahead.game.advice.skipped_bid)
            if kept := ahead.promise_kept:
                return [
                    f"Seat {kept.seat}'s '{kept.phase.text(kept.move)}' counts only once the "
                    "auction is over, so these figures leave that choice to its strategy."
                ]
        return []

    def source(self, engine: Engine, seed: int) -> Source:
        for note in self.notes():
            warnings.warn(note, stacklevel=2)
        if self.hand.moves:
            return Sampler(engine, self.hand.state, seed)
        return Dealer(engine.game, engine.rules, seeded(self.hand.state, seed))


def to_first_turn(hand: Hand, seat: int) -> tuple[Hand, Hand, list[str]]:
    """With no moves given: where rollouts start, the seat's first turn, and what was assumed."""
    advice = hand.game.advice
    hand.begin()
    turn = hand.copy()
    if seat > 1 and turn.phase.shows_cards:
        raise InputError(
            f"there is no auction, and seat 1 leads; give the moves before seat {seat}'s"
        )
    while turn.state.seat != seat:
        play(turn, advice.skipped_bid)
    return turn if advice.skipped_bid_counts else hand, turn, [advice.skipped_note] * (seat > 1)
