"""However a game against the computer ends, its finished hands are kept, and it can go on."""

import io
import json
import re
import sys
from contextlib import nullcontext
from pathlib import Path

import pytest
from command_line import refusal, run

import clubs_sim as cs

pytestmark = pytest.mark.usefixtures("in_empty_folder")

DIRTY = "play --game dirty-clubs --seed 3 --no-tutor"
ONE_HAND = ["5 hearts", *["1"] * 4]
ANY_MOVES = ["0", "1"] * 400


@pytest.fixture
def typing(monkeypatch):
    def play(line, typed):
        monkeypatch.setattr(sys, "stdin", io.StringIO("".join(f"{each}\n" for each in typed)))
        return run(line)

    return play


def lines_in(name):
    return Path(name).read_text().splitlines()


def command_in(text, name):
    [command] = re.findall(rf"^clubs-sim ({name} .*)", text, re.MULTILINE)
    return command


def test_a_game_outlasts_the_room_for_its_records_which_hold_whole_hands(typing, small_files):
    line = f"{DIRTY} --set start_score=11 --opponents basic"
    expected = typing(line, ANY_MOVES).out
    with small_files():
        status, out, err = typing(f"{line} --records game.jsonl", ANY_MOVES)
    assert (status, out) == (2, expected) and "won the game" in out
    assert "holds only the first hands" in err
    assert 1 < len(cs.replay("game.jsonl").tables["records"]) < out.count(" is over.")


@pytest.mark.parametrize("force", ["", "--force"])
def test_the_command_to_go_on_adds_to_the_games_own_records(typing, force):
    options = "--opponents casual,strong,basic --set start_score=6"
    first = typing(f"{DIRTY} {options} --records game.jsonl --out game.json", ONE_HAND).out
    command = command_in(first, "play")
    assert "--records game.jsonl --out game-2.json" in command
    assert typing(f"{command} --seed 3 {force}", ANY_MOVES).status == 0
    typing(f"{DIRTY} {options} --records whole.jsonl --out whole.json", ONE_HAND + ANY_MOVES)
    assert lines_in("game.jsonl") == lines_in("whole.jsonl")
    assert cs.load("game-2.json").to_dict() == cs.load("whole.json").to_dict()
    assert "game.jsonl exists" in refusal(command.replace("game-2", "game-3"))


def test_records_that_an_editor_has_saved_are_added_to_as_well(typing):
    command = command_in(typing(f"{DIRTY} --records game.jsonl", ONE_HAND).out, "play")
    Path("game.jsonl").write_text(lines_in("game.jsonl")[0], encoding="utf-16")
    typing(f"{command} --seed 3", ANY_MOVES[:12])
    assert len(cs.replay("game.jsonl").tables["records"]) > 1


FAILING = """
import clubs_sim as cs
def bid(view, params):
    if view.totals[1] + view.totals[2] + view.totals[3] + view.totals[4] != 60:
        raise ValueError("lost the thread")
    return 0
mine = cs.Strategy("basic", base="basic", bid=bid)
"""


def test_a_strategy_that_raises_costs_no_finished_hand(typing):
    Path("mine.py").write_text(FAILING)
    line = f"{DIRTY} --opponents mine.py:mine --records game.jsonl --out game.json"
    status, out, err = typing(line, ONE_HAND + ANY_MOVES)
    assert status == 2 and "lost the thread" in err
    assert "--opponents mine.py:mine" in command_in(out, "play")
    assert len(cs.load("game.json").to_dict()["records"]) == len(lines_in("game.jsonl")) > 0
    # Whatever it calls itself, a review must not take it for the built-in.
    assert json.loads(lines_in("game.jsonl")[0])["strategies"][1] == "mine.py:mine"


def test_ctrl_c_during_the_closing_review_keeps_the_hands_and_what_was_reviewed(
    typing, monkeypatch
):
    def progress(done, total):
        if done > total * 0.7:
            raise KeyboardInterrupt

    monkeypatch.setattr(
        "clubs_sim.cli.playing.ending.progress_shown", lambda _: nullcontext(progress)
    )
    status, out, _ = typing(f"{DIRTY} --out game.json", ONE_HAND + ANY_MOVES[:40])
    assert status == 130 and "PARTIAL" in out and command_in(out, "play")
    assert cs.load("game.json").partial
    assert run(command_in(out, "review")).status == 0
    assert len(cs.load("game-2.json").to_dict()["records"]) == out.count(" is over.")


@pytest.mark.parametrize("option", ["--out game.html", "--records game.jsonl"])
def test_a_file_that_appears_during_a_game_is_left_alone(option, monkeypatch):
    theirs = Path(option.split()[1])

    class Keyboard(io.StringIO):
        def readline(self):
            theirs.write_text("theirs")
            return super().readline()

    monkeypatch.setattr(sys, "stdin", Keyboard("\n".join(ONE_HAND)))
    assert run(f"{DIRTY} {option}").status == 0
    assert theirs.read_text() == "theirs" and "bid 5" in theirs.with_stem("game-2").read_text()


def test_the_review_of_one_hand_names_the_players_as_the_game_did(typing):
    out = typing(f"{DIRTY} --out game.txt", ONE_HAND).out
    assert "Player 2" in out and "Player 2" in Path("game.txt").read_text()
    assert "Seat 2" not in out + Path("game.txt").read_text()
