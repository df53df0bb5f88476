"""What all commands do alike: with a bad or repeated argument, and when they are told to stop."""

import io
import os
import shutil
import signal
import sys
from contextlib import contextmanager
from pathlib import Path

import pandas as pd
import pytest
import typer
from command_line import QUICK, printed, refusal, results, run
from folders import CASES, SAVED

import clubs_sim as cs
from clubs_sim import cli
from clubs_sim.engine import stopping
from clubs_sim.engine.engine import Engine
from clubs_sim.records import referee

pytestmark = pytest.mark.usefixtures("files")

DIRTY = {"--game": "dirty-clubs", "--seed": "1"}
BASIC = DIRTY | {"--strategy": "basic"}
DEAL = "'JH JD AH KH QH / AS KS QS TS TC / AC KC QC TD QD'"
# For each command: its arguments, and the file that it has written by the time it is stopped.
COMMANDS = {
    "": (BASIC | {"--hands": "1e9", "--out": "out.csv"}, "out.csv"),
    "match": (BASIC | {"--games": "1e9", "--out": "out.json"}, "out.json"),
    "odds": (BASIC | {"--games": "1e9", "--out": "out.json"}, "out.json"),
    "sweep": (
        BASIC | {"--vary": "min_bid=1,2", "--hands": "1", "--games": "1", "--out": "out.json"},
        "out.json",
    ),
    "train": (DIRTY | {"--hands": "1e9", "--games": "8", "--out": "out.npz"}, "out.npz"),
    "bids": (BASIC | {"--hands": "2000", "--out": "out.csv"}, None),
    "advise": (BASIC | {"--hand": "'JH 9H 8H AS 7C'", "--seat": "1", "--out": "out.json"}, None),
    "play": (DIRTY | {"--records": "out.jsonl", "--out": "out.json"}, "out.jsonl"),
    "review": ({"": "two.jsonl", "--seed": "1", "--seat": "1", "--out": "out.json"}, "out.json"),
    "replay": ({"": "legal.jsonl", "--out": "out.json"}, None),
    "solve": ({"--deal": DEAL, "--trump": "H", "--out": "out.json"}, None),
    "plot": (BASIC | {"--hands": "1e9", "--out": "out.png"}, "out.png"),
    "report": (BASIC | {"--hands": "1e9", "--out": "out.html"}, "out.html"),
    "merge": ({"": "run.json", "--out": "out.json"}, None),
    "rules": ({"--game": "clubs"}, None),
    "web": ({"--port": "0"}, None),
}
BAD_VALUES = {"--records": "no/such/folder.jsonl", "--scheduler": "nowhere://", "--out": "out.xyz"}


@pytest.fixture
def files(in_empty_folder):
    shutil.copy(SAVED / "run.json", ".")
    shutil.copy(CASES / "legal.jsonl", ".")
    hands = (SAVED / "hands.jsonl").read_text().splitlines(keepends=True)
    Path("two.jsonl").write_text("".join([h for h in hands if "dirty-clubs" in h][:2]))


def line_of(command, changes=None):
    arguments = COMMANDS[command][0] | (changes or {})
    return " ".join([command, *(f"{flag} {value}" for flag, value in arguments.items())])


def options_of(command):
    group = typer.main.get_command(cli.app)
    params = (group.commands[command] if command else group).params
    return [p for p in params if p.param_type_name == "option"]


def test_no_command_is_left_out():
    assert {"", *typer.main.get_command(cli.app).commands} == COMMANDS.keys()


@pytest.mark.parametrize("command", COMMANDS)
def test_a_bad_argument_is_refused_before_any_work(command, monkeypatch):
    def work(*_arguments):
        pytest.fail("the work has begun")

    monkeypatch.setattr(Engine, "__init__", work)
    monkeypatch.setattr(referee, "numbered", work)
    before = sorted(os.listdir())
    for flag in (option.opts[0] for option in options_of(command) if not option.is_flag):
        assert refusal(line_of(command, {flag: BAD_VALUES.get(flag, "pokcet")})), flag
    assert sorted(os.listdir()) == before


@contextmanager
def signals_as_in_main():
    numbers = signal.SIGINT, signal.SIGTERM, signal.SIGHUP
    before = [signal.signal(number, signal.SIG_DFL) for number in numbers]
    stopping.take_signals_for_ctrl_c()
    try:
        yield
    finally:
        stopping._current.signalled_at = -float("inf")
        for number, handler in zip(numbers, before, strict=True):
            signal.signal(number, handler)


def stopped(command, number, monkeypatch):
    """Its outcome and its file. The signal comes twice, as from a shell that passes it on."""
    kept, sent = COMMANDS[command][1], []

    def send():
        if not sent:
            sent.append(number)
            signal.raise_signal(number)
            signal.raise_signal(number)

    def progress(done, total):
        if {"sweep": done > 2, "review": done >= first_hand}.get(command, True):
            send()

    @contextmanager
    def bar(_doing):
        if kept is None:
            send()
        yield progress

    class Keyboard(io.StringIO):
        def readline(self):
            if Path(kept).exists():
                send()
            return "auto\n"

    first_hand = len(cs.Position.from_record(first_record()).record()["moves"]) + 1
    for module in "output", "shown_results":
        monkeypatch.setattr(f"clubs_sim.cli.{module}.progress_shown", bar)
    monkeypatch.setattr(sys, "stdin", Keyboard())
    with signals_as_in_main():
        outcome = run(line_of(command))
    written = {path.name: path.read_bytes() for path in Path().glob("*out*")}
    for name in written:
        os.remove(name)
    return outcome, written


def first_record():
    return pd.read_json("two.jsonl", lines=True).iloc[0].to_dict()


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize("command", [name for name in COMMANDS if name != "web"])  # see tests/web
def test_sigterm_and_sighup_do_what_ctrl_c_does(command, monkeypatch):
    (status, out, _), written = stopped(command, signal.SIGINT, monkeypatch)
    kept = COMMANDS[command][1]
    assert status == 130
    assert kept in written if kept else not written
    assert "PARTIAL" in out or command in ("play", "plot", "report") or not kept
    for number in signal.SIGTERM, signal.SIGHUP:
        (other_status, other_out, _), others = stopped(command, number, monkeypatch)
        assert (other_status, other_out, others) == (status, out, written)


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_a_signal_that_is_ignored_stays_so_as_under_nohup():
    with signals_as_in_main():
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
        stopping.take_signals_for_ctrl_c()
        assert signal.getsignal(signal.SIGHUP) == signal.SIG_IGN


@pytest.mark.parametrize("command", COMMANDS)
def test_an_option_that_takes_no_list_cannot_be_repeated(command):
    lists = "--strategy --opponents --totals --side --moves --impose --where --set --vary"
    for option in options_of(command):
        if (flag := option.opts[0]) not in lists.split():
            twice = f"{flag} {flag}" if option.is_flag else f"{flag} 1 {flag} 1"
            assert f"{flag} is given 2 times" in refusal(f"{command} {twice}")


def test_a_repeated_option_that_takes_a_list_adds_to_it():
    line = "match --game dirty-clubs --games 4 --strategy basic --strategy strong"
    assert "each of the 4 seats, not 2" in refusal(line)
    [match] = results(f"{line} --strategy=casual,random --totals 1,2 --totals 3,4")
    assert match["strategies"] == ["basic", "strong", "casual", "random"]
    assert match["totals"] == [1, 2, 3, 4]
    [played] = results(f"{QUICK} --hands 5 --impose 'bid 2' --impose pass")
    assert played["start"]["impose"] == ["bid 2", "pass"]


@pytest.mark.parametrize(
    "twice", ["--set min_bid=2 --set min-bid=3", "--players 3 --set players=5"]
)
def test_a_rule_cannot_be_given_two_values(twice):
    assert "is set to both" in refusal(f"{QUICK} {twice}")


def test_two_names_for_the_opponents_of_a_card_are_refused():
    assert "another name for --strategy" in refusal(f"bids {QUICK} --opponents casual")


def test_no_file_name_steers_the_terminal():
    _, _, err = run(f"plot {QUICK} --hands 5 --out '\x1b[2Jplot.svg'")
    _, _, more = run(f"{QUICK} --hands 5 --records '\x1b[2Jhands.csv'")
    assert "plot.svg" in err and "hands.csv" in more and "\x1b" not in err + more


def test_a_title_tells_house_rules_in_words():
    title = printed(f"{QUICK} --hands 5 --set set_penalty=10 --set drop_out=no").splitlines()[0]
    assert title == "Dirty Clubs, 4 players, a failed bid costs 10, nobody may drop out"
