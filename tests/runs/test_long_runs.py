"""Runs that are stopped, resumed and merged end exactly like unbroken ones."""

import errno
import json
import os
import shlex
import signal
import time
from contextlib import nullcontext
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from command_line import (
    BOTH,
    COMMAND,
    PATIENCE,
    QUICK,
    changed,
    printed,
    refusal,
    results,
    run,
    start,
)

import clubs_sim as cs
from clubs_sim.display.figures import figure_of
from clubs_sim.storage import autosave

RUNS = [f"{BOTH} --hands 2000", f"match {QUICK} --games 400", f"match {QUICK} --hands 2000"]

pytestmark = pytest.mark.usefixtures("in_empty_folder")


@pytest.fixture
def ctrl_c_works():
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def interrupted(line, game=1):
    """Run with Ctrl-C pressed a few deals into the first or second game."""
    begun = []

    def progress(done, _total):
        begun.append(done == 1)
        if sum(begun) == game and done > 3:
            raise KeyboardInterrupt

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("clubs_sim.cli.output.progress_shown", lambda _: nullcontext(progress))
        outcome = run(line)
    assert outcome.status == 130
    return outcome


def assert_resumes_exactly(command):
    assert results(f"{command} --out run.json --resume") == results(f"{command} --out whole.json")
    assert Path("run.json").read_bytes() == Path("whole.json").read_bytes()


@pytest.mark.parametrize(("command", "game"), [*((command, 1) for command in RUNS), (RUNS[0], 2)])
def test_ctrl_c_prints_and_saves_a_partial_result_that_resumes(command, game):
    _, out, err = interrupted(f"{command} --out run.json", game)
    assert "PARTIAL" in out
    assert "--resume" in err
    assert results("merge run.json")[game - 1]["partial"]
    assert_resumes_exactly(command)


def test_resuming_plays_only_the_missing_deals_and_recalls_the_seed():
    def stop(done, _total):
        if done > 3:
            raise KeyboardInterrupt

    options, seen = {"strategies": "basic", "out": "run.json"}, []
    with pytest.raises(cs.Interrupted) as stopped:
        cs.simulate(cs.DirtyClubs(), 1000, progress=stop, **options)
    part = stopped.value.partial
    whole = cs.simulate(
        cs.DirtyClubs(), 1000, resume=True, progress=lambda done, _: seen.append(done), **options
    )
    assert (part.partial, whole.partial) == (True, False)
    assert (seen[0], whole.seed) == (part.hands + 1, part.seed)


@pytest.mark.parametrize("game", [1, 2])
def test_after_ctrl_c_the_records_are_the_hands_tallied(game):
    out = interrupted(f"{BOTH} --hands 60 --records hands.jsonl --format json", game).out
    tallied = {result["game"]: result["hands"] for result in json.loads(out)["results"]}
    assert cs.replay("hands.jsonl").tables["records"].game.value_counts().to_dict() == tallied


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_run_ended_by_a_signal_leaves_a_true_checkpoint(name):
    code = "from clubs_sim import cli; from clubs_sim.storage import autosave\n"
    code += "autosave.SAVE_SECONDS = 0\n"
    # A shell's background job would otherwise pass on that it ignores Ctrl-C.
    code += "import signal; signal.signal(signal.SIGINT, signal.default_int_handler); cli.main()"
    process = start([COMMAND[0], "-c", code, *shlex.split(f"{QUICK} --hands 1e12 --out run.json")])
    try:
        deadline = time.monotonic() + PATIENCE
        while not Path("run.json").exists() and process.poll() is None:
            assert time.monotonic() < deadline
            time.sleep(0.02)
        assert "another run" in refusal(f"{QUICK} --hands 1 --out run.json --force")
        process.send_signal(getattr(signal, name))
        out, err = process.communicate(timeout=PATIENCE)
    finally:
        process.kill()
    if name != "SIGKILL":
        assert (process.returncode, "PARTIAL" in out, "Traceback" in err) == (130, True, False)
    # Its end is brought within reach, so that it can be finished.
    saved = json.loads(Path("run.json").read_text())
    hands = saved["results"][0]["hands"] + 1000
    saved["results"][0]["asked"] = [[0, hands]]
    Path("run.json").write_text(json.dumps(saved))
    assert_resumes_exactly(f"{QUICK} --hands {hands}")
    assert sorted(os.listdir()) == ["run.json", "whole.json"]


def fill_disk(patch, after_writes):
    room = iter(range(after_writes))

    def fsync(_descriptor):
        if next(room, None) is None:
            raise OSError(errno.ENOSPC, "No space left on device")

    patch.setattr(os, "fsync", fsync)


@pytest.mark.parametrize("command", RUNS)
def test_a_full_disk_keeps_the_last_checkpoint_and_prints_the_result(command, monkeypatch):
    expected = printed(command)  # first, so that only the run's own file meets the full disk
    with monkeypatch.context() as patch:
        patch.setattr(autosave, "SAVE_SECONDS", -1)
        fill_disk(patch, after_writes=3)
        status, out, err = run(f"{command} --out run.json")
    assert (status, out) == (2, expected)
    assert err.endswith("clubs-sim: cannot write run.json: No space left on device\n")
    assert os.listdir() == ["run.json"]
    assert_resumes_exactly(command)


def test_a_result_that_cannot_be_written_is_still_printed(monkeypatch):
    expected = printed(f"{QUICK} --hands 20")
    fill_disk(monkeypatch, after_writes=0)
    assert run(f"{QUICK} --hands 20 --out run.csv")[:2] == (2, expected)


def test_a_result_that_cannot_be_written_is_still_returned(monkeypatch):
    fill_disk(monkeypatch, after_writes=0)
    with pytest.warns(RuntimeWarning, match="cannot write run.json: No space"):
        result = cs.simulate(cs.DirtyClubs(), 50, strategies="basic", out="run.json")
    assert result.hands == 50


def test_ctrl_c_on_a_full_disk_prints_the_part_and_promises_no_resume(monkeypatch):
    fill_disk(monkeypatch, after_writes=0)
    _, out, err = interrupted(f"{QUICK} --hands 2000 --out run.json")
    assert ("PARTIAL" in out, "No space" in err, "--resume" in err) == (True, True, False)


@pytest.mark.parametrize(
    ("save_seconds", "failures", "notes"), [(-1, 1, 0), (-1, 5, 1), (10**6, 1, 0)]
)
def test_a_run_outlasts_a_file_that_is_held_for_a_while(save_seconds, failures, notes, monkeypatch):
    command, replace, left = f"{QUICK} --hands 2000", os.replace, [None] * failures
    expected = results(command)

    def held(draft, target):
        if left:
            left.pop()
            raise PermissionError(errno.EACCES, "Access is denied")
        replace(draft, target)

    monkeypatch.setattr(autosave, "SAVE_SECONDS", save_seconds)
    monkeypatch.setattr(os, "replace", held)
    status, _, err = run(f"{command} --out run.json")
    assert (status, err.count("The run goes on"), left) == (0, notes, [])
    assert results("merge run.json") == expected


@pytest.mark.parametrize("name", ["fsync", "replace"])
def test_ctrl_c_within_a_save_lets_it_finish(name, monkeypatch, ctrl_c_works):
    command, original, finished = f"{QUICK} --hands 2000", getattr(os, name), []
    printed(command)

    def pressed(*arguments):
        signal.raise_signal(signal.SIGINT)
        finished.append(original(*arguments))

    with monkeypatch.context() as patch:
        patch.setattr(autosave, "SAVE_SECONDS", -1)
        patch.setattr(os, name, pressed)
        status, out, _ = run(f"{command} --out run.json")
    assert (status, "PARTIAL" in out, len(finished)) == (130, True, 1)
    assert os.listdir() == ["run.json"]
    assert_resumes_exactly(command)


def test_ctrl_c_within_a_finalizer_is_not_swallowed(ctrl_c_works):
    class Pressing:
        def __del__(self):
            signal.raise_signal(signal.SIGINT)

    with pytest.raises(cs.Interrupted) as stopped:
        cs.simulate(cs.DirtyClubs(), 2000, strategies="basic", progress=lambda *_: Pressing())
    assert stopped.value.partial.hands == 1
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


@pytest.mark.parametrize(
    "second",
    [
        f"{QUICK} --out run.json --resume",
        f"{QUICK} --out ./run.json --force",
        f"{QUICK} --records hands.html --force",
        f"{QUICK} --out hands.html",
        f"match {QUICK} --out run.json",
        f"bids {QUICK} --out run.json --force",
        f"report {QUICK} --out hands.html --force",
        "merge other.json --out run.json --force",
    ],
)
def test_a_second_run_with_the_same_file_is_refused(second):
    messages = []
    files = {"out": "run.json", "records": "hands.html"}
    first = cs.simulate(
        cs.DirtyClubs(),
        1,
        strategies="basic",
        progress=lambda *_: messages.append(refusal(second)),
        **files,
    )
    assert "another run is writing" in messages[0]
    assert cs.load("run.json").to_dict() == first.to_dict()
    assert sorted(os.listdir()) == ["hands.html", "run.json"]


def test_a_command_holds_any_kind_of_file_until_it_ends(monkeypatch):
    command, messages = f"{QUICK} --hands 1 --out run.csv --force", []
    bar = nullcontext(lambda *_: messages.append(refusal(command)))
    monkeypatch.setattr("clubs_sim.cli.output.progress_shown", lambda _: bar)
    printed(command)
    assert "another run is writing run.csv" in messages[0]
    assert os.listdir() == ["run.csv"]


def test_a_finished_run_can_be_lengthened():
    printed(f"{BOTH} --hands 100 --out run.json")
    assert_resumes_exactly(f"{BOTH} --hands 300")


@pytest.mark.parametrize("resume", ["", "--resume"])
@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("--seed 2", "seed: 1 and 2"),
        ("--set min_bid=2", "min bid: 1 and 2"),
        ("--strategy random", "strategies"),
        ("--game clubs", "a simulation of dirty-clubs"),
        ("--hands 50", "deals 0 to 99, not deals 0 to 49"),
        ("--first-hand 100", "not deals 100 to 199"),
    ],
)
def test_the_file_of_another_run_is_left_alone(change, words, resume):
    command = f"{QUICK} --hands 100 --out run.json"
    printed(command)
    before = Path("run.json").read_bytes()
    assert words in refusal(changed(command, f"{change} {resume}"))
    assert Path("run.json").read_bytes() == before


@pytest.mark.parametrize(
    ("command", "deals"), [(f"{BOTH} --hands", 100), (f"match {QUICK} --games", 25)]
)
def test_merged_parts_equal_the_whole(command, deals):
    for part in range(3):
        printed(f"{command} 100 --first-hand {part * deals} --out {part}.json")
    printed("merge 2.json 0.json --out gap.json")
    assert results("merge gap.json 1.json") == results(f"{command} 300")


@pytest.mark.parametrize(
    ("other", "words"),
    [
        (f"{QUICK} --first-hand 90", "both cover deals 90 to 99"),
        (f"{QUICK} --first-hand 100 --set min_bid=2", "min bid: 1 and 2"),
        (changed(QUICK, "--first-hand 100 --strategy random"), "strategies"),
        (f"{QUICK} --first-hand 100 --upcard AS", "start"),
        (changed(QUICK, "--seed 2"), "use one seed"),
        (f"match {QUICK} --first-hand 100", "simulation and match"),
        (f"{BOTH} --first-hand 100", "some both"),
    ],
)
def test_merge_refuses_what_does_not_add_up(other, words):
    printed(f"{QUICK} --hands 100 --out a.json")
    printed(f"{other} --hands 100 --out b.json")
    assert words in refusal("merge a.json b.json")


@pytest.mark.parametrize("game", [1, 2])
def test_records_are_resumed_with_their_run(game):
    command = f"{BOTH} --hands 200 --out run.json --records hands.jsonl"
    interrupted(command, game)
    with Path("hands.jsonl").open("a") as file:
        file.write('{"what a killed run had begun')
    printed(f"{command} --resume")
    printed(f"{BOTH} --hands 200 --records whole.jsonl")
    assert Path("hands.jsonl").read_bytes() == Path("whole.jsonl").read_bytes()


def test_other_records_are_not_taken_for_a_runs_own():
    interrupted(f"{QUICK} --hands 200 --out run.json")
    printed("--game dirty-clubs --strategy random --hands 200 --records hands.jsonl")
    line = f"{QUICK} --hands 200 --out run.json --records hands.jsonl --resume"
    assert "hands.jsonl exists" in refusal(line)


def test_records_are_there_while_the_run_goes_on():
    seen = []

    def progress(done, _total):
        seen.append(Path("hands.jsonl").read_text().count("\n") == done)

    cs.simulate(cs.DirtyClubs(), 500, strategies="basic", records="hands.jsonl", progress=progress)
    assert seen and all(seen)


def test_a_run_outlasts_the_room_for_its_records_which_hold_whole_hands(small_files):
    expected = printed(f"{QUICK} --hands 9000")
    with small_files():
        status, out, err = run(f"{QUICK} --hands 9000 --records hands.jsonl")
    assert (status, out) == (2, expected) and "holds only the first hands" in err
    assert 1 < len(cs.replay("hands.jsonl").tables["records"]) < 10


def test_a_result_is_not_saved_over_the_file_of_a_run():
    other = cs.simulate(cs.DirtyClubs(), 5, strategies="basic")

    def progress(*_):
        with pytest.raises(cs.InputError, match=r"another run is writing run\.json"):
            other.save("run.json")

    cs.simulate(cs.DirtyClubs(), 9, strategies="basic", out="run.json", progress=progress)
    assert cs.load("run.json").hands == 9


@pytest.mark.parametrize("option", ["--out run.json", "--out run.csv"])
def test_a_file_that_appears_during_a_run_is_left_alone(option, monkeypatch):
    theirs = Path(option.split()[1])
    bar = nullcontext(lambda *_: theirs.write_text("theirs"))
    monkeypatch.setattr("clubs_sim.cli.output.progress_shown", lambda _: bar)
    printed(f"{QUICK} --hands 9 {option}")
    assert theirs.read_text() == "theirs" and "9" in theirs.with_stem("run-2").read_text()


def stop_soon(done, _total):
    if done > 2:
        raise KeyboardInterrupt


@pytest.mark.parametrize(
    "work",
    [
        partial(cs.simulate, hands=10**9),
        partial(cs.odds, games=10**9),
        partial(cs.sweep, vary={"min_bid": [1, 2]}, hands=1, games=1),
    ],
    ids=["simulate", "odds", "sweep"],
)
def test_an_unfinished_result_is_marked_in_every_format(work):
    with pytest.raises(cs.Interrupted) as stopped:
        work(cs.DirtyClubs(), strategies="basic", progress=stop_soon)
    result = stopped.value.partial
    first = next(iter(result.tables))
    for name in "a.json", "a.csv", "a.parquet", "a.txt", "a.md", "a.html":
        result.save(name, first)
    assert result.partial and cs.load("a.json").partial and result.to_dict()["partial"]
    assert pd.read_csv("a.csv")["partial"].all() and pd.read_parquet("a.parquet")["partial"].all()
    assert all("PARTIAL" in Path(name).read_text() for name in ("a.txt", "a.md", "a.html"))
    for name, plot in list(result._plots().items())[:1]:
        [ax] = figure_of([(name, plot)]).axes
        assert "partial" in " ".join(text.get_text() for text in ax.texts).lower()


def test_a_sweep_keeps_the_settings_before_one_in_which_a_strategy_fails():
    def policy(step):
        return step.mask.argmax(axis=1) + 99 * (step.view["min_bid"] - 1)

    mine = cs.Strategy("mine", policy=policy)
    with pytest.raises(cs.StrategyError) as failure:
        cs.sweep(cs.DirtyClubs(), {"min_bid": [1, 2]}, 9, games=1, max_hands=1, strategies=mine)
    assert failure.value.partial.tables["games"]["min_bid"].tolist() == [1]


def test_training_is_saved_as_it_goes_and_outlasts_a_last_save_that_fails(monkeypatch):
    is_partial = []

    def progress(*_):
        if not is_partial:
            is_partial.append(bool(np.load("house.npz")["partial"]))
            fill_disk(monkeypatch, after_writes=0)

    monkeypatch.setattr(autosave, "SAVE_SECONDS", -1)
    with pytest.warns(RuntimeWarning, match="cannot write house.npz"):
        player = cs.train(cs.DirtyClubs(), hands=4100, games=4, out="house.npz", progress=progress)
    assert is_partial == [True] and not player.partial
    assert cs.simulate(cs.DirtyClubs(), 5, strategies=[player, "house.npz"] * 2).hands == 5
