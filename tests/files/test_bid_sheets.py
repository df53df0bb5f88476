"""A bid card plays the same however a spreadsheet saved it, or else is refused."""

import pandas as pd
import pytest
from folders import SAVED

import clubs_sim as cs
from clubs_sim.games import game_of
from clubs_sim.strategies.lookup import player_for

RULES = cs.DirtyClubs(players=3, no_trick_penalty=5)
CARD = SAVED / "card-dirty-clubs.csv"
HEADER, *ROWS = CARD.read_text().splitlines()


def bids_in(path):
    return player_for(game_of(RULES), RULES, str(path)).params.tolist()


@pytest.fixture
def read(tmp_path):
    def read(lines):
        (tmp_path / "card.csv").write_text("\n".join(lines), encoding="utf-8")
        return bids_in(tmp_path / "card.csv")

    return read


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize(
    ("name", "note"),
    [
        ('"notes, mine"', "x"),
        ('"notes; mine"', '"a, b; c"'),
        ('"my\nnotes, ""all"""', '"two\nlines"'),
        ('"seat, bid"', "close"),
        ('12" notes', ""),
        ("", "7"),
    ],
)
def test_a_column_of_notes_shifts_nothing(read, name, note, separator):
    header, *rows = (line.replace(",", separator) for line in (HEADER, *ROWS))
    assert read([name + separator + header, *(note + separator + r for r in rows)]) == bids_in(CARD)


@pytest.mark.parametrize(
    "lines",
    [
        ['"My card', HEADER.replace("trumps", '"trumps"'), *ROWS],
        ["sep=,", "", HEADER, *ROWS[:9], HEADER, "# so far so good", *ROWS[9:]],
        [", ".join(f'"{cell}" ' for cell in line.split(",")) for line in (HEADER, *ROWS)],
        [HEADER, *(f"{row},a note" for row in ROWS)],
        [f"{HEADER},share", *(f"{row},0" for row in ROWS)],
    ],
)
def test_titles_quotes_and_stray_notes_change_nothing(read, lines):
    assert read(lines) == bids_in(CARD)


@pytest.mark.parametrize(
    ("lines", "words"),
    [
        ([HEADER, ROWS[0].replace("0.06501548", "0,1"), *ROWS[1:]], "line 2: more cells than"),
        ([f"{HEADER},trumps", *ROWS], "line 1: the column trumps stands twice"),
        ([f'"a\nb",{HEADER}', "x,1,0,2,0,0,0,0.1,9"], "line 3: the bid '9'"),
    ],
)
def test_what_could_be_misread_is_refused(read, lines, words):
    with pytest.raises(cs.InputError, match=words):
        read(lines)


@pytest.mark.parametrize("place", [0, 40, len(ROWS) - 1])
@pytest.mark.parametrize("end", ["", ","])
def test_a_row_that_lacks_a_middle_cell_is_refused_by_its_line(read, place, end):
    lines = [line + end for line in (HEADER, *ROWS)]
    cells = lines[place + 1].split(",")
    del cells[HEADER.split(",").index("share")]
    lines[place + 1] = ",".join(cells)
    with pytest.raises(cs.InputError, match=f"line {place + 2}: {len(cells)} cells, where other"):
        read(lines)


@pytest.mark.parametrize("end", ["", "my note"])
def test_a_row_whose_cells_have_moved_left_is_refused_by_its_line(read, end):
    cells = ROWS[1].split(",")
    del cells[HEADER.split(",").index("share")]
    with pytest.raises(cs.InputError, match="line 3: its cells have moved left"):
        read([HEADER, ROWS[0], ",".join([*cells, end]), *ROWS[2:]])


def test_a_card_that_does_not_name_its_rules_says_so():
    run = cs.simulate(RULES, 10, seed=1, strategies=CARD)
    assert "does not say which rules it was made for" in str(run)


def test_a_row_may_stop_at_its_bid_or_lack_an_empty_note(read):
    short = ",".join(ROWS[0].split(",")[: HEADER.split(",").index("bid") + 1])
    assert read([f"{HEADER},note", short, f"{ROWS[1]},mine", *ROWS[2:]]) == bids_in(CARD)


def test_a_row_for_no_hand_is_refused_by_its_line(read):
    with pytest.raises(cs.InputError, match="line 2: no hand has trumps 4, bauers 3"):
        read([HEADER, "1,0,4,3,1,0,0.1,4", *ROWS])


def test_a_row_that_a_clubs_card_would_not_read_is_refused_by_its_line(tmp_path):
    card, rules = pd.read_csv(SAVED / "card-clubs.csv"), cs.load(SAVED / "card-clubs.json").rules
    added = card.query("jokers == 1 and wilds == 2").assign(jokers=2, bid="4P4T5C")
    pd.concat([card, added]).to_csv(tmp_path / "card.csv", index=False)
    with pytest.raises(cs.InputError, match=f"line {len(card) + 2}: .* jokers 2; .* with jokers 1"):
        cs.simulate(rules, 1, strategies=tmp_path / "card.csv")
