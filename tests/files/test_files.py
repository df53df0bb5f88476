"""Saved results, rule files and records: as we write them, and as people's tools save them."""

import json
import os
import tracemalloc
from contextlib import redirect_stdout
from pathlib import Path

import pytest
from command_line import BOTH, QUICK, printed, refusal, results, run
from folders import SAVED

import clubs_sim as cs
from clubs_sim import cli
from clubs_sim.cli.commands import replay
from clubs_sim.inputs.files import MAX_LINE_CHARS, MAX_RULE_FILE_BYTES, write_atomically
from clubs_sim.storage.file import MAX_SAVED_BYTES

HOUSE_RULES = cs.DirtyClubs(players=5, no_trick_penalty=5, stick_the_dealer=True)

pytestmark = pytest.mark.usefixtures("in_empty_folder")


@pytest.mark.parametrize(
    "command",
    [
        f"{BOTH} --hands 500",
        f'{QUICK} --hands 50 --hand "JH JD ?" --seat 2 --moves "bid 2"',
        f"match {QUICK} --games 40",
        f"replay {SAVED}/hands.jsonl",
        'solve --deal "JH JD AH KH QH / AS KS QS TS TC / AC KC QC TD QD" --trump H',
    ],
)
def test_a_saved_result_opens_as_it_was_printed(command):
    shown = results(f"{command} --out saved.json")
    loaded = cs.load("saved.json")
    assert [r.to_dict() for r in (loaded if len(shown) > 1 else [loaded])] == shown


@pytest.mark.parametrize(("name", "form"), [("a.csv", "csv"), ("a.MD", "markdown")])
def test_the_extension_picks_the_kind(name, form):
    out = printed(f"{QUICK} --hands 50 --out {name} --format {form}")
    assert Path(name).read_text(encoding="utf-8") == out


def test_a_failed_write_leaves_the_old_file_and_no_draft(monkeypatch):
    def press_ctrl_c(_descriptor):
        raise KeyboardInterrupt

    monkeypatch.setattr("os.fsync", press_ctrl_c)
    Path("kept.txt").write_text("whole")
    with pytest.raises(KeyboardInterrupt):
        write_atomically(Path("kept.txt"), b"half")
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"kept.txt": "whole"}


@pytest.mark.parametrize("option", ["--out a.json", "--out a.csv", "--records a.jsonl"])
def test_a_foreign_file_is_overwritten_only_when_asked(option):
    file = Path(option.split()[1])
    file.write_text("mine")
    assert "--force" in refusal(f"{QUICK} --hands 10 {option}")
    assert file.read_text() == "mine"
    printed(f"{QUICK} --hands 10 {option} --force")
    assert file.read_text() != "mine"


@pytest.mark.parametrize("option", ["--out no/a.json", "--out no/a.md", "--records no/a.jsonl"])
def test_an_unwritable_path_is_reported_before_the_work(option, monkeypatch):
    monkeypatch.delattr("clubs_sim.jobs.chunks.Workers.chunks")
    assert "cannot write no/a." in refusal(f"{QUICK} {option}")


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda text: text[:200], "line 1: not a saved result, or cut off"),
        (lambda text: text.replace('"format":1', '"format":2'), "upgrade clubs-sim"),
        (lambda text: text.replace('"format":1,', ""), "printed output"),
        (lambda text: text.replace('"tallies"', '"other"'), "damaged"),
        (lambda text: "[]", "not a saved result"),
    ],
)
def test_a_damaged_result_is_named(damage, words):
    Path("bad.json").write_text(damage((SAVED / "run.json").read_text()))
    with pytest.raises(cs.InputError, match=f"bad.json.*{words}"):
        cs.load("bad.json")


@pytest.mark.parametrize(
    "resaved",
    [
        lambda text: text.encode(),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: f"\ufeff{text}".encode("utf-16-be"),
        lambda text: text.encode("utf-32"),
        lambda text: text.encode().replace(b"Friday", b"Fr\xe9day") + b"\x1a",
        lambda text: "".join(f"\ufeff{line}\n" for line in text.splitlines()).encode(),
        lambda text: text.replace("\n", "\r\n").encode(),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("\n", " \n\n").encode(),
        lambda text: text.rstrip().encode(),
        lambda text: text.lower().encode(),
        lambda text: text.upper().replace("FALSE", "false").replace("NULL", "null").encode(),
    ],
)
def test_resaved_files_read_like_clean_ones(resaved):
    for name in ("house.toml", "hands.jsonl"):
        Path(name).write_bytes(resaved((SAVED / name).read_text()))
    assert cs.load_rules("house.toml") == HOUSE_RULES
    clean, read = (
        cs.replay(folder / "hands.jsonl").tables["records"] for folder in (SAVED, Path())
    )
    assert read.drop(columns="line").equals(clean.drop(columns="line"))


def test_whole_numbers_may_come_back_from_a_data_frame_as_floats():
    line = (SAVED / "hands.jsonl").read_text().splitlines()[0]
    as_floats = json.loads(line, parse_int=float)
    assert cs.replay(as_floats).to_dict() == cs.replay(json.loads(line)).to_dict()


def test_flags_override_a_rule_file():
    [result] = results(f"rules --rules {SAVED}/house.toml --players 4")
    assert (result["rules"]["players"], result["rules"]["no_trick_penalty"]) == (4, 5)


def test_a_cut_off_file_names_the_line():
    lines = (SAVED / "hands.jsonl").read_text().splitlines(keepends=True)
    Path("cut.jsonl").write_text("".join(lines[:3])[:-40])
    assert "cut.jsonl, line 3" in refusal("replay cut.jsonl")
    Path("cut.toml").write_text('players = 4\ngame = "dirty-cl')
    assert "line 2" in refusal("rules --rules cut.toml")


@pytest.mark.parametrize(
    ("command", "limit"),
    [
        ("replay", MAX_LINE_CHARS),
        ("rules --rules", MAX_RULE_FILE_BYTES),
        ("merge", MAX_SAVED_BYTES),
    ],
)
def test_a_file_past_its_limit_is_refused(command, limit):
    with open("huge", "wb") as file:
        file.write(b"text")
        file.truncate(limit + 1)
    assert f"over the limit of {limit:,}" in refusal(f"{command} huge")


@pytest.mark.parametrize("form", ["text", "csv", "json"])
def test_records_stream_in_constant_memory(form, monkeypatch):
    def peak(hands):
        Path("many.jsonl").write_text("{}\n" * hands)
        tracemalloc.start()
        try:
            with open("out", "w") as out, redirect_stdout(out):
                assert cli.run(["replay", "many.jsonl", "--format", form]) == 0
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    # Judging a hand is slow under tracemalloc, so each gets a fresh copy of one verdict.
    row = json.dumps({"game": "clubs", "over": True, "tricks": [1], "score": [1], "foul": None})
    monkeypatch.setattr("clubs_sim.records.referee.open_record", lambda *_: ())
    monkeypatch.setattr("clubs_sim.records.referee.verdict", lambda: json.loads(row))
    monkeypatch.setattr(replay, "_ROWS_AT_ONCE", 200)
    monkeypatch.setattr("clubs_sim.records.referee._AT_ONCE", 200)
    assert peak(1000) * 2 > peak(10_000)


def test_streamed_rows_are_those_of_the_table(monkeypatch):
    monkeypatch.setattr(replay, "_ROWS_AT_ONCE", 5)
    command = f"replay {SAVED}/hands.jsonl"
    assert results(command) == results(f"{command} --table records")
    assert printed(f"{command} --format csv") == printed(f"{command} --format csv --table records")


@pytest.mark.parametrize("number", ["9" * 5000, "0x" + "f" * 5000, f"[0b{'1' * 20_000}]"], ids=len)
def test_a_huge_number_in_a_rule_file_gets_one_line(number):
    Path("huge.toml").write_text(f'game = "clubs"\nplayers = {number}')
    assert "huge.toml has a number of thousands of digits" in refusal("rules --rules huge.toml")


@pytest.mark.skipif(os.name != "posix", reason="needs modes")
@pytest.mark.parametrize("option", ["--out a.json", "--out a.csv", "--records a.jsonl"])
def test_an_overwritten_file_keeps_its_mode(option):
    file = Path(option.split()[1])
    file.touch(0o600)
    printed(f"{QUICK} --hands 10 {option} --force")
    assert (file.stat().st_mode & 0o777, file.stat().st_size > 0) == (0o600, True)


def test_records_under_another_kind_of_name_get_a_note():
    assert "r.csv will hold JSON Lines" in run(f"{QUICK} --hands 1 --records r.csv").err
    assert "JSON Lines" not in run(f"{QUICK} --hands 1 --records r.jsonl").err


def simulated(**options):
    return cs.simulate(cs.DirtyClubs(), 10, seed=1, strategies="basic", **options)


@pytest.mark.parametrize("name", ["out", "records"])
@pytest.mark.parametrize(
    "junk",
    [True, False, 3, 1.5, [], "", ".", "a\0.json", "a" * 300 + ".json", "a" * 5000 + ".json"],
    ids=lambda junk: repr(junk)[:9],
)
def test_junk_for_a_path_is_refused(name, junk):
    with pytest.raises(cs.InputError, match=r"^.{,150}$"):
        simulated(**{name: junk})
    assert os.listdir() == []


@pytest.mark.parametrize(
    "junk", [None, 3, True, "a\0.json", "a" * 5000 + ".json"], ids=lambda junk: repr(junk)[:9]
)
def test_junk_for_a_path_is_neither_saved_to_nor_loaded(junk):
    for use in (simulated().save, cs.load):
        with pytest.raises(cs.InputError, match="name of a file"):
            use(junk)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"resume": "x", "out": "a.json"}, "`resume` must be True or False"),
        ({"overwrite": "no"}, "`overwrite` must be True or False"),
        ({"resume": True}, "resume=True needs out="),
        ({"records": "taken.jsonl"}, "overwrite=True"),
        ({"progress": "yes"}, "progress must be"),
        ({"progress": lambda done: None}, "progress must be"),
    ],
)
def test_a_wrong_argument_is_named_as_in_python(options, words):
    Path("taken.jsonl").touch()
    with pytest.raises(cs.InputError, match=words):
        simulated(**options)


def test_a_path_may_be_bytes_or_long_or_in_the_home_folder(tmp_path, monkeypatch):
    for variable in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(variable, str(tmp_path))
    long = "é" * 100 + ".jsonl"
    result = simulated(out=b"~/a.json", records=long)
    result.save("~/a.txt")
    assert cs.load("~/a.json").to_dict() == result.to_dict()
    assert sorted(os.listdir()) == ["a.json", "a.txt", long]


@pytest.mark.parametrize("progress", [True, False])
def test_progress_true_shows_a_bar_on_a_terminal(progress, capsys, monkeypatch):
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    simulated(progress=progress)
    assert ("playing" in capsys.readouterr().err) == progress
