"""What releases have stored opens whole. Never make the files in `saved` again, nor drop a test.

Those in `saved` itself are from commit fb4e448, and those in `saved/extended` from 067d950.
"""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest
from command_line import printed, refusal, results
from folders import SAVED

import clubs_sim as cs

GAMES, EXTENDED = ["dirty-clubs", "clubs"], SAVED / "extended"

pytestmark = pytest.mark.usefixtures("in_empty_folder")


def of_released_tallies(line):
    """The results, less the figures that rest only on hands played since."""
    found = results(line)
    for tables in (result["tables"] for result in found):
        tables.pop("card_odds", None)
        for name in {"holdings", "holding_values"} & tables.keys():
            tables[name] = [row for row in tables[name] if row["holding"] not in ("jokers", "twos")]
    return found


def assert_kept(old, new):
    """All of `old` is in `new`, which may have more options, tables and columns."""
    if isinstance(old, dict):
        for key, value in old.items():
            assert_kept(value, new[key])
    elif isinstance(old, list):
        for pair in zip(old, new, strict=True):
            assert_kept(*pair)
    else:
        assert new == (pytest.approx(old, rel=1e-9) if isinstance(old, float) else old)


def with_named_cells(entry):
    columns, tables = entry.pop("columns", {}), entry.get("tables", {})
    for name, rows in tables.items():
        tables[name] = [
            dict(zip(columns[name], row, strict=True)) if isinstance(row, list) else row
            for row in rows
        ]
    return entry


@pytest.mark.parametrize(
    "file", sorted(SAVED.rglob("*.json")), ids=lambda file: str(file.relative_to(SAVED))
)
def test_a_result_opens_shows_itself_and_is_saved_again_whole(file):
    for entry in json.loads(file.read_text())["results"]:
        result = cs.load(file, entry.get("game"))
        assert (result.rules.title if result.rules else "replayed") in str(result)
        result.save("again.json")
        [again] = json.loads(Path("again.json").read_text())["results"]
        assert_kept(with_named_cells(entry), with_named_cells(again))


def test_tallies_keep_their_meaning():
    hands = cs.replay(SAVED / "hands.jsonl").tables["records"]  # the very hands of run.json
    assert hands.over.all()
    assert hands.foul.isna().all()
    for game, played in hands.groupby("game"):
        scores = cs.load(SAVED / "run.json", game).tables["scores"]
        listed = scores.loc[scores.index.repeat(scores["count"]), ["seat", "score"]]
        expected = [[seat, n] for score in played.score for seat, n in enumerate(score, 1)]
        assert sorted(listed.to_numpy().tolist()) == sorted(expected)
    standings = cs.load(SAVED / "match.json").tables["standings"]
    assert list(standings.p_win) == pytest.approx([0.25] * 4)


@pytest.mark.parametrize("game", GAMES)
def test_an_unfinished_run_resumes_to_the_result_of_an_unbroken_one(game):
    shutil.copy(SAVED / f"unfinished-{game}.json", "run.json")
    assert cs.load("run.json").partial
    command = f"--game {game} --hands 500 --strategy basic"
    resumed = of_released_tallies(f"{command} --out run.json --resume")
    assert resumed == of_released_tallies(f"{command} --seed 1")


def test_runs_of_the_first_strong_merge_with_each_other_but_not_with_todays():
    first, second = (SAVED / f"first-strong-{part}.json" for part in (1, 2))
    [merged] = results(f"merge {first} {second}")
    assert merged["hands"] == 30
    printed("--game dirty-clubs --seed 1 --hands 5 --first-hand 30 --out later.json")
    assert "the player strong has changed" in refusal(f"merge {first} later.json")


def test_resuming_a_run_of_the_first_strong_says_that_the_player_has_changed():
    saved = Path(shutil.copy(SAVED / "first-strong-1.json", "run.json")).read_bytes()
    said = refusal("--game dirty-clubs --hands 100 --out run.json --resume")
    assert "the player strong has changed" in said
    assert Path("run.json").read_bytes() == saved


def test_a_run_merges_with_later_deals():
    command = "--strategy basic --seed 1 --hands"
    printed(f"{command} 10 --first-hand 6 --out later.json")
    merged = of_released_tallies(f"merge {SAVED}/run.json later.json")
    assert merged == of_released_tallies(f"{command} 16")


@pytest.mark.filterwarnings("ignore:.* does not say which rules")
@pytest.mark.parametrize("kind", ["json", "csv"])
@pytest.mark.parametrize("game", GAMES)
def test_a_card_bids_what_it_says(game, kind):
    card, bids = cs.load(SAVED / f"card-{game}.json"), set()
    for index in range(12):
        position = cs.deal(card.rules, seed=1, index=index)
        if not position.legal_moves()[0].startswith("play"):
            bids.add(bid := card.lookup(position.hands[0], 1)["bid"])
            suggested = position.suggest(SAVED / f"card-{game}.{kind}")
            assert suggested == (f"bid {bid}" if bid else "pass")
    assert len(bids) > 1


def test_a_match_goes_on_with_the_seating_that_it_had():
    shutil.copy(EXTENDED / "match-of-basic.json", "match.json")
    command = "match --game dirty-clubs --games 16 --strategy basic,random,basic,basic"
    command += " --totals 9,8,7,6 --seed 1"
    assert "give --seating given" in refusal(f"{command} --out match.json --resume")
    command += " --seating given"
    assert results(f"{command} --out match.json --resume") == results(command)


def test_a_match_with_a_player_that_has_changed_says_so_before_its_seating():
    shutil.copy(EXTENDED / "match.json", "match.json")
    command = "match --game dirty-clubs --games 16 --strategy basic,casual,basic,random"
    command += " --totals 9,8,7,6 --seed 1 --out match.json --resume"
    assert "the player casual has changed" in refusal(command)


def test_a_run_that_only_nearly_fits_its_moves_is_not_carried_on():
    shutil.copy(EXTENDED / "run-from-position.json", "run.json")
    command = "--game dirty-clubs --strategy basic --hand 'JH JD AH KH QH' --seat 2 --moves pass"
    assert "only nearly fit" in refusal(f"{command} --hands 40 --out run.json --resume")


@pytest.mark.parametrize(
    ("rules", "file", "then"),
    [(cs.DirtyClubs(), "trained.npz", 1.239), (cs.Clubs(), "trained-clubs.npz", 108.7)],
)
def test_a_trained_player_plays_as_well_as_it_did(rules, file, then):
    match = cs.match(rules, [EXTENDED / file, "basic", "basic", "basic"], hands=20_000, seed=1)
    assert match.tables["standings"].points[0] == pytest.approx(then, rel=0.005)


def test_a_game_with_a_person_is_reviewed_again():
    then = cs.load(EXTENDED / "review.json").tables["decisions"]
    now = cs.review(EXTENDED / "game.jsonl", seat=1, seed=1).tables["decisions"]
    assert now.move.tolist() == then.move.tolist() != []
    other = cs.review(EXTENDED / "game.jsonl", seat=2, seed=1)
    assert "has seat 1 in the first of these hands" in " ".join(str(other).split())[:300]


@pytest.mark.parametrize("game", GAMES)
def test_a_pocket_card_is_written_as_it_was(game):
    cs.load(EXTENDED / f"card-{game}.json").save("pocket.csv", table="pocket")
    then = pd.read_csv(EXTENDED / f"pocket-{game}.csv")
    pd.testing.assert_frame_equal(pd.read_csv("pocket.csv")[then.columns], then)


def test_the_rows_of_a_full_table_are_read():
    table = cs.load(SAVED / "full-table-piece.json")
    rows = pd.read_csv(SAVED / "full-table-piece.csv")
    for row in rows.itertuples():
        found = table.lookup(row.hand, row.seat, row.to_beat)
        assert (found["bid"], found["trump"]) == (row.bid, row.trump)
    for kind in ("json", "csv"):  # every row passes its checks, and only then is a gap looked for
        with pytest.raises(cs.InputError, match="has no row for") as refusal:
            cs.simulate(table.rules, 1, strategies=SAVED / f"full-table-piece.{kind}")
        assert not any(hand in str(refusal.value) for hand in rows.hand)
