"""A game of only rules, notation and one player works in every command that needs no more."""

import io
import json
from pathlib import Path

import pytest
from command_line import printed, refusal, results
from high_low import HighLow

import clubs_sim as cs

RULES, GAME = HighLow(), "--game high-low --seed 1"
DEAL = "AS KS QS JS / AH KH TS 9D / AC KC 9S 9H"

pytestmark = pytest.mark.usefixtures("with_high_low", "in_empty_folder")


def test_simulate_scores_a_known_deal_and_saves_it():
    # Seat 1 takes all four spade tricks. The others hold aces, and so go high for nothing.
    printed(f"{GAME} --hands 10 --deal '{DEAL}' --out run.json")
    assert cs.load("run.json").tables["seats"].points.tolist() == [8, 0, 0]
    assert cs.sample(RULES, 1, deal=DEAL).tricks.tolist() == [4, 0, 0]
    printed("report run.json --out run.html")
    assert "Scores by seat" in Path("run.html").read_text()


def test_match_tells_a_worse_player_from_its_own():
    def low(view, params):
        return 0

    match = cs.match(RULES, [cs.Strategy("low", way=low), "plain", "plain"], games=900, seed=1)
    assert match.tables["standings"].p_win_high[0] < 1 / 3


def test_advise_weighs_a_choice_that_is_no_bid():
    [advice] = results(f"advise {GAME} --hand 'AS KS QS JS' --seat 1 --samples 200")
    moves = advice["tables"]["moves"]
    assert [(row["move"], row["points"]) for row in moves] == [("high", 8), ("low", 0)]
    assert "give the moves before seat 2's" in refusal(
        f"advise {GAME} --hand 'AS KS QS JS' --seat 2"
    )


def test_a_game_is_played_to_its_end_and_reviewed(monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("hint\nlow\n" + "auto\n" * 40))
    shown = printed(f"play {GAME} --set target=4 --records game.jsonl")
    assert "Best: high." in shown
    assert "Tutor: low is a blunder." in shown
    assert "won the game." in shown
    record = json.loads(Path("game.jsonl").read_text().splitlines()[0])
    assert record["moves"][0] == [1, "low"]
    first = cs.review("game.jsonl", seat=1, seed=1).tables["decisions"].iloc[0]
    assert (first.move, first.best, first.mark) == ("low", "high", "blunder")


@pytest.mark.parametrize(
    ("command", "lacking"),
    [
        ("bids", "no bid cards"),
        ("train --out mine.npz", "no features for a network"),
        ("sweep --vary target=3,5", "no table of bids"),
        ("solve --deal AS/KS/QS --trump H", "no solver"),
    ],
)
def test_a_command_that_needs_a_missing_part_says_so(command, lacking):
    assert lacking in refusal(f"{command} --game high-low")


def test_an_environment_needs_an_encoding():
    with pytest.raises(cs.InputError, match="no encoding"):
        cs.Env(RULES, 1)
