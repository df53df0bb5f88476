"""Whole games end as the rules say, and matches tell players apart only when they differ."""

from dataclasses import asdict

import numpy as np
import pytest
import twin
from command_line import printed

import clubs_sim as cs
from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.engine import Engine
from clubs_sim.games import game_of
from clubs_sim.matches.duplicate import Duplicate
from clubs_sim.model.chance import seeded
from clubs_sim.simulation.games import play_games, play_round, seating

TABLES = {
    **{f"dirty-clubs-{players}": cs.DirtyClubs(players=players) for players in (3, 4, 5, 6)},
    "euchre-deck": cs.load_rules("euchre-deck"),
    **{f"clubs-{players}": cs.Clubs(players=players) for players in (3, 4, 5)},
    "partners": cs.Clubs(partners=True),
}


def tables(*names):
    return pytest.mark.parametrize("rules", [TABLES[name] for name in names], ids=names)


@tables("dirty-clubs-3", "euchre-deck", "clubs-5", "partners")
def test_a_game_ends_after_the_first_hand_that_the_twin_calls_won(rules):
    game, games = game_of(rules), 200
    engine = Engine(game, rules, [game.players["basic"]] * rules.players)
    dealer = Dealer(game, rules, seeded(game.fresh_state(rules), 1))
    indexes, shifts = np.arange(games), np.arange(games) % rules.players
    progress = np.zeros((games, rules.players), np.int64)
    played = play_games(
        engine, dealer, indexes, seating(rules.players, shifts), progress, range(60)
    )

    expected = {}
    for number in range(60):
        seats = seating(rules.players, shifts - number)
        progress = progress + play_round(engine, dealer, indexes, number, seats, progress)
        totals = progress if rules.game == "clubs" else rules.start_score - progress
        for index in set(range(games)) - expected.keys():
            if won := twin.winners(rules.game, asdict(rules), totals[index].tolist()):
                expected[index] = won, number + 1
    assert len(expected) > games / 2
    for index in range(games):
        won = list(np.flatnonzero(played.won[index]) + 1)
        assert (won, played.hands[index]) == expected.get(index, ([], 60))


@tables("dirty-clubs-4", "clubs-3")
def test_equal_players_on_the_same_cards_are_exactly_even(rules):
    standings = cs.match(rules, "basic", games=600, seed=1).tables["standings"]
    assert standings["p_win"].tolist() == pytest.approx([1 / rules.players] * rules.players)
    assert standings["points"].nunique() == 1


def test_equal_strategies_get_equal_shares_whoever_is_listed_beside_them():
    def gap(**options):
        players = ["strong", "strong", "basic", "basic"]
        match = cs.match(cs.Clubs(), players, games=2000, seed=2, **options)
        return match.tables["differences"].iloc[0]

    assert not gap()["p_win_settled"]
    assert gap(seating="given")["p_win_low"] > 0.05


def test_those_who_face_one_rival_fare_alike_too():
    def points(seating):
        players = ["random", "basic", "basic", "basic"]
        match = cs.match(cs.Clubs(), players, hands=200_000, seed=1, seating=seating)
        return match.tables["differences"].query("player > 1")["points_settled"]

    assert not points("mixed").any() and points("given").any()


@tables("dirty-clubs-4", "partners")
def test_every_order_of_the_players_comes_up_alike_with_partners_opposite(rules):
    game, indexes = game_of(rules), np.arange(6000)
    engine = Engine(game, rules, [game.players["basic"]] * 4)
    seats = Duplicate(engine, Dealer.fresh(game, rules, 1), 0)._seats(indexes, 0 * indexes)
    orders, counts = np.unique(seats, axis=0, return_counts=True)
    assert counts == pytest.approx(6000 / len(orders), rel=0.1)
    assert len(orders) == 6 or (rules.partners and orders.tolist() == [[0, 1, 2, 3], [0, 3, 2, 1]])


def test_partners_win_and_score_together():
    match = cs.match(TABLES["partners"], "basic,random,random,random", games=400, seed=1)
    figures = match.tables["standings"][["p_win", "points"]].to_numpy().tolist()
    assert figures[:2] == figures[2:]
    assert figures[0][1] > figures[1][1]


@tables("dirty-clubs-4", "clubs-4")
def test_unfinished_games_are_counted_and_won_by_nobody(rules):
    match = cs.match(rules, "basic", games=40, max_hands=1, seed=1)
    assert match.tables["games"].iloc[0][["games", "unfinished", "hands"]].tolist() == [40, 40, 1]
    assert not match.tables["standings"]["p_win"].any()
    assert "unfinished" in str(match).lower()


@tables("dirty-clubs-4", "partners")
def test_threads_and_splitting_change_nothing(rules):
    def match(games, **options):
        return cs.match(rules, "strong,basic,random,basic", games=games, seed=1, **options)

    parts = cs.merge(match(100, threads=1), match(300, first_hand=25, threads=3))
    assert parts.to_dict()["tables"] == match(400).to_dict()["tables"]


def false_alarms(rules, column, seeds, **length):
    matches = (cs.match(rules, "random", seed=seed, **length) for seed in range(seeds))
    return np.mean([match.tables["differences"][f"{column}_settled"] for match in matches])


@pytest.mark.parametrize(
    ("rules", "column", "length"),
    [
        (cs.DirtyClubs(), "points", {"hands": 800}),
        (cs.Clubs(), "points", {"hands": 800}),
        (cs.DirtyClubs(start_score=3), "p_win", {"games": 400, "max_hands": 3}),
    ],
    ids=["dirty-clubs", "clubs", "games"],
)
def test_copies_of_random_are_called_different_one_time_in_twenty(rules, column, length):
    assert 0.02 < false_alarms(rules, column, 80, **length) < 0.09


@tables(*TABLES)
@pytest.mark.parametrize(("better", "worse"), [("basic", "random"), ("strong", "basic")])
def test_the_better_player_wins_more_than_its_share(rules, better, worse):
    fair = 1 / len(game_of(rules).scoring.sides(rules))
    seats = [better, *[worse] * (rules.players - 1)]
    if rules == TABLES["partners"]:
        seats[2] = better
    match = cs.match(rules, seats, games=1000, max_hands=40, seed=1)
    assert match.tables["standings"]["p_win_low"][0] > fair
    # Within a game, points may be given up for wins, so they are compared over single hands.
    assert cs.match(rules, seats, hands=20_000, seed=1).tables["differences"]["points_low"][0] > 0


def test_strong_drops_weak_hands_only_when_staying_can_cost():
    free = cs.sample(cs.DirtyClubs(), 5000, seed=1)
    assert not (free["role"] == "dropped").any()
    rows = cs.sample(cs.DirtyClubs(no_trick_penalty=5), 5000, seed=1)
    asked = rows.query("role in ('defender', 'dropped')")
    dropped = asked["role"] == "dropped"
    assert dropped[(asked["trumps"] == 0) & (asked["side_aces"] == 0)].mean() > 0.8
    assert dropped[(asked["trumps"] >= 3) & (asked["bauers"] > 0)].mean() < 0.1


def test_a_clean_sweep_is_not_called_certain():
    match = cs.match(cs.Clubs(partners=True), ["strong", "random"] * 2, games=200, seed=1)
    gap = match.tables["differences"].iloc[0]
    assert gap["p_win"] == 1
    assert 0 < gap["p_win_low"] < 0.99


def test_a_match_without_a_finished_game_names_the_limit():
    line = "match --game dirty-clubs --strategy basic --games 8 --max-hands 1"
    assert "No game was won in the hands allowed (1). Allow more with --max-hands" in printed(line)
    assert "`max_hands`" in str(cs.match(cs.DirtyClubs(), "basic", games=8, max_hands=1))
    assert "No game" not in printed(f"{line}00")
