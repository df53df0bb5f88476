"""High-Low, a toy: the least that a game must supply, and a pattern for adding one.

Each seat gets four cards of 24, and says whether it goes high or low. There is no trump. A seat
that goes high scores 2 for each trick that it takes. One that goes low scores 3 if it takes none.
"""

from dataclasses import dataclass

from clubs_sim.cards.bits import bottom_bit, fair, foul, prefer, top_bit, where
from clubs_sim.cards.notation import cards_text, each_card
from clubs_sim.cards.seats import left_of
from clubs_sim.cards.sets import ACES, EACH_RANK, count, deck_of, is_single
from clubs_sim.model.blocks import only_if
from clubs_sim.model.game import Game
from clubs_sim.model.layout import Layout
from clubs_sim.model.move_words import Reading
from clubs_sim.model.options import Rules, number
from clubs_sim.model.parts import Deck, Pile, Scoring
from clubs_sim.model.phase import Phase
from clubs_sim.model.state import OVER, HandState, SeatView, by_seat, option_fields
from clubs_sim.players.scalar import ScalarPlayer

HAND_SIZE, DECK_SIZE = 4, 24
DEALT, GO, PLAY, TAKE = 1, 2, 4, 8
WAYS = LOW, HIGH = range(2)
WORDS = "low", "high"


@dataclass(frozen=True, kw_only=True)
class HighLow(Rules):
    game, title = "high-low", "High-Low"

    players: int = number(3, 3, 5, "how many play", "{} players")
    target: int = number(10, 1, 50, "the total that wins a game", "a game is to {}")


class View(SeatView, option_fields(HighLow)):
    ways = by_seat(bits=4)
    tricks = by_seat(bits=4)


class State(View, HandState):
    pass


def begin_turn(state):
    state.hand = state.dealt[state.seat] & ~state.seen
    state.legal = prefer(state.hand, state.led)


def start(state, _move):
    state.seat = state.leader = 1
    state.phase = GO
    begin_turn(state)


def way_foul(view, way):
    return fair() if way == LOW or way == HIGH else foul("it must go high or low")


def go(state, way):
    state.ways[state.seat] = way
    state.phase = where(state.seat == state.players, PLAY, GO)
    state.seat = left_of(state.seat, state.players)
    begin_turn(state)


def card_foul(view, card):
    if not is_single(card) or card & view.hand == 0:
        return foul("it does not hold that card")
    return fair() if card & view.legal else foul("it must follow suit")


def suit_with(card):
    suit = 0
    for each in range(4):
        suit |= where(card & EACH_RANK << each, EACH_RANK << each, 0)
    return suit & deck_of(DECK_SIZE)


def play(state, card):
    is_lead = state.trick == 0
    only_if(state, is_lead).led = suit_with(card)
    state.shown_out[state.seat] |= where(card & state.led, 0, state.led & ACES)
    winning = only_if(state, is_lead | (card & state.beating != 0))
    winning.winner, winning.beating = state.seat, state.led & card - 1
    state.seen |= card
    state.trick |= card
    state.seat = left_of(state.seat, state.players)
    state.phase = where(state.seat == state.leader, TAKE, PLAY)
    begin_turn(state)


def take(state, _move):
    state.tricks[state.winner] += 1
    state.seat = state.leader = state.winner
    state.trick = state.led = state.beating = state.winner = 0
    state.phase = where(count(state.seen) == HAND_SIZE * state.players, OVER, PLAY)
    begin_turn(state)


def score_seat(state, seat):
    tricks = state.tricks[seat]
    score = where(state.ways[seat] == HIGH, 2 * tricks, where(tricks, 0, 3))
    state.score[seat] = state.points[seat] = score


def read_way(words, _view):
    words.accept(["GO"])
    return next((Reading(way) for way in WAYS if words.accept([WORDS[way].upper()])), None)


def read_card(words, view):
    card = words.played_card(is_lead=not view.trick)
    return None if card is None else Reading(card)


def choose_way(view, params):
    return where(view.hand & ACES, HIGH, LOW)


def choose_card(view, params):
    return where(view.ways[view.seat] == HIGH, bottom_bit(view.legal), top_bit(view.legal))


GAME = Game(
    module=__name__,
    layout=Layout(State, View, word_bits=32, seats=5),
    deck=Deck(
        size=lambda _: DECK_SIZE,
        piles=lambda rules: [Pile("dealt", n + 1, HAND_SIZE) for n in range(rules.players)],
    ),
    phases=(
        Phase(DEALT, start),
        Phase(
            GO,
            go,
            decision="way",
            foul=way_foul,
            candidates=lambda _: WAYS,
            text=lambda way: WORDS[way] if way in WAYS else str(way),
            read=read_way,
            expected="go high or low",
        ),
        Phase(
            PLAY,
            play,
            decision="play",
            foul=card_foul,
            candidates=lambda state: each_card(state.hand),
            text=lambda card: f"play {cards_text(card)}",
            read=read_card,
            expected="play a card",
            shows_cards=True,
        ),
        Phase(TAKE, take),
    ),
    begin_turn=begin_turn,
    scoring=Scoring(
        score_seat=score_seat,
        points_range=lambda _: (0, 2 * HAND_SIZE),
        goal=lambda rules: rules.target,
    ),
    players={"plain": ScalarPlayer("plain", {"way": choose_way, "play": choose_card})},
)
