"""Dirty Clubs, rule by rule."""

import numpy as np
import pytest

import clubs_sim as cs
from clubs_sim.games import game_of

DEAL = "JH AH KH AS TC / JD QH KS QS AC / TH AD KD KC QC"
FIRST_BIDS_HEARTS = "bid 3, pass, pass, trump H"
ALL_STAY = f"{FIRST_BIDS_HEARTS}, stay, stay"
# Seat 1 takes four tricks, seat 2 the last, and seat 3 none.
TRICKS = ("JH JD TH", "AH QH KD", "KH QS AD", "AS KS QC", "TC AC KC")


def plays(*tricks):
    return ", ".join(f"play {card}" for trick in tricks for card in trick.split())


def after(*moves, upcard="TD", deal=DEAL, **options):
    rules = cs.DirtyClubs(players=3, **options)
    return cs.Position(rules, deal, upcard=upcard, moves=", ".join(moves) or ())


def legal(*moves, **options):
    return set(after(*moves, **options).legal_moves())


def bids(*numbers):
    return {f"bid {number}" for number in numbers}


@pytest.mark.parametrize(
    ("deck", "ranks"), [(20, "TJQKA"), (24, "9TJQKA"), (28, "89TJQKA"), (32, "789TJQKA")]
)
def test_d1_the_deck_is_the_highest_ranks(deck, ranks):
    rules = cs.DirtyClubs(players=3, deck=deck)
    seen = {card for n in range(40) for hand in cs.deal(rules, 1, n).hands for card in hand}
    assert seen == {rank + suit for rank in ranks for suit in "CDHS"}


def test_d1_the_deck_suits_the_table():
    assert [cs.DirtyClubs(players=n).deck for n in (3, 4, 5, 6)] == [20, 32, 32, 32]
    with pytest.raises(cs.InputError, match="deck"):
        cs.DirtyClubs(players=4, deck=20)


@pytest.mark.parametrize("players", [3, 4, 5, 6])
def test_d2_five_cards_each_and_an_upcard(players):
    record = cs.deal(cs.DirtyClubs(players=players), 1).record()
    assert [len(hand) for hand in record["deal"]] == [5] * players
    assert len({record["upcard"]}.union(*record["deal"])) == 5 * players + 1


def test_d3_a_club_upcard_makes_clubs_trump_without_an_auction():
    assert legal(upcard="JC") == {f"play {card}" for card in ("JH", "AH", "KH", "AS", "TC")}
    ruffed = after(plays("AS KS QC"), upcard="JC")
    assert ruffed.tricks == [0, 0, 1]


def test_d3_the_jack_of_spades_is_no_club():
    assert "pass" in legal(upcard="JS")


def test_d4_a_bid_beats_every_earlier_one():
    assert legal() == {"pass"} | bids(1, 2, 3, 4, 5)
    assert legal("bid 3, pass") == {"pass"} | bids(4, 5)
    assert legal(min_bid=4) == {"pass"} | bids(4, 5)


def test_d4_a_seat_that_can_only_pass_has_its_turn():
    assert (after("bid 5").seat, legal("bid 5")) == (2, {"pass"})


def test_d4_only_the_dealer_may_match():
    assert legal("bid 4", dealer_may_match=True) == {"pass"} | bids(5)
    assert after("bid 4, pass, bid 4", dealer_may_match=True).seat == 3


def test_d5_all_pass_and_the_hand_is_void():
    void = after("pass, pass, pass", no_trick_penalty=5)
    assert (void.tricks, void.score) == ([0, 0, 0], [0, 0, 0])


def test_d5_a_stuck_dealer_must_bid():
    assert "pass" not in legal("pass, pass", stick_the_dealer=True)
    assert "pass" in legal("bid 1, pass", stick_the_dealer=True)


def test_d6_the_highest_bidder_names_any_suit():
    position = after("bid 1, bid 2, pass")
    assert position.seat == 2
    assert set(position.legal_moves()) == {f"trump {suit}" for suit in "CDHS"}


def test_d7_all_but_the_bidder_are_asked_in_order():
    record = after("pass, bid 2, pass, trump S, stay, drop").record()
    assert record["moves"][-2:] == [[1, "stay"], [3, "drop"]]


def test_d7_a_seat_that_drops_plays_no_card_and_scores_nothing():
    two_seats = plays(*(trick[:5] for trick in TRICKS))
    assert after(FIRST_BIDS_HEARTS, "stay, drop", two_seats, no_trick_penalty=5).score == [
        -4,
        -1,
        0,
    ]


def test_d7_options_that_keep_everybody_in():
    assert "drop" not in legal(FIRST_BIDS_HEARTS, drop_out=False)
    assert "drop" not in legal("bid 3, pass, pass, trump C", called_clubs_dirty=True)
    assert "drop" in legal("bid 3, pass, pass, trump C")
    assert "drop" in legal(FIRST_BIDS_HEARTS, called_clubs_dirty=True)


def test_d8_a_walkover_is_five_tricks():
    walkover = after(FIRST_BIDS_HEARTS, "drop, drop")
    assert (walkover.tricks, walkover.score) == ([5, 0, 0], [-5, 0, 0])


def test_d9_right_bauer_then_left_bauer_then_ace():
    assert after(ALL_STAY, plays("JH JD TH")).tricks == [1, 0, 0]
    assert after(ALL_STAY, plays("AH JD TH")).tricks == [0, 1, 0]
    assert after(ALL_STAY, plays("KH QH TH")).tricks == [1, 0, 0]


def test_d9_the_left_bauer_follows_trump_and_not_its_printed_suit():
    assert legal(ALL_STAY, plays("AH")) == {"play JD", "play QH"}
    deal = "QD AH KH AS TC / JD QH KS QS AC / TH AD KD KC QC"
    assert len(legal(ALL_STAY, plays("QD"), deal=deal)) == 5


def test_d10_who_leads_first():
    third_bids = "pass, pass, bid 2, trump D"
    assert after(third_bids, "stay, stay").seat == 1
    assert after(third_bids, "drop, stay").seat == 2
    assert after(third_bids, "stay, stay", bidder_leads=True).seat == 3
    assert after(upcard="JC", bidder_leads=True).seat == 1


def test_d11_follow_suit_if_you_can():
    position = after(ALL_STAY, plays("AS"))
    with pytest.raises(cs.IllegalMoveError, match="follow the suit led"):
        position.apply("play QH")
    assert set(position.legal_moves()) == {"play KS", "play QS"}


def test_d11_a_trump_beats_the_suit_led_and_its_player_leads():
    ruffed = after(ALL_STAY, plays("AS KS TH"))
    assert (ruffed.tricks, ruffed.seat) == ([0, 0, 1], 3)


def test_d11_a_card_of_another_suit_never_wins():
    deal = "JH AH KH TS TC / JD QH QD KC AC / TH AD KD JC QC"
    assert after(ALL_STAY, plays("TS AC AD"), upcard="AS", deal=deal).tricks == [1, 0, 0]


@pytest.mark.parametrize(
    ("bid", "options", "score"),
    [
        (3, {}, [-4, -1, 0]),
        (4, {}, [-4, -1, 0]),
        (5, {}, [5, -1, 0]),
        (5, {"set_penalty": 9}, [9, -1, 0]),
        (4, {"no_trick_penalty": 7}, [-4, -1, 7]),
    ],
)
def test_d12_hand_score(bid, options, score):
    auction = f"bid {bid}, pass, pass, trump H, stay, stay"
    assert after(auction, plays(*TRICKS), **options).score == score


@pytest.mark.parametrize("bid", [1, 2, 3, 4])
def test_d12_with_set_costs_bid_a_failed_bid_costs_its_number(bid):
    auction = f"pass, pass, bid {bid}, trump H, stay, stay"
    assert after(auction, plays(*TRICKS), set_penalty=9, set_costs_bid=True).score == [-4, -1, bid]


def test_d12_nobody_gets_both_penalties():
    auction = "pass, pass, bid 1, trump H, stay, stay"
    assert after(auction, plays(*TRICKS), no_trick_penalty=7).score == [-4, -1, 5]


@pytest.mark.parametrize(
    ("totals", "won"),
    [([1, 5, 9], []), ([1, 0, 9], [2]), ([-1, 0, -3], [3]), ([-1, -1, 0], [])],
)
def test_d13_the_one_lowest_total_at_or_below_zero_wins(totals, won):
    rules = cs.DirtyClubs(players=3)
    [flags] = game_of(rules).winners(rules, rules.start_score - np.array([totals]))
    assert list(np.flatnonzero(flags) + 1) == won
