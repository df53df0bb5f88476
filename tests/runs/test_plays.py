"""The odds of each card, and the rows by play, agree with the recorded hands."""

import json
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from command_line import printed, refusal
from folders import SAVED
from pandas.testing import assert_frame_equal

import clubs_sim as cs

pytestmark = pytest.mark.usefixtures("in_empty_folder")

COLUMNS = ["deal", "trick", "seat", "order", "card", "won"]
SAME_COLOUR = {"C": "S", "S": "C", "D": "H", "H": "D"}
RANKS = dict(zip("AKQJT987", "ace king queen jack ten nine eight seven".split(), strict=True))  # noqa: SIM905


def recorded_plays(rules, hands, **options):
    """Worked out from the records, move by move."""
    run, rows = cs.simulate(rules, hands, records="hands.jsonl", overwrite=True, **options), []
    for record in map(json.loads, Path("hands.jsonl").read_text().splitlines()):
        position, trick = (
            cs.Position.from_record({**record, "moves": [], "score": None, "tricks": None}),
            [],
        )
        for seat, move in record["moves"]:
            before = position.tricks
            position.apply(move)
            if move.startswith("play"):
                trick.append(
                    [record["index"], sum(before) + 1, seat, len(trick) + 1, move.split()[1]]
                )
                if position.tricks != before:
                    rows += [
                        [*row, position.tricks[row[2] - 1] > before[row[2] - 1]] for row in trick
                    ]
                    trick = []
    return run, rows


@pytest.mark.parametrize(
    "rules, known",
    [
        (cs.DirtyClubs(players=5), {}),
        (
            cs.DirtyClubs(),
            {"impose": "bid 2, pass, pass, pass, H, stay, drop, stay, AS, KS, 7H, 9D"},
        ),
        (cs.Clubs(second_joker_wins=True), {}),
        (cs.Clubs(players=3), {"impose": "0P0T1C, 0P0T1C, 0P0T1C, JO H, 3H"}),
    ],
)
def test_the_plays_are_those_of_the_records(rules, known):
    options = {"seed": 1, "strategies": "random", **known}
    plays = cs.sample(rules, 60, per="play", **options)
    assert plays[COLUMNS].to_numpy().tolist() == recorded_plays(rules, 60, **options)[1]


def kind_of(card, trump):
    bauers = {f"J{trump}": "right bauer", f"J{SAME_COLOUR[trump]}": "left bauer"}
    rank = RANKS[card[0]]
    return bauers.get(card) or (f"{rank} of trumps" if card[1] == trump else f"side {rank}")


@pytest.mark.parametrize("rules", [cs.DirtyClubs(), cs.DirtyClubs(players=3)])
def test_card_odds_count_those_plays(rules):
    options = {"seed": 2, "strategies": "random"}
    hands = 5003  # some in whole batches, and some left over
    plays = cs.sample(rules, hands, per="play", **options)
    assert plays["kind"].tolist() == list(map(kind_of, plays["card"], plays["trump"]))
    odds = cs.simulate(rules, hands, **options).tables["card_odds"].set_index(["role", "card"])
    keys = [plays["role"].astype(str), plays["kind"].astype(str)]
    assert odds["samples"].to_dict() == Counter(zip(*keys, strict=True))
    assert odds["p_trick"].to_dict() == pytest.approx(plays["won"].groupby(keys).mean().to_dict())
    led = plays["won"].where(plays["order"] == 1).astype(float).groupby(keys).mean().to_dict()
    assert odds["p_trick_when_led"].to_dict() == pytest.approx(led, nan_ok=True)
    right = odds.xs("right bauer", level="card")
    assert len(right) == 3 and (right[["p_trick", "p_trick_when_led"]] == 1).all(axis=None)


def test_five_top_trumps_all_win_and_leave_the_others_nothing():
    known = {"deal": "JH JD AH KH QH / ? / ? / ?", "moves": "3 hearts, pass, pass, pass"}
    odds = cs.simulate(cs.DirtyClubs(), 600, seed=1, strategies="basic", **known).tables[
        "card_odds"
    ]
    assert (
        odds.query("role == 'bidder'")[["samples", "p_trick"]].to_numpy().tolist() == [[600, 1]] * 5
    )
    assert (odds.query("role == 'defender'")["p_trick"] == 0).all()


def test_chunks_of_plays_join_up():
    options = {"per": "play", "seed": 1, "strategies": "basic"}
    pieces = cs.sample_chunks(cs.Clubs(), 250, chunk_hands=100, **options)
    assert_frame_equal(pd.concat(pieces), cs.sample(cs.Clubs(), 250, threads=1, **options))


def test_hands_without_a_trick_give_no_plays():
    moves = "5 hearts, pass, pass, pass, drop, drop"
    known = {"deal": "? / ? / ? / 9C 8C 7C 8D 7D", "impose": moves, "strategies": "basic"}
    plays = cs.sample(cs.DirtyClubs(no_trick_penalty=5), 5, per="play", seed=1, **known)
    assert plays.empty and list(plays)[:6] == COLUMNS


def test_jokers_are_worth_more_than_twos_and_a_wild_card_lies_between():
    run, rows = (play(cs.Clubs(), 20_000, seed=1) for play in (cs.simulate, cs.sample))
    worth = run.tables["holding_values"].set_index("holding")["points"]
    assert worth["twos"] < worth["wilds"] < worth["jokers"]
    held = run.tables["holdings"].query("holding == 'jokers'")
    assert held["points"].tolist() == pytest.approx(
        rows.groupby("jokers")["points"].mean().tolist()
    )
    assert (rows["twos"] + rows["jokers"] == rows["wilds"]).all()


@pytest.mark.parametrize("game", ["dirty-clubs", "clubs"])
def test_a_released_run_merges_and_the_new_figures_rest_on_the_new_hands(game):
    old = cs.load(SAVED / "run.json", game)
    new = cs.simulate(old.rules, 300, seed=old.seed, strategies=old.strategies, first_hand=10**6)
    cs.merge(old, new).save("both.json")
    both = cs.load("both.json")
    assert both.hands == old.hands + 300
    if game == "clubs":
        assert "jokers" not in set(old.tables["holdings"]["holding"]) and "wild card" in str(old)
        jokers = both.tables["holdings"].query("holding == 'jokers'")
        assert jokers["samples"].sum() == 300 * old.rules.players
    else:
        assert old.tables["card_odds"].empty and "right bauer" not in str(old)
        assert_frame_equal(both.tables["card_odds"], new.tables["card_odds"])
        assert "only some" in " ".join(str(both).split()) and "only some" not in str(new)


def test_a_table_of_both_games_goes_into_parquet():
    line = "--hands 200 --seed 1 --strategy basic --table bid_success"
    printed(f"{line} --out bids.parquet")
    printed(f"{line} --out bids.csv")
    table, text = pd.read_parquet("bids.parquet"), pd.read_csv("bids.csv")
    assert table["bid"].tolist() == text["bid"].tolist()
    assert_frame_equal(table.select_dtypes("number"), text.select_dtypes("number"))


def test_parquet_without_its_extra_is_refused_at_once(monkeypatch):
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    assert "clubs-sim[parquet]" in refusal("--hands 1e12 --out run.parquet")


def test_only_a_bidder_makes_or_fails_a_bid():
    rows = cs.sample(cs.DirtyClubs(), 1000, seed=1)
    bids = cs.simulate(cs.DirtyClubs(), 1000, seed=1).tables["bid_success"]
    assert rows["made"].mean() == pytest.approx(np.average(bids["p_made"], weights=bids["samples"]))
    # Nor does a seat that was outbid fail.
    by_bid = rows.groupby("bid")["made"].mean().dropna()
    assert by_bid.tolist() == pytest.approx(bids["p_made"].tolist())
    assert set(rows[rows["made"]]["role"]) == {"bidder"}
