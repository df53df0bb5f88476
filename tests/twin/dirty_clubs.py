"""Dirty Clubs, rule by rule."""

from . import Foul, normal

DEFAULTS = {
    "players": 4,
    "set_penalty": 5,
    "set_costs_bid": False,
    "no_trick_penalty": 0,
    "min_bid": 1,
    "dealer_may_match": False,
    "stick_the_dealer": False,
    "bidder_leads": False,
    "drop_out": True,
    "called_clubs_dirty": False,
}
SAME_COLOUR = {"C": "S", "S": "C", "D": "H", "H": "D", "NT": ""}
RANKS = "789TJQKA"


def suit_of(card, trump):
    if card == "J" + SAME_COLOUR[trump]:  # D9: the left bauer is a trump for every purpose
        return trump
    return card[1]


def strength(card, trump, suit_led):
    """Within one trick, the card of greatest strength wins (D9, D11)."""
    if card == "J" + trump:
        return 202
    if card == "J" + SAME_COLOUR[trump]:
        return 201
    if card[1] == trump:
        return 100 + RANKS.index(card[0])
    if card[1] == suit_led:
        return RANKS.index(card[0])
    return -1


def winners(rules, totals):
    """D13."""
    lowest = min(totals)
    if lowest > 0 or totals.count(lowest) > 1:
        return []
    return [totals.index(lowest) + 1]


class Hand:
    def __init__(self, rules, deal, upcard):
        self.rules = {**DEFAULTS, **rules}
        self.players = self.rules["players"]
        self.dealer = self.players
        self.hands = [list(cards) for cards in deal]
        self.tricks = [0] * self.players
        self.score = None
        self.over = False
        self.void = False
        self.walkover = False
        self.bidder = None  # the highest bidder so far
        self.bid = 0
        self.trump = None
        self.seats_in = list(range(1, self.players + 1))
        self.seats_to_ask = []
        self.trick = []  # (seat, card) in order of play
        self.phase = "auction"
        self.seat = 1
        self.dirty = upcard[1] == "C"  # D3: the printed suit decides
        if self.dirty:
            self.trump = "C"
            self._begin_play()

    def legal_moves(self):
        if self.over:
            return []
        if self.phase == "auction":
            return self._auction_moves()
        if self.phase == "trump":
            return ["trump " + suit for suit in "CDHS"]  # D6
        if self.phase == "drop":
            return ["stay", "drop"]  # D7
        return ["play " + card for card in self._playable_cards()]

    def apply(self, move):
        move = normal(move)
        if move not in self.legal_moves():
            raise Foul(f"{move!r} is not legal now")
        words = move.split()
        if self.phase == "auction":
            self._speak(words)
        elif self.phase == "trump":
            self._name_trump(words[1])
        elif self.phase == "drop":
            if move == "drop":
                self.seats_in.remove(self.seat)
            self._ask_next_seat()
        else:
            self._play(words[1])

    def _auction_moves(self):
        is_dealer = self.seat == self.dealer
        moves = []
        stuck = is_dealer and self.bidder is None and self.rules["stick_the_dealer"]  # D5
        if not stuck:
            moves.append("pass")
        may_match = is_dealer and self.rules["dealer_may_match"]  # D4
        for number in range(self.rules["min_bid"], 6):
            if number > self.bid or (may_match and number == self.bid):
                moves.append(f"bid {number}")
        return moves

    def _speak(self, words):
        if words[0] == "bid":
            self.bidder = self.seat
            self.bid = int(words[1])
        if self.seat != self.dealer:
            self.seat += 1
        elif self.bidder is None:  # D5
            self.void = True
            self._finish()
        else:
            self.phase = "trump"
            self.seat = self.bidder

    def _name_trump(self, suit):
        self.trump = suit
        called_dirty = suit == "C" and self.rules["called_clubs_dirty"]
        if self.rules["drop_out"] and not called_dirty:  # D7
            self.seats_to_ask = [seat for seat in self.seats_in if seat != self.bidder]
        self._ask_next_seat()

    def _ask_next_seat(self):
        if self.seats_to_ask:
            self.phase = "drop"
            self.seat = self.seats_to_ask.pop(0)
        elif self.seats_in == [self.bidder]:  # D8
            self.walkover = True
            self.tricks[self.bidder - 1] = 5
            self._finish()
        else:
            self._begin_play()

    def _begin_play(self):
        self.phase = "play"
        if self.rules["bidder_leads"] and self.bidder is not None:  # D10
            self.seat = self.bidder
        else:
            self.seat = self.seats_in[0]

    def _suit_led(self):
        _, card_led = self.trick[0]
        return suit_of(card_led, self.trump)

    def _playable_cards(self):
        held = self.hands[self.seat - 1]
        if not self.trick:
            return held
        following = [card for card in held if suit_of(card, self.trump) == self._suit_led()]
        return following or held  # D11

    def _play(self, card):
        self.hands[self.seat - 1].remove(card)
        self.trick.append((self.seat, card))
        if len(self.trick) < len(self.seats_in):
            place = self.seats_in.index(self.seat)
            self.seat = self.seats_in[(place + 1) % len(self.seats_in)]
            return
        suit_led = self._suit_led()
        winner, _ = max(self.trick, key=lambda play: strength(play[1], self.trump, suit_led))
        self.tricks[winner - 1] += 1
        self.trick = []
        self.seat = winner
        if sum(self.tricks) == 5:
            self._finish()

    def _finish(self):
        self.over = True
        self.seat = None
        self.score = [self._score_seat(seat) for seat in range(1, self.players + 1)]

    def _score_seat(self, seat):
        """D12."""
        taken = self.tricks[seat - 1]
        if self.void or seat not in self.seats_in:  # D5, D7
            return 0
        if seat == self.bidder and taken < self.bid:
            return self.bid if self.rules["set_costs_bid"] else self.rules["set_penalty"]
        if taken == 0:
            return self.rules["no_trick_penalty"]
        return -taken
