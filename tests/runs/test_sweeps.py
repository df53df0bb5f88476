"""A sweep is a run and some games for each setting, all on the same deals."""

import re
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import pytest
from command_line import printed, refusal, results
from pandas.testing import assert_frame_equal

import clubs_sim as cs

pytestmark = pytest.mark.usefixtures("in_empty_folder")

RULES, VARY = cs.DirtyClubs(min_bid=2), {"set_penalty": [2, 10], "bidder_leads": [False, True]}
SMALL = {"games": 200, "seed": 1, "strategies": "basic"}


@cache
def swept():
    return cs.sweep(RULES, VARY, 500, **SMALL)


def of_one_setting(table):
    rows = swept().tables[table].query("set_penalty == 10 and bidder_leads")
    return rows.drop(columns=list(VARY)).reset_index(drop=True)


def test_each_setting_has_the_tables_of_its_own_run_and_games():
    rules = cs.DirtyClubs(min_bid=2, set_penalty=10, bidder_leads=True)
    for name, table in cs.simulate(rules, 500, seed=1, strategies="basic").tables.items():
        assert_frame_equal(of_one_setting(name), table)
    odds = cs.odds(rules, **SMALL).tables["odds"]
    assert_frame_equal(of_one_setting("starting_seats"), odds.drop(columns="total"))
    assert len(swept().tables["games"]) == 4


def test_a_game_to_one_point_mostly_lasts_one_hand():
    games = cs.sweep(cs.DirtyClubs(), {"start_score": [1, 15]}, 10, **SMALL).tables["games"]
    assert 1 <= games["hands"][0] < 2 and 7 < games["hands"][1] < 11


def test_a_default_that_goes_by_the_players_still_does():
    sweep = cs.sweep(cs.DirtyClubs(players=3), {"players": [3, 6]}, 200, **SMALL)
    assert sweep.tables["starting_seats"].groupby("players").size().to_dict() == {3: 3, 6: 6}
    assert sweep.tables["card_odds"].query("card == 'side seven'")["players"].unique() == [6]


@pytest.mark.parametrize("tables", ["3,4", "4,3"])
def test_a_deck_that_is_given_stays_for_every_table(tables):
    line = f"sweep --set deck=32 --vary players={tables} --hands 200 --games 8 --strategy basic"
    assert "a deck of 32 cards" in printed(f"{line} --out sweep.json")
    sevens = cs.load("sweep.json").tables["card_odds"].query("card == 'side seven'")
    assert set(sevens["players"]) == {3, 4}


def test_games_that_were_stopped_give_only_a_least_length():
    text = str(cs.sweep(RULES, {"min_bid": [1, 5]}, 10, max_hands=3, **SMALL))
    assert "A game lasts at least 3.0 hands" in text and "unfinished\n" in text


def test_an_executor_changes_nothing_and_progress_reaches_the_end():
    seen = []
    with ThreadPoolExecutor(2) as pool:
        sweep = cs.sweep(
            RULES, VARY, 500, executor=pool, progress=lambda *s: seen.append(s), **SMALL
        )
    assert sweep.to_dict() == swept().to_dict()
    assert seen == sorted(seen) and seen[-1] == (2800, 2800)


def test_ctrl_c_keeps_the_settings_that_are_finished():
    def press_ctrl_c(done, total):
        if done > total / 2:
            raise KeyboardInterrupt

    with pytest.raises(cs.Interrupted) as stop:
        cs.sweep(RULES, VARY, 500, progress=press_ctrl_c, **SMALL)
    stop.value.partial.save("part.json")
    assert "stopped after 2 of 4 settings" in str(cs.load("part.json"))


def test_it_is_saved_drawn_and_repeated_by_its_command():
    for kind in ("json", "html", "png"):
        swept().save(f"sweep.{kind}")
    assert str(cs.load("sweep.json")) == str(swept())
    assert Path("sweep.png").read_bytes().startswith(b"\x89PNG")
    [command] = re.findall(r"<code>clubs-sim (.*)</code>", Path("sweep.html").read_text("utf-8"))
    assert results(command) == [swept().to_dict()]


def test_it_says_when_strong_was_not_trained_near_the_rules():
    line = "sweep --hands 50 --games 8 --max-hands 3 --vary set_penalty"
    said = " ".join(printed(f"{line}=5,50").split())
    assert re.findall(r"strong was not trained .*?: (.*?)\. `clubs-sim train`", said) == [
        "a failed bid costs 50"
    ]
    assert "train" not in printed(f"{line}=2,5") + printed(f"{line}=50 --strategy basic")


@pytest.mark.parametrize(
    "options, cause",
    [
        ("--vary set_penalty=2,500", "set_penalty must be a whole number from 0 to 100"),
        ("--vary set_penalti=2,5", "did you mean set_penalty"),
        ("--vary set_penalty", "--vary takes NAME=V,V"),
        ("--vary set_penalty=", "needs a list of values"),
        ("--vary set_penalty=2,2", "given twice"),
        ("--vary min_bid=1 --vary min-bid=2", "varied twice"),
        ("--vary min_bid=1 --vary deck=24 --vary set_penalty=1", "one or two options"),
        ("--vary players=3,4", "add --game"),
        ("--vary min_bid=1,2 --table seat", "did you mean seats"),
    ],
)
def test_bad_input_is_refused_before_any_work(options, cause):
    assert cause in refusal(f"sweep --hands 1e12 {options}")
