"""Advice that goes by the chance of winning, what it says, and `odds`."""

import numpy as np
import pytest
from command_line import printed, refusal, results

import clubs_sim as cs
from clubs_sim.games import game_of
from clubs_sim.runs.chunks import Workers
from clubs_sim.runs.table_chances import chances_among

DIRTY, EUCHRE = cs.DirtyClubs(), cs.load_rules("euchre-deck")


def words_of(result):
    return " ".join(str(result).split())


@pytest.mark.parametrize("objective", ["win", "points"])
@pytest.mark.parametrize(("rules", "index"), [(cs.Clubs(), 8), (DIRTY, 1)])
def test_figures_gaps_and_order_agree(rules, index, objective):
    advice = cs.advise(cs.deal(rules, seed=1, index=index), seed=1, objective=objective)
    moves, name = advice.tables["moves"], "p_win" if objective == "win" else "points"
    assert moves[name].round(10).is_monotonic_decreasing
    for figure, gap in ("p_win", "p_win_gap"), ("points", "points_gap"), ("points", "gap"):
        assert np.allclose(moves[figure] - moves[figure][0], moves[gap])
    assert moves["too_close"][1:].is_monotonic_decreasing
    assert moves["too_close"][1:].equals(moves[f"{name}_gap_high"][1:] >= 0)


def test_with_totals_the_released_gap_is_in_chances_of_winning():
    advice = cs.advise(DIRTY, "JH KH 8H QD 7C", 1, totals="5,9,9,9", seed=1, samples=300)
    assert advice.tables["moves"]["gap"].equals(advice.tables["moves"]["p_win_gap"])


def test_the_dealer_stops_a_seat_from_going_out_and_is_told_why():
    position = {"upcard": "9D", "moves": "bid 2, pass, pass", "totals": "2,9,9,9"}
    said = words_of(cs.advise(DIRTY, "JH KH 8H QD 7C", "dealer", seed=1, samples=3000, **position))
    assert "Best: bid 3 in H." in said
    assert "Why: it loses the game on this very deal less often than pass" in said
    assert "off your score" not in said.split("Why")[0]  # it adds to the score, and says so


def test_a_bluff_is_called_one_with_its_cost():
    advice = cs.advise(EUCHRE, "JH JD AH 9C TS", 4, moves="pass, pass, bid 4", seed=1, samples=4000)
    said, [best, *_] = words_of(advice), advice.tables["moves"].itertuples()
    assert "bid 5 in H is a bluff: it works only if all drop" in said
    assert "to your score" in said.split("If one of them stays in")[1]
    assert "Against casual players, who play as people do, pass is better" in said
    against_casual = advice.tables["casual"].query("move == 'bid 5' and trump == 'H'")
    assert against_casual["p_made"].item() < best.p_made / 2


def test_an_honest_bid_is_no_bluff():
    assert "bluff" not in str(cs.advise(EUCHRE, "JH JD AH KH QH", 1, seed=1, samples=300))


def test_opponents_take_the_other_seats_from_the_left():
    def advice(opponents):
        return cs.advise(DIRTY, "JH 9H 8H AS 7C", 2, opponents=opponents, seed=1, samples=300)

    assert advice("casual,basic,basic").strategies == ["basic", "strong", "casual", "basic"]
    assert "casual" not in advice("casual").tables
    wins = [advice(name).tables["moves"]["p_win"][0] for name in ("strong", "casual")]
    assert wins[1] > wins[0] + 0.05
    with pytest.raises(cs.InputError, match="each of the 3 opponents"):
        advice("casual,basic")


@pytest.mark.parametrize("names", [["strong"] * 4, ["casual", "casual", "strong", "casual"]])
def test_the_fitted_chances_agree_with_games_played_out(names):
    game = game_of(DIRTY)
    # These have the versions of `casual`, and their fit must not be taken for its own.
    alike = [game.players[name.replace("casual", "random")] for name in names]
    chances_among(game, DIRTY, alike, Workers.of())
    fit = chances_among(game, DIRTY, [game.players[name] for name in names], Workers.of())
    for totals in [15, 15, 15, 15], [3, 7, 12, 1], [6, 5, 9, 8]:
        played = cs.odds(DIRTY, totals, strategies=names, games=6000, seed=1).tables["odds"]
        [fitted] = fit.before_hand(game.progress_at(DIRTY, np.array([totals])))
        assert fitted == pytest.approx(played["p_win"], abs=0.04)
    assert not fit.caveats


def test_odds_add_up_and_do_not_depend_on_threads(tmp_path):
    command = "odds --game dirty-clubs --totals 3,7,12,1 --strategy basic --games 3000 --seed 1"
    assert results(f"{command} --threads 1") == results(f"{command} --threads 2")
    shown = printed(f"{command} --out {tmp_path}/odds.json")
    odds = cs.load(tmp_path / "odds.json")
    assert str(odds) == shown.rstrip()
    assert odds.tables["odds"]["p_win"].sum() == pytest.approx(1)
    assert odds.tables["odds"].sort_values("p_win")["total"].tolist() == [12, 7, 3, 1]
    assert "already won" in refusal("odds --game dirty-clubs --totals 0,7,12,1")


def test_partners_share_their_odds_and_unfinished_games_count_for_nobody():
    rules = cs.Clubs(partners=True)
    odds = cs.odds(rules, "400,100", strategies="basic", games=400, max_hands=1, seed=1)
    first, second, third, _ = odds.tables["odds"]["p_win"]
    assert 1 > first == third > second
    assert "count for nobody" in words_of(odds)


@pytest.mark.usefixtures("in_empty_folder")
def test_in_a_match_each_player_keeps_its_total():
    command = "match --game dirty-clubs --strategy basic --games 400 --seed 1"
    [match] = results(f"{command} --totals 14,1,14,14 --out behind.json")
    standings = match["tables"]["standings"]
    assert standings[1]["p_win"] > 0.9
    assert abs(standings[1]["points"] - standings[0]["points"]) < 1  # a head start is no score
    assert "--totals 14,1,14,14" in cs.load("behind.json")._commands()[0]
    printed(f"{command} --first-hand 100 --out level.json")
    assert "differ in totals" in refusal("merge behind.json level.json")


def test_strong_stands_in_for_a_model_in_later_hands_and_the_advice_says_so():
    model = cs.Strategy("first", policy=lambda step: step.mask.argmax(axis=1))
    advice = cs.advise(DIRTY, "JH 9H 8H AS 7C", 2, opponents=model, seed=1, samples=20)
    assert "in a model's place" in words_of(advice)
