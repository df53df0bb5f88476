"""`casual` bids what it holds, and plays for it."""

import pytest

import clubs_sim as cs
from benchmarks import blunders
from clubs_sim.games import game_of

HOUSE = cs.DirtyClubs(deck=24, start_score=25, no_trick_penalty=5, min_bid=2, stick_the_dealer=True)


@pytest.mark.parametrize(
    "rules", [cs.Clubs(players=3), cs.Clubs(players=5), cs.Clubs(partners=True)]
)
def test_in_clubs_it_makes_many_of_its_small_bids_and_ends_the_hand(rules):
    rows = cs.sample(rules, 5000, seed=1, strategies="casual")
    melds = [sum(map(int, bid[::2])) for bid in rows.bid.unique()]
    assert max(melds) <= 4
    assert rows.query("fours + jokers > 0").contract.mean() > 0.45  # with its club in sight
    assert rows.stalled.mean() < 0.001


def test_in_clubs_it_lays_a_pair_from_three_if_that_makes_its_contract():
    deal = [
        "QC QD QH QS 5C 5D 5H 3C 4C 6C 7C 8C 9C TC JC KC AC 2C",
        "AD KD JD TD 9D 8D 7D 6D 4D 3D 2D AH KH JH TH 9H 8H 7H",
        "6H 4H 3H 2H AS KS JS TS 9S 8S 7S 6S 5S 4S 3S 2S JO JO",
    ]
    moves = "bid 1P0T1C, bid 0P0T1C, bid 0P0T1C, 3C, 3D, JO, meld QC QD QH QS, skip, AS, 4C, 4D"
    assert cs.Position(cs.Clubs(players=3), deal, moves=moves).suggest("casual") == "meld 5C 5D"


def test_in_clubs_it_never_misses_a_last_meld_that_anyone_would_see():
    casual = game_of(cs.Clubs()).players["casual"]
    found = blunders.scanned(cs.Clubs(), casual, blunders.in_last_melds, 500)
    assert [is_made for kind, is_made in found if kind.startswith("misses")] == [False, False]


def test_in_dirty_clubs_it_never_bluffs_and_drops_a_poor_hand():
    rows = cs.sample(cs.DirtyClubs(no_trick_penalty=5), 5000, seed=1, strategies="casual")
    bidders, dropped = rows[rows.role == "bidder"], rows[rows.role == "dropped"]
    assert bidders.trumps.min() >= 2
    assert bidders.made.mean() > 0.85
    assert len(dropped) > (rows.role == "defender").sum() / 2
    assert dropped.trumps.max() == 1


@pytest.mark.parametrize("rules", [cs.load_rules("euchre-deck"), HOUSE, cs.Clubs()])
def test_its_games_end_and_strong_has_the_better_of_it(rules):
    casual, strong = (
        cs.match(rules, [name] * 4, games=200, seed=1).tables["games"].hands[0]
        for name in ("casual", "strong")
    )
    assert casual < 2 * strong
    match = cs.match(rules, ["strong", "casual", "casual", "casual"], games=600, seed=1)
    assert 0.3 < match.tables["standings"].p_win[0] < 0.8
