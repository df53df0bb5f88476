"""`advise` and `search`: exact on small endgames, blind to hidden cards, and sensible."""

import copy
import random
from collections import Counter
from itertools import combinations

import numpy as np
import pytest
import twin
from scipy.stats import chisquare

import clubs_sim as cs

DIRTY = cs.DirtyClubs()
MIDDLING = "AH KH 9H AS 8C"


def moves_of(*args, **options):
    return cs.advise(*args, **{"seed": 1, "samples": 2000, **options}).tables["moves"]


def row_of(table, move, trump=None):
    rows = table[table["move"] == move]
    return (rows if trump is None else rows[rows["trump"] == trump]).iloc[0]


def played(rules, index, moves, strategy="strong"):
    position = cs.deal(rules, seed=3, index=index)
    for _ in range(moves):
        position.apply(position.suggest(strategy))
    return position


def dirty_endgame(number):
    """Three players with two cards each, the leader to play. No auction hints at the cards."""
    deals = (cs.deal(cs.DirtyClubs(players=3), seed=3, index=index) for index in range(200))
    position = [p for p in deals if p.record()["upcard"].endswith("C")][number]
    for _ in range(9):
        position.apply(position.suggest("basic"))
    return position


def worlds(position):
    """Every deal that the mover cannot tell from the real one."""
    record, held = position.record(), position.hands
    others = [seat for seat in range(3) if seat != position.seat - 1]
    deck = {rank + suit for rank in "TJQKA" for suit in "CDHS"} - {record["upcard"]}
    dealt = {card for cards in record["deal"] for card in cards}
    hidden = sorted((deck - dealt) | {card for seat in others for card in held[seat]})
    for first in combinations(hidden, 2):
        for second in combinations([card for card in hidden if card not in first], 2):
            deal = copy.deepcopy(record["deal"])
            for seat, cards in zip(others, (first, second), strict=True):
                deal[seat] = [card for card in deal[seat] if card not in held[seat]] + list(cards)
            hand = twin.start("dirty-clubs", {"players": 3}, deal, record["upcard"])
            try:
                for _, move in record["moves"]:
                    hand.apply(move)
            except twin.Foul:
                continue
            yield {**record, "deal": deal}


def slips(record, viewer):
    """How many of the other seats' cards `basic` would not have played."""
    world, found = cs.Position.from_record({**record, "moves": []}), 0
    for seat, move in record["moves"]:
        found += seat != viewer and world.suggest("basic") != move
        world.apply(move)
    return found


@pytest.mark.parametrize("number", range(3))
def test_advice_agrees_with_full_enumeration(number):
    position = dirty_endgame(number)
    table = moves_of(position, strategies="basic", samples=20_000)
    records = list(worlds(position))
    weights = [0.02 ** slips(record, position.seat) for record in records]
    for move in position.legal_moves():
        points = []
        for record in records:
            world = cs.Position.from_record(record)
            world.apply(move)
            while not world.over:
                world.apply(world.suggest("basic"))
            points.append(-world.score[position.seat - 1])
        row = row_of(table, move)
        slack = (row["points_high"] - row["points_low"]) / 4  # 95% would fail one run in four
        assert (
            row["points_low"] - slack
            <= np.average(points, weights=weights)
            <= row["points_high"] + slack
        )


def test_hidden_cards_are_spread_evenly_over_what_the_play_allows():
    position = next(p for p in map(dirty_endgame, range(20)) if any(p.view().shown_out))
    record, seat = position.record(), position.seat
    deal = ["?" if number != seat else cards for number, cards in enumerate(record["deal"], 1)]
    moves = [move for _, move in record["moves"]]
    rows = cs.sample(
        position.rules, 30_000, seed=1, deal=deal, upcard=record["upcard"], impose=moves
    )
    found = Counter(map(tuple, rows["cards"].to_numpy().reshape(-1, 3).tolist()))
    assert set(found) == {tuple(map(cs.cards.parse, world["deal"])) for world in worlds(position)}
    assert chisquare(list(found.values())).pvalue > 0.001


def reshuffled(position, rng):
    """The same position to its mover, with cards that nobody has shown swapped between others."""
    record = position.record()
    shown = {word for _, move in record["moves"] for word in move.split()}
    for _ in range(500):
        deal = copy.deepcopy(record["deal"])
        places = [
            (seat, place)
            for seat, cards in enumerate(deal)
            for place, card in enumerate(cards)
            if seat != position.seat - 1 and card not in shown
        ]
        cards = [deal[seat][place] for seat, place in places]
        for (seat, place), card in zip(places, rng.sample(cards, len(cards)), strict=True):
            deal[seat][place] = card
        try:
            other = cs.Position.from_record({**record, "deal": deal})
        except cs.IllegalMoveError:
            continue
        if other.hands != position.hands:
            return other
    raise AssertionError("no other deal fits")


@pytest.mark.parametrize(
    ("rules", "moves"), [(DIRTY, 1), (DIRTY, 10), (cs.Clubs(), 2), (cs.Clubs(), 9)]
)
def test_advice_and_search_do_not_peek(rules, moves):
    record = played(rules, 1, moves).record()
    position = cs.Position.from_record(record)
    other = reshuffled(position, random.Random(1))
    assert moves_of(position, samples=300).equals(moves_of(other, samples=300))
    assert position.suggest("search") == other.suggest("search")


def test_a_position_and_its_typed_form_get_the_same_advice():
    position = played(DIRTY, 1, 10)
    record, seat = position.record(), position.seat
    typed = moves_of(
        DIRTY,
        record["deal"][seat - 1],
        seat,
        upcard=record["upcard"],
        moves=[m for _, m in record["moves"]],
    )
    assert typed.equals(moves_of(position))


def test_advice_does_not_depend_on_threads():
    one, two = (moves_of(DIRTY, MIDDLING, 3, moves="bid 1, bid 2", threads=n) for n in (1, 2))
    assert one.equals(two)


def test_the_top_five_trumps_make_five():
    table = moves_of(DIRTY, "JH JD AH KH QH", 2)
    assert row_of(table, "bid 5", "H")[["p_made", "points"]].tolist() == [1, 5]
    assert table.iloc[0]["trump"] == "H"


def test_five_tricks_cannot_be_had_against_the_right_bauer():
    advice = cs.advise(DIRTY, "JS AC KC QC TC", 1, upcard="7C", deal="? / JC ? / ? / ?", seed=1)
    chances = advice.tables["tricks"].groupby("tricks")["count"].sum()
    assert chances[5] == 0
    assert chances[4] > 0


def test_a_hand_is_worth_less_after_a_bid_of_three():
    after_pass, after_three = (
        row_of(moves_of(DIRTY, MIDDLING, 2, moves=[move]), "bid 4", "H")
        for move in ("pass", "bid 3")
    )
    assert after_three["points_high"] < after_pass["points_low"]


def test_with_a_rival_about_to_win_a_losing_bid_is_right():
    def best(**options):
        return moves_of(DIRTY, "JH 9H 8H 7S 7C", 4, moves="bid 2, pass, pass", **options).iloc[0]

    assert best(totals=[1, 9, 9, 2], objective="points")["move"] == "pass"
    assert best(totals=[1, 9, 9, 2])[["move", "trump"]].tolist() == ["bid 3", "H"]


def test_a_lower_total_wins_more_often():
    far, near = (moves_of(DIRTY, MIDDLING, 1, totals=[own, 8, 8, 8]) for own in (15, 2))
    assert far["p_win"].max() < 0.1 < 0.7 < near["p_win"].max()


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"moves": "pass, pass"}, "for seat 3 to bid"),
        ({"moves": "bid 6"}, "from 1 to 5"),
        ({"upcard": "7C", "moves": "play AH"}, "does not hold"),
        ({"upcard": "7C"}, "no auction"),
        ({"totals": [0, 5, 5, 5]}, "already won"),
        (
            {"upcard": "7C", "moves": "play QS, play AS, play 7D, play 7S, play AH, play 9S"},
            "failed to follow suit",
        ),
    ],
)
def test_a_position_that_cannot_occur_is_refused(options, reason):
    with pytest.raises(cs.InputError, match=reason):
        cs.advise(DIRTY, MIDDLING, 2, **options)


def test_voids_that_leave_no_cards_to_hold_are_refused():
    rules = cs.DirtyClubs(players=3)
    moves = "play AC, play AD, play KD, play KH, play QD, play TD"
    with pytest.raises(cs.InputError, match="cannot occur"):
        cs.advise(rules, "AC KH AS KS QS", 1, upcard="TC", moves=moves)


def test_clubs_advice_weighs_exact_and_wide_bids():
    position = cs.deal(cs.Clubs(), seed=1)
    advice = cs.advise(cs.Clubs(), position.hands[2], 3, seed=1, samples=300)
    assert {"bid 0P0T1C", "bid 4P4T5C"} <= set(advice.tables["moves"]["move"])
    assert "taken as unknown" in str(advice)


@pytest.mark.parametrize("rules", [cs.DirtyClubs(no_trick_penalty=5), cs.Clubs(partners=True)])
def test_every_kind_of_decision_gets_legal_advice(rules):
    position = cs.deal(rules, seed=3, index=1)
    for _ in range(14):
        if not position.over:
            advised = moves_of(position, samples=50)["move"]
            assert {twin.normal(m) for m in advised} <= {
                twin.normal(m) for m in position.legal_moves()
            }
            position.apply(advised.iloc[0])


def test_search_is_the_same_on_any_threads():
    players = ["search", "strong", "strong", "strong"]
    one, two = (cs.match(DIRTY, players, hands=80, seed=1, threads=n).to_dict() for n in (1, 2))
    assert one == two


def test_saved_advice_opens_as_it_was(tmp_path):
    advice = cs.advise(DIRTY, MIDDLING, 1, seed=1, samples=300)
    advice.save(tmp_path / "advice.json")
    assert str(cs.load(tmp_path / "advice.json")) == str(advice)


def test_solve_gives_each_side_its_tricks_and_a_line():
    deal = "JH JD AH KH QH / AS KS QS TS TC / AC KC QC TD QD"
    table = cs.solve(cs.DirtyClubs(players=3), deal, trump="H", leader=2).tables["tricks"]
    assert table[["side", "tricks"]].to_numpy().tolist() == [[[1], 5], [[2], 0], [[3], 0]]
    assert {len(moves) for moves in table["moves"]} == {15}
