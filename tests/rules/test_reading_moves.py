"""Moves: whatever is printed or commonly typed is read, and nothing is guessed."""

import random
import re

import pytest
from command_line import QUICK, printed, results
from test_rules_clubs import Table

import clubs_sim as cs
from clubs_sim.clubs.bid_card import bidding as clubs_card
from clubs_sim.dirty_clubs.bid_card import bidding as dirty_card

DIRTY = cs.DirtyClubs(players=3)
DEAL = "JH JD AH KH QH / AS KS QS TS TC / AC KC QC TD QD"
HEARTS = "bid 3, pass, pass, trump H"


def made(position):
    return ", ".join(move for _, move in position.record()["moves"])


def dirty(moves):
    return cs.Position(DIRTY, DEAL, upcard="AD", moves=moves)


def clubs(moves):
    return cs.Position(cs.Clubs(), cs.deal(cs.Clubs(), seed=1).hands, moves=moves)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        *[
            (f"{bid}, p, p", HEARTS)
            for bid in ("bid 3 in H", "3H", "3 hearts", "3 of hearts", "bid three ♥", "bid3h")
        ],
        *[(f"3 p p {trump}", HEARTS) for trump in ("H", "hearts", "trump: ♥", "hearts are trump")],
        ("pass, 2", "pass, bid 2"),
        ("Pass Pass", "pass, pass"),
        ("p;p\n1", "pass, pass, bid 1"),
        ("bid 3 in H", "bid 3"),
        ("2S 3H p", "bid 2, bid 3, pass, trump H"),
        ("2S 3 p D", "bid 2, bid 3, pass, trump D"),
        ("3H p p trump H in", f"{HEARTS}, stay"),
        ("3H p p fold out", f"{HEARTS}, drop, drop"),
        ("3H, p, p, stay in, drop out", f"{HEARTS}, stay, drop"),
        ("p p 3 in H in in", "pass, pass, bid 3, trump H, stay, stay"),
        (
            "3H p p in in lead JD 10c queen of clubs",
            f"{HEARTS}, stay, stay, play JD, play TC, play QC",
        ),
        ("1:3H, seat 2 passes, dealer: pass, 1: trump H", HEARTS),
        ('[[1, "bid 3"], [2, "pass"]]', "bid 3, pass"),
        ([[1, "3H"], "p", (3, "p"), [1, "trump H"]], HEARTS),
    ],
)
def test_dirty_clubs_moves_are_read(typed, meant):
    assert made(dirty(typed)) == meant


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("pass, psas, 2", "move 2: seat 2 cannot 'psas': it must bid or pass"),
        ("pass bid banana", "move 2: .*'banana' is not a number of tricks"),
        ("3 in hearst", "'hearst' is not a suit"),
        ("bid, pass", "move 1: .* a number of tricks must follow"),
        ("0", "from 1 to 5"),
        ("1) pass", "move 1: seat 1 cannot '1\\)'"),
        ("1. pass", "move 1: seat 1 cannot '1.'"),
        ("3H p p trump S", "move 4: seat 1 cannot 'trump S': its bid already said 'trump H'"),
        ("3H p p H H", "move 5: .* it must stay or drop"),
        ("3H p p pass", "'pass' could mean either"),
        ("3H p p stay in JD", "'stay in': this could be one move or two"),
        ("3H p p in in JD lead TC", "has been led already"),
        ("3H p p in in play JX", "'JX' is not a card"),
        ("3H p p in in JDJH", "a play is one card"),
        ("pass 3:pass", "seat 3 moves out of turn"),
        (["pass pass"], "'pass' is left over"),
    ],
)
def test_an_unclear_move_is_refused_at_the_wrong_word(typed, message):
    with pytest.raises(cs.IllegalMoveError, match=message):
        dirty(typed)


def test_a_suit_said_with_a_bid_is_remembered():
    position = dirty("3H")
    twin = position.copy()
    for each in (position, twin):
        each.apply("p")
        each.apply("p")
        assert (made(each), each.legal_moves()) == (HEARTS, ["stay", "drop"])
    with pytest.raises(cs.IllegalMoveError, match="already said"):
        position.apply("trump S")
    position.apply("trump H")
    assert position.record() == twin.record()
    advice = cs.advise(position, strategies="basic", samples=2, seed=1)
    assert set(advice.tables["moves"].move) == {"stay", "drop"}


@pytest.mark.parametrize(
    ("first", "meant"), [("3H p p p", "bid 3"), ("7H", "play 7H"), ("1: lead JD", "play JD")]
)
def test_without_an_upcard_the_first_move_tells_whether_the_hand_is_dirty(first, meant):
    [result] = results(f'{QUICK} --hands 1 --moves "{first}"')
    assert result["start"]["moves"][0] == meant


def test_the_line_that_solve_prints_can_be_played():
    line = " ".join(re.findall(r"\d:\w\w", printed(f'solve --deal "{DEAL}" --trump H --side 1')))
    assert dirty(f"3H p p in in {line}").tricks == [5, 0, 0]


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("bid 2P1C, bid 1C, 1t1c, 1C 2P", ["2P0T1C", "0P0T1C", "0P1T1C", "2P0T1C"]),
        ("1C 2P1C 1C 2C", ["0P0T1C", "2P0T1C", "0P0T1C", "0P0T2C"]),
        ("bid 2P, 1T, 1C, bid2p0t1c", ["2P1T1C", "2P0T1C"]),
        ("two pairs and 1 club; 1 tres 1 C", ["2P0T1C", "0P1T1C"]),
    ],
)
def test_clubs_bids_are_read(typed, meant):
    assert made(clubs(typed)) == ", ".join(f"bid {bid}" for bid in meant)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("1C 2P 1C", "'2P' could belong to this bid or the next"),
        ("2P, 1C", "at least one club"),
        ("bid 1P1P1C", "'1P1P1C' counts one kind of meld twice"),
        ("bid 2X1C", "'2X1C' is not a number of pairs"),
        ("pass", "it must bid"),
    ],
)
def test_an_unclear_clubs_bid_is_refused(typed, message):
    with pytest.raises(cs.IllegalMoveError, match=message):
        clubs(typed)


def about_to_meld(seat, *melds):
    table = Table({2: "6C 6D 6H 9C 9D JO", 4: "6S 2S"}, partners=True)
    table.meld(2, *melds)
    position = table.lose_a_trick()
    while position.seat != seat:
        position.apply("pass")
    return position


@pytest.mark.parametrize(
    ("seat", "melds", "typed", "meant"),
    [
        (2, [], "meld 6c6d, joker", "meld 6C 6D JO"),
        (2, [], "Pass", "skip"),
        (2, ["meld 6C 6D"], "add JO", "add 6 JO"),
        (2, ["meld 6C 6D"], "add six of hearts", "add 6 6H"),
        (2, ["meld 6C 6D", "meld 9C 9D"], "add JO 6H", "add 6 6H JO"),
        (2, ["meld 6C 6D", "meld 9C 9D"], "add JO to nines", "add 9 JO"),
        (4, ["meld 6C 6D"], "give 6S", "give 6 6S"),
        (4, ["meld 6C 6D"], "give 2S", "give 6 2S"),
    ],
)
def test_meld_moves_are_read(seat, melds, typed, meant):
    position = about_to_meld(seat, *melds)
    position.apply(typed)
    assert position.record()["moves"][-1] == [seat, meant]


@pytest.mark.parametrize(
    ("melds", "typed", "message"),
    [
        (["meld 6C 6D", "meld 9C 9D"], "add JO", "fits the melds of 9 and 6; say which"),
        ([], "add JO", "owns no meld that can take JO"),
        ([], "meld 6C 6D 6X", "'6X' is not a card"),
    ],
)
def test_an_unclear_meld_is_refused(melds, typed, message):
    with pytest.raises(cs.IllegalMoveError, match=message):
        about_to_meld(2, *melds).apply(typed)


def test_an_unknown_card_after_a_meld_is_not_guessed_at():
    def last_moves(moves):
        start = "1C 1C 1C 1C AS 3S 4S 5S skip skip"
        rows = results(f'--game clubs --strategy basic --hands 1 --impose "{start} {moves}"')
        return rows[0]["start"]["impose"][10:]

    assert last_moves("meld 6H 6S 7D") == ["meld 6H 6S", "play 7D"]
    assert last_moves("meld 6H 6S, 6D") == ["meld 6H 6S", "play 6D"]
    for meld in ("meld 6H 6S 6D", "meld 6H, 6S, 6D"):
        with pytest.raises(cs.IllegalMoveError, match="6D could be part of this meld or the next"):
            cs.simulate(cs.Clubs(), 1, moves=f"1C 1C 1C 1C AS 3S 4S 5S skip skip {meld}")


def test_a_cell_of_a_bid_table_is_read_like_a_move():
    cells = ["three", "bid 3", "3,0", "3?", "P", "-", "0.0"]
    assert [dirty_card.parse_bid(DIRTY, (1, 0), cell) for cell in cells] == [3] * 4 + [0] * 3
    assert clubs_card.parse_bid(cs.Clubs(), (1, 0, 0, 0, 0, 0), "1c 2p?") == "2P0T1C"
    with pytest.raises(cs.InputError, match="'3H' is not allowed"):
        dirty_card.parse_bid(DIRTY, (1, 0), "3H")


def short(move):
    return re.sub(r"^(play|bid|trump) |(?<!\d)0[PT]", "", move).replace("skip", "p").lower()


@pytest.mark.parametrize(
    ("rules", "hands"), [(cs.DirtyClubs(), 20), (cs.Clubs(partners=True, max_tricks=12), 4)]
)
def test_every_way_to_write_a_hand_gives_the_same_record(rules, hands):
    rng = random.Random(1)
    for index in range(hands):
        position = cs.deal(rules, seed=1, index=index)
        while not position.over:
            position.apply(rng.choice(position.legal_moves()))
        record = position.record()
        moves = [move for _, move in record["moves"]]
        for written in (
            *(mark.join(moves) for mark in (" ", ",", "; ", "\n")),
            *(mark.join(map(short, moves)) for mark in (" ", ", ", ";")),
            " ".join(f"{seat}:{short(move)}" for seat, move in record["moves"]),
            [re.sub(r"^(add|give) \w (?=.*[3-9TQKA][CDHS])", r"\1 ", move) for move in moves],
            str(record["moves"]),
        ):
            assert cs.Position.from_record(record | {"moves": written}).record() == record, written
