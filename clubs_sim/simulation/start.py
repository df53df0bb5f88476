"""Where hands start: nothing known, some cards known, or some moves made as well."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec import Struct, structs

from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.engine import Engine
from clubs_sim.hidden_cards.conditions import Condition, WhereLike, parse_condition
from clubs_sim.hidden_cards.evidence import Line, lines_of
from clubs_sim.hidden_cards.sampler import Sampler
from clubs_sim.inputs.errors import IllegalMoveError, InputError, argument
from clubs_sim.inputs.numbers import parse_count
from clubs_sim.model.chance import seeded
from clubs_sim.model.deal_text import TotalsLike, deal_text, set_totals, totals_text, upcard_text
from clubs_sim.model.game import Game
from clubs_sim.model.hand import Hand
from clubs_sim.model.options import Rules
from clubs_sim.model.player import Player
from clubs_sim.model.state import FACE_DOWN
from clubs_sim.model.views import as_known_to_mover
from clubs_sim.model.written_moves import MovesLike, checked_moves, play, play_all
from clubs_sim.players.rollouts import keeping_promises
from clubs_sim.simulation.deal_reading import DealsLike, read_deals
from clubs_sim.simulation.hands import Simulation
from clubs_sim.simulation.listed_deals import DealList, ListSource, ListSummary

_MOST_REPEATS = 10**10


class StartOptions(Struct, kw_only=True, omit_defaults=True):
    """What was known of the hands, in a standard form."""

    deal: str = ""
    upcard: str = ""
    moves: list[str] = []
    impose: list[str] = []
    totals: list[int] = []
    where: str = ""
    where_version: str = ""  # of a function
    deals: ListSummary | None = None

    def texts(self) -> dict[str, str]:
        """Those that were given, as they would be typed."""
        return {
            name: value if isinstance(value, str) else ", ".join(map(str, value))
            for name, value in structs.asdict(self).items()
            if value and name not in ("where_version", "deals")
        }

    def shown(self, game: Game, rules: Rules) -> dict[str, str]:
        """The same for a reader, who is also told how partners' totals add up."""
        texts = self.texts()
        if self.deals:
            texts["deals"] = str(self.deals)
        if self.impose:
            texts["imposed"] = texts.pop("impose")
        if self.totals:
            texts["totals"] = totals_text(game, rules, self.totals)
        return texts


@dataclass(frozen=True)
class Start:
    hand: Hand
    options: StartOptions
    lines: Sequence[Line] = ()  # what the moves tell about the cards that were not given
    condition: Condition | None = None
    listed: DealList | None = None

    @classmethod
    def of(
        cls,
        hand: Hand,
        moves: MovesLike | None = None,
        totals: TotalsLike | None = None,
        impose: MovesLike | None = None,
        where: WhereLike | None = None,
        deals: DealsLike | None = None,
        repeats: object = 1,
    ) -> "Start":
        condition, times = parse_condition(hand.game, hand.rules, where), _repeats(repeats, deals)
        given = None if deals is None else read_deals(hand, deals)
        deal, upcard = deal_text(hand), upcard_text(hand)
        made, imposed = checked_moves(moves), checked_moves(impose)
        seats = {seat for seat in range(1, hand.rules.players + 1) if hand.unknown_in(seat)}
        set_totals(hand, totals)
        if first := made or imposed:
            hand.begin(first if isinstance(first, str) else first[0][1])
        play_all(hand, made)
        lines, options = lines_of(hand, seats), _options(hand, deal, upcard)
        try:
            play_all(hand, imposed)
        except IllegalMoveError as error:
            raise IllegalMoveError(f"{argument('impose')}, {error}") from None
        if hand.over:
            raise InputError("after these moves the hand is over; `replay` scores it")
        unseen = [n for n, made in enumerate(hand.history) if made.move == FACE_DOWN]
        if hand.game.discarding and unseen and (given or unseen[0] >= len(options.moves)):
            name = argument("deals" if given else "impose")
            raise InputError(f"with {name}, name the dealer's discard, or stop before it")
        options.impose = _texts(hand)[len(options.moves) :]
        listed = DealList.of(given, times, hand, condition) if given else None
        options.deals = listed.summary if listed else None
        if condition:
            options.where, options.where_version = condition.text, condition.version
        return cls(hand, options, lines, condition, listed)

    def hands(self, asked: object, first: int, usual: int) -> int:
        """How many to play."""
        count = None if asked is None else parse_count(asked, "hands")
        return self.listed.hands(count, first) if self.listed else count or usual

    @classmethod
    def known_to_mover(cls, whole: Hand, totals: TotalsLike | None = None) -> "Start":
        """A hand in play, without the cards that the seat to move has not seen."""
        hand = Hand(whole.game, whole.rules, as_known_to_mover(whole.state))
        hand.history, hand.promised = whole.history, whole.promised
        hand.hide_secrets_from(hand.state.seat)
        hand.state.index_low = hand.state.index_high = hand.state.round = 0
        hand.state.player_at = whole.game.fresh_state(whole.rules).player_at
        set_totals(hand, totals)
        own = hand.copy()
        own.state.dealt = [
            cards * (seat == hand.state.seat) for seat, cards in enumerate(hand.state.dealt)
        ]
        return cls(hand, _options(hand, deal_text(own), upcard_text(own)))

    @property
    def is_guessed(self) -> bool:
        """Whether it takes more than a shuffle of the other cards to complete its deals."""
        hand, twins = self.hand, self.hand.game.deck.twins
        held = enumerate(hand.per_seat("dealt"), 1)
        return bool(hand.moves) or any(
            hand.unknown_in(seat)
            for seat, cards in held
            if twins and cards & twins.cards and twins.cards & ~hand.placed
        )

    def simulation(self, players: Sequence[Player], seed: int, hands: int) -> Simulation:
        """For a run of so many hands."""
        hand, engine = self.hand.copy(), Engine(self.hand.game, self.hand.rules, players)
        source: Dealer | Sampler | ListSource
        if self.listed:
            source = ListSource(engine, hand, self.lines, seed, self.condition, self.listed)
        elif self.is_guessed or self.condition:
            source = Sampler(engine, hand.state, self.lines, seed, hands, self.condition)
        else:
            source = Dealer(hand.game, hand.rules, seeded(hand.state, seed))
        return Simulation(keeping_promises(engine, hand), source, hand.moves, bool(self.condition))


def _repeats(repeats: object, deals: object) -> int:
    times = parse_count(repeats, "repeats", high=_MOST_REPEATS)
    if times > 1 and deals is None:
        raise InputError(f"{argument('repeats')} is for {argument('deals')}; give those too")
    return times


def _options(hand: Hand, deal: str, upcard: str) -> StartOptions:
    totals = hand.per_seat("totals") if hand.state.in_game else []
    return StartOptions(deal=deal, upcard=upcard, moves=_texts(hand), totals=totals)


def _texts(hand: Hand) -> list[str]:
    """A bid keeps the suit that was said with it, until that has been named."""
    texts = [text for _, text in hand.moves]
    for (seat, flag), move in hand.promised.items():
        suit = hand.game.presentation.brief(hand.game.phase_by_flag[flag], move)
        texts[hand.last_move_of(seat)] += f" in {suit}"
    return texts


def to_first_turn(hand: Hand, seat: int) -> tuple[Hand, Hand, list[str]]:
    """With no moves given: where rollouts start, the seat's first turn, and what was assumed."""
    advice = hand.game.advice
    hand.begin()
    turn = hand.copy()
    if seat != turn.state.seat and (turn.phase.is_play or not advice.skipped_bid):
        first = "leads" if turn.phase.is_play else "begins"
        raise InputError(
            f"there is no auction, and seat {turn.state.seat} {first}; "
            f"give the moves before seat {seat}'s"
        )
    while turn.state.seat != seat:
        play(turn, advice.skipped_bid)
    notes = [advice.skipped_note] if turn.moves else []
    return turn if advice.skipped_bid_counts else hand, turn, notes
