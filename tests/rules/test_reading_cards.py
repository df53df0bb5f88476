"""Cards, suits, deals and totals: whatever is printed or commonly typed is read."""

import random

import numpy as np
import pandas as pd
import pytest
from command_line import BOTH, QUICK, printed, refusal, results

import clubs_sim as cs
from clubs_sim.cards.notation import CARD_NAMES

DIRTY, PARTNERS = cs.DirtyClubs(players=3), cs.Clubs(partners=True)
DEAL = "JH JD AH KH QH / AS KS QS TS TC / AC KC QC TD QD"
SYMBOLS = dict(zip("SHDC", "♠♥♦♣", strict=True))
SUIT_WORDS = dict(zip("SHDC", ["spades", "hearts", "diamonds", "clubs"], strict=True))
RANK_WORDS = {"A": "ace", "K": "king", "Q": "queen", "J": "jack", "T": "ten", "6": "six"}


def standard(cards):
    return cs.cards.text(cs.cards.parse(cards))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("JhJd9cAs7s", "AS JD JH 9C 7S"),
        ("AKQh J9s", "AH KH QH JS 9S"),
        ("S: AK H: J9 D: 7", "AS KS JH 9H 7D"),
        ("S:A K, H : 10 9; D: - C: void", "AS KS TH 9H"),
        ("♠AK ♥ ♦J 9 7 ♣", "AS KS JD 9D 7D"),
        ("AK.J9.7.", "AS KS JH 9H 7D"),
        ("-.A109..k2 joker", "AH KC TH 9H 2C JO"),
        ("🂻 🃋 🂡 🃙 🂧", "AS JD JH 9C 7S"),
        ("🂭🂾🃏🃟", "KH QS JO JO"),
        ("jojo10hJ♦️", "JD TH JO JO"),
        ("the ace and king of hearts, 7 of clubs", "AH KH 7C"),
        ("A K ♥ 10 ♣", "AH KH TC"),
        ("JH-JD-9C.", "JD JH 9C"),
        ("['JH', 'JD']", "JD JH"),
        ("HJ 9C ♦10", "JH TD 9C"),
        ("-", ""),
    ],
)
def test_a_hand_is_read_as_people_write_it(typed, meant):
    assert standard(typed) == meant


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("JH J 9C", "'J' is not a card; it needs a suit"),
        ("JH 9x 8C", "'9x' is not a card"),
        ("AK.J9.7", "'AK.J9.7' does not show which suit"),
        ("AK... .Q..", "'.Q..' is a second hand"),
        ("♥J 9 8♣", "'9' could be of the suit before it or of the suit after"),
        ("♥J 9 ♣", "'♣' is not a card; a suit in it has no rank"),
        ("hAKs", "'hAKs' is not a card"),
        ("JhJd9", "'JhJd9' is not a card"),
        ("9-K of hearts", "'9-K' is not a card"),
        ("jack of hearst", "'hearst' is not a card"),
        ("🂬", "'🂬' is not a card"),
        ("AAh", "AH is named twice"),
    ],
)
def test_an_unclear_hand_is_refused_at_the_wrong_word(typed, message):
    with pytest.raises(cs.InputError, match=message):
        cs.cards.parse(typed)


def picture(card):
    row, place = "SHDC".index(card[1]), "A23456789TJ-QK".index(card[0])
    return chr(0x1F0A1 + 16 * row + place)


def spellings(cards):
    jokers, plain = [c for c in cards if c == "JO"], [c for c in cards if c != "JO"]
    held = {suit: "".join(c[0] for c in plain if c[1] == suit) for suit in "SHDC"}
    for text in (
        "".join(c[0] + c[1].lower() for c in plain),
        ", ".join(SYMBOLS[c[1]] + c[0] for c in plain),
        "".join(map(picture, plain)),
        " ".join(ranks + suit.lower() for suit, ranks in held.items() if ranks),
        " ".join(f"{suit}: {' '.join(ranks)}" for suit, ranks in held.items()),
        "".join(SYMBOLS[suit] + ranks for suit, ranks in held.items()),
        ".".join(held.values()),
        ".".join(ranks or "-" for ranks in held.values()),
        " and ".join(f"{RANK_WORDS.get(c[0], c[0])} of {SUIT_WORDS[c[1]]}" for c in plain),
    ):
        yield " ".join([text, *jokers])
        yield " ".join(["🃏" * len(jokers), text.replace("T", "10").lower()])
    yield from (cards, str(cards), np.array(cards), pd.Series(cards), iter(cards))


def test_every_spelling_of_a_hand_is_the_same_set():
    rng = random.Random(1)
    for _ in range(80):
        bits = rng.sample(range(54), rng.randint(1, 18))
        bits = [52 if bit == 53 and 52 not in bits else bit for bit in bits]
        meant = sum(1 << bit for bit in bits)
        given = [*spellings([CARD_NAMES[bit] for bit in bits]), np.int64(meant)]
        for cards in [*given, cs.cards.text(meant)]:
            assert cs.cards.parse(cards) == meant, cards


def test_suits_and_ranks_by_number_and_by_name():
    assert {cs.cards.suit(s) for s in (0, np.int8(0), "c", "Clubs", "♣")} == {0x1111111111111}
    assert {cs.cards.rank(r) for r in (11, np.int64(11), "11", "j", "jack")} == {0xF000}


def test_the_helpers_take_text_lists_and_columns():
    assert (cs.cards.count("JH JD"), cs.cards.count(["JH", "JD"]), cs.cards.count([])) == (2, 2, 0)
    assert cs.cards.count([["JH", "JD"], ["AS"], []]).tolist() == [2, 1, 0]
    assert cs.cards.count([1, 3, 7], among=np.int64(6)).tolist() == [0, 1, 2]
    column = pd.Series(["JH JD", "AS", "jh"], [5, 6, 7], name="cards")
    for hands in (column, column.astype("category"), cs.cards.parse(column)):
        assert cs.cards.holds(hands, cs.cards.parse("JH")).to_dict() == {5: True, 6: False, 7: True}
        assert cs.cards.text(hands).tolist() == ["JD JH", "AS", "JH"]


def test_what_the_library_hands_out_it_takes_back():
    rows = cs.sample(DIRTY, 1, seed=1, strategies="basic")
    position = cs.deal(DIRTY, seed=1)
    for deal in (rows.cards, rows.cards.to_numpy(), position.hands, np.array(position.hands)):
        assert cs.Position(DIRTY, deal, upcard=rows.upcard[0]).record() == position.record()
    advice = cs.advise(DIRTY, rows.cards[0], rows.seat[0], strategies="basic", samples=2, seed=1)
    assert advice.to_dict()["cards"] == " ".join(position.hands[0])
    assert cs.replay([position, position.record()]).tables["records"].foul.tolist() == [None] * 2
    assert cs.replay(position).tables["records"].over.tolist() == [False]


def test_solve_takes_numbers_lists_and_its_own_sides():
    meant = cs.solve(DIRTY, "JH AS / - / AH QS", trump="H", side=[1, 3]).to_dict()
    for deal in ([["JH", "AS"], [], ["AH", "QS"]], "A.J.. - Q.A..", "A.J..- / -.-.-.- / Q.A.-."):
        for side in ("1+3", np.array([1, 3])):
            assert cs.solve(DIRTY, deal, trump=2, side=side).to_dict() == meant


@pytest.mark.parametrize(
    "deal", ["AKh? / ? / S: Q ?", ".AK.?. / ? / Q... ?", "🂱🂾 ? | ? | 🂭 ?", "AH KH ?\n?\nQS ?"]
)
def test_hands_within_a_deal_may_be_partly_known(deal):
    [result] = results(f'{QUICK} --hands 1 --deal "{deal}"')
    assert result["start"]["deal"] == "AH KH ? / ? / QS ?"


def test_partners_totals_are_shown_by_side_and_saved_by_seat():
    line = f"--game clubs --set partners=true {BOTH}"
    hand = " ".join(cs.deal(PARTNERS, seed=1).hands[0])
    for command in (f"{line} --hands 1", f'advise {line} --samples 2 --seat 1 --hand "{hand}"'):
        shown = " ".join(printed(f"{command} --totals 240,100,240,100").split())
        assert "seats 1 and 3 have 480, seats 2 and 4 have 200" in shown
    [result] = results(f"{line} --hands 1 --totals 240,100")
    assert result["start"]["totals"] == [240, 100, 0, 0]
    assert "or 2 for the sides, not 3" in refusal(f"{line} --totals 1,2,3")
    assert "seats 1 and 3 have 600" in refusal(f"{line} --totals 300,0,300,0")
    assert "needs 4 numbers, not 2" in refusal("--game clubs --totals 240,100")


def test_a_message_names_the_argument_or_the_flag():
    with pytest.raises(cs.InputError, match="seat='dealer'"):
        cs.advise(DIRTY, "JH JD AH KH QH")
    assert "--seat dealer" in refusal(f'{QUICK} --hand "JH ?"')


JUNK = [1.5, float("nan"), {"a": 1}, b"JH", 2**70, -1, [[["JH"]], [None]], 10**5000, "9" * 5000]
JUNK += [[10**5000] * 3, True, object(), np.zeros((2, 2)), np.array(0.5), "\0"]
RECORD = {"game": "dirty-clubs", "rules": {"players": 3}, "deal": DEAL, "upcard": "AD"}
NEEDED = {
    **{name: getattr(cs.cards, name) for name in ("parse", "suit", "rank", "count", "text")},
    "holds": lambda junk: cs.cards.holds(1, junk),
    "deal": lambda junk: cs.Position(DIRTY, junk, upcard="AD"),
    "seat's cards": lambda junk: cs.Position(DIRTY, [junk] * 3, upcard="AD"),
    "upcard": lambda junk: cs.Position(DIRTY, DEAL, upcard=junk),
    "apply": lambda junk: cs.Position(DIRTY, DEAL, upcard="AD").apply(junk),
    "seat": lambda junk: cs.advise(DIRTY, "JH JD AH KH QH", junk),
    "hand": lambda junk: cs.advise(DIRTY, junk, 1),
    "solve": lambda junk: cs.solve(DIRTY, junk, trump="H"),
    "trump": lambda junk: cs.solve(DIRTY, DEAL, trump=junk),
    "leader": lambda junk: cs.solve(DIRTY, DEAL, trump="H", leader=junk),
    "replay": cs.replay,
    **{f"record's {k}": lambda junk, k=k: cs.replay(RECORD | {k: junk}) for k in ("game", "deal")},
}
OPTIONAL = {
    "among": lambda junk: cs.cards.count(1, junk),
    "moves": lambda junk: cs.Position(DIRTY, DEAL, upcard="AD", moves=junk),
    "totals": lambda junk: cs.Position(DIRTY, DEAL, upcard="AD", totals=junk),
    "side": lambda junk: cs.solve(DIRTY, DEAL, trump="H", side=junk),
    **{
        f"record's {k}": lambda junk, k=k: cs.replay(RECORD | {k: junk}) for k in ("score", "rules")
    },
}


@pytest.mark.parametrize("name", NEEDED | OPTIONAL)
def test_junk_is_bad_input(name):
    for junk in JUNK + [None] * (name in NEEDED):
        with pytest.raises(cs.InputError):
            (NEEDED | OPTIONAL)[name](junk)


def test_a_column_of_single_cards_with_repeats_stays_a_column():
    assert cs.cards.parse(pd.Series(["AC", "AD", "AC"])).tolist() == [1, 2, 1]
