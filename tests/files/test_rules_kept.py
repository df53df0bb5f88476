"""Trained players and cards know their rules, and every result says if it uses them for others."""

import io
import sys
from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from command_line import printed, results, run

import clubs_sim as cs

pytestmark = pytest.mark.usefixtures("in_empty_folder")

RULES = cs.DirtyClubs(players=3)
OWN, OTHER = "--game dirty-clubs --players 3", "--game dirty-clubs --players 3 --set set_penalty=2"
NOTE = "was made for other rules, and may play poorly here: Dirty Clubs, 3 players, standard rules."


def words(text):
    return " ".join(str(text).split())


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("players")
    cs.train(RULES, hands=100, games=3, seed=1, out=folder / "house.npz")
    card = cs.bid_table(RULES, hands=2000, seed=1, strategies="basic")
    card.save(folder / "card.csv")
    card.save(folder / "card.json")
    return folder


@pytest.mark.parametrize("name", ["house.npz", "card.csv", "card.json"])
def test_a_run_says_so_in_every_form_and_only_under_other_rules(folder, name):
    line = f"--strategy {folder / name} --hands 10 --seed 1"
    assert "made for" not in printed(f"{OWN} {line}")
    for form in "", "--table seats", "--format markdown", "--out run.json":
        assert f"{name} {NOTE}" in words(printed(f"{OTHER} {line} {form}"))
    assert NOTE in run(f"{OTHER} {line} --format csv").err
    assert results(f"{OTHER} {line}")[0]["strategy_notes"] == [f"{name} {NOTE}"]
    assert NOTE in words(cs.load("run.json"))


@pytest.mark.parametrize(
    "line",
    [
        "match --games 3 --strategy",
        "odds --games 3 --strategy",
        "sweep --vary min_bid=1 --hands 3 --games 3 --strategy",
        "advise --hand 'JH JD AH KH QH' --seat 1 --samples 9 --opponents",
        "review --hand 'JH JD AH KH QH' --seat 1 --moves 'bid 2' --opponents",
        "play --opponents",
    ],
)
def test_so_does_every_other_command(folder, line, monkeypatch):
    monkeypatch.setattr(sys, "stdin", io.StringIO("quit\n"))
    assert f"house.npz {NOTE}" in words(printed(f"{line} {folder}/house.npz {OTHER}"))


def test_where_there_is_no_result_there_is_a_warning(folder):
    other, mine = (
        cs.DirtyClubs(players=3, min_bid=2),
        cs.Strategy("mine", base=folder / "house.npz"),
    )
    for use in (
        lambda: cs.sample(other, 5, strategies=mine),
        lambda: cs.Env(other, 1, opponents=mine),
        lambda: cs.deal(other).suggest(mine),
    ):
        with pytest.warns(UserWarning, match="house.npz was made for other rules"):
            use()


def test_a_released_player_plays_as_before_and_is_said_not_to_know_its_rules(folder):
    with np.load(folder / "house.npz") as arrays:
        np.savez("old.npz", **{n: arrays[n] for n in arrays if n not in ("rules", "partial")})
    old, new = (
        cs.simulate(RULES, 50, seed=1, strategies=f) for f in ("old.npz", folder / "house.npz")
    )
    assert old.tables["seats"].equals(new.tables["seats"])
    assert "old.npz does not say which rules it was trained for" in words(old)


def test_strong_too_is_said_to_be_far_from_its_rules():
    assert "like these, and may play poorly: a failed bid costs 60." in words(
        cs.odds(cs.DirtyClubs(set_penalty=60), games=4)
    )


@dataclass(frozen=True, kw_only=True)
class House(cs.DirtyClubs):
    set_penalty: int = 10
    host: str = "the club"


class Plain(cs.DirtyClubs):
    pass


@pytest.mark.parametrize("rules", [House(), Plain(set_penalty=10)])
def test_what_is_saved_under_a_subclass_of_the_rules_opens_and_replays(rules):
    published, deal = cs.DirtyClubs(set_penalty=10), cs.deal(rules, seed=1).hands
    for result in (
        cs.simulate(rules, 300, seed=1, strategies="random", records="hands.jsonl"),
        cs.match(rules, "basic", games=4),
        cs.sweep(rules, {"min_bid": [1, 2]}, 5, games=4, strategies="basic"),
        cs.solve(rules, deal, trump="H"),
    ):
        result.save("result.json")
        assert str(cs.load("result.json")) == str(result)
        assert cs.load("result.json").rules.set_penalty == 10
    assert cs.replay("hands.jsonl").tables["records"]["foul"].isna().all()
    assert cs.load_rules(rules) == published


def test_text_columns_are_of_one_type_fresh_and_loaded(folder):
    for result in (
        cs.simulate(RULES, 50, strategies="basic"),
        cs.match(RULES, "basic", games=3),
        cs.advise(RULES, "JH JD AH KH QH", 1, samples=9),
        cs.bid_table(RULES, hands=2000, seed=1, strategies="basic"),
    ):
        result.save("result.json")
        for name, table in result.tables.items():
            loaded = cs.load("result.json").tables[name]
            texts = [c for c in table if any(isinstance(cell, str) for cell in table[c])]
            assert all(table[c].dtype == loaded[c].dtype == object for c in texts), name
            pd.testing.assert_frame_equal(table[texts], loaded[texts])
