"""Clubs, rule by rule."""

import numpy as np
import pytest

import clubs_sim as cs
from clubs_sim.games import game_of

DECK = ["JO", "JO", *(rank + suit for rank in "23456789TJQKA" for suit in "CDHS")]
SIZES = {3: [18, 18, 18], 4: [14, 14, 13, 13], 5: [11, 11, 11, 11, 10]}


class Table:
    """A hand after the bids. Seat 1 holds the ace of spades, and spare cards fill every hand."""

    def __init__(self, cards, bid="0P0T1C", players=4, **options):
        hands = [cards.get(seat, "").split() for seat in range(1, players + 1)]
        hands[0].append("AS")
        self.kept, spare = [hand.copy() for hand in hands], DECK.copy()
        for card in (card for hand in hands for card in hand):
            spare.remove(card)
        for hand, size in zip(hands, SIZES[players], strict=True):
            hand += [spare.pop(0) for _ in range(size - len(hand))]
        rules = cs.Clubs(players=players, **options)
        self.position = cs.Position(rules, hands, moves=[f"bid {bid}"] * players)

    def play(self, *cards):
        for card in cards:
            self.position.apply(f"play {card}")
        return self.position

    def lose_a_trick(self):
        """Seat 1 wins with its ace, and the others throw spare cards."""
        position = self.play("AS")
        for hand, kept in list(zip(position.hands, self.kept, strict=True))[1:]:
            self.play(next(card for card in hand if card not in kept))
        return position

    def meld(self, seat, *moves):
        """A trick for each move, after which `seat` makes it and the others skip."""
        for move in moves:
            position = self.lose_a_trick()
            while not position.over and "skip" in position.legal_moves():
                position.apply(move if position.seat == seat else "skip")
        return self.position


def meld_turns(position):
    seats = []
    while "skip" in position.legal_moves():
        seats.append(position.seat)
        position.apply("skip")
    return seats


def score_of(melds, bid, out=False, **options):
    """The last seat's score, when it lays these melds and either goes out or is stopped."""
    players, cards = 5 if out else 3, " ".join(melds)
    tricks = 10 - len(cards.split()) if out else len(melds)
    table = Table({players: cards}, bid, players, max_tricks=200 if out else tricks, **options)
    moves = [f"meld {meld}" for meld in melds] + ["skip"] * (tricks - len(melds))
    return table.meld(players, *moves).score[-1]


@pytest.mark.parametrize("players", SIZES)
def test_c1_all_54_cards_are_dealt(players):
    hands = cs.deal(cs.Clubs(players=players), 1).hands
    assert [len(hand) for hand in hands] == SIZES[players]
    assert sorted(card for hand in hands for card in hand) == sorted(DECK)


def test_c2_a_meld_is_of_one_rank():
    with pytest.raises(cs.IllegalMoveError, match="one rank"):
        Table({2: "8C 8D 9C"}).meld(2, "meld 8C 8D 9C")


def test_c3_a_bid_has_a_club_and_thirteen_melds_at_most():
    position = cs.deal(cs.Clubs(), 1)
    assert len(position.legal_moves()) == 455
    for bid in ("2P1T0C", "5P4T5C"):
        with pytest.raises(cs.IllegalMoveError, match="C3"):
            position.apply(f"bid {bid}")
    position.apply("bid 4P4T5C")
    assert (position.seat, len(position.legal_moves())) == (2, 455)


def test_c4_the_top_card_of_the_suit_led_wins_and_nobody_need_follow():
    table = Table({1: "3H", 2: "AD KH", 3: "9H", 4: "2H"})
    assert table.play("3H", "AD", "9H", "2H").tricks == [0, 0, 1, 0]


@pytest.mark.parametrize(("second", "tricks"), [(False, [0, 1, 0, 0]), (True, [0, 0, 0, 1])])
def test_c5_which_joker_wins(second, tricks):
    table = Table({2: "JO", 3: "KS", 4: "JO"}, second_joker_wins=second)
    assert table.play("AS", "JO", "KS", "JO").tricks == tricks


def test_c6_a_led_joker_names_a_suit_that_must_be_played():
    position = Table({1: "JO", 2: "JO KH"}).play("JO H")
    hearts = {f"play {card}" for card in position.hands[1] if card[1] == "H"}
    assert set(position.legal_moves()) == hearts


def test_c6_a_seat_that_cannot_follow_may_not_meld():
    diamonds = " ".join(rank + "D" for rank in "23456789TJQKA")
    table = Table({1: "JO", 2: "KH", 3: diamonds, 4: "QH"})
    assert meld_turns(table.play("JO H", "KH", "3D", "QH")) == [2, 4]


def test_c7_the_winner_takes_the_cards_and_leads():
    position = Table({1: "3H", 2: "4H", 3: "9H", 4: "5D"}).play("3H", "4H", "9H", "5D")
    assert {"3H", "4H", "9H", "5D"} <= set(position.hands[2])
    meld_turns(position)
    assert position.seat == 3


def test_c8_all_but_the_winner_meld_clockwise_from_its_left():
    table = Table({1: "3H", 2: "4H", 3: "9H", 4: "5D"})
    assert meld_turns(table.play("3H", "4H", "9H", "5D")) == [4, 1, 2]


@pytest.mark.parametrize("cards", ["8C 8D", "8C 8D 2C", "KC KD KH JO", "AC AD 2C JO"])
def test_c9_legal_new_melds(cards):
    assert not set(cards.split()) & set(Table({2: cards}).meld(2, f"meld {cards}").hands[1])


@pytest.mark.parametrize("cards", ["KC 2C", "7C 2C 2D", "QC 2C JO JO", "2C 2D", "2C 2D 2H"])
def test_c9_a_new_meld_needs_two_natural_cards(cards):
    with pytest.raises(cs.IllegalMoveError, match="two natural cards"):
        Table({2: cards}).meld(2, f"meld {cards}")


def test_c9_one_meld_of_a_rank_for_each_seat():
    with pytest.raises(cs.IllegalMoveError, match="already owns"):
        Table({2: "8C 8D 8H 8S"}).meld(2, "meld 8C 8D", "meld 8H 8S")
    table = Table({2: "8C 8D", 3: "8H 8S"})
    table.meld(2, "meld 8C 8D")
    assert "8H" not in table.meld(3, "meld 8H 8S").hands[2]


def test_c10_four_twos_are_a_wild_club():
    assert score_of(["2C 2D 2H 2S"], "0P0T1C") == 80 - 50


def test_c11_a_meld_counts_as_what_it_has_become():
    table = Table({2: "8C 8D 8H 8S"}, "1P1T1C", max_tricks=2)
    assert table.meld(2, "meld 8C 8D", "add 8 8H 8S").score[1] == 20


def test_c11_a_wild_meld_stays_wild_and_never_passes_four_cards():
    moves = "meld 8C 8D 2C", "add 8 8H"
    assert Table({2: "8C 8D 8H 2C"}, max_tricks=2).meld(2, *moves).score[1] == 20 - 50
    with pytest.raises(cs.IllegalMoveError, match="four cards"):
        Table({2: "8C 8D 8H 8S 2C"}).meld(2, *moves, "add 8 8S")


def test_c12_a_gift_scores_for_the_partner():
    table = Table({2: "8C 8D", 4: "8H 8S"}, partners=True, max_tricks=2)
    table.meld(2, "meld 8C 8D")
    assert table.meld(4, "give 8 8H 8S").score == [-50, 120, -50, -50]


@pytest.mark.parametrize(("partners", "reason"), [(True, "started"), (False, "no partners")])
def test_c12_a_gift_needs_a_partner_with_that_meld(partners, reason):
    with pytest.raises(cs.IllegalMoveError, match=reason):
        Table({4: "8H 8S"}, partners=partners).meld(4, "give 8 8H 8S")


@pytest.mark.parametrize("wild", ["KC KD KH JO", "2C 2D 2H 2S"])
def test_c13_a_natural_club_first(wild):
    with pytest.raises(cs.IllegalMoveError, match="C13"):
        score_of([wild, "4C 4D 4H 4S"], "0P0T1C", natural_club_first=True)
    assert score_of(["4C 4D 4H 4S", wild], "0P0T1C", natural_club_first=True) == 120
    assert score_of([wild, "4C 4D 4H 4S"], "0P0T1C") == 120


def test_c14_the_meld_round_is_completed_and_only_the_first_is_out():
    table = Table({4: "8C 8D 8H 8S 9C 9D 9H 9S", 5: "KC KD KH KS QC QD QH"}, players=5)
    for fourth, fifth in [
        ("meld 8C 8D 8H 8S", "meld KC KD KH KS"),
        ("skip", "skip"),
        ("meld 9C 9D 9H 9S", "meld QC QD QH"),
    ]:
        position = table.lose_a_trick()
        for move in ("skip", "skip", fourth, fifth):
            position.apply(move)
    assert position.hands[3:] == [[], []]
    assert position.score[3:] == [20 + 100 + 50, 40 + 100]


def test_c14_winning_with_a_last_card_is_not_going_out():
    table = Table({5: "8C 8D 8H 8S 9C 9D 9H JO"}, players=5)
    position = table.meld(5, "meld 8C 8D 8H 8S", "meld 9C 9D 9H")
    table.play("AS", *(hand[0] for hand in position.hands[1:]))
    meld_turns(position)
    assert (position.seat, len(position.hands[4])) == (5, 5)


def test_c15_a_stalled_hand_is_scored_as_it_stands():
    table = Table({}, max_tricks=3)
    assert not table.meld(2, "skip", "skip").over
    assert table.meld(2, "skip").score == [-50] * 4


@pytest.mark.parametrize(
    ("ranks", "value"), [("3456789", 5), ("TQK", 10), ("JA", 15)], ids=["5", "10", "15"]
)
def test_c16_meld_values_with_a_wild_card_at_the_same_worth(ranks, value):
    for rank in ranks:
        assert score_of([f"{rank}C {rank}D JO"], "0P1T1C", no_club_penalty=0) == 3 * value


def test_c17_the_most_valuable_count_but_the_natural_club_comes_first():
    assert score_of(["3C 3D", "JC JD", "KC KD"], "1P0T1C") == 30 - 50
    assert score_of(["4C 4D 4H 4S", "5C 5D 5H 5S", "AC AD 2C JO"], "0P0T2C") == 20 + 60 + 100


def test_c18_a_bigger_meld_does_not_stand_in_for_a_smaller():
    assert score_of(["4C 4D 4H 4S", "KC KD KH KS"], "0P1T1C") == 40


@pytest.mark.parametrize(
    ("melds", "bid", "out", "score"),
    [
        (["4C 4D 4H 4S", "KC KD"], "1P0T1C", False, 140),
        (["4C 4D 4H 4S", "KC KD KH"], "1P0T1C", False, 20),
        (["4C 4D 4H 4S", "AC AD 2C JO"], "0P0T1C", True, 170),
        (["2C 2D 2H 2S", "JC JD JO"], "0P1T1C", False, 75),
        (["9C 9D 9H 9S", "3C 3D", "QC QD", "AC AD"], "2P0T1C", False, 170),
        ([], "0P0T1C", True, 0),
    ],
)
def test_c19_worked_scores(melds, bid, out, score):
    assert score_of(melds, bid, out) == score


def test_c19_each_meld_short_of_the_bid_costs_the_shortfall_penalty():
    melds = ["KC KD KH", "AC AD 2C JO"]  # two pairs and one club short: the tres is no pair
    assert cs.load_rules("honest-bids") == cs.Clubs(shortfall_penalty=10)
    assert score_of(melds, "2P0T2C", shortfall_penalty=10) == 60 - 50 - 3 * 10


@pytest.mark.usefixtures("in_empty_folder")
def test_c19_the_lowest_score_is_tallied_saved_and_merged():
    rules = cs.Clubs(no_club_penalty=1000, shortfall_penalty=100, max_tricks=1)
    options = {"seed": 1, "strategies": "random"}
    cs.simulate(rules, 100, out="first.json", **options)
    run = cs.merge("first.json", cs.simulate(rules, 100, first_hand=100, **options))
    scores = cs.sample(rules, 200, **options).score
    assert scores.min() == -2300
    for table in ("scores", "scores_by_bid"):
        counted = run.tables[table].groupby("score")["count"].sum()
        assert counted.to_dict() == scores.value_counts().to_dict()


def test_c19_bonuses_and_penalty_are_options():
    options = {"out_bonus": 1, "contract_bonus": 2, "no_club_penalty": 4}
    assert score_of(["4C 4D 4H 4S"], "0P0T1C", True, **options) == 20 + 1 + 2
    assert score_of([], "0P0T1C", True, **options) == 1 - 4


@pytest.mark.parametrize(
    ("partners", "totals", "won"),
    [
        (False, [495, 0, 0, 0], []),
        (False, [495, 0, 500, 0], [3]),
        (False, [600, 600, 500, 0], []),
        (True, [550, 250, -100, 250], [2, 4]),
        (True, [500, 250, 0, 250], []),
    ],
)
def test_c20_the_one_highest_side_at_the_target_wins(partners, totals, won):
    rules = cs.Clubs(partners=partners)
    [flags] = game_of(rules).winners(rules, np.array([totals]))
    assert list(np.flatnonzero(flags) + 1) == won
