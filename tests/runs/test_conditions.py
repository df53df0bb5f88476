"""Runs from given moves: `moves` are the hands that began so, and `impose` makes them begin so."""

import json

import numpy as np
import pytest
from command_line import QUICK, printed, refusal, results
from folders import SAVED

import clubs_sim as cs

DIRTY, CLUBS = cs.DirtyClubs(), cs.Clubs()


def assert_alike(chosen, filtered, columns):
    """Seat by seat, within four standard errors: some hundreds of figures are compared."""
    assert filtered["deal"].nunique() >= 100
    groups = [rows.groupby("seat")[columns] for rows in (chosen, filtered)]
    spread = np.maximum(groups[0].var(), groups[1].var())
    error = np.sqrt(spread / groups[0].count() + spread / groups[1].count())
    assert (abs(groups[0].mean() - groups[1].mean()) <= 4 * error).all(axis=None)


def auctions(rows, seats):
    """For each deal with an auction, the first so many bids as one text."""
    if "role" in rows:
        rows = rows[rows["role"] != "dirty"]
    bids = rows["bid"].astype(str).replace("0", "pass").to_numpy(object).reshape(-1, 4)
    texts = bids[:, 0] if seats == 1 else bids[:, 0] + ", " + bids[:, 1]
    return rows.assign(auction=texts.repeat(4))


@pytest.mark.parametrize("strategy", ["random", "basic", "casual", "strong"])
@pytest.mark.parametrize(
    ("rules", "hands", "columns"),
    [
        (DIRTY, 200_000, ["points", "tricks", "bauers", "side_aces"]),
        (CLUBS, 60_000, ["points", "fours", "threes", "jokers"]),
    ],
    ids=["dirty-clubs", "clubs"],
)
def test_common_and_rare_auctions_agree_with_a_filter(rules, hands, columns, strategy):
    seats = 1 if (rules, strategy) == (CLUBS, "random") else 2  # it has 455 bids
    rows = auctions(cs.sample(rules, hands, strategies=strategy, seed=1), seats)
    counts = rows["auction"].value_counts() // 4
    for moves in counts.index[0], counts[counts >= 100].index[-1]:
        chosen = cs.sample(rules, 500, moves=moves, strategies=strategy, seed=2)
        assert set(auctions(chosen, seats)["auction"]) == {moves}
        assert_alike(chosen, rows[rows["auction"] == moves], columns)


def test_search_is_asked_too_or_refused():
    rows = cs.sample(DIRTY, 8, moves="bid 3", strategies="search,basic,basic,basic", seed=1)
    imposed = cs.sample(DIRTY, 200, impose="bid 3", strategies="basic", seed=1)
    own, any_cards = (each.query("seat == 1")["tricks"].mean() for each in (rows, imposed))
    assert own > 2.9 > any_cards + 0.5
    with pytest.raises(cs.InputError, match="search in seat 1 too seldom chooses 'bid 5'"):
        cs.sample(DIRTY, 8, moves="bid 5", strategies="search", seed=1)


def test_a_rare_bid_is_made_as_often_as_in_play_and_an_imposed_one_seldom():
    def made(**start):
        rows = cs.sample(DIRTY, 5000, upcard="7S", strategies="casual", seed=3, **start)
        return rows.query("seat == 1")["made"].mean()

    assert made(moves="bid 4") == pytest.approx(0.996, abs=0.003)
    assert made(impose="bid 4") == pytest.approx(0.118, abs=0.012)


def test_cards_that_were_played_tell_as_the_bids_do():
    given = {"deal": "AH KS QS 9S 8S / ? / ? / ?", "upcard": "7C", "strategies": "basic"}
    rows = cs.sample(DIRTY, 100_000, impose="AH", seed=1, **given)
    plays = cs.sample(DIRTY, 100_000, impose="AH", seed=1, per="play", **given)
    deals = plays.query("trick == 1 and seat == 2 and card == '7D'")["deal"]
    chosen = cs.sample(DIRTY, 2000, moves="AH, 7D", seed=2, **given)
    assert_alike(chosen, rows[rows["deal"].isin(deals)], ["points", "trumps", "side_aces"])
    assert chosen.query("seat == 2")["trumps"].max() == 0  # it would have trumped


def test_a_suit_that_is_said_with_a_bid_counts_while_the_auction_is_open():
    rows = cs.sample(DIRTY, 200_000, strategies="basic", seed=1)
    deals = rows.query("seat == 1 and bid == 2 and role == 'bidder' and trump == 'H'")["deal"]
    for start in "moves", "impose":
        chosen = cs.sample(DIRTY, 3000, strategies="basic", seed=2, **{start: "2 hearts"})
        won = chosen[chosen["deal"].isin(chosen.query("seat == 1 and role == 'bidder'")["deal"])]
        assert set(won["trump"]) == {"H"}
        if start == "moves":
            assert_alike(won, rows[rows["deal"].isin(deals)], ["points", "trumps", "bauers"])
    assert results(f"{QUICK} --hands 5 --moves 2H")[0]["start"]["moves"] == ["bid 2 in hearts"]


def test_advice_keeps_to_a_suit_that_another_seat_has_said():
    def tricks(moves):
        advice = cs.advise(DIRTY, "JH JD AH 8S 7C", 2, moves=moves, samples=500, seed=1)
        return advice.tables["moves"].set_index("move")["tricks"]["pass"]

    assert tricks("3 hearts") > tricks("3 spades") + 1.5


def test_a_seat_with_a_joker_has_both_as_often_as_in_a_filter():
    rows = cs.sample(CLUBS, 20_000, deal="JO ? / ? / ? / ?", strategies="basic", seed=1)
    both = (rows.query("seat == 1")["jokers"] == 2).mean()
    assert both == pytest.approx(13 / (2 * 40 + 13), abs=0.01)  # not 13 / 53, as for one of the two


def test_a_seat_whose_cards_are_all_given_may_do_anything():
    start = {"deal": "7S 8S 7H 8H 7D / ? / ? / ?", "moves": "bid 5", "strategies": "basic"}
    assert set(cs.sample(DIRTY, 10, **start).query("seat == 1")["bid"]) == {5}


def test_imposed_moves_tell_only_that_they_were_legal():
    rows = cs.sample(DIRTY, 4000, moves="bid 2", impose="bid 5", strategies="basic", seed=1)
    plain = cs.sample(DIRTY, 4000, moves="bid 2", strategies="basic", seed=1)
    assert rows["cards"].equals(plain["cards"]) and set(rows["winning_bid"]) == {5}
    rows = cs.sample(DIRTY, 200, upcard="7C", impose="AH, 7D", strategies="basic", seed=1)
    assert not cs.cards.count(rows.query("seat == 2")["cards"], cs.cards.suit("H")).any()
    assert "--impose, move 1: seat 2 cannot" in refusal(f"{QUICK} --moves 'bid 2' --impose 'bid 1'")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (f"{QUICK} --moves 'bid 1, bid 5'", "basic in seat 2 too seldom chooses 'bid 5': none of"),
        ("--game clubs --strategy casual --moves 4P4T5C", "seat 1 too seldom chooses 'bid 4P4T5C'"),
        ("--game clubs --strategy random --moves '1C, 1C' --seed 1", "hands at most"),
    ],
)
def test_moves_that_are_too_rare_are_refused(line, words):
    message = refusal(line)
    assert words in message and "give them as --impose" in message


@pytest.mark.usefixtures("in_empty_folder")
def test_such_a_run_is_the_same_in_parts_and_merges_only_with_its_like():
    line = f"{QUICK} --moves 'bid 2' --impose pass"
    assert "Imposed: pass" in printed(f"{line} --hands 30 --threads 1 --out a.json")
    printed(f"{line} --hands 70 --first-hand 30 --out b.json")
    assert results("merge a.json b.json") == results(f"{line} --hands 100")
    assert "--impose pass" in cs.load("a.json")._commands()[0]
    printed(f"{QUICK} --moves 'bid 2, pass' --hands 70 --first-hand 30 --out c.json")
    assert "differ in moves" in refusal("merge a.json c.json")


def test_a_released_run_from_moves_opens_and_is_not_taken_for_an_exact_one():
    [saved] = json.loads((SAVED / "run-from-position.json").read_text())["results"]
    old = cs.load(SAVED / "run-from-position.json")
    start = {name: saved["start"].get(name) for name in ("deal", "upcard", "moves")}
    assert "nearly fit" in str(old) and not old._commands()
    new = cs.simulate(old.rules, 5, seed=old.seed, strategies=old.strategies, **start)
    assert (old.to_dict()["fit"], new.to_dict()["fit"]) == ("near", "exact")
