"""`train` learns, repeats, survives Ctrl-C, and writes a file that is checked when it is read."""

import zipfile
from pathlib import Path

import numpy as np
import pytest
from command_line import printed, refusal, results

import clubs_sim as cs
from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.engine import Engine
from clubs_sim.games import game_of
from clubs_sim.jobs.chunks import Workers
from clubs_sim.matches.win_chances import fitted, unfitted
from clubs_sim.simulation.games import play_games, random_pads, seating

DIRTY = cs.DirtyClubs()
TINY = {"hands": 200, "games": 8, "seed": 1}

pytestmark = pytest.mark.usefixtures("in_empty_folder")


def shipped(rules):
    return game_of(rules).learning.shipped(rules)


def share(match):
    return match.tables["standings"].iloc[0]


@pytest.mark.parametrize(("rules", "hands"), [(DIRTY, 60_000), (cs.Clubs(players=3), 45_000)])
def test_from_nothing_it_learns_to_beat_random(rules, hands):
    rival = cs.train(rules, against="random", start="nothing", hands=hands, games=300, seed=1)
    assert share(rival).p_win_low > 0.7


def test_the_command_writes_a_player_that_repeats_its_match():
    rules = "--rules euchre-deck --games 40 --seed 1"
    [trained] = results(f"train {rules} --hands 200 --variety 100 --out mine.npz")
    [played] = results(f"match {rules} --strategy mine.npz,strong,strong,strong")
    assert trained["strategies"] == ["mine.npz", "strong", "strong", "strong"]
    assert trained["tables"] == played["tables"]
    assert Path("mine.npz").read_bytes() != shipped(cs.load_rules("euchre-deck")).read_bytes()
    assert "--force" in refusal(f"train {rules} --out mine.npz")
    assert "200 hands against basic" in printed(
        f"train {rules} --hands 200 --against basic --start mine.npz --out mine.npz --force"
    )


def test_the_seed_decides_the_player_on_any_threads():
    for name, seed, threads in [("a", 1, 1), ("b", 1, 2), ("c", 2, 1)]:
        cs.train(DIRTY, hands=200, games=4, seed=seed, threads=threads, out=f"{name}.npz")
    assert Path("a.npz").read_bytes() == Path("b.npz").read_bytes() != Path("c.npz").read_bytes()


def test_ctrl_c_keeps_what_was_learnt():
    def stop(done, total):
        if total == 10**9:
            raise KeyboardInterrupt

    with pytest.raises(cs.Interrupted) as stopped:
        cs.train(DIRTY, hands=10**9, seed=1, out="part.npz", progress=stop)
    assert "PARTIAL: stopped during practice. Player 1 practised for 4,096 hands" in " ".join(
        str(stopped.value.partial).split()
    )
    from_file, in_memory = (
        cs.sample(DIRTY, 50, seed=1, strategies=each)
        for each in ("part.npz", stopped.value.partial)
    )
    assert from_file.equals(in_memory)


def test_a_result_saves_its_player_or_its_match():
    trained = cs.train(DIRTY, **TINY)
    trained.save("player.npz")
    trained.save("match.json")
    assert cs.load("match.json").to_dict() == trained.to_dict()
    run = cs.simulate(DIRTY, 1, strategies="player.npz").to_dict()
    assert run["strategy_versions"][0] == trained.to_dict()["strategy_versions"][0]
    with pytest.raises(cs.InputError, match="trained for Dirty Clubs"):
        cs.simulate(cs.Clubs(), 1, strategies=trained)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda a: a | {"format": np.array(2)}, "format 2.*upgrade"),
        (lambda a: a | {"edition": np.array(9)}, "edition 9"),
        (lambda a: a | {"game": np.array("clubs")}, "trained for 'clubs'"),
        (lambda a: a | {"sharpness": np.array(0)}, "sharpness"),
        (lambda a: a | {"sharpness": np.array([1, 2])}, "sharpness"),
        (lambda a: a | {"lead": a["lead"][:-1]}, "lead has a wrong shape"),
        (lambda a: a | {"lead": a["lead"].astype(float)}, "lead has a wrong shape"),
        (lambda a: a | {"lead": np.zeros((len(a["lead"]) + 48, 64), np.int16)}, "differ in width"),
        (lambda a: a | {"lead": np.array([{}], object)}, "damaged"),
        (lambda a: a | {"more": np.zeros(21_000_000, np.uint8)}, "over the limit"),
        (lambda a: {k: v for k, v in a.items() if k != "bid"}, "no matrix for bid"),
        (lambda a: {"x": a["bid"]}, "not a trained player"),
    ],
)
def test_a_file_of_other_arrays_is_refused(change, words):
    with np.load(shipped(DIRTY)) as arrays:
        np.savez_compressed("bad.npz", **change(dict(arrays)))
    with pytest.raises(cs.InputError, match=f"^bad.npz.*{words}"):
        cs.simulate(DIRTY, 1, strategies="bad.npz")


def test_a_damaged_file_gets_one_line():
    whole = shipped(DIRTY).read_bytes()
    with zipfile.ZipFile("other.npz", "w") as archive:
        archive.writestr("format.npy", "text")
    for content in (b"", b"text", whole[:-30], whole[:5000] + bytes(50) + whole[5050:]):
        Path("bad.npz").write_bytes(content)
        assert "bad.npz is not a trained player" in refusal("--game dirty-clubs --strategy bad.npz")
    assert "other.npz" in refusal("--game dirty-clubs --strategy other.npz")
    assert "cannot read none.npz" in refusal("--game dirty-clubs --strategy none.npz")


@pytest.mark.parametrize(
    ("deal", "upcard", "moves", "totals", "best"),
    [
        (
            "KC TD 9H 7H 7S / AD KH KS QH 7C / AC AH JD 8C 8H / AS QC QD JS 9S",
            "8D",
            "pass, bid 1, bid 2, bid 3, trump S, stay, stay, stay, play 7S, play KS, play JD",
            None,
            "play AS",  # the right bauer would be wasted
        ),
        (
            "AS KS QS JS 9S / AC KC QC JC 9C / AD KD TD 8D 7D / JH KH 8H QD 7C",
            "9D",
            "bid 2, pass, pass",
            [2, 9, 9, 9],
            "bid 3",  # or else seat 1 goes out
        ),
    ],
)
def test_strong_sees_what_a_good_player_sees(deal, upcard, moves, totals, best):
    position = cs.Position(DIRTY, deal, upcard=upcard, moves=moves, totals=totals)
    assert position.suggest() == best


@pytest.mark.parametrize("others", ["basic", "casual"])
def test_strong_wins_its_share_when_a_set_is_ruinous(others):
    match = cs.match(cs.DirtyClubs(set_penalty=100), ["strong"] + [others] * 3, games=1000, seed=1)
    assert share(match).p_win_low > 0.25


def test_a_lone_hand_is_played_as_the_first_of_a_game():
    command = "--game clubs --hands 300 --seed 1"
    [lone], [first] = results(command), results(f"{command} --totals 0,0,0,0")
    assert lone["tables"] == first["tables"]


@pytest.mark.parametrize("rules", [DIRTY, cs.Clubs(partners=True)])
def test_the_fitted_chances_of_winning_come_true_in_other_games(rules):
    game = game_of(rules)
    engine = Engine(game, rules, [game.strong] * rules.players)
    fit = fitted(unfitted(game, rules), 60_000, 1000, Workers.of())
    pads, indexes = random_pads(game, rules, 12_000, np.random.default_rng(2)), np.arange(12_000)
    seats, dealer = seating(rules.players, 0 * indexes), Dealer.fresh(game, rules, 2)
    promised, sides = fit.before_hand(pads), game.side_matrix(rules)
    won = play_games(engine, dealer, indexes, seats, pads, range(100)).won
    for low in (0, 0.2, 0.4, 0.6, 0.8):
        band = (low <= promised) & (promised < low + 0.2)
        assert won[band].mean() == pytest.approx(promised[band].mean(), abs=0.03)
    over = np.zeros((1, rules.players), np.int64)
    over[0, 1] = game.scoring.goal(rules)
    assert fit.after_hand(over)[0].tolist() == (sides @ sides[1]).tolist()
