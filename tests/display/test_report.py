"""The report is one safe page, and its command repeats it."""

import html
import re
import shlex
from pathlib import Path

import pandas as pd
import pytest
from command_line import printed, results

import clubs_sim as cs
from clubs_sim import cli
from clubs_sim.display.html import document, fragment
from clubs_sim.display.page import Page, Section

RUN = ["--game", "dirty-clubs", "--hands", "500", "--strategy", "basic"]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "run.html"
    assert cli.run(["report", *RUN, "--out", str(path)]) == 0
    return path.read_text(encoding="utf-8")


def test_findings_come_before_plots_tables_and_command(report):
    places = [report.index(mark) for mark in ("does best", "<img", "<table", "<code>clubs-sim")]
    assert places == sorted(places)
    assert report.count("<img") == 6


def test_it_needs_no_other_file(report):
    assert set(re.findall(r'(?:src|href)="(.{5})', report)) == {"data:"}
    assert not re.search(r"<script|<link|url\(|@import", report)


def test_its_command_gives_the_same_page(report, tmp_path):
    command = shlex.split(html.unescape(re.search("<code>(.*)</code>", report)[1]))
    saved, again = str(tmp_path / "run.json"), tmp_path / "again.html"
    assert cli.run([*command[1:], "--out", saved]) == 0
    assert cli.run(["report", saved, "--out", str(again)]) == 0
    assert again.read_text(encoding="utf-8") == report


def test_all_text_is_escaped():
    text = '<b x="1">&'
    sections = [
        Section(text, pd.DataFrame({text: [text]}), text),
        Section("Empty", pd.DataFrame()),
    ]
    page = Page(text, text, [text], sections, [text])
    for shown, times in ((fragment(page), 8), (document([(page, {}, text, "")]), 10)):
        assert "<b " not in shown
        assert html.unescape(shown).count(text) == times
        assert "(none)" in shown


def test_a_notebook_gets_tables_without_a_document():
    shown = cs.simulate(cs.DirtyClubs(), 1, seed=1, strategies="basic")._repr_html_()
    assert "<table" in shown
    assert "<body" not in shown


def test_a_file_is_overwritten_only_by_force(tmp_path):
    path = tmp_path / "mine.html"
    path.write_text("mine")
    assert cli.run(["report", *RUN, "--out", str(path)]) == 2
    assert path.read_text() == "mine"
    assert cli.run(["report", *RUN, "--out", str(path), "--force"]) == 0
    assert path.read_text(encoding="utf-8").startswith("<!DOCTYPE html>")


def commands_in(result):
    result.save("page.html")
    shown = re.search("<code>(.*)</code>", Path("page.html").read_text("utf-8"), re.DOTALL)
    return html.unescape(shown[1]).splitlines() if shown else []


@pytest.mark.usefixtures("in_empty_folder")
@pytest.mark.parametrize("play", [cs.simulate, cs.match])
def test_the_commands_repeat_a_merge_with_gaps(play):
    options = {"hands": 40, "seed": 1, "strategies": "basic"}
    merged = cs.merge([play(cs.DirtyClubs(), first_hand=n, **options) for n in (0, 5000)])
    *playing, merging = (line.removeprefix("clubs-sim ") for line in commands_in(merged))
    for line in playing:
        printed(line)
    assert results(merging) == [merged.to_dict()]


@pytest.mark.usefixtures("in_empty_folder")
def test_a_command_is_given_only_if_it_can_name_the_players():
    def played(strategies):
        return cs.simulate(cs.DirtyClubs(players=3), 40, seed=1, strategies=strategies)

    assert commands_in(played(cs.Strategy("mine", base="basic"))) == []
    assert commands_in(played(cs.Strategy("basic", base="basic", params=[1]))) == []
    Path("bold.py").write_text(
        "import clubs_sim as cs\nb = cs.Strategy('b', base='basic', params=[1])"
    )
    run = played([Path("bold.py"), "basic", "random"])
    [command] = commands_in(run)
    assert results(command.removeprefix("clubs-sim ")) == [run.to_dict()]
