"""The 95% intervals cover the truth at least about that often, on rare rows too."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import clubs_sim as cs
from clubs_sim.stats.intervals import bounded_mean, share

SEEDS = 30
# The key of each table, and the estimates that it has.
TABLES = {
    "dirty-clubs": {
        "bid_success": (["bid"], ["p_made", "points"]),
        "bid_success_by_seat": (["seat", "bid"], ["p_made", "points"]),
        "trick_odds": (["role", "trumps", "tricks"], ["p"]),
        "seats": (["seat"], ["points", "p_bidder"]),
    },
    "clubs": {
        "bid_success": (["bid"], ["p_made", "points"]),
        "meld_values": (["kind", "rank"], ["p_laid", "value"]),
        "meld_kinds": (["kind"], ["per_seat", "value"]),
        "holdings": (["holding", "held"], ["p_natural_club", "points"]),
        "holding_values": (["holding"], ["p_natural_club", "points"]),
        "seats": (["seat"], ["points", "p_out"]),
    },
}


def exact_coverage(estimate, truth, samples, chance):
    weights = stats.binom.pmf(np.arange(samples + 1), samples, chance)
    return weights[(estimate.low <= truth) & (truth <= estimate.high)].sum()


@pytest.mark.parametrize("samples", [1, 5, 30, 300, 3000])
def test_a_share_is_covered_however_rare(samples):
    estimate = share(np.arange(samples + 1), samples)
    for chance in (0.0005, 0.003, 0.03, 0.2, 0.5, 0.97):
        assert exact_coverage(estimate, chance, samples, chance) > 0.945


@pytest.mark.parametrize("samples", [1, 5, 30, 300, 3000])
def test_the_points_of_a_bid_that_is_rarely_set_are_covered(samples):
    sets = np.arange(samples + 1)
    made = samples - sets
    estimate = bounded_mean(samples, 3 * made - 5 * sets, 9 * made + 25 * sets, (-5, 5))
    for chance in (0.003, 0.03, 0.2, 0.5):
        assert exact_coverage(estimate, 3 - 8 * chance, samples, chance) > 0.94


def test_intervals_are_no_wider_than_a_large_sample_needs():
    normal = 2 * 1.96 * 0.5 / 100
    for estimate in (share(5000, 10_000), bounded_mean(10_000, 5000, 5000, (0, 1))):
        assert estimate.high - estimate.low == pytest.approx(normal, rel=0.02)


def coverage(game):
    """For each estimate of many short runs, whether it covers the figure of one long run."""
    rules = cs.load_rules(game)
    truth = cs.simulate(rules, 500_000, seed=SEEDS, strategies="basic").tables
    runs = [cs.simulate(rules, 300, seed=seed, strategies="basic").tables for seed in range(SEEDS)]
    parts = []
    for table, (key, names) in TABLES[game].items():
        rows = pd.concat(run[table] for run in runs)
        rows = rows.merge(truth[table], on=key, suffixes=("", "_true")).dropna()
        rare = rows.get("count", rows.get("samples", 300)) < 10
        for name in names:
            covered = rows[f"{name}_true"].between(rows[f"{name}_low"], rows[f"{name}_high"])
            parts.append(pd.DataFrame({"name": f"{table}.{name}", "rare": rare, "hit": covered}))
    return pd.concat(parts)


@pytest.mark.parametrize("game", TABLES)
def test_intervals_of_short_runs_cover_a_long_run(game):
    rows = coverage(game)
    assert rows["rare"].sum() > 200
    assert rows.groupby("rare")["hit"].mean().min() > 0.94
    by_estimate = rows.groupby("name")["hit"].mean()
    assert by_estimate.min() > 0.9, by_estimate  # some have only 120 rows
