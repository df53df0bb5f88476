"""A review finds the costly moves, by what their seats knew, and tells the hands."""

import json
import re
from functools import cache
from pathlib import Path

import pytest
from command_line import printed, refusal, results
from pandas.testing import assert_frame_equal

import clubs_sim as cs

pytestmark = pytest.mark.usefixtures("in_empty_folder")

RULES = cs.DirtyClubs()
OWN = "JH JD AH KH 7S"
DEAL = f"{OWN} / 9C 8C 7C 8D 7D / AS KS QS 9H 8H / AC KC AD KD QD"
RESHUFFLED = f"{OWN} / AC KC QC JC TC / 9C 8C 7C 8D 7D / AS KS QS 9H 8H"
JUNK_BID = "bid 4, bid 5, pass, pass, trump C, stay, stay, stay, play 7S"


def hand(deal=DEAL, moves=JUNK_BID, **more):
    return {"game": "dirty-clubs", "deal": deal, "upcard": "9D", "moves": moves, **more}


@cache
def junk_bid_review():
    return cs.review(hand(), seed=1)


def played(rules, strategies, index, totals=None):
    record = cs.deal(rules, seed=5, index=index).record()
    position = cs.Position(rules, record["deal"], upcard=record.get("upcard"), totals=totals)
    while not position.over:
        position.apply(position.suggest(strategies[position.seat - 1]))
    return position


def test_a_planted_blunder_comes_first_and_forced_moves_are_left_out():
    review = junk_bid_review()
    decisions = review.tables["decisions"].set_index("number")
    assert decisions.index.tolist() == [1, 2, 5, 6, 7, 8, 9]  # after a bid of 5, all must pass
    assert decisions["loss"].idxmax() == 2
    assert decisions.loc[2, ["seat", "move", "best", "mark"]].tolist() == [
        2, "bid 5", "pass", "blunder",
    ]  # fmt: skip
    told = re.escape("Bids. The upcard is 9D. Bids: Seat 1 (4). Seat 2 held")
    assert re.search(rf"what happened blunder \S+ \S+ {told}", " ".join(str(review).split()))


def test_a_loss_is_clear_of_the_noise_or_nothing():
    decisions = junk_bid_review().tables["decisions"]
    is_best = decisions["move"] == decisions["best"]
    assert is_best.any() and (decisions.loc[is_best, "loss"] == 0).all()
    assert (decisions.loc[~is_best, "loss_low"] > 0).all()
    assert (decisions["mark"].notna() == (decisions["loss"] >= 0.01)).all()


def test_a_loss_agrees_with_the_advice():
    moves = cs.advise(RULES, "9C 8C 7C 8D 7D", 2, upcard="9D", moves="bid 4", seed=2)
    gap = moves.tables["moves"].query("move == 'bid 5'")["p_win_gap"].max()
    row = junk_bid_review().tables["decisions"].set_index("number").loc[2]
    assert row["loss"] == pytest.approx(-gap, abs=2 * (row["loss_high"] - row["loss"]))


def test_cards_that_are_alike_lose_nothing_to_each_other():
    moves = "bid 1, pass, pass, pass, trump H, stay, stay, stay, play {}"
    for card in ("9C", "8C", "7C"):
        record = hand("9C 8C 7C 8D 7D / ? / ? / ?", moves.format(card))
        assert cs.review(record, seat=1, seed=3).tables["decisions"]["loss"].iloc[-1] < 0.005


def test_cards_that_a_seat_never_saw_change_none_of_its_verdicts():
    whole = junk_bid_review().tables["decisions"].query("seat == 1").reset_index(drop=True)
    for deal in (RESHUFFLED, f"{OWN} / ? / ? / ?"):
        review = cs.review(hand(deal), seat=1, seed=1, threads=1)
        assert_frame_equal(review.tables["decisions"], whole)
        assert "AC" not in str(review)


def test_nor_do_they_in_clubs_where_the_jokers_look_alike():
    position = cs.deal(cs.Clubs(), seed=2)
    for _ in range(9):
        position.apply(position.suggest("basic"))
    record = position.record()
    [seat, *_] = [n for n, cards in enumerate(record["deal"], 1) if cards.count("JO") == 1]
    hidden = [cards if n == seat else "?" for n, cards in enumerate(record["deal"], 1)]
    seen, unseen = (
        cs.review(record | {"deal": d}, seat=seat, seed=1) for d in (record["deal"], hidden)
    )
    assert len(seen.tables["decisions"]) >= 2
    assert_frame_equal(seen.tables["decisions"], unseen.tables["decisions"])


def test_random_play_has_a_higher_error_rate_than_strong():
    lineup = ["strong", "random", "strong", "random"]
    players = cs.review([played(RULES, lineup, n) for n in range(3)], seed=1).tables["players"]
    strong, random = players.iloc[::2], players.iloc[1::2]
    assert 3 * strong["error_rate"].max() < random["error_rate"].min()
    assert strong[["mistakes", "blunders"]].to_numpy().sum() == 0


def test_luck_goes_with_the_cards_and_averages_nothing():
    luck = junk_bid_review().tables["players"]["luck"]
    assert luck[0] > 0.1 > 0 > luck[1]
    assert luck.sum() == pytest.approx(0, abs=1e-9)
    deals = [cs.deal(RULES, seed=1, index=n) for n in range(60)]
    by_player = cs.review(deals, seed=1).tables["hands"].groupby("player")["luck"]
    assert (by_player.std() > 0.03).all()
    assert (by_player.mean().abs() < 3 * by_player.sem()).all()


@pytest.mark.parametrize("move, upcard", [("JH", "TC"), ("bid 5", "9S")])
def test_luck_allows_for_what_the_first_move_says_of_an_unknown_upcard(move, upcard):
    hands = [hand("JH JD AH KH QH / ? / ? / ?", move, upcard=each) for each in (None, upcard)]
    unknown, known = cs.review(hands, seat=1, seed=1).tables["hands"].query("player == 1")["luck"]
    assert unknown == pytest.approx(known, abs=0.03)


def test_capitals_and_blank_lines_in_a_file_change_nothing():
    hands = [hand(moves="pass", strategies=["casual"] * 4)] * 2
    lines = [json.dumps({key.title(): value for key, value in each.items()}) for each in hands]
    Path("hands.jsonl").write_text("\n" + "\n\n".join(lines))
    assert str(cs.review("hands.jsonl", seed=1)) == str(cs.review(hands, seed=1))


def two_hands(second_totals):
    first = hand(moves="bid 2, pass, pass, pass, H, drop, drop, drop", totals=[9, 8, 7, 6])
    return [first, hand(moves="", totals=second_totals)]


def test_players_are_followed_round_the_table_while_the_totals_follow_on():
    hands = cs.review(two_hands([8, 7, 6, 4]), seat=2, seed=1).tables["hands"]
    assert hands["player"].tolist() == [1, 2, 3, 4, 2, 3, 4, 1]
    by_player = hands.set_index(["line", "player"]).sort_index()
    assert by_player.loc[2, "p_win_before"].tolist() == pytest.approx(
        by_player.loc[1, "p_win_after"].tolist()
    )
    review = cs.review(two_hands([4, 8, 7, 6]), seed=1)
    hands = review.tables["hands"]
    assert "Hand 2 does not follow" in str(review)
    assert hands[["game_number", "player"]].to_numpy().tolist()[4:6] == [[2, 1], [2, 2]]


@pytest.mark.parametrize("records", [two_hands([8, 7, 6, 4]), hand(f"{OWN} / ? / ? / ?", "")])
def test_a_saved_review_opens_as_it_was(records):
    review = cs.review(records, seat=1, seed=1)
    review.save("review.json")
    assert str(cs.load("review.json")) == str(review)
    assert cs.load("review.json").to_dict() == review.to_dict()


def test_the_text_tells_the_tricks():
    moves = "bid 3 H, pass, pass, pass, drop, stay, drop, JH, 8H, 7S, QS"
    text = printed(f"review --hand '{OWN}' --seat 1 --upcard 9D --moves '{moves}' --seed 1")
    assert re.search(r"Trick 1 +>JH\* +8H\nTrick 2 +>7S( \?\S*)? +QS\*\n", text)
    assert "(unfinished)" in text


def test_the_page_draws_cards_marks_mistakes_and_needs_no_other_file():
    junk_bid_review().save("review.html")
    page = Path("review.html").read_text(encoding="utf-8")
    assert '<span class="card red"><b>J</b>♥</span>' in page
    assert 'href="#move-1-2"' in page and 'id="move-1-2"' in page
    assert re.findall(r'src="(.{18})', page) == ["data:image/svg+xml"]


def test_a_move_may_cost_points_and_no_chance_of_winning():
    # So far behind, nothing changes the chance of winning.
    line = f"review --deal '{OWN} / ? / ? / ?' --seat 1 --upcard 9D --moves pass --seed 1"
    [by_wins], [by_points] = (
        results(f"{line} --totals 40,1,1,1 --objective {goal}") for goal in ("win", "points")
    )
    assert by_wins["tables"]["decisions"][0]["mark"] is None
    assert by_points["tables"]["decisions"][0]["mark"] == "blunder"


@pytest.mark.parametrize(
    "record, options, cause",
    [
        (hand(moves="bid 2, bid 1"), "", "line 2: move 2: seat 2 cannot 'bid 1'"),
        (hand(f"{OWN} / ? / ? / ?"), "", "hand 2: seat 2 lacks 5 .* one seat with --seat"),
        (hand(f"{OWN} / ? / ? / ?"), "--seat 3", "seat 3 lacks 5"),
        (hand(totals=[0, 3, 3, 3]), "", "line 2: at totals 0, 3, 3, 3 the game is already won"),
        (hand(), "--opponents search", "search is too slow"),
        (hand(), "--table decision", "did you mean decisions"),
        (hand(), "--players 4", "either a file of records"),
    ],
)
def test_bad_input_is_refused_before_any_work(record, options, cause):
    Path("hands.jsonl").write_text(f"{json.dumps(hand())}\n{json.dumps(record)}\n")
    assert re.search(cause, refusal(f"review hands.jsonl {options}"))


@cache
def game_of_a_person():
    """Four hands in which the person begins in seat 3."""
    records, totals, names = [], [15] * 4, ["strong", "strong", "person", "strong"]
    for index in range(4):
        position = played(RULES, ["basic"] * 4, index, totals)
        records.append(position.record() | {"strategies": names})
        totals = [total + score for total, score in zip(totals, position.score, strict=True)]
        totals, names = totals[1:] + totals[:1], names[1:] + names[:1]
    return records


def with_a_slip(records, slip):
    first, second, *rest = records
    return [first, *rest] if slip == "deleted" else [first, second | {"totals": [9] * 4}, *rest]


@pytest.mark.parametrize("slip", ["deleted", "mistyped"])
def test_the_person_is_followed_past_a_slip_in_the_records(slip):
    records = with_a_slip(game_of_a_person(), slip)
    review = cs.review(records, seat=3, seed=1)
    judged = review.tables["decisions"].groupby("line")["seat"].unique().tolist()
    assert judged == [[record["strategies"].index("person") + 1] for record in records]
    assert "Hand 2 does not follow from the last" in str(review) and "You had" in str(review)
    review.save("review.json")
    assert str(cs.load("review.json")) == str(review)


@pytest.mark.parametrize("slip", ["deleted", "mistyped"])
def test_without_a_person_the_hand_that_does_not_follow_is_named(slip):
    records = [each | {"strategies": None} for each in with_a_slip(game_of_a_person(), slip)]
    with pytest.raises(cs.InputError, match=r"hand 2 does not follow from the last.* totals of"):
        cs.review(records, seat=3)


def test_a_computer_player_is_never_called_you():
    said = " ".join(str(cs.review(game_of_a_person()[1:2], seat=3, seed=1)).split())
    assert not re.search(r"\b[Yy]our?\b", said) and "Player 3" in said
    assert "The person at this table has seat 2 in the first of these hands" in said


@pytest.mark.parametrize("name", ["card.csv", "house.npz", "mine.py:basic"])
def test_opponents_that_are_not_built_in_must_be_given(name):
    Path("mine.py").write_text("raise SystemExit('it was run')")
    Path("game.jsonl").write_text(json.dumps(hand(strategies=["person", name, name, name])))
    message = refusal("review game.jsonl --seat 1")
    assert f"played against '{name}'" in message and "--opponents" in message
    assert "against casual" in printed("review game.jsonl --seat 1 --opponents casual")


def test_no_cost_is_told_as_over_all_the_chances_that_there_are():
    review = cs.review(hand(), seat=2, seed=1)
    review.tables["decisions"]["loss"] = 0.7
    assert "cost 70.0% on average, and 70.0% at most" in " ".join(str(review).split())
