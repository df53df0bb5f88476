"""`basic`: a few sound rules of thumb, and the fixed yardstick. Its play must never change.

`params[0]` is its boldness, in tricks added to what it expects of a hand.
"""

from clubs_sim.dirty_clubs.kit import (
    ACES,
    CLUBS,
    DIAMONDS,
    HEARTS,
    JACKS,
    SPADES,
    Cards,
    Params,
    View,
    bid_or_pass,
    count,
    first_nonempty,
    highest,
    left_bauer,
    prefer,
    right_bauer,
    seats_to_play,
    strongest,
    trump_cards,
    unseen,
    weakest,
    where,
)


def strength(hand: Cards, suit: int) -> int:
    """Tenths of a trick: 10 for the right bauer, 8 the left, 7 the ace, 6 for any other trump."""
    trumps = hand & trump_cards(suit)
    bauers = where(trumps & right_bauer(suit), 4, 0) + where(trumps & left_bauer(suit), 2, 0)
    return 6 * count(trumps) + bauers + where(trumps & ACES, 1, 0)


def side_strength(hand: Cards, suit: int) -> int:
    return 5 * count(hand & ACES & ~trump_cards(suit))


def best_suit(hand: Cards) -> int:
    return 3 & max(
        4 * strength(hand, CLUBS) + CLUBS,
        4 * strength(hand, DIAMONDS) + DIAMONDS,
        4 * strength(hand, HEARTS) + HEARTS,
        4 * strength(hand, SPADES) + SPADES,
    )


def expected_tenths(view: View, suit: int) -> int:
    """Each card is worth less at a bigger table, and in a short deck where all hold good cards."""
    discount = 2 * (view.players - 4) + (32 - view.deck) // 2
    return strength(view.hand, suit) + side_strength(view.hand, suit) - discount


def bid(view: View, params: Params) -> int:
    tenths = expected_tenths(view, best_suit(view.hand)) + int(10 * params[0])
    return bid_or_pass(
        view, (tenths >= 10) + (tenths >= 20) + (tenths >= 30) + (tenths >= 38) + (tenths >= 44)
    )


def trump(view: View, params: Params) -> int:
    return best_suit(view.hand)


def stay(view: View, params: Params) -> bool:
    """Where taking nothing costs, stay only with a bauer, two trumps, or a trump and an ace."""
    trumps = view.hand & view.trumps
    promising = (trumps & JACKS != 0) | (count(trumps | view.hand & ACES) >= 2) & (trumps != 0)
    return promising | (view.no_trick_penalty == 0)


def play(view: View, params: Params) -> Cards:
    legal, trumps = view.legal, view.trumps
    top_trump = strongest((legal | unseen(view)) & trumps, view.trump)
    # Leading: the best trump left, else a side ace, else a high side card.
    sure = first_nonempty(legal & top_trump, legal & ACES & ~trumps)
    opening = highest(first_nonempty(sure, prefer(legal, ~trumps)))
    # Following: win as cheaply as is safe, or else throw the weakest card.
    winners = legal & view.beating
    contested = (winners & view.led != 0) & (seats_to_play(view) > 0)
    answer = where(
        contested, strongest(winners, view.trump), weakest(prefer(legal, winners), view.trump)
    )
    return where(view.trick, answer, opening)
