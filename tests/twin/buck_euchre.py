"""Buck Euchre, rule by rule. From dropping out on, it is the twin of Dirty Clubs (B6 to B10)."""

from . import dirty_clubs
from .dirty_clubs import winners  # noqa: F401


class Hand(dirty_clubs.Hand):
    def __init__(self, rules, deal, upcard):
        super().__init__({"no_trick_penalty": 5, "no_trump": True, **rules}, deal, upcard)
        self.upcard, self.round = upcard, 1

    def legal_moves(self):
        if self.phase == "discard":
            return ["discard " + card for card in self.hands[-1]]
        return super().legal_moves()

    def apply(self, move):
        if self.phase == "discard" and move in self.legal_moves():
            self.hands[-1].remove(move.split()[1])
            self._name_trump(self.upcard[1])
        else:
            super().apply(move)

    def _auction_moves(self):
        if self.round == 1:  # B3
            return ["pass", "order"]
        moves = ["trump " + suit for suit in "CDHS" if suit != self.upcard[1]]  # B4
        if self.rules["no_trump"]:
            moves.append("trump NT")
        if not (self.rules["stick_the_dealer"] and self.seat == self.dealer):
            moves.append("pass")
        return moves

    def _speak(self, words):
        if words[0] != "pass":
            self.bidder, self.bid = self.seat, 3  # B9
        if words[0] == "order":
            self.hands[-1].append(self.upcard)
            self.phase, self.seat = "discard", self.dealer
        elif words[0] == "trump":
            self._name_trump(words[1])
        elif self.seat != self.dealer:
            self.seat += 1
        elif self.round == 1:
            self.round, self.seat = 2, 1
        else:  # B5
            self.trump = "NT"
            self._begin_play()
