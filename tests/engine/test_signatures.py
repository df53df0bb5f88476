"""How each built-in plays is pinned, so that work on speed changes no result.

The signatures of `basic` must never change. Those of the others change only with their weights or
their edition.
"""

import hashlib

import pytest

import clubs_sim as cs

TABLES = {
    "dirty": cs.DirtyClubs(),
    "dirty, house rules": cs.DirtyClubs(
        players=5, deck=28, no_trick_penalty=5, stick_the_dealer=True
    ),
    "clubs": cs.Clubs(players=3),
    "clubs, house rules": cs.Clubs(partners=True, natural_club_first=True),
    "buck": cs.BuckEuchre(),
}
SIGNATURES = {
    "dirty": {"random": "3f179e4d2955", "basic": "24056f6dcc9e", "strong": "907c737561d1"},
    "dirty, house rules": {
        "random": "fb99b3df2c92",
        "basic": "3e3d4925385d",
        "strong": "54946632b028",
    },
    "clubs": {"random": "590abe35f18b", "basic": "82c07630b6a6", "strong": "38eb00d5e23c"},
    "clubs, house rules": {
        "random": "7c8c77accbf4",
        "basic": "d32cabea5194",
        "strong": "871f9b7b54e1",
    },
    "buck": {"random": "6b0cbf5460eb", "basic": "99caac33365d", "strong": "7b57ffd4d54b"},
}
CASUAL = {
    "dirty": "ddf1199ba7e7",
    "dirty, house rules": "e864de9efd6c",
    "clubs": "b909e7f13344",
    "clubs, house rules": "09c85ebf882b",
    "buck": "d5874a062970",
}


def signature(rules, strategy):
    rows = cs.sample(rules, 2000, seed=1, strategies=strategy)
    played = rows[["cards", "bid", "tricks", "score"]].to_csv(lineterminator="\n")
    return hashlib.sha256(played.encode()).hexdigest()[:12]


@pytest.mark.parametrize("strategy", ["random", "basic", "strong"])
@pytest.mark.parametrize("table", TABLES)
def test_play_is_unchanged(table, strategy):
    assert signature(TABLES[table], strategy) == SIGNATURES[table][strategy]


@pytest.mark.parametrize("table", TABLES)
def test_casual_play_is_unchanged(table):
    assert signature(TABLES[table], "casual") == CASUAL[table]
