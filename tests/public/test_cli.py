"""The commands, and the forms of their output."""

import io
import json
import shlex
import sys

import pandas as pd
import pytest
from command_line import (
    BOTH,
    COMMAND,
    QUICK,
    changed,
    finished,
    printed,
    python,
    results,
    run,
    start,
)

import clubs_sim as cs
from clubs_sim import cli

DEAL = '--deal "JH JD AH KH QH / AS KS QS TS TC / AC KC QC TD QD"'
WALKOVER = f'{DEAL} --upcard AD --moves "bid 5, pass, pass, trump H, drop, drop"'
COMMANDS = [
    f"{QUICK} --hands 300",
    f"--game clubs {BOTH} --hands 300",
    f"match {QUICK} --games 40",
    f"match {QUICK} --hands 40",
    f"replay {WALKOVER}",
    "rules --game clubs",
    f"solve {DEAL} --trump H",
]


@pytest.mark.parametrize("command", COMMANDS)
def test_every_table_comes_in_every_format(command):
    [result] = results(command)
    title = printed(command).splitlines()[0]
    assert printed(f"{command} --format markdown").startswith(f"## {title}")
    for name, rows in result["tables"].items():
        picked = f"{command} --table {name}"
        assert results(picked)[0]["tables"] == {name: rows}
        table = pd.read_csv(io.StringIO(printed(f"{picked} --format csv")))
        assert len(table) == len(rows)
        assert not rows or list(table.columns) == list(rows[0])
        markdown = printed(f"{picked} --format markdown")
        assert markdown.count("\n| ") == (len(rows) + 2 if rows else 0)
        assert f"\n{name}\n" in printed(picked)


def test_both_games_share_one_csv_table_and_keep_whole_counts():
    text = printed(f"{BOTH} --hands 100 --format csv --table bid_success")
    table = pd.read_csv(io.StringIO(text), dtype=str)
    assert list(table.game.unique()) == ["dirty-clubs", "clubs"]
    assert table.samples.str.isdigit().all()


@pytest.mark.parametrize(
    ("options", "games"),
    [
        ("", ["dirty-clubs", "clubs"]),
        ("--players 6", ["dirty-clubs"]),
        ("--set partners=true", ["clubs"]),
        ("--rules euchre-deck", ["dirty-clubs"]),
        ('--hand "JH JD 9C 8S 7S" --seat 1', ["dirty-clubs"]),
        ('--hand "JH JD 9C 8S 7S 2C ?" --seat 1', ["clubs"]),
    ],
)
def test_options_imply_the_game(options, games):
    assert [result["game"] for result in results(f"{BOTH} --hands 10 {options}")] == games


@pytest.mark.parametrize("command", [f"{BOTH} --hands 10007", f"match {QUICK} --games 400"])
def test_json_is_identical_for_equal_runs(command):
    one, three = (printed(f"{command} --format json --threads {n}") for n in (1, 3))
    assert one == three


def test_seeds_at_the_ends_of_the_range_are_kept_and_differ(tmp_path):
    tables = set()
    for seed in (0, 2**63, 2**64 - 1):
        [result] = results(
            changed(QUICK, f"--hands 200 --seed {seed} --out {tmp_path}/{seed}.json")
        )
        assert result["seed"] == cs.load(tmp_path / f"{seed}.json").seed == seed
        tables.add(json.dumps(result["tables"]))
    assert len(tables) == 3


def test_a_drawn_seed_is_told_and_repeats_the_run():
    command = "--game dirty-clubs --strategy basic --hands 100 --format csv"
    _, out, err = run(command)
    assert printed(f"{command} --{err.splitlines()[-1]}") == out


def test_a_foul_has_status_1():
    status, out, _ = run(f'replay {DEAL} --upcard AD --moves "bid 3, bid 2"')
    assert status == 1
    assert "1 with a foul" in out


def test_a_list_of_scores_in_csv_is_no_formula():
    assert '"[-5, 0, 0]"' in printed(f"replay {WALKOVER} --format csv")


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_an_ascii_terminal_loses_nothing(monkeypatch, form):
    terminal = io.TextIOWrapper(io.BytesIO(), "ascii")
    monkeypatch.setattr(sys, "stdout", terminal)
    assert cli.run(shlex.split(f"{BOTH} --hands 300 --format {form}")) == 0
    assert b"+- is a 95%" in b" ".join(terminal.buffer.getvalue().split())


@pytest.mark.parametrize("command", [f"{BOTH} --hands 3000", f"match {QUICK} --games 40"])
def test_a_narrow_terminal_keeps_every_figure_whole(monkeypatch, command):
    def figures(columns):
        monkeypatch.setenv("COLUMNS", str(columns))
        text = printed(command)
        assert max(map(len, text.splitlines())) <= columns
        return {word for word in text.split() if any(map(str.isdigit, word))}

    assert figures(40) == figures(120)


def test_a_reader_that_leaves_early_is_no_error(tmp_path):
    printed(f"{QUICK} --hands 500 --records {tmp_path}/hands.jsonl")
    process = start([*COMMAND, "replay", f"{tmp_path}/hands.jsonl", "--format", "json"])
    process.stdout.close()
    with process:
        assert (process.stderr.read(), process.wait()) == ("", 0)


def test_help_imports_nothing_heavy_and_a_run_nothing_of_the_web_page():
    code = """
import sys
from clubs_sim.cli import run
for line in "--help", "match --help", "--hands 0", "--seed x", "--players 9", "--set x=1", "--nope":
    assert run(line.split()) == (0 if "help" in line else 2)
print({"numpy", "pandas", "numba", "matplotlib"} & set(sys.modules))
run("--hands 1 --strategy basic --game clubs".split())
print({"starlette", "uvicorn", "clubs_sim.web"} & set(sys.modules))
"""
    assert finished(python(code)).splitlines().count("set()") == 2
