"""A Python model plays wherever a strategy can."""

import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from models import any_legal, first_legal

import clubs_sim as cs
from clubs_sim.dirty_clubs.kit import bid_or_pass, highest
from clubs_sim.dirty_clubs.players import basic

DIRTY, CLUBS = cs.DirtyClubs(), cs.Clubs()
FIRST = cs.Strategy("first", policy=first_legal)


def among_basic(strategy, rules=DIRTY, **options):
    return cs.match(rules, [strategy, "basic", "basic", "basic"], seed=1, **options)


def test_it_plays_as_the_same_strategy_does_compiled():
    compiled = cs.Strategy(
        "first",
        bid=lambda view, params: bid_or_pass(view, 0),
        stay=lambda view, params: False,
        play=lambda view, params: highest(view.legal),
        base="basic",
    )
    ours, theirs = (among_basic(each, games=200).tables["totals"] for each in (FIRST, compiled))
    assert ours.equals(theirs)


def test_two_policies_and_a_function_each_make_their_own_decisions():
    met = {"a": set(), "b": set()}

    def noting(name):
        def policy(step):
            met[name] |= set(zip(step.player.tolist(), step.mask[:, 32].tolist(), strict=True))
            return any_legal(step)

        return policy

    players = [cs.Strategy("a", policy=noting("a"), bid=basic.bid), "basic"]
    cs.match(DIRTY, players + [cs.Strategy("b", policy=noting("b"))] * 2, hands=200, seed=1)
    may_pass = True
    assert met["a"] == {(1, not may_pass)}
    assert met["b"] == {(player, bids) for player in (3, 4) for bids in (may_pass, not may_pass)}


@pytest.mark.parametrize("rules", [DIRTY, CLUBS])
def test_the_calls_are_large_and_one_at_a_time(rules):
    rows, busy = [], threading.Lock()

    def policy(step):
        assert busy.acquire(blocking=False)
        rows.append(len(step.mask))
        actions = any_legal(step)
        busy.release()
        return actions

    among_basic(cs.Strategy("mine", policy=policy), rules, hands=12_000, threads=2)
    assert rows[0] > 3500
    assert np.mean(rows) > 500


@pytest.mark.usefixtures("in_empty_folder")
def test_threads_executors_and_records_change_nothing():
    mine = cs.Strategy("mine", policy=lambda step: any_legal(step))
    play = {"rules": DIRTY, "hands": 9000, "seed": 1, "strategies": mine}
    scores = cs.simulate(**play, threads=1).tables["scores"]
    with ThreadPoolExecutor(2) as pool:  # any executor gets the work as a pickle
        assert cs.simulate(**play, executor=pool).tables["scores"].equals(scores)
    play |= {"rules": CLUBS, "hands": 20}
    recorded = cs.simulate(**play, records="hands.jsonl")
    assert recorded.tables["scores"].equals(cs.simulate(**play).tables["scores"])
    assert cs.replay("hands.jsonl").tables["records"].foul.isna().all()


def test_it_can_be_the_opponent_in_an_env():
    seats = set()

    def policy(step):
        seats.update(step.player.tolist())
        return any_legal(step)

    env = cs.Env(DIRTY, 50, seed=1, opponents=["basic", cs.Strategy("a", policy=policy), FIRST])
    step = env.reset()
    for _ in range(10):
        step = env.step(any_legal(step))
        assert (step.player == 1).all()
    assert seats == {3}


@pytest.mark.usefixtures("in_empty_folder")
def test_its_results_do_not_claim_to_repeat_or_resume():
    result = among_basic(FIRST, hands=40, out="match.json")
    assert "repeats the cards but not the play" in " ".join(str(cs.load("match.json")).split())
    assert not result._commands()
    with pytest.raises(cs.InputError, match="cannot be carried on"):
        among_basic(FIRST, hands=80, out="match.json", resume=True)


def test_search_is_too_slow_for_the_large_chunks_of_a_policy():
    done = []
    cs.simulate(DIRTY, 3, strategies="search", seed=1, progress=lambda n, total: done.append(n))
    assert 1 in done


def raises(step):
    return step.view["hands"]


def always_drops(step):
    return np.full(len(step.mask), 42)


@pytest.mark.parametrize(
    ("policy", "words"),
    [
        (raises, r"raised KeyError .*no field 'hands'.*test_policy.py, line \d+ \(`return step"),
        (always_drops, r"test_policy.py, line \d+\): action 42 \('drop'\) is illegal in row 0"),
        (lambda step: step.mask, r"test_policy.py, line \d+\): .* integers.* not bool of shape"),
        (lambda step: None, "not None"),
    ],
)
def test_an_error_points_at_the_users_line(policy, words):
    with pytest.raises(cs.StrategyError, match=f"strategy mine: policy.*{words}"):
        among_basic(cs.Strategy("mine", policy=policy), hands=8)


def test_what_cannot_work_is_refused():
    with pytest.raises(cs.StrategyError, match=r"function of \(step\)"):
        cs.Strategy("mine", policy=lambda view, params: 0)
    with pytest.raises(cs.StrategyError, match="give no base"):
        cs.Strategy("mine", base="basic", policy=first_legal)
    lock = threading.Lock()
    locked = cs.Strategy("mine", policy=lambda step: lock and first_legal(step))
    with ThreadPoolExecutor(1) as pool, pytest.raises(cs.StrategyError, match="cannot be sent"):
        among_basic(locked, hands=9000, executor=pool)
