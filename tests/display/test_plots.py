"""Plots show what the tables hold, and leave matplotlib as they found it."""

import io
import re
import subprocess
import sys
from dataclasses import replace
from functools import partial
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib import style
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.font_manager import FontEntry, findfont, fontManager
from msgspec import structs

import clubs_sim as cs
from clubs_sim import cli, plots
from clubs_sim.bid_cards.page import Grid
from clubs_sim.bid_cards.sheet import draw_sheet
from clubs_sim.display.figures import figure_bytes, figure_of, picture_content
from clubs_sim.display.page import Page, Section
from clubs_sim.model.tabulation import FEWEST_SHOWN
from clubs_sim.simulation.charts import Series, draw_distributions


@pytest.fixture(scope="module")
def dirty():
    return cs.simulate(cs.DirtyClubs(), 2000, seed=1, strategies="basic")


@pytest.fixture(scope="module")
def clubs():
    return cs.simulate(cs.Clubs(), 1000, seed=1, strategies="basic")


@pytest.fixture(scope="module")
def games():
    return cs.match(cs.DirtyClubs(), "basic", games=200, seed=1)


@pytest.fixture
def ax():
    return Figure().add_subplot()


def heights(bars):
    return [bar.get_height() for bar in bars]


def legend_of(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def test_score_bars_are_the_tables_chances(dirty, ax):
    assert dirty.plot_scores(ax=ax) is ax
    drawn = {round(bar.get_center()[0]): bar.get_height() for bar in ax.containers[1]}
    table = dirty.tables["scores"].query("seat == 2")
    assert {score: h for score, h in drawn.items() if h} == pytest.approx(
        dict(zip(table["score"], 100 * table["p"], strict=True))
    )
    assert legend_of(ax) == ["seat 1", "seat 2", "seat 3", "seat 4"]
    assert "lower is better" in ax.get_xlabel()
    assert "seed 1" in ax.texts[0].get_text()


@pytest.mark.parametrize(("step", "grain", "top"), [(1, 1, 300), (5, 20, 400), (10, 20, 4000)])
def test_bins_keep_a_flat_distribution_flat(ax, step, grain, top):
    counts = pd.DataFrame({"value": range(-top, top, step), "count": 1})
    draw_distributions(ax, [Series("", counts)], grain, "", [], "", "hands")
    shares = ax.patches[0].get_data().values
    assert np.ptp(shares) == pytest.approx(0)
    assert shares.sum() == pytest.approx(100)


def test_estimates_are_drawn_with_their_intervals(dirty, ax):
    table = dirty.tables["bid_success"]
    plots.bid_success(dirty, ax=ax)
    assert heights(ax.containers[0]) == pytest.approx(list(100 * table["p_made"]))
    ends = np.array(ax.collections[0].get_segments())[:, :, 1]
    assert ends == pytest.approx(100 * table[["p_made_low", "p_made_high"]].to_numpy())


def test_each_meld_stands_over_its_rank(clubs, ax):
    plots.meld_values(clubs, ax=ax)
    ranks = [label.get_text() for label in ax.get_xticklabels()]
    drawn = {
        (kind, ranks[round(bar.get_center()[0])]): bar.get_height()
        for kind, bars in zip(legend_of(ax), ax.containers, strict=True)
        for bar in bars
    }
    common = clubs.tables["meld_values"].query(f"count >= {FEWEST_SHOWN}")
    assert 40 < len(common) < len(clubs.tables["meld_values"])
    assert drawn == common.set_index(["kind", "rank"])["value"].to_dict()


def renamed(result, *names):
    return replace(result, _heading=structs.replace(result._heading, strategies=list(names)))


def sheets(words):
    columns = pd.MultiIndex.from_tuples([("", ""), ("a", ""), ("b", "")])
    table = pd.DataFrame([[words, "0", "-1"]], columns=columns)
    grid = Grid("", table, shades=pd.DataFrame({("a", ""): [0.0]}), legend={words: 0.0})
    return {
        "card": partial(draw_sheet, page=Page("A card", words, notes=[words])),
        "detailed-card": partial(draw_sheet, page=Page("A card", words, [], [grid], [words])),
    }


@pytest.fixture(scope="module")
def each_kind(dirty, clubs, games):
    """One plot of each way of drawing."""
    hand = {"game": "dirty-clubs", "deal": "JH JD AH KH QH / ? / ? / ?", "upcard": "9D"}
    review = cs.review(hand | {"moves": "pass " * 4}, seat=1, opponents="basic", seed=1)
    return {
        "bars": dirty.plot_scores,
        "rows": clubs.plot_scores,
        "dots": partial(plots.card_odds, dirty),
        "outlines": games.plot_totals,
        **review._plots(),
        **sheets("words"),
    }


def test_a_users_title_takes_the_place_of_ours(each_kind):
    for name, plot in each_kind.items():
        ax = plot(ax=Figure(layout="constrained").add_subplot())
        assert ax.get_title(), name
        title = ax.set_title("Mine")
        assert [ax.get_title(side) for side in ("left", "center", "right")] == ["", "Mine", ""]
        assert title.get_parse_math()
        ax.figure.draw_without_rendering()
        box = title.get_window_extent()
        assert not any(box.overlaps(text.get_window_extent()) for text in ax.texts), name
        assert ax.figure.bbox.contains(*box.max), name


def test_a_title_and_labels_given_beforehand_stay(each_kind):
    for plot in each_kind.values():
        ax = Figure().add_subplot(title="Mine", xlabel="x", ylabel="y")
        plot(ax=ax)
        assert (ax.get_title(), ax.get_xlabel(), ax.get_ylabel()) == ("Mine", "x", "y")


@pytest.mark.parametrize("kind", ["bars", "dots", "outlines"])
def test_a_users_legend_finds_the_series(each_kind, ax, kind):
    each_kind[kind](ax=ax)
    handles, labels = ax.get_legend_handles_labels()
    assert labels == legend_of(ax)
    drawn = ax.legend(["mine"] * 9).legend_handles  # whiskers would come first, and take labels
    assert len(drawn) == len(handles) > 1


def lightness(colour):
    return np.dot(to_rgb(colour), (0.30, 0.59, 0.11))


@pytest.mark.parametrize("name", ["dark_background", "ggplot", "Solarize_Light2", "seaborn-v0_8"])
def test_text_and_whiskers_stand_out_in_any_style(each_kind, name):
    with style.context(name):
        for kind, plot in each_kind.items():
            ax = plot(ax=Figure().add_subplot())
            paper = ax.get_facecolor() if ax.axison else ax.figure.get_facecolor()
            for text in [ax.title, *ax.texts]:
                behind = text.get_bbox_patch().get_facecolor() if text.get_bbox_patch() else paper
                if text.get_text() != "0":  # this cell has a fill of its own
                    assert abs(lightness(text.get_color()) - lightness(behind)) > 0.4, kind
            for lines in ax.collections if kind in ("bars", "rows") else []:
                assert abs(lightness(lines.get_color()[0]) - lightness(paper)) > 0.4, kind


def test_files_look_the_same_in_any_style(dirty):
    def written():
        return figure_bytes(figure_of([("scores", dirty.plot_scores)]), "png")

    usual = written()
    with style.context(["dark_background", {"font.size": 20, "savefig.transparent": True}]):
        assert written() == usual


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("form", ["png", "svg", "pdf"])
def test_any_name_is_drawn_without_a_warning(dirty, clubs, caplog, form):
    names = ["高手", r"$\nonsense$", "_mine", "a\x1b\x00\nb"]
    panels = [renamed(run, *names).plot_scores for run in (dirty, clubs)]
    for plot in [*panels, *sheets(" ".join(names)).values()]:
        plot(ax=Figure().add_subplot()).figure.savefig(out := io.BytesIO(), format=form)
        if form == "svg":
            assert ElementTree.fromstring(out.getvalue()).tag.endswith("svg")
    assert not caplog.records


def test_a_name_is_drawn_in_an_installed_font_that_has_its_letters(dirty, monkeypatch, caplog):
    # Of matplotlib's own fonts only STIX has this letter, so it stands in for a Chinese one.
    font = FontEntry(findfont("STIXGeneral"), name="SimHei", weight=500, size="scalable")
    monkeypatch.setattr(fontManager, "ttflist", [*fontManager.ttflist, font])
    figure = figure_of([("scores", renamed(dirty, *"のabc").plot_scores)])
    assert b"LastResort" not in figure_bytes(figure, "svg")
    assert not caplog.records


def test_names_stay_text(dirty, ax):
    odd = renamed(dirty, "_mine", r"$\nonsense$", "_mine", "_mine")
    plots.scores(odd, by="strategy", ax=ax)
    assert legend_of(ax) == ["_mine", r"$\nonsense$"]
    picture_content(ax.figure, ".png")  # as mathtext, this would raise
    ax.legend()
    assert "_mine" in legend_of(ax)[0] and "nonsense" in legend_of(ax)[1]
    picture_content(ax.figure, ".png")


def test_no_plot_is_clipped_or_changes_settings(dirty, clubs, games):
    before = dict.copy(matplotlib.rcParams)
    for result in (dirty, clubs, games):
        for panel in result._plots().items():
            figure = figure_of([panel])
            figure.draw_without_rendering()
            assert all(figure.bbox_inches.contains(*c) for c in figure.get_tightbbox().corners())
    assert dict.copy(matplotlib.rcParams) == before


def test_wrong_results_are_refused(dirty, clubs, games):
    for plot, message in [
        (lambda: plots.scores(dirty, clubs), "two games"),
        (lambda: plots.scores(games), "single hands"),
        (lambda: plots.scores("run.json"), "type str"),
        (lambda: plots.scores(dirty, by="set"), "did you mean seat"),
        (lambda: plots.scores(dirty, dirty, labels=["one"]), "each result"),
        (lambda: plots.trick_odds(clubs), "of Dirty Clubs"),
        (lambda: plots.trick_odds(dirty, role="dealer"), "unknown role"),
        (lambda: plots.meld_values(dirty), "simulation of Clubs"),
        (lambda: plots.lengths(clubs), "whole games"),
        (lambda: plots.bid_card(dirty), "bid table"),
    ]:
        with pytest.raises(cs.InputError, match=message):
            plot()


def crowded_grid():
    columns = pd.MultiIndex.from_product([[f"seat {n}" for n in range(1, 7)], list("-1234")])
    table = pd.DataFrame("3?", range(50), columns)
    table.insert(0, ("", ""), "3 trumps, right bauer, 1 side ace")
    return Grid("", table, legend={f"bid {n}P0T1C": n / 12 for n in range(12)})


def crowded_table():
    cells = dict.fromkeys("abcde", "stay with 2 side aces")
    return Section("A table", pd.DataFrame([cells] * 40), "Its note. " * 20)


@pytest.mark.parametrize("section", [crowded_grid, crowded_table])
def test_all_of_a_crowded_card_lies_on_both_a4_and_letter(section):
    page = Page("A long title " * 8, "Its rules. " * 20, [], [section()], ["A note. " * 60])
    figure = figure_of([("detailed-card", partial(draw_sheet, page=page))])
    figure.set_dpi(180)  # as in a file; on a coarser screen, hinting widens the letters
    [ax] = figure.axes
    renderer = FigureCanvasAgg(figure).get_renderer()
    corners = [
        text.get_window_extent(renderer).get_points() for text in [ax._left_title, *ax.texts]
    ]
    for boxes in ax.collections:
        corners += [ax.transData.transform(path.vertices) for path in boxes.get_paths()]
    assert len(corners) > 2 * page.sections[0].table.size  # a text and a box for each cell
    inches, margin = np.vstack(corners) / figure.dpi, 0.4  # printers leave the edge blank
    assert (inches >= margin).all()
    assert (inches <= figure.get_size_inches() - margin).all()
    content = picture_content(figure, ".pdf")
    [size] = re.findall(rb"/MediaBox \[ 0 0 (\S+) (\S+) \]", content)
    assert float(size[0]) <= 595.3
    assert float(size[1]) <= 792


@pytest.mark.parametrize("kind", ["png", "svg", "pdf"])
def test_the_command_repeats_its_bytes(dirty, tmp_path, kind):
    saved, first, second = (tmp_path / name for name in ("a.json", f"a.{kind}", f"b.{kind}"))
    dirty.save(saved)
    for out in (first, second):
        assert cli.run(["plot", str(saved), "--out", str(out)]) == 0
    assert first.read_bytes() == second.read_bytes()


def test_the_command_overlays_files_and_parts_games(dirty, clubs, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for result, name in ((dirty, "old.json"), (dirty, "new.json"), (clubs, "other.json")):
        result.save(name)
    assert cli.run(["plot", "old.json", "new.json", "other.json", "--out", "all.svg"]) == 0
    picture = (tmp_path / "all.svg").read_text(encoding="utf-8")
    assert picture.count('id="axes_') == 2
    assert "old: basic" in picture
    assert "new: basic" in picture


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("--hands 1e12 --out x.jpg", ".png"),
        ("--hands 1e12 --out taken.png", "--force"),
        ("--hands 1e12 --strategy basic --kind totals --out x.png", "can be scores"),
        ("run.json --kind meld-values --out x.png", "trick-odds"),
        ("run.json --seed 2 --out x.png", "--seed is for a new run"),
        ("run.json --game clubs --out x.png", "no result for clubs"),
    ],
)
def test_mistakes_are_found_before_work(dirty, tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    dirty.save("run.json")
    (tmp_path / "taken.png").touch()
    assert cli.run(["plot", *arguments.split()]) == 2
    assert message in capsys.readouterr().err
    assert not (tmp_path / "x.png").exists()


def test_importing_does_not_load_matplotlib():
    code = "import sys, clubs_sim.cli, clubs_sim.plots; sys.exit('matplotlib' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


@pytest.mark.parametrize("plot", [cs.plots.scores, cs.plots.bid_success])
def test_two_runs_share_one_axes_side_by_side_under_one_caption(plot):
    ax = Figure().add_subplot()
    mine = ax.axhline(50, label="mine")
    for colour, penalty in (("red", 5), ("k", 10)):
        run = cs.simulate(cs.DirtyClubs(set_penalty=penalty), 3000, seed=1, strategies="basic")
        plot(run, ax=ax, seat="dealer", color=colour, label=f"costs {penalty}")
    red, black = ax.containers
    assert (red[0].get_facecolor(), black[0].get_facecolor()) == ((1, 0, 0, 1), (0, 0, 0, 1))
    assert not {bar.get_x() for bar in red} & {bar.get_x() for bar in black}
    named = [text.get_text().replace(",", ":") for text in ax.get_legend().get_texts()]
    assert named == ["costs 5: seat 4", "costs 10: seat 4"]
    assert sum("Dirty Clubs" in text.get_text() for text in ax.texts) == 1
    assert mine in ax.lines
    table = run.tables["scores" if plot is cs.plots.scores else "bid_success_by_seat"]
    chances = table.query("seat == 4").filter(regex="^p(_made)?$").squeeze(axis=1)
    assert max(bar.get_height() for bar in black) == pytest.approx(100 * chances.max())
