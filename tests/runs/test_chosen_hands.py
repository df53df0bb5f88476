"""`where=` and `deals=` give the hands that a filter of a plain run would."""

import json
import pickle
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from math import comb

import numpy as np
import pandas as pd
import pytest
from command_line import QUICK, printed, refusal, results

import clubs_sim as cs

DIRTY, CLUBS = cs.DirtyClubs(), cs.Clubs()
BASIC = {"seed": 1, "strategies": "basic"}
JACKS, JOKERS = cs.cards.rank("J"), cs.cards.parse("JO JO")
WHOLE = "JH JD 9C 8S 7S / AH KH QC TS 9S / AS KS 7H 8C 7C / AD KD QD 9H AC"


@cache
def plain(rules, **given):
    return cs.sample(rules, 60_000, seed=2, strategies="basic", **given)


def wide(rows):
    deals = rows.pivot(index="deal", columns="seat", values="cards").add_prefix("cards_")
    return deals.assign(upcard=rows.groupby("deal").upcard.first()) if "upcard" in rows else deals


def having(rows, seat, query):
    return rows[rows.deal.isin(rows.query(f"seat == {seat} and ({query})").deal)]


def assert_alike(chosen, filtered, columns):
    """Each seat's means lie within four standard errors of each other."""
    ours, theirs = (rows.groupby("seat")[columns] for rows in (chosen, filtered))
    error = np.sqrt(ours.sem() ** 2 + theirs.sem() ** 2)
    assert ((ours.mean() - theirs.mean()).abs() <= 4 * error + 1e-9).all(axis=None)
    assert filtered.deal.nunique() > 500


def two_jacks(deals):
    return cs.cards.count(deals.cards_1, JACKS) >= 2


@pytest.mark.parametrize("where", ["1: jacks >= 2", two_jacks], ids=["text", "function"])
@pytest.mark.parametrize("moves", [None, "bid 3"])
def test_a_condition_agrees_with_a_filter(where, moves):
    chosen = cs.sample(DIRTY, 4000, where=where, moves=moves, **BASIC)
    filtered = having(plain(DIRTY), 1, "jacks >= 2" + (" and bid == 3" if moves else ""))
    assert chosen.deal.nunique() == 4000
    assert chosen.query("seat == 1").jacks.min() == 2
    assert_alike(chosen, filtered, ["jacks", "aces", "bid", "tricks", "points"])


def test_text_and_a_function_that_mean_the_same_give_the_same_hands():
    by_text, by_function = (
        cs.simulate(DIRTY, 500, where=where, **BASIC) for where in ("1: jacks > 1", two_jacks)
    )
    assert by_text.tables["scores"].equals(by_function.tables["scores"])
    assert by_text.tables["condition"].p[0] == by_function.tables["condition"].p[0]


@pytest.mark.parametrize("deal", [None, "? / JO ? / ? / ?"])
def test_a_condition_on_two_seats_agrees_with_a_filter_in_clubs(deal):
    chosen = cs.simulate(CLUBS, 3000, deal=deal, where="1: threes > 0; 2: jokers = 2", **BASIC)
    rows = cs.sample(CLUBS, 3000, deal=deal, where="1: threes > 0; 2: jokers = 2", **BASIC)
    among = having(plain(CLUBS), 2, f"jokers >= {int(bool(deal))}")
    filtered = having(having(among, 1, "threes > 0"), 2, "jokers == 2")
    assert_alike(rows, filtered, ["fours", "pairs", "wilds", "points"])
    assert chosen.tables["seats"].points.tolist() == pytest.approx(
        rows.groupby("seat").points.mean()
    )
    assert chosen.tables["condition"].p[0] == pytest.approx(len(filtered) / len(among), rel=0.1)


@pytest.mark.parametrize(
    ("rules", "where", "deal", "exact"),
    [
        (DIRTY, "1: jacks = 4", None, 28 / comb(32, 5)),
        (DIRTY, "dealer: jacks = 4, aces = 1", None, 4 / comb(32, 5)),
        (DIRTY, "2: best_trumps = 5, best_suit = hearts, jacks < 1", None, 21 / comb(32, 5)),
        (DIRTY, "2: jacks = 2", "JH JD 9C 8S 7S / ? / ? / ?", comb(25, 3) / comb(27, 5)),
        (CLUBS, "1: jokers = 2; 3: twos = 4", None, 14 * 13 * 17160 / (comb(54, 6) * 720)),
    ],
)
def test_the_chance_of_a_condition_agrees_with_an_exact_count(rules, where, deal, exact):
    run = cs.simulate(rules, 600, where=where, deal=deal, **BASIC)
    [row] = run.tables["condition"].itertuples()
    assert (run.hands, row.count) == (600, 600)
    assert row.p == pytest.approx(exact, rel=3.5 / 600**0.5)
    assert row.p_low < row.p < row.p_high


def test_dealt_columns_are_what_the_cards_say():
    rows = plain(DIRTY)[:2000]
    bauers = {"C": "JS", "D": "JH", "H": "JD", "S": "JC"}
    trumps = pd.DataFrame(
        {
            suit: cs.cards.count(rows.cards, cs.cards.suit(suit) | cs.cards.parse(left))
            for suit, left in bauers.items()
        }
    )
    assert (rows.best_trumps == trumps.max(axis=1)).all()
    assert (rows.best_trumps == trumps.to_numpy()[rows.index, rows.best_suit.cat.codes]).all()
    assert (rows.jacks == cs.cards.count(rows.cards, JACKS)).all()
    assert (rows.aces == cs.cards.count(rows.cards, cs.cards.rank("A"))).all()


@pytest.mark.parametrize("rules", [DIRTY, CLUBS], ids=lambda rules: rules.game)
@pytest.mark.parametrize("form", [wide, lambda rows: rows], ids=["frame", "rows"])
def test_the_deals_of_a_sample_play_as_they_did(rules, form):
    rows = cs.sample(rules, 300, seed=5, strategies="casual")
    again = cs.sample(rules, deals=form(rows), seed=5, strategies="casual")
    pd.testing.assert_frame_equal(again.drop(columns="repeat"), rows)


def test_a_list_with_a_condition_and_moves_is_exactly_a_filter_of_the_list():
    deals, given = wide(plain(DIRTY)[:4000]), {"repeats": 2, "seed": 1, "strategies": "casual"}
    every = cs.sample(DIRTY, deals=deals, **given)
    chosen = cs.sample(DIRTY, deals=deals, where="3: aces > 0", **given)
    pd.testing.assert_frame_equal(chosen, having(every, 3, "aces > 0").reset_index(drop=True))
    run = cs.simulate(DIRTY, deals=deals, where="3: aces > 0", **given)
    assert run.tables["condition"].p[0] == len(chosen) / len(every)
    assert f"Deals: {len(chosen) // 8} of the 1,000 given, each played 2 times" in str(run)
    imposed = cs.sample(DIRTY, deals=deals, impose="bid 5", **given)
    assert set(imposed.deal) == set(every.query("role != 'dirty'").deal)
    assert set(imposed.query("seat == 1").bid) == {5}


def test_open_deals_of_a_list_are_each_filled_in_as_one_deal_would_be():
    texts = ["JH JD ? / ? / ? / ?", "? / AS ? / ? / ? / upcard 9D"]
    rows = cs.sample(DIRTY, deals=texts, repeats=3000, moves="bid 2", where="4: aces > 0", **BASIC)
    assert rows.groupby("deal").size().tolist() == [12_000, 12_000]
    alone = [
        plain(DIRTY, deal="JH JD ? / ? / ? / ?"),
        plain(DIRTY, deal="? / AS ? / ? / ?", upcard="9D"),
    ]
    for number, each in enumerate(alone):
        filtered = having(having(each, 1, "bid == 2"), 4, "aces > 0")
        assert_alike(rows[rows.deal == number], filtered, ["jacks", "aces", "points"])


def test_one_joker_in_an_open_deal_leaves_the_other_its_true_chance():
    rows = cs.sample(
        CLUBS, deals=["JO ? / ? / ? / ?", "JO ? / JO ? / ? / ?"], repeats=4000, **BASIC
    )
    both = rows.query("seat == 1").groupby("deal").jokers.mean() - 1
    assert both.tolist() == pytest.approx([13 / (13 + 2 * 40), 0], abs=0.02)


@pytest.mark.parametrize(
    "given",
    [
        {"hands": 20_000, "where": "2: jacks = 3"},
        {"hands": 20_000, "where": lambda deals: two_jacks(deals), "moves": "bid 3"},
        {"deals": ["JH ? / ? / ? / ?", WHOLE], "repeats": 10_000, "where": "2: aces >= 1"},
    ],
    ids=["text", "function", "deals"],
)
def test_threads_executors_parts_and_resuming_change_nothing(given, tmp_path):
    whole = cs.simulate(DIRTY, **given, **BASIC, threads=1)
    with ThreadPoolExecutor(3) as pool:  # it gets the work pickled, as a cluster does
        assert cs.simulate(DIRTY, **given, **BASIC, executor=pool).to_dict() == whole.to_dict()
    first = cs.simulate(DIRTY, **given | {"hands": 7000}, **BASIC, out=tmp_path / "run.json")
    rest = cs.simulate(DIRTY, **given | {"hands": 13_000}, first_hand=7000, **BASIC)
    assert cs.merge(first, rest).to_dict() == whole.to_dict()
    cs.simulate(DIRTY, **given, **BASIC, out=tmp_path / "run.json", resume=True)
    assert cs.load(tmp_path / "run.json").to_dict() == whole.to_dict()
    assert str(pickle.loads(pickle.dumps(whole))) == str(whole)


def test_a_run_merges_only_with_its_like():
    def run(first, **given):
        return cs.simulate(DIRTY, 5, first_hand=first, **given, **BASIC)

    def over(least):
        limits = pd.Series([least])  # whose content no fingerprint of the code can see
        return lambda deals: cs.cards.count(deals.cards_1, JACKS) > limits[0]

    alike = run(0, where="1: jacks>1, aces==0"), run(5, where="seat 1: ACES = 0 and jacks > 1;")
    assert cs.merge(*alike).hands == 10
    for one, other in [
        ({"where": "1: jacks > 1"}, {"where": "2: jacks > 1"}),
        ({"where": "1: jacks > 1"}, {}),
        ({"where": over(0)}, {"where": over(1)}),
        ({"deals": [WHOLE], "repeats": 10}, {"deals": ["?/?/?/?"], "repeats": 10}),
        ({"deals": [WHOLE], "repeats": 10}, {"deals": [WHOLE], "repeats": 11}),
    ]:
        with pytest.raises(cs.InputError, match="cannot merge runs that differ"):
            cs.merge(run(0, **one), run(5, **other))


@pytest.mark.parametrize(
    ("given", "message"),
    [
        (
            {"where": "1: jack >= 1"},
            "'jack' is not known of a seat .* can name jacks, aces",
        ),
        ({"where": "1: trumps >= 1"}, "'trumps' is not known of a seat before anyone moves"),
        ({"where": "jacks >= 1"}, "'jacks >= 1' needs its seat"),
        ({"where": "5: jacks >= 1"}, "seat must be a whole number from 1 to 4"),
        ({"where": "1: __import__('os')"}, "is not a comparison"),
        ({"where": "1: jacks > 4"}, "no deal can pass '1: jacks > 4'"),
        ({"where": "1: aces > 2, aces < 2"}, "no deal can pass '1: aces < 2, aces > 2'"),
        ({"where": "1: jacks = 3; 2: jacks = 2"}, "none of 100,000,000 trial deals passes '1: j"),
        ({"where": lambda deals: deals.cards}, "raised AttributeError.*cards_1"),
        ({"where": lambda deals: deals.cards_1}, "must give True or False for each"),
        ({"deals": [WHOLE, "JH ? / JH ? / ? / ?"]}, "deal 1 of `deals`: JH is named twice"),
        ({"deals": [WHOLE], "upcard": "JH"}, "deal 0 of `deals`: the upcard JH is also in a hand"),
        ({"deals": ["JH / ? / ? / ?"]}, "deal 0 of `deals`: seat 1 lacks 4"),
        ({"deals": ["? / ? / ?"]}, "deal 0 of `deals`: the deal names 3 seats"),
        ({"deals": pd.DataFrame({"cards_1": [1, 63]})}, "deal 1 .* dealt 5 cards, not 6"),
        ({"deals": pd.DataFrame({"cards_1": ["AS", "2C"]})}, "deal 1 .* 2C is not in the 32"),
        ({"deals": pd.DataFrame({"cards_5": [1]})}, "and no cards_5"),
        ({"deals": [WHOLE], "hands": 2}, "make only 1 hand"),
        ({"deals": [WHOLE], "where": "1: aces = 1"}, "none of the `deals` passes"),
        ({"deals": [WHOLE + " / upcard KC"], "impose": "bid 1"}, "legal in none"),
        ({"deals": ["?/?/?/?", "JH JD JC JS ?/?/?/?"], "where": "2: jacks > 0"}, "jacks > 0"),
        ({"repeats": 2}, "`repeats` is for `deals`"),
    ],
)
def test_what_is_wrong_is_named(given, message):
    with pytest.raises(cs.InputError, match=message):
        cs.sample(DIRTY, **given, **BASIC)


def test_one_deal_that_can_never_pass_is_named():
    deals = ["JH JD JC 7S ? / ? / ? / ?"] * 300 + ["JH JD JC JS ? / ? / ? / ?"]
    with pytest.raises(cs.InputError, match=r"deal 300 of `deals`: none of .* leave it out"):
        cs.sample(DIRTY, deals=deals, where="2: jacks > 0", **BASIC)


LINES = [f"{WHOLE} / upcard 8D", "JH JD ? / ? / ? / ?"]
CELLS = [line.replace("upcard ", "").split(" / ") for line in LINES]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("\r\n".join(["# two deals", "", *LINES, ""]), "utf-8-sig"),
        ("\r\n".join(f"{line}\t\t" for line in LINES), "utf-16"),
        ("\r".join(["Deal,,", *(f'"{line}",,' for line in LINES), ",,"]), "cp1252"),
        ("\n".join(line.replace(" / ", ";") for line in LINES), "utf-8"),
        ("\n".join(line.replace("JH JD", "JH, JD,") for line in LINES), "utf-8"),
        (
            "\n".join(["Cards_1;cards_2;cards 3;cards_4;Upcard", *map(";".join, CELLS)]) + ";",
            "utf-16",
        ),
    ],
)
def test_a_file_reads_alike_however_it_was_saved(text, encoding, tmp_path):
    (path := tmp_path / "deals.csv").write_bytes(text.encode(encoding))
    [run] = results(f"{QUICK} --deals {path} --repeats 5")
    assert run == cs.simulate(DIRTY, deals=LINES, repeats=5, **BASIC).to_dict()


@pytest.mark.parametrize("form", [cs.cards.text, lambda rows: rows, wide])
def test_rows_that_were_saved_are_a_file_of_deals(form, tmp_path):
    rows = cs.sample(DIRTY, 20, **BASIC)
    form(rows).to_csv(tmp_path / "rows.csv")
    again = cs.sample(DIRTY, deals=tmp_path / "rows.csv", **BASIC)
    pd.testing.assert_frame_equal(again.drop(columns="repeat"), rows)


@pytest.mark.usefixtures("in_empty_folder")
def test_the_command_finds_the_game_and_records_the_hands(tmp_path):
    shown = printed('--where "1: fours > 0" --where "2: jokers=2" --hands 20 --strategy basic')
    assert shown.startswith("Clubs, 4 players, standard rules: where 1: fours > 0; 2: jokers = 2")
    assert "Condition: one deal in" in shown and "Dirty" not in shown
    (tmp_path / "deals.txt").write_text("JH JD AH KH QH / ? / ?\n")
    printed("--deals deals.txt --repeats 3 --records hands.jsonl --strategy basic")
    records = [json.loads(line) for line in (tmp_path / "hands.jsonl").read_text().splitlines()]
    assert [sorted(record["deal"][0]) for record in records] == [["AH", "JD", "JH", "KH", "QH"]] * 3
    assert "3 hands" in printed("replay hands.jsonl")
    (tmp_path / "deals.txt").write_text("JH ? / ? / ?\n\nJH ? / XX ? / ?\n")
    assert "deals.txt, line 3: " in refusal(f"{QUICK} --deals deals.txt")
