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
}
SIGNATURES = {
    "dirty": {"random": "3f179e4d2955", "basic": "24056f6dcc9e", "strong": "086179bb256e"},
    "dirty, house rules": {
        "random": "fb99b3df2c92",
        "basic": "3e3d4925385d",
        "strong": "d6beef855a11",
    },
    "clubs": {"random": "590abe35f18b", "basic": "82c07630b6a6", "strong": "60fd3706a257"},
    "clubs, house rules": {
        "random": "7c8c77accbf4",
        "basic": "d32cabea5194",
        "strong": "c7fe6cf4806e",
    },
}
CASUAL = {
    "dirty": "137637469a39",
    "dirty, house rules": "330ace8af0fc",
    "clubs": "687866b07e2c",
    "clubs, house rules": "5b17893a7551",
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
