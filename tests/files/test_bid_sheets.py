"""A bid card plays the same however a spreadsheet saved it, or else is refused."""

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
