"""C4 to C7: tricks. A play is a card; a led joker also carries its suit, plus one, above it."""

from clubs_sim.cards.bits import fair, foul, where
from clubs_sim.cards.seats import all_seats, first_from, left_of, seat_bit
from clubs_sim.cards.sets import ACES, JOKERS, Cards, above, is_single, suit_cards, suit_of
from clubs_sim.clubs.play.state import DECK, FOLLOW, TAKE, State, View
from clubs_sim.clubs.play.turns import begin_turn, give_up, next_to_meld
from clubs_sim.model.blocks import only_if

_SUIT_SHIFT = 54


def naming(joker: Cards, suit: int) -> int:
    """Lead a joker, and name the suit that the others must play.

    Parameters
    ----------
    joker : Cards
        One joker from your hand.
    suit : int
        `CLUBS`, `DIAMONDS`, `HEARTS` or `SPADES`.

    Returns
    -------
    int
        The move, for your `play` function to return.

    Examples
    --------
    >>> move = naming(highest(JOKERS), HEARTS)
    >>> text(move & JOKERS), move == naming(highest(JOKERS), SPADES)
    ('JO', False)
    """
    return joker | (suit + 1) << _SUIT_SHIFT


def suit_named(move: int) -> int:
    """The suit that a move names, or -1."""
    return (move >> _SUIT_SHIFT) - 1


def play_foul(view: View, move: int) -> str:
    card, suit, hand, legal = move & DECK, suit_named(move), view.hand, view.legal
    leads_joker = (view.trick == 0) & (card & JOKERS != 0)
    if not is_single(card):
        return foul("a play is one card (C4)")
    if card & hand == 0:
        return foul("it does not hold that card (C4)")
    if card & legal == 0:
        return foul("after a led joker it must play the suit named, as it can (C6)")
    if leads_joker & ((suit < 0) | (suit > 3)):
        return foul("a led joker must name a suit, as in 'play JO H' (C6)")
    if (not leads_joker) & (suit != -1):
        return foul("only a led joker names a suit (C6)")
    return fair()


def lead(state: State, move: int) -> None:
    is_joker = move & JOKERS != 0
    state.joker_led = int(is_joker)
    state.led = suit_cards(where(is_joker, suit_named(move), suit_of(move)) & 3)
    state.may_meld = all_seats(state.players)
    _play(state, move & DECK, True)


def follow(state: State, card: Cards) -> None:
    failing = only_if(state, (state.joker_led != 0) & (card & state.led == 0))  # C6
    failing.may_meld &= ~seat_bit(state.seat)
    failing.shown_out[state.seat] |= state.led & ACES
    _play(state, card, card & state.beating != 0)


def _play(state: State, card: Cards, wins: bool) -> None:
    seat, size = state.seat, state.sizes[state.seat] - 1
    over_joker = where(state.second_joker_wins, JOKERS, 0)  # C5
    winning = only_if(state, wins)
    winning.winner = seat
    winning.beating = where(card & JOKERS, over_joker, above(card) & state.led | JOKERS)
    state.trick |= give_up(state, card)
    state.sizes[seat] = size
    state.emptied |= where(size == 0, seat_bit(seat), 0)
    state.seat = left_of(seat, state.players)
    state.phase = where(state.seat == state.leader, TAKE, FOLLOW)
    begin_turn(state)


def take_trick(state: State, _move: int) -> None:
    """C7, and C14: only now can a seat be found to have gone out."""
    winner = state.winner
    state.known[winner] |= state.trick
    state.sizes[winner] += state.players
    state.tricks[winner] += 1
    state.tricks_played += 1
    state.out = first_from(state.emptied & ~seat_bit(winner), state.leader)
    state.may_meld &= ~(state.emptied | seat_bit(winner))
    state.leader = winner
    state.trick = state.led = state.beating = state.winner = state.joker_led = state.emptied = 0
    next_to_meld(state)
