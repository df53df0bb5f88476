"""The generator is the published one, and deals and `random` are uniform."""

import json
from collections import Counter
from math import comb

import numpy as np
import pytest
from scipy import stats

import clubs_sim as cs
from clubs_sim.model.chance import philox

SURPRISING = 1e-4
ONES = 0xFFFFFFFF


def dealt(rules, hands=100_000, **start):
    return cs.sample(rules, hands, seed=1, strategies="random", **start)


def card_by_seat(rows, cards):
    """[card, seat]: how often the seat was dealt the card."""
    by_seat = rows["cards"].to_numpy().astype(np.int64).reshape(-1, rows["seat"].max())
    return np.array([(by_seat >> card & 1).sum(axis=0) for card in cards])


def assert_fits(counts, weights):
    expected = np.sum(counts) * np.array(weights) / np.sum(weights)
    assert stats.chisquare(counts, expected).pvalue > SURPRISING


def assert_evenly_dealt(counts):
    """Both margins are fixed, which makes the statistic larger by cards / (cards - 1)."""
    test, cards = stats.chi2_contingency(counts), len(counts)
    assert stats.chi2.sf(test.statistic * (cards - 1) / cards, test.dof) > SURPRISING


@pytest.mark.parametrize(
    ("counter", "key", "words"),
    [
        ((0, 0, 0, 0), (0, 0), (0x6627E8D5, 0xE169C58D, 0xBC57AC4C, 0x9B00DBD8)),
        ((ONES,) * 4, (ONES, ONES), (0x408F276D, 0x41C83B0E, 0xA20BC7C6, 0x6D5451FD)),
        (
            (0x243F6A88, 0x85A308D3, 0x13198A2E, 0x03707344),
            (0xA4093822, 0x299F31D0),
            (0xD16CFE09, 0x94FDCCEB, 0x5001E420, 0x24126EA1),
        ),
    ],
)
def test_philox_matches_its_published_vectors(counter, key, words):
    assert philox(counter, *key) == words


def test_every_part_of_seed_and_index_changes_the_deal():
    places = [(1, 0), (2, 0), (1 + 2**32, 0), (1, 1), (1, 2**32)]
    assert len({str(cs.deal(cs.Clubs(), *place).hands) for place in places}) == len(places)


@pytest.mark.parametrize("players", [3, 4, 6])
def test_dirty_clubs_cards_go_evenly_to_seats_upcard_and_stock(players):
    rules = cs.DirtyClubs(players=players)
    rows = dealt(rules)
    upcards = rows["upcard"].to_numpy()[::players].astype(np.int64)
    turned = [(upcards >> card & 1).sum() for card in range(rules.deck)]
    counts = np.column_stack([card_by_seat(rows, range(rules.deck)), turned])
    assert_evenly_dealt(np.column_stack([counts, len(upcards) - counts.sum(axis=1)]))


@pytest.mark.parametrize(
    ("players", "percent"),
    [(3, [11.335] * 3), (4, [3.779, 3.779, 2.705, 2.705]), (5, [1.251] * 4 + [0.797])],
)
def test_clubs_cards_go_evenly_and_give_the_exact_share_of_fours(players, percent):
    rows = dealt(cs.Clubs(players=players, max_tricks=1))
    assert_evenly_dealt(card_by_seat(rows, range(54)))
    fours = [cs.cards.count(rows["cards"], cs.cards.rank(rank)) == 4 for rank in "3456789TJQKA"]
    has_four = np.any(fours, axis=0).reshape(-1, players)
    for seat, share in zip(has_four.T, percent, strict=True):
        assert_fits([seat.sum(), (~seat).sum()], [share, 100 - share])


@pytest.mark.parametrize(
    ("deck", "ways"),
    [
        (20, [2002, 6006, 5460, 1820, 210, 6]),
        (24, [6188, 16660, 14280, 4760, 595, 21]),
        (32, [33649, 79695, 63756, 21252, 2898, 126]),
    ],
)
def test_exact_trump_counts_and_a_quarter_of_hands_dirty(deck, ways):
    rows = dealt(cs.DirtyClubs(players=3, deck=deck)).query("seat == 2")
    trumps = cs.cards.count(rows["cards"], cs.cards.suit("H") | cs.cards.parse("JD"))
    assert_fits(np.bincount(trumps, minlength=6), ways)
    dirty = rows["role"] == "dirty"
    assert_fits([dirty.sum(), (~dirty).sum()], [1, 3])


def test_a_partial_deal_keeps_its_cards_and_spreads_the_rest_evenly():
    rows = dealt(cs.DirtyClubs(players=3), deal="JH JD AS TC QC / AH KH ? / ?", upcard="TD")
    assert cs.cards.holds(rows.query("seat == 1")["cards"], "JH JD AS TC QC").all()
    assert cs.cards.holds(rows.query("seat == 2")["cards"], "AH KH").all()
    known = cs.cards.parse("JH JD AS TC QC AH KH TD")
    counts = card_by_seat(rows, [card for card in range(20) if not known >> card & 1])[:, 1:]
    assert_evenly_dealt(np.column_stack([counts, 100_000 - counts.sum(axis=1)]))
    triples = rows.query("seat == 2")["cards"].value_counts()
    assert_fits(triples, [1] * comb(12, 3))


def assert_next_move_is_uniform(position, hands, path):
    record = position.record()
    moves = [move for _, move in record["moves"]]
    start = {"deal": record["deal"], "upcard": record.get("upcard"), "moves": moves}
    cs.simulate(position.rules, hands, seed=1, strategies="random", records=path, **start)
    lines = path.read_text().splitlines()
    made = Counter(json.loads(line)["moves"][len(moves)][1] for line in lines)
    assert made.keys() == set(position.legal_moves())
    assert_fits(list(made.values()), [1] * len(made))


@pytest.mark.parametrize(
    "moves", [(), "bid 2", "pass, pass", "bid 2, pass, pass", "bid 2, pass, pass, trump H"]
)
def test_random_is_uniform_before_play_in_dirty_clubs(moves, tmp_path):
    rules = cs.DirtyClubs(players=3, stick_the_dealer=True)
    deal = "JH AH KH AS TC / JD QH KS QS AC / TH AD KD KC QC"
    position = cs.Position(rules, deal, upcard="TD", moves=moves)
    assert_next_move_is_uniform(position, 1500, tmp_path / "hands.jsonl")


def test_random_is_uniform_over_dirty_clubs_cards(tmp_path):
    deal = "JH AH KH AS TC / JD QH KS QS AC / TH AD KD KC QC"
    position = cs.Position(cs.DirtyClubs(players=3), deal, upcard="JC")
    assert_next_move_is_uniform(position, 1500, tmp_path / "hands.jsonl")


@pytest.mark.parametrize(("bids", "hands"), [(0, 8000), (3, 2000)], ids=["bids", "leads"])
def test_random_is_uniform_in_clubs(bids, hands, tmp_path):
    deck = ["JO", "JO", *(rank + suit for rank in "23456789TJQKA" for suit in "CDHS")]
    deal, moves = [deck[:18], deck[18:36], deck[36:]], ["bid 0P0T1C"] * bids
    position = cs.Position(cs.Clubs(players=3, max_tricks=1), deal, moves=moves)
    assert_next_move_is_uniform(position, hands, tmp_path / "hands.jsonl")
