"""Advice that goes by the chance of winning, what it says, and `odds`."""

import msgspec
import numpy as np
import pytest
from command_line import printed, refusal, results

import clubs_sim as cs
from analysis.win_chances import TABLES
from clubs_sim.advice.reasons import by_figures
from clubs_sim.advice.trials import ASPECTS, ONE, POINTS, WIN, Outcomes
from clubs_sim.games import game_of
from clubs_sim.jobs.chunks import Workers
from clubs_sim.matches.win_chances import Stored, shipped_file, win_chances
from clubs_sim.model.options import changed_options
from clubs_sim.simulation.games import random_pads

DIRTY, EUCHRE = cs.DirtyClubs(), cs.load_rules("euchre-deck")


def words_of(result):
    return " ".join(str(result).split())


@pytest.mark.parametrize("objective", ["win", "points"])
@pytest.mark.parametrize(("rules", "index"), [(cs.Clubs(), 8), (DIRTY, 1)])
def test_figures_gaps_and_order_agree(rules, index, objective):
    advice = cs.advise(cs.deal(rules, seed=1, index=index), seed=1, objective=objective)
    moves, name = advice.tables["moves"], "p_win" if objective == "win" else "points"
    assert moves[name].round(10).is_monotonic_decreasing
    for figure, gap in ("p_win", "p_win_gap"), ("points", "points_gap"):
        assert np.allclose(moves[figure] - moves[figure][0], moves[gap])
    assert moves["too_close"][1:].is_monotonic_decreasing
    assert moves["too_close"][1:].equals(moves[f"{name}_gap_high"][1:] >= 0)


def test_the_dealer_stops_a_seat_from_going_out_and_is_told_why():
    position = {"upcard": "9D", "moves": "bid 2, pass, pass", "totals": "2,9,9,9"}
    said = words_of(cs.advise(DIRTY, "JH KH 8H QD 7C", "dealer", seed=1, samples=3000, **position))
    assert "Best: bid 3 in H." in said
    assert "Why not pass? Seat 1 is on 2, and gets down to zero by making its bid of 2." in said
    assert "off your score" not in said.split("Why")[0]  # it adds to the score, and says so


def test_a_bluff_is_called_one_with_its_cost():
    advice = cs.advise(EUCHRE, "JH AH KH 9C TS", 4, moves="pass, pass, bid 4", seed=1, samples=4000)
    said, [best, *_] = words_of(advice), advice.tables["moves"].itertuples()
    assert "bid 5 in H is a bluff: it works only if all drop" in said
    assert "to your score" in said.split("If one of them stays in")[1]
    assert "Against casual players, our model of amateurs, pass is better" in said
    against_casual = advice.tables["casual"].query("move == 'bid 5' and trump == 'H'")
    assert against_casual["p_made"].item() < best.p_made / 2


def test_an_honest_bid_is_no_bluff():
    assert "bluff" not in str(cs.advise(EUCHRE, "JH JD AH KH QH", 1, seed=1, samples=300))


def test_opponents_take_the_other_seats_from_the_left():
    def advice(opponents):
        return cs.advise(DIRTY, "JH 9H 8H AS 7C", 2, opponents=opponents, seed=1, samples=300)

    assert advice("casual,basic,basic").strategies == ["basic", "strong", "casual", "basic"]
    assert "casual" not in advice("casual").tables
    assert "later hands to be between equals" in words_of(advice("casual"))
    assert "between equals" not in words_of(advice("strong"))
    with pytest.raises(cs.InputError, match="each of the 3 opponents"):
        advice("casual,basic")


@pytest.mark.parametrize(
    ("rules", "pads"),
    [
        (DIRTY, ["15,15,15,15", "3,7,12,1", "6,5,9,8", "60,60,60,50", "0,0,3,3", "8,8,80,80"]),
        (cs.Clubs(partners=True), ["0,0", "450,380", "-600,-300"]),
        (cs.DirtyClubs(start_score=25, set_penalty=3), ["25,25,25,25", "2,9,4,4", "70,55,70,60"]),
    ],
    ids=["dirty-clubs", "partners", "house rules"],
)
def test_the_chances_of_winning_agree_with_games_played_out_on_any_pad(rules, pads):
    game = game_of(rules)
    model = win_chances(game, rules, Workers.of())
    for pad in pads:
        played = cs.odds(rules, pad, games=4000, seed=1).tables["odds"]
        [fitted] = model.before_hand(game.progress_at(rules, played["total"].to_numpy()[None]))
        assert fitted == pytest.approx(played["p_win"], abs=0.04), pad
    assert not model.caveats


def test_advice_far_from_the_goal_agrees_with_odds():
    totals, promised = [60, 60, 60, 50], []
    for index in range(40):
        position = cs.deal(DIRTY, seed=1, index=index)
        while position.seat != 4:
            position.apply(position.suggest())
        advice = cs.advise(position, totals=totals, samples=100, seed=index)
        promised.append(advice.tables["moves"]["p_win"][0])
    played = cs.odds(DIRTY, totals, games=4000, seed=1).tables["odds"]["p_win"][3]
    assert np.mean(promised) == pytest.approx(played, abs=0.04)


@pytest.mark.parametrize("rules", TABLES, ids=str)
def test_the_shipped_chances_are_of_todays_strong_and_rise_with_ones_points(rules):
    game = game_of(rules)
    stored = msgspec.json.decode(shipped_file(game, rules).read_bytes(), type=Stored)
    assert (stored.rules, stored.player) == (changed_options(rules), game.strong.version)
    model, pads = stored.model(game, rules), random_pads(game, rules, 500, np.random.default_rng(1))
    for seat, step in enumerate(np.eye(rules.players, dtype=int) * round(model.spread)):
        gains = (model.after_hand(pads + step) - model.after_hand(pads))[:, seat]
        assert gains.min() > -0.005


HONEST, CARDS = cs.load_rules("honest-bids"), "AC AD KD QC JC TC TD 9D 9H 8H 3C 3D 3S 2D"


def test_weak_opponents_do_not_make_advice_careless_of_points():
    moves = cs.advise(HONEST, CARDS, 1, opponents="casual", seed=1).tables["moves"]
    assert moves["points"][0] > moves["points"].max() - 5 > moves["points"].median()
    assert moves["p_win"].max() < 0.6


@pytest.mark.parametrize(
    ("totals", "end"), [("490,-400,-400,-400", "won"), ("-600,0,0,490", "lost")]
)
def test_where_the_game_is_as_good_as_over_the_points_decide(totals, end, tmp_path):
    advice = cs.advise(HONEST, CARDS, 1, totals=totals, opponents="casual", samples=1000, seed=1)
    assert advice.tables["moves"]["points"].is_monotonic_decreasing
    assert advice.tables["moves"]["move"][0] == "bid 2P2T1C"
    assert f"as good as {end}, so the points decide" in words_of(advice)
    advice.save(tmp_path / "advice.json")
    assert str(cs.load(tmp_path / "advice.json")) == str(advice)


def test_no_reason_speaks_more_for_a_move_that_is_as_good():
    def outcomes(win, points):
        rows, rng = np.zeros((ASPECTS + 2, 4000)), np.random.default_rng(1)
        luck = rng.normal(size=4000)
        rows[[WIN, POINTS, ONE]] = win + 0.1 * luck, points + 80 * luck, 1 + 0 * luck
        return Outcomes(rows[:ONE], rows @ rows.T)

    best, close, worse = outcomes(0.4, 88), outcomes(0.399, 129), outcomes(0.37, 60)
    given = game_of(HONEST), best, worse, WIN
    assert "scores better" in by_figures(*given)
    assert "scores" not in by_figures(*given, [close])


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


def test_a_model_is_asked_only_about_this_hand():
    model = cs.Strategy("first", policy=lambda step: step.mask.argmax(axis=1))
    advice = cs.advise(DIRTY, "JH 9H 8H AS 7C", 2, opponents=model, seed=1, samples=20)
    assert "later hands to be between equals" in words_of(advice)
