"""`random`: every legal move is equally likely."""

from clubs_sim.cards.random_card import nth_card
from clubs_sim.dirty_clubs.kit import PASS, Cards, Params, View, count, lowest_bid, must_bid, where
from clubs_sim.dirty_clubs.rules import HAND_SIZE
from clubs_sim.model.chance import below


def bid(view: View, params: Params) -> int:
    least = lowest_bid(view)
    choice = least + below(view.random, HAND_SIZE + 1 - least + where(must_bid(view), 0, 1))
    return where(choice > HAND_SIZE, PASS, choice)


def trump(view: View, params: Params) -> int:
    return below(view.random, 4)


def stay(view: View, params: Params) -> int:
    return below(view.random, 2)


def play(view: View, params: Params) -> Cards:
    return nth_card(view.legal, below(view.random, count(view.legal)))
