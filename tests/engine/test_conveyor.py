import pytest

import clubs_sim as cs
from clubs_sim.simulation import hands


@pytest.mark.parametrize("rules", [cs.DirtyClubs(), cs.Clubs()], ids=["dirty-clubs", "clubs"])
def test_small_batches_in_one_piece_of_memory_count_what_large_ones_do(rules, monkeypatch):
    def played():
        return cs.simulate(rules, 30_011, seed=5, first_hand=2**32 - 9000, strategies="basic")

    counted, count = [], hands.count_whole_batches
    monkeypatch.setattr(
        hands, "count_whole_batches", lambda *a: counted.append(count(*a)) or counted[-1]
    )
    conveyed = played()
    assert sum(counted) > 15_000
    monkeypatch.setattr(hands, "count_whole_batches", lambda *_: 0)
    assert conveyed.to_dict() == played().to_dict()


def _reneges_late(view, params):
    return 9 if view.random % 20_000 == 0 else 0 if view.high_bid else 1


def test_a_foul_deep_in_a_run_is_reported_with_its_deal():
    strategy = cs.Strategy("rare", base="basic", bid=_reneges_late)
    with pytest.raises(cs.StrategyError, match=r"on deal \d{3,}: bid .* is illegal"):
        cs.simulate(cs.DirtyClubs(), 500_000, seed=1, strategies=strategy, threads=1)
