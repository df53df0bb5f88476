"""The twin agrees with the recorded hands and the worked scores."""

import json

import pytest
from folders import CASES
from twin import Foul, clubs, normal, start, winners


def cases(name):
    lines = (CASES / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    return [pytest.param(json.loads(line), id=f"line{n}") for n, line in enumerate(lines, 1)]


def replay(record, moves):
    hand = start(record["game"], record["rules"], record["deal"], record.get("upcard"))
    for seat, move in moves:
        assert hand.seat == seat
        hand.apply(move)
    return hand


@pytest.mark.parametrize("record", cases("legal"))
def test_legal_hand_gives_its_tricks_and_score(record):
    hand = replay(record, record["moves"])
    assert hand.over
    assert hand.seat is None
    assert hand.legal_moves() == []
    assert hand.tricks == record["tricks"]
    assert hand.score == record["score"]


@pytest.mark.parametrize("record", cases("fouls"))
def test_foul_is_refused_at_its_last_move(record):
    hand = replay(record, record["moves"][:-1])
    seat, move = record["moves"][-1]
    if hand.over or hand.seat == seat:  # otherwise the foul is moving out of turn
        with pytest.raises(Foul):
            hand.apply(move)


@pytest.mark.parametrize(
    "melds, bid, out, score",
    [
        ({"4": "4C 4D 4H 4S", "K": "KC KD"}, "1P0T1C", False, 140),
        ({"4": "4C 4D 4H 4S", "K": "KC KD KH"}, "1P0T1C", False, 20),
        ({"4": "4C 4D 4H 4S", "A": "AC AD 2C JO"}, "0P0T1C", True, 170),
        ({"2": "2C 2D 2H 2S", "J": "JC JD JO"}, "0P1T1C", False, 75),
        ({"9": "9C 9D 9H 9S", "3": "3C 3D", "Q": "QC QD", "A": "AC AD"}, "2P0T1C", False, 170),
        ({}, "0P0T1C", True, 0),
    ],
)
def test_worked_clubs_score(melds, bid, out, score):
    melds = {rank: cards.split() for rank, cards in melds.items()}
    assert clubs.score_seat({}, melds, bid, out) == score


@pytest.mark.parametrize(
    "game, rules, totals, seats",
    [
        ("dirty-clubs", {}, [1, 5, 9, 9], []),
        ("dirty-clubs", {}, [1, 0, 9, 9], [2]),
        ("dirty-clubs", {}, [-1, -1, 0, 9], []),
        ("clubs", {}, [495, 0, 0, 0], []),
        ("clubs", {}, [495, 0, 500, 0], [3]),
        ("clubs", {}, [600, 600, 500, 0], []),
        ("clubs", {"partners": True}, [550, 250, -100, 250], [2, 4]),
        ("clubs", {"partners": True}, [500, 250, 0, 250], []),
    ],
)
def test_winners(game, rules, totals, seats):
    assert winners(game, rules, totals) == seats


def test_normal_sorts_only_the_cards():
    assert normal("meld JS JO 2C JD") == "meld 2C JD JO JS"
    assert normal("give K KD 2S") == "give K 2S KD"
    assert normal("play JO H") == "play JO H"
