"""`casual` bids what it holds, and plays for it."""

import pytest

import clubs_sim as cs


@pytest.mark.parametrize(
    "rules", [cs.Clubs(players=3), cs.Clubs(players=5), cs.Clubs(partners=True)]
)
def test_in_clubs_it_makes_a_fair_share_of_small_bids_and_ends_the_hand(rules):
    rows = cs.sample(rules, 5000, seed=1, strategies="casual")
    melds = [sum(map(int, bid[::2])) for bid in rows.bid.unique()]
    assert max(melds) <= 7
    assert rows.contract.mean() > 0.2
    assert rows.stalled.mean() < 0.001


def test_in_dirty_clubs_it_never_bluffs_and_drops_only_without_a_trump_or_an_ace():
    rows = cs.sample(cs.DirtyClubs(no_trick_penalty=5), 5000, seed=1, strategies="casual")
    bidders, dropped = rows[rows.role == "bidder"], rows[rows.role == "dropped"]
    assert bidders.trumps.min() >= 2
    assert bidders.made.mean() > 0.85
    assert len(dropped) and (dropped.trumps + dropped.side_aces).max() == 0
