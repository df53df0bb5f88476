"""Clubs, rule by rule."""

import re
from itertools import combinations

from . import Foul, normal

DEFAULTS = {
    "players": 4,
    "partners": False,
    "target": 500,
    "out_bonus": 50,
    "contract_bonus": 100,
    "no_club_penalty": 50,
    "shortfall_penalty": 0,
    "natural_club_first": False,
    "second_joker_wins": False,
    "max_tricks": 200,
}
RANKS = "23456789TJQKA"
JOKER = "JO"
FOUR_TWOS = ["2C", "2D", "2H", "2S"]


def is_wild(card):
    return card == JOKER or card[0] == "2"  # C2


def is_natural_club(meld):
    return len(meld) == 4 and not any(is_wild(card) for card in meld)  # C2


def has_natural_club(melds):
    return any(is_natural_club(meld) for meld in melds.values())


def rank_of_new_meld(cards):
    """The rank that these cards would be laid as, or None if they are no meld."""
    if sorted(cards) == FOUR_TWOS:  # C10
        return "2"
    natural_ranks = [card[0] for card in cards if not is_wild(card)]
    if len(cards) <= 4 and len(natural_ranks) >= 2 and len(set(natural_ranks)) == 1:  # C9
        return natural_ranks[0]
    return None


def meld_value(rank, meld):
    """C16."""
    if rank == "2":
        return 80
    if rank in "JA":
        return 15 * len(meld)
    if rank in "TQK":
        return 10 * len(meld)
    return 5 * len(meld)


def all_bids():
    """C3."""
    bids = []
    for pairs in range(14):
        for tresses in range(14):
            for clubs in range(1, 14):
                if pairs + tresses + clubs <= 13:
                    bids.append(f"{pairs}P{tresses}T{clubs}C")
    return bids


def score_seat(rules, melds, bid, out):
    """One seat's hand score, from its melds by rank, a bid like "2P1T1C" and whether it is out."""
    rules = {**DEFAULTS, **rules}
    pairs, tresses, clubs = re.fullmatch(r"(\d+)P(\d+)T(\d+)C", bid).groups()
    number_bid = {2: int(pairs), 3: int(tresses), 4: int(clubs)}  # by size of meld

    values = {2: [], 3: [], 4: []}
    natural_club_values = []
    for rank, meld in melds.items():
        values[len(meld)].append(meld_value(rank, meld))
        if is_natural_club(meld):
            natural_club_values.append(meld_value(rank, meld))

    for kind in values.values():  # C17: the most valuable count, but the best natural club first
        kind.sort(reverse=True)
    if natural_club_values:
        values[4].remove(max(natural_club_values))
        values[4].insert(0, max(natural_club_values))

    score = 0
    for size, number in number_bid.items():
        score += sum(values[size][:number])
        if len(values[size]) < number:  # C19
            score -= rules["shortfall_penalty"] * (number - len(values[size]))
    if out:  # C19
        score += rules["out_bonus"]
    if not natural_club_values:
        score -= rules["no_club_penalty"]
    elif all(len(values[size]) >= number_bid[size] for size in values):  # C18
        score += rules["contract_bonus"]
    return score


def winners(rules, totals):
    """C20."""
    rules = {**DEFAULTS, **rules}
    if rules["partners"]:
        sides = [[1, 3], [2, 4]]
    else:
        sides = [[seat] for seat in range(1, len(totals) + 1)]
    side_totals = [sum(totals[seat - 1] for seat in side) for side in sides]
    highest = max(side_totals)
    if highest < rules["target"] or side_totals.count(highest) > 1:
        return []
    return sides[side_totals.index(highest)]


class Hand:
    def __init__(self, rules, deal):
        self.rules = {**DEFAULTS, **rules}
        self.players = self.rules["players"]
        self.hands = [list(cards) for cards in deal]
        self.melds = [{} for _ in range(self.players)]
        self.bids = []
        self.tricks = [0] * self.players
        self.score = None
        self.over = False
        self.out = None
        self.stalled = False
        self.leader = 1
        self.trick = []  # (seat, card) in order of play
        self.suit_led = None
        self.barred = []  # C6: seats that may not meld after this trick
        self.seats_to_meld = []
        self.phase = "bid"
        self.seat = 1

    def legal_moves(self):
        if self.over:
            return []
        if self.phase == "bid":
            moves = ["bid " + bid for bid in all_bids()]
        elif self.phase == "play":
            moves = self._play_moves()
        else:
            moves = ["skip"] + self._new_meld_moves() + self._adding_moves("add", self.seat)
            if self.rules["partners"]:  # C12
                moves += self._adding_moves("give", self._partner())
        return sorted(set(moves))  # the two jokers make the same moves

    def apply(self, move):
        move = normal(move)
        if move not in self.legal_moves():
            raise Foul(f"{move!r} is not legal now")
        words = move.split()
        if words[0] == "bid":
            self._bid(words[1])
        elif words[0] == "play":
            self._play(*words[1:])
        else:
            if words[0] == "meld":
                self._lay(self.seat, rank_of_new_meld(words[1:]), words[1:])
            elif words[0] == "add":
                self._lay(self.seat, words[1], words[2:])
            elif words[0] == "give":
                self._lay(self._partner(), words[1], words[2:])
            self._next_meld_turn()

    def _held(self):
        return self.hands[self.seat - 1]

    def _left_of(self, seat):
        return seat % self.players + 1

    def _partner(self):
        return self._left_of(self._left_of(self.seat))

    def _bid(self, bid):
        self.bids.append(bid)
        self.seat = self._left_of(self.seat)
        if len(self.bids) == self.players:
            self._begin_trick()

    def _begin_trick(self):
        self.phase = "play"
        self.seat = self.leader
        self.trick = []
        self.barred = []

    def _follows(self, card):
        return card != JOKER and card[1] == self.suit_led

    def _joker_was_led(self):
        return len(self.trick) > 0 and self.trick[0][1] == JOKER

    def _play_moves(self):
        cards = self._held()  # C4: no need to follow suit
        if self._joker_was_led():  # C6
            cards = [card for card in cards if self._follows(card)] or cards
        moves = []
        for card in cards:
            if card == JOKER and not self.trick:
                moves += [f"play {JOKER} {suit}" for suit in "CDHS"]
            else:
                moves.append("play " + card)
        return moves

    def _play(self, card, suit_named=None):
        if not self.trick:
            self.suit_led = suit_named if card == JOKER else card[1]
        elif self._joker_was_led() and not self._follows(card):  # C6
            self.barred.append(self.seat)
        self._held().remove(card)
        self.trick.append((self.seat, card))
        if len(self.trick) < self.players:
            self.seat = self._left_of(self.seat)
        else:
            self._take_trick()

    def _trick_winner(self):
        joker_seats = [seat for seat, card in self.trick if card == JOKER]
        if joker_seats:  # C5
            return joker_seats[-1] if self.rules["second_joker_wins"] else joker_seats[0]
        following = [(seat, card) for seat, card in self.trick if self._follows(card)]
        winner, _ = max(following, key=lambda play: RANKS.index(play[1][0]))  # C4
        return winner

    def _take_trick(self):
        winner = self._trick_winner()
        self.tricks[winner - 1] += 1
        self.hands[winner - 1] += [card for _, card in self.trick]  # C7
        self.leader = winner

        for seat, _ in self.trick:  # C14: counting from this trick's leader
            if self.out is None and not self.hands[seat - 1]:
                self.out = seat

        self.phase = "meld"
        seat = self._left_of(winner)
        while seat != winner:  # C8
            if seat not in self.barred and self.hands[seat - 1]:
                self.seats_to_meld.append(seat)
            seat = self._left_of(seat)
        self._next_meld_turn()

    def _in_order(self, owner, meld):
        """Whether C13 lets the owner come to have this meld now."""
        if not self.rules["natural_club_first"] or len(meld) < 4:
            return True
        return is_natural_club(meld) or has_natural_club(self.melds[owner - 1])

    def _cards_for(self, rank):
        """The held cards that could go into a meld of this rank, sorted."""
        return sorted(card for card in self._held() if is_wild(card) or card[0] == rank)

    def _new_meld_moves(self):
        moves = []
        for rank in RANKS:
            if rank in self.melds[self.seat - 1]:  # C9: one meld of a rank
                continue
            for size in (2, 3, 4):
                for cards in combinations(self._cards_for(rank), size):
                    if rank_of_new_meld(cards) == rank and self._in_order(self.seat, cards):
                        moves.append("meld " + " ".join(cards))
        return moves

    def _adding_moves(self, verb, owner):
        moves = []
        for rank, meld in self.melds[owner - 1].items():
            for size in (1, 2):  # C11
                for cards in combinations(self._cards_for(rank), size):
                    grown = meld + list(cards)
                    if len(grown) <= 4 and self._in_order(owner, grown):
                        moves.append(f"{verb} {rank} " + " ".join(cards))
        return moves

    def _lay(self, owner, rank, cards):
        for card in cards:
            self._held().remove(card)
        self.melds[owner - 1].setdefault(rank, []).extend(cards)
        if self.out is None and not self._held():  # C14
            self.out = self.seat

    def _next_meld_turn(self):
        if self.seats_to_meld:  # C14: the round is completed even when a seat is out
            self.seat = self.seats_to_meld.pop(0)
        elif self.out is not None:
            self._finish()
        elif sum(self.tricks) == self.rules["max_tricks"]:  # C15
            self.stalled = True
            self._finish()
        else:
            self._begin_trick()

    def _finish(self):
        self.over = True
        self.seat = None
        self.score = [
            score_seat(self.rules, self.melds[seat - 1], self.bids[seat - 1], seat == self.out)
            for seat in range(1, self.players + 1)
        ]
