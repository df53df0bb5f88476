"""A saved file must have its declared shape, and counts that add up to its deals."""

import json
from pathlib import Path

import pytest
from command_line import refusal
from folders import SAVED

import clubs_sim as cs

FILES = sorted(file.name for file in SAVED.glob("*.json"))
TALLIED = [name for name in FILES if '"tallies"' in (SAVED / name).read_text()]
TABLED = [name for name in FILES if name not in TALLIED]
OPTIONAL = {"start", "side"}

pytestmark = pytest.mark.usefixtures("in_empty_folder")


def entry_of(name):
    return json.loads((SAVED / name).read_text())["results"][-1]


def write(entry):
    Path("bad.json").write_text(json.dumps({"format": 1, "results": [entry]}))


def assert_refused(entry, words=""):
    write(entry)
    with pytest.raises(cs.InputError, match=f"^bad.json.*{words}") as refused:
        cs.load("bad.json")
    assert "\n" not in str(refused.value)


@pytest.mark.parametrize("name", FILES)
def test_each_entry_must_be_there_and_of_its_type(name):
    entry = entry_of(name)
    write(entry)
    assert cs.load("bad.json").tables
    for key in entry:
        assert_refused({**entry, key: [[{}]]})
        if key not in OPTIONAL:
            assert_refused({k: value for k, value in entry.items() if k != key})


@pytest.mark.parametrize("name", TALLIED)
def test_a_tally_that_is_missing_cut_or_changed_is_noticed(name):
    entry = entry_of(name)
    for tally, rows in entry["tallies"].items():
        others = {k: value for k, value in entry["tallies"].items() if k != tally}
        doubled = [[*row[:-1], 2 * row[-1]] for row in rows]
        for tallies in (others, *({**others, tally: r} for r in (rows[: len(rows) // 2], doubled))):
            assert_refused({**entry, "tallies": tallies}, "damaged")
        assert_refused({**entry, "tallies": {**others, tally: [r[1:] for r in rows]}}, "damaged")


@pytest.mark.parametrize("name", TALLIED)
def test_more_deals_than_were_counted_are_noticed(name):
    entry = entry_of(name)
    [[first, stop]], unit = entry["deals"], "games" if "games" in entry else "hands"
    spans = [[first, 10 * stop]]
    assert_refused({**entry, "deals": spans}, "damaged")
    agreeing = {"deals": spans, "asked": spans, "partial": False, unit: 10 * entry[unit]}
    assert_refused(entry | agreeing, "does not add up")
    assert_refused({**entry, unit: 10 * entry[unit]}, f"{unit} should be")
    assert_refused({**entry, "deals": 2 * entry["deals"]}, "overlap")


def test_a_damaged_run_is_neither_merged_nor_resumed():
    write(entry_of("unfinished-clubs.json") | {"deals": [[0, 400]], "hands": 400})
    before = Path("bad.json").read_bytes()
    assert "damaged" in refusal("merge bad.json")
    assert "damaged" in refusal("--game clubs --hands 500 --strategy basic --out bad.json --resume")
    assert Path("bad.json").read_bytes() == before


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"strategies": ["basic"]}, "for each seat"),
        ({"seed": -1}, "seed"),
        ({"partial": True}, "partial should be"),
        ({"rules": {"players": 4}}, "rules should be"),
        ({"game": "dirty-clubs"}, "unknown Dirty Clubs option"),
        ({"kind": "poem"}, "poem"),
    ],
)
def test_a_heading_must_agree_with_itself(change, words):
    assert_refused(entry_of("run.json") | change, words)


@pytest.mark.parametrize("name", TABLED)
def test_a_table_must_have_its_rows_and_cells(name):
    entry = entry_of(name)
    table, rows = next(iter(entry["tables"].items()))
    first = list(rows[0].values()) if isinstance(rows[0], dict) else rows[0]

    def with_rows(rows):
        return {**entry, "tables": {**entry["tables"], table: rows}}

    assert_refused(with_rows([first[:-1], *rows[1:]]), "not whole")
    assert_refused(with_rows([[{}, *first[1:]], *rows[1:]]), f"column {entry['columns'][table][0]}")
    assert_refused({**entry, "tables": {}}, "no table")
    if entry["kind"] != "solution" and not entry.get("full"):
        assert_refused(with_rows(rows[:-1]), "damaged")


@pytest.mark.parametrize("number", ["9" * 5000, "9" * 400, "NaN", "1e999"])
def test_a_number_out_of_all_range_gets_one_line(number):
    text = (SAVED / "advice-clubs.json").read_text()
    Path("bad.json").write_text(text.replace('"p_made":', f'"p_made":{number},"was":', 1))
    assert "bad.json" in refusal("report bad.json --out page.html")
