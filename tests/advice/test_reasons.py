"""Every reason is true of the cards. Each of its parts is checked here, on all the hands."""

# ruff: noqa: E501  # a phrase and its check read best on one line

import itertools
import re
from collections import Counter

import pytest

import clubs_sim as cs
from clubs_sim.advice.reasons import NO_REASON
from clubs_sim.games import game_of
from clubs_sim.model.views import as_known_to_mover

RANKS, SUITS = "23456789TJQKA", {"club": "C", "diamond": "D", "heart": "H", "spade": "S"}
PLURALS = dict(zip(["twos", "threes", "fours", "fives", "sixes", "sevens", "eights", "nines", "tens", "jacks", "queens", "kings", "aces"], RANKS, strict=True))  # fmt: skip
CARD, SET = r"(JO|[2-9TJQKA][CDHS])", r"(two|three|four) (\w+s)"
RULES_OF_THE_GAME = "a winner may not meld|you must lose tricks to go out"
VALUES = {"2": 20, "J": 15, "A": 15, "T": 10, "Q": 10, "K": 10}
NUMBERS = {"two": 2, "three": 3, "four": 4}


def names(cards):
    return cs.cards.text(cards).split()


class Tricks:
    """A position of a game with trumps, as lists of names."""

    def __init__(self, hand, better, worse):
        state = self.state = hand.state
        self.better, self.worse, self.hand = better, worse, names(state.hand)
        self.trump = "CDHS-"[min(state.trump, 4)]
        out = state.seen | state.hand | state.discard | state.upcard & ~state.picked_up
        self.unseen = set(names(2**state.deck - 1 & ~out))
        played = [text.split()[-1] for _, text in hand.moves if text.startswith("play")]
        self.trick = played[len(played) - state.trick.bit_count() :]
        playing = [s for s in range(1, state.players + 1) if state.staying >> s & 1]
        place = playing.index(state.seat) if state.seat in playing else 0
        self.later = (playing * 2)[place + 1 : place + len(playing) - len(self.trick)]
        self.holds = {seat: cs.Position._of(hand).hands[seat - 1] for seat in playing}

    def suit(self, card, trump=None):
        trump = trump or self.trump
        return (
            trump
            if card == "J" + {"C": "S", "S": "C", "D": "H", "H": "D"}.get(trump, "")
            else card[1]
        )

    def power(self, card, led):
        if self.suit(card) == self.trump:
            return 100 + (20 + (card[1] == self.trump) if card[0] == "J" else RANKS.index(card[0]))
        return RANKS.index(card[0]) if card[1] == led else -1

    def beats(self, card, other):
        led = self.suit([*self.trick, other][0])
        return self.power(card, led) > self.power(other, led)

    def tops(self, card):
        led = self.suit([*self.trick, card][0])
        return all(self.power(card, led) > self.power(other, led) for other in self.trick)

    def is_sure(self, card):
        return self.tops(card) and not any(
            self.beats(c, card) for s in self.later for c in self.holds[s]
        )

    def above(self, card):
        suit = self.suit(card)
        return [
            c
            for c in self.unseen
            if self.suit(c) == suit and self.power(c, suit) > self.power(card, suit)
        ]

    def top_cards(self):
        return sum(all(r + c[1] in self.hand for r in RANKS[RANKS.index(c[0]) :]) for c in self.hand if c[0] in "AKQ")  # fmt: skip

    def with_upcard(self, suit, *held):
        """The six cards, less one that is no trump if there is one, and no ace if need not be."""
        self.hand, trump = self.hand + names(self.state.upcard), SUITS[suit[:-1]]
        self.hand.remove(min(self.hand, key=lambda c: (self.suit(c, trump) == trump, c[0] == "J" and self.suit(c, trump) == trump, RANKS.index(c[0]))))  # fmt: skip
        is_true, self.hand = self.holding(suit, *held), names(self.state.hand)
        return is_true and self.state.seat == self.state.players

    def length(self, suit):
        return sum(self.suit(card, suit) == suit for card in self.hand)

    def holding(self, suit, trumps, bauers, aces):
        suit = SUITS[suit[:-1]] if suit else self.trump
        own = [card for card in self.hand if self.suit(card, suit) == suit]
        jacks = {card[1] == suit for card in own if card[0] == "J"}
        said = {
            "no bauer": set(),
            "the right bauer": {True},
            "the left bauer": {False},
            "both bauers": {True, False},
        }
        side = sum(card[0] == "A" for card in self.hand if card not in own)
        return (len(own), jacks, side) == (
            int(trumps or 0),
            said[bauers or "no bauer"],
            int(aces or 0),
        )

    def checks(self):
        state, ours, theirs = self.state, self.better, self.worse
        held = r"(?:(\d) trumps? with (no bauer|the \w+ bauer|both bauers)|no trump), and (?:(\d)|no) side aces?"
        return {
            rf"in (\w+), with the upcard, you hold {held}": self.with_upcard,
            r"without trumps you hold (\d) cards? that no unseen card beats": lambda n: self.top_cards() == int(n),
            r"if you pass, you may not get to make trump": lambda: theirs == "pass",
            r"if you pass there are no trumps, you may not drop, and you hold no ace": lambda: state.turned_down and state.seat == state.players and all(c[0] != "A" for c in self.hand),
            rf"ordering gives the dealer {CARD}, the right bauer": lambda c: [c] == names(state.upcard) and c[0] == "J" and state.seat < state.players,
            r"which is thin for 3 tricks": lambda: ours == "pass",
            r"you hold more (\w+)s, and may name them if all pass": lambda suit: self.length(SUITS[suit]) > self.length(names(state.upcard)[0][1]),
            rf"(?:in (\w+),? )?(?:you hold )?{held}": self.holding,
            r"which is thin for a bid of (\d)": lambda n: theirs == f"bid {n}",
            r"nobody bids after you, so (\d) is enough to name trump": lambda n: state.seat == state.players and ours == f"bid {n}",
            r"seat (\d) is on (-?\d+), and gets down to zero by making its bid of (\d)": lambda s, total, n: (
                (state.bidder, state.totals[int(s)], state.high_bid) == (int(s), int(total), int(n)) and int(total) <= int(n)
            ),
            r"if you pass, you will not name trump": lambda: theirs == "pass",
            r"a later seat needs only (\d) to top a bid of (\d)": lambda a, b: state.seat < state.players and theirs == f"bid {b}" and int(a) == int(b) + 1,
            r"taking no trick costs (\d+)": lambda n: state.no_trick_penalty == int(n) and ours == "drop",
            r"you hold the right bauer, which is sure to take a trick": lambda: f"J{self.trump}" in self.hand,
            r"staying in costs nothing, even if you take no trick": lambda: not state.no_trick_penalty,
            r"if you drop out too, seat (\d) has all five tricks": lambda s: set(self.holds) == {int(s), state.seat},
            r"need only one trick": lambda: ours == "stay",
            rf"{CARD} is sure to take this trick(?:, and draws trumps)?": lambda c: c == ours and self.is_sure(c),
            rf"{CARD} may be beaten": lambda c: c == theirs and any(self.beats(u, c) for u in self.unseen),
            rf"{CARD} beats the best card so far": lambda c: c == ours and self.tops(c),
            rf"{CARD} gives the trick up": lambda c: c == theirs and not self.tops(c),
            rf"{CARD} beats the bidder's card, and {CARD} does not": lambda a, b: state.winner == state.bidder and self.tops(a) and not self.tops(b),
            rf"a later seat may hold {CARD}, which beats {CARD} but not {CARD}": lambda u, w, b: self.later and u in self.unseen and self.beats(u, w) and not self.beats(u, b),
            r"the bidder is losing this trick already": lambda: state.bidder not in (state.winner, state.seat, *self.later),
            rf"a later seat may still beat {CARD}, as with {CARD}; {CARD} keeps it": lambda w, u, b: self.later and u in self.unseen and self.beats(u, w) and b == ours,
            rf"no unseen trump is above {CARD}, so it takes a trick whenever you like": lambda c: c == theirs and self.suit(c) == self.trump and not self.above(c),
            r"neither card can take this trick": lambda: not self.tops(ours) and not self.tops(theirs),
            r"both cards beat the best so far": lambda: self.tops(ours) and self.tops(theirs),
            r"both cards are sure to take this trick": lambda: self.is_sure(ours) and self.is_sure(theirs),
            rf"{CARD} keeps {CARD}, and no unseen \w+ is higher": lambda b, w: (b, w) == (ours, theirs) and not self.above(w),
            rf"{CARD} keeps your trump, {CARD}": lambda b, w: self.suit(w) == self.trump != self.suit(b),
            rf"{CARD} is your last (\w+), so you can then trump that suit": lambda c, suit: (
                [x for x in self.hand if self.suit(x) == SUITS[suit]] == [c] and self.trump in map(self.suit, self.hand)
            ),
            rf"{CARD} keeps the higher card, {CARD}": lambda b, w: self.power(w, self.suit(b)) > self.power(b, self.suit(b)),
            rf"{CARD} keeps {CARD}, which has (\d) unseen cards? above it in its suit, where {CARD} has (\d)": lambda b, w, m, _, n: len(self.above(w)) == int(m) < int(n) == len(self.above(b)),
            rf"seat (\d) has shown out of (\w+)s, and may trump {CARD}": lambda s, suit, c: self.suit(c) == SUITS[suit] and SUITS[suit] not in map(self.suit, self.holds[int(s)]),
            rf"no unseen \w+ is above {CARD}, but {CARD} is above {CARD}": lambda b, u, w: not self.above(b) and u in self.above(w),
            rf"{CARD} draws trumps, of which you hold (\d) and (\d) (?:are|is) unseen; until then {CARD} may be trumped": lambda b, own, out, w: (
                [list(map(self.suit, cards)).count(self.trump) for cards in ([b], [w], self.hand, self.unseen)] == [1, 0, int(own), int(out)]
            ),
            rf"{CARD} may fall to {CARD} if you lead it; {CARD} keeps it to trump with": lambda w, u, b: u in self.above(w) and self.suit(w) == self.trump != self.suit(b),
            rf"{CARD} has (\d) unseen cards? above it in its suit, and {CARD} has (\d)": lambda b, m, w, n: len(self.above(b)) == int(m) < int(n) == len(self.above(w)),
            rf"{CARD} keeps {CARD}": lambda b, w: (b, w) == (ours, theirs),
        }  # fmt: skip


class Melds:
    """A position of Clubs, and what each of the two moves leaves."""

    def __init__(self, hand, better, worse):
        state = self.state = hand.state
        self.hand, self.trick = names(state.hand), names(state.trick)
        self.better, self.worse, self._hand = better, worse, hand
        seats = [seat for seat in range(1, state.players + 1) if seat != state.seat]
        self.holds = {s: names(state.dealt[s] & ~state.seen | state.known[s]) for s in seats}
        self.elsewhere = [card for cards in self.holds.values() for card in cards]
        self.ranks = Counter(card[0] for card in self.hand if card != "JO" and card[0] != "2")

    def after(self, move):
        position = cs.Position._of(self._hand.copy())
        position.apply(move)
        return position._hand.state

    def melds(self, move=None):
        """Rank: (size, is wild), as the mover's cards on the table show."""
        digits = (self.after(move) if move else self.state).melds[self.state.seat]
        found = {rank: digits >> 4 * place & 15 for place, rank in enumerate(RANKS[::-1])}
        return {rank: (digit & 7, digit > 7) for rank, digit in found.items() if digit}

    def bid(self, text=None):
        own = [self.state.bids[self.state.seat] >> shift & 15 for shift in (8, 4, 0)]
        return list(map(int, re.findall(r"\d+", text))) if text else own

    def short(self, move):
        sizes = Counter(size for size, _ in self.melds(move).values())
        return sum(
            max(bid - sizes[size], 0) for bid, size in zip(self.bid(), (2, 3, 4), strict=True)
        )

    def worth(self, move=None):
        total, melds = 0, self.melds(move)
        for bid, size in zip(self.bid(), (2, 3, 4), strict=True):
            each = [(size * VALUES.get(r, 5), wild) for r, (n, wild) in melds.items() if n == size]
            first = max((m for m in each if size == 4 and not m[1]), default=None)
            if first:
                each.remove(first)
            total += (first[0] if first else 0) + sum(
                sorted((w for w, _ in each), reverse=True)[: bid - bool(first)]
            )
        return total

    def tops(self, move):
        after = self.after(move)
        return (after.winner if after.trick else after.leader) == self.state.seat

    def above(self, card):
        return [
            c
            for c in self.elsewhere
            if "JO" not in (c, card)
            and c[1] == card[1]
            and RANKS.index(c[0]) > RANKS.index(card[0])
        ]

    def has_set(self, number, plural, more=()):
        return (
            self.ranks[PLURALS[plural]] + sum(c[0] == PLURALS[plural] and c != "JO" for c in more)
            == NUMBERS[number]
        )

    def is_of(self, card, plural):
        return card != "JO" and card[0] == PLURALS[plural]

    def has_club(self, move=None):
        return (4, False) in self.melds(move).values()

    def checks(self):
        state, ours, theirs = self.state, self.better, self.worse
        cards = [re.findall(CARD, move) for move in (ours, theirs)]
        laid = r"(?:laying nothing|(?:JO|[2-9TJQKA][CDHS])(?: (?:JO|[2-9TJQKA][CDHS]))*)"
        bid = r"(\d+P\d+T\d+C)"

        def wilds(move):
            return sum(card == "JO" or card[0] == "2" for card in move)

        def ranks_with(least):
            return sum(held >= least for held in self.ranks.values())

        return {
            rf"your {SET} are a natural club": self.has_set,
            r"your joker takes a trick, and so can fetch a fourth of a kind": lambda: "JO" in self.hand,
            rf"{bid} all but gives up the (\d+) for making your bid": lambda b, n: b in theirs and sum(self.bid(b)) >= 5 and int(n) == state.contract_bonus,
            rf"with no four of a kind and no joker, a natural club is unlikely, and {bid} lets your other melds score": lambda b: b in ours and not ranks_with(4) and "JO" not in self.hand,
            rf"{bid} needs (\d) clubs, and you hold (\d) ranks? three times or more": lambda b, n, m: self.bid(b)[2] == int(n) and ranks_with(3) == int(m),
            rf"you hold (?:both jokers|(\d) ranks three times or more), and {bid} lets only one club score": lambda n, b: (ranks_with(3) == int(n) if n else self.hand.count("JO") == 2) and self.bid(b)[2] == 1,
            r"you hold (\d) ranks? twice or more": lambda n: ranks_with(2) == int(n),
            rf"{bid} (?:needs|lets only) (\d+) melds?(?: score)?": lambda b, n: b in theirs and sum(self.bid(b)) == int(n),
            rf"beside your club, you hold neither a triple nor a two for each tres of {bid}": lambda b: self.bid(b)[1] > ranks_with(3) - 1 + sum(c[0] == "2" for c in self.hand),
            rf"{CARD} keeps your (joker|wild two)": lambda c, kind: [c] == cards[0] and cards[1][0][0] == "J2"[kind != "joker"] and wilds(cards[1]),
            rf"{CARD} keeps {CARD} for the (\w+) that you have laid": lambda b, w, r: [w] == cards[1] and w[0] == PLURALS[r] and self.melds()[w[0]][0] < 4,
            rf"{CARD} keeps your {SET}( for a natural club)?": lambda b, n, r, club: self.has_set(n, r) and self.is_of(cards[1][0], r) and not self.is_of(b, r) and not (club and self.has_club()),
            rf"{CARD} is winning a trick whose {CARD} would give you {SET}": lambda b, c, n, r: self.tops(ours) and not self.tops(theirs) and c in self.trick and self.has_set(n, r, self.trick),
            rf"{CARD} is winning a trick that has a wild card in it": lambda b: self.tops(ours) and wilds(self.trick),
            rf"{CARD} loses the trick and leaves you (\d) cards?; {CARD} may take it": lambda b, n, w: not self.tops(ours) and self.tops(theirs) and len(self.hand) - 1 == int(n),
            rf"{CARD} loses the trick, so you may": lambda b: not self.tops(ours) and self.tops(theirs),
            rf"(?:you must lose a trick to )?lay your {SET}": lambda n, r: self.has_set(n, r) and PLURALS[r] not in self.melds() and not self.is_of(cards[0][0], r),
            rf"(?:you must lose a trick to )?lay {CARD} on your (\w+)": lambda c, r: c in self.hand and [c] != cards[0] and self.melds()[PLURALS[r]][0] < 4,
            rf"seat (\d) has played its last card, and goes out if {CARD} wins": lambda s, w: not self.holds[int(s)] and state.winner == int(s),
            rf"your joker cannot take this trick, and {CARD} keeps it": lambda b: cards[1] == ["JO"] and not self.tops(theirs),
            rf"no card in the trick matches one of yours, and {CARD} may win it for you": lambda w: self.tops(theirs) and not any(c[0] in self.ranks and c != "JO" for c in self.trick),
            rf"{CARD} would give seat (\d) a match for {CARD}": lambda w, s, c: c in self.trick + self.holds[int(s)] and w[0] == c[0] and int(s) == state.winner and not self.tops(theirs),
            rf"{CARD} would give the winner a wild card": lambda w: wilds([w]) and not self.tops(theirs),
            rf"the winner picks your card up, and other hands hold (\d) more of the rank of {CARD}, but (\d) of that of {CARD}": lambda m, w, n, b: (
                [sum(c[0] == card[0] and c != "JO" for c in self.elsewhere) for card in (w, b)] == [int(m), int(n)] and not self.tops(ours)
            ),
            rf"the winner picks your card up, and in a meld {CARD} is worth (\d+), but {CARD} only (\d+)": lambda w, m, b, n: [VALUES.get(card[0], 5) for card in (w, b)] == [int(m), int(n)],
            rf"{CARD} keeps {CARD}, which has (\d+) cards? above it in other hands, not (\d+), and so (loses|wins) a later trick more easily": lambda b, w, m, n, verb: (
                [len(self.above(w)), len(self.above(b))] == [int(m), int(n)] and (int(m) > int(n)) == (verb == "loses")
            ),
            r"other hands have (\d+) of that suit to choose from, not (\d+)": lambda m, n: [sum(c[1] == move[-1] for c in self.elsewhere) for move in (ours, theirs)] == [int(m), int(n)],
            r"seat (\d) has no (\w+)s, so it may not meld after this trick": lambda s, suit: ours == f"play JO {SUITS[suit]}" and all(c[1] != SUITS[suit] for c in self.holds[int(s)]),
            rf"all must play (\w+)s to your joker, and another seat holds {CARD}, which your {SET} lack": lambda suit, c, n, r: ours == f"play JO {SUITS[suit]}" and c in self.elsewhere and c == PLURALS[r] + SUITS[suit] and self.ranks[c[0]] + self.melds().get(c[0], (0,))[0] == NUMBERS[n],
            rf"seat (\d) has one card, {CARD}, which beats {CARD}; a seat that takes the trick does not go out": lambda s, c, b: self.holds[int(s)] == [c] and c in self.above(b),
            rf"{CARD} has (\d+) cards? above it in other hands, and (?:{CARD} has (\d+)|a joker takes the trick)": lambda b, m, w, n: len(self.above(b)) == int(m) > int(n or 0) == len(self.above(w or cards[1][0])),
            rf"you have no four of a kind yet, and only tricks bring you cards; {CARD} (?:takes the trick|has fewer cards above it than {CARD})": lambda b, w: not ranks_with(4) and not self.has_club() and len(self.above(b)) < len(self.above(cards[1][0])),
            rf"{laid} gives you a natural club, and without one you lose (\d+)": lambda n: self.has_club(ours) and not self.has_club(theirs) and int(n) == state.no_club_penalty,
            rf"{laid} takes you out, for (\d+) points": lambda n: self.after(ours).out == state.seat != self.after(theirs).out and int(n) == state.out_bonus,
            rf"{laid} ends the hand before you have a natural club": lambda: self.after(theirs).out == state.seat and not self.has_club(theirs),
            r"with a wild card, your (\w+) can never be a natural club": lambda r: self.melds(theirs)[PLURALS[r]][1] and not self.melds(ours).get(PLURALS[r], (0, 0))[1],
            rf"after {laid} your bid of {bid} (?:has all its melds|lacks (\d) melds?); after {laid} it lacks (\d)": lambda b, m, n: self.bid(b) == self.bid() and (self.short(ours), self.short(theirs)) == (int(m or 0), int(n)),
            rf"{laid} uses up your joker, which can still fetch a fourth of a kind": lambda: cards[1].count("JO") > cards[0].count("JO"),
            rf"{laid} adds (-?\d+) points that your bid lets count, and {laid} adds (-?\d+)": lambda m, n: (self.worth(ours) - self.worth(), self.worth(theirs) - self.worth()) == (int(m), int(n)),
            rf"{laid} leaves you (\d+) cards? to get rid of, not (\d+)": lambda m, n: [len(self.hand) - len(each) for each in cards] == [int(m), int(n)],
            rf"{laid} keeps a wild card that {laid} uses up": lambda: wilds(cards[1]) > wilds(cards[0]),
        }  # fmt: skip


def choices(rules, hands):
    for index in range(hands):
        position = cs.deal(rules, seed=3, index=index)
        position._hand.set_totals([2, 9, 5, 12] if index % 2 else [15] * 4)
        for _ in range(70):
            if position.over:
                break
            yield position._hand.copy()
            position.apply(position.suggest("casual" if index % 3 else "strong"))


@pytest.mark.parametrize(
    ("rules", "hands", "Table"),
    [
        (cs.DirtyClubs(), 25, Tricks),
        (cs.load_rules("euchre-deck"), 25, Tricks),
        (cs.BuckEuchre(), 30, Tricks),
        (cs.Clubs(), 10, Melds),
        (cs.Clubs(partners=True), 4, Melds),
    ],
    ids=["dirty", "euchre", "buck", "clubs", "partners"],
)
def test_every_part_of_every_reason_is_true(rules, hands, Table):
    game, used, positions = game_of(rules), set(), 0
    for hand in choices(rules, hands):
        moves = hand.legal_moves()
        moves = (
            moves[:: len(moves) // 6 + 1]
            if hand.phase.shows_cards
            else moves[:24:3]
            if len(moves) > 9
            else moves
        )
        known, flag, positions = as_known_to_mover(hand.state), hand.phase.flag, positions + 1
        for pair in itertools.permutations(moves, 2):
            texts = [hand.phase.text(move) for move in pair]
            texts = (
                [re.sub("^(play|discard) ", "", text) for text in texts]
                if Table is Tricks
                else texts
            )
            reasons = list(game.advice.reasons(known, flag, {flag: pair[0]}, {flag: pair[1]}))
            checks = Table(hand, *texts).checks() if reasons else {}
            for fact, _ in reasons:
                rest = fact
                for pattern, holds in checks.items():
                    for found in re.finditer(pattern, rest):
                        assert holds(*found.groups()), (fact, texts, hand.record())
                        used.add(pattern)
                    rest = re.sub(pattern, "", rest)
                assert not re.sub(rf"{RULES_OF_THE_GAME}|\band\b|[,; ]", "", rest), (
                    f"unchecked in {fact!r}: {rest!r}"
                )
    assert positions > 150 and len(used) >= 20


def test_advice_and_a_review_give_the_same_reason_or_say_that_they_know_none():
    deal, moves = "KS 9S JH 7C 8C / ? / ? / AS 7S 9H 8H 7D", "2H p p p in in in KS QS TS"
    given = {"upcard": "9D", "moves": moves, "seed": 1}
    advice = str(cs.advise(cs.DirtyClubs(), deal=deal, seat=4, **given))
    record = {"game": "dirty-clubs", "deal": deal, "upcard": "9D", "moves": f"{moves} 7S"}
    review = cs.review(record, seat=4, seed=1)
    reason = "AS is sure to take this trick, and 7S gives the trick up."
    assert f"Why not play 7S? {reason}" in " ".join(advice.split())
    assert review.tables["decisions"].why.iloc[-1] == reason
    said = " ".join(str(review).split())
    assert re.search(
        r"Your last move, 7S, was an? \w+: it cost .* Better was playing AS\. AS is", said
    )
    assert "Bids: Seat 1 (2), Seat 2 (pass)" in said and "Tricks won" in said
    fine = cs.review(record | {"moves": f"{moves} AS"}, seat=4, seed=1)
    assert "Your last move, AS, was fine" in str(fine)
    assert NO_REASON not in advice
