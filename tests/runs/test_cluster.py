"""Dask clusters and other executors give exactly the local result."""

import logging
import os
import shlex
import socket
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import ExitStack
from multiprocessing import get_context

import numpy as np
import pytest
from command_line import BOTH, COMMAND, PATIENCE, QUICK, refusal, results, start

import clubs_sim as cs
from clubs_sim.jobs import chunks

distributed = pytest.importorskip("distributed")

RULES = cs.DirtyClubs()
STRATEGY_FILE = """
import clubs_sim as cs
from clubs_sim.dirty_clubs import kit

def stay(view, params):
    return kit.count(view.hand & kit.ACES) >= params[0]

wary = cs.Strategy("wary", base="basic", stay=stay, params=[1])
"""


def local_cluster(workers, **options):
    return distributed.LocalCluster(
        n_workers=workers,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        silence_logs=50,
        **options,
    )


@pytest.fixture(scope="module")
def client():
    with local_cluster(2) as cluster, distributed.Client(cluster, set_as_default=False) as client:
        yield client


@pytest.fixture(params=["dask", "processes", "threads"])
def executor(request):
    if request.param == "dask":
        yield request.getfixturevalue("client")
    elif request.param == "processes":
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            yield pool
    else:
        with ThreadPoolExecutor(2) as pool:
            yield pool


def simulated(strategies="basic", **options):
    return cs.simulate(RULES, 20_011, seed=1, strategies=strategies, **options).to_dict()


def test_an_executor_gives_the_local_result_with_a_notebooks_strategy(executor):
    def stay(view, params):
        return view.seat > params[0]

    seats = [cs.Strategy("late", base="basic", stay=stay, params=[2]), "basic"] * 2
    assert simulated(seats, executor=executor) == simulated(seats)
    there, here = (cs.match(RULES, seats, games=200, seed=1, executor=e) for e in (executor, None))
    assert there.to_dict() == here.to_dict()


@pytest.mark.parametrize(
    "command",
    [
        f"{BOTH} --hands 3000",
        f'{QUICK} --hands 300 --hand "JH JD ?" --seat 2 --moves "bid 2"',
        "match --game dirty-clubs --seed 1 --games 200 --strategy mine.py:wary,basic,basic,basic",
        f"sweep {QUICK} --vary min_bid=1,3 --hands 300 --games 50",
    ],
)
def test_a_scheduler_gives_the_local_result(client, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text(STRATEGY_FILE)
    with distributed.get_task_stream(client) as stream:
        there = results(f"{command} --scheduler {client.scheduler.address}")
    assert stream.data
    assert there == results(command)


def test_tasks_in_flight_are_bounded():
    in_flight = []

    class Counting(ThreadPoolExecutor):
        submitted = 0

        def submit(self, *call):
            self.submitted += 1
            return super().submit(*call)

    with Counting(2) as pool:
        # The first deal is played locally, so the nth report follows n - 1 finished tasks.
        simulated(
            executor=pool, progress=lambda *_: in_flight.append(pool.submitted - len(in_flight))
        )
    assert pool.submitted > 8
    assert max(in_flight) <= 4


def test_a_worker_with_another_version_is_refused(client, monkeypatch):
    monkeypatch.setattr(chunks, "build_id", lambda: "0.0.1")
    message = refusal(f"{QUICK} --hands 100 --scheduler {client.scheduler.address}")
    assert f"a worker has clubs-sim {cs.__version__}" in message
    assert "this is 0.0.1" in message


def test_a_task_that_fails_on_the_cluster_gets_one_line(client, monkeypatch):
    monkeypatch.setattr(chunks, "run_remotely", lambda *_: __import__("not_installed"))
    message = refusal(f"{QUICK} --hands 100 --scheduler {client.scheduler.address}")
    assert "failed (ModuleNotFoundError" in message


def test_a_worker_killed_midway_changes_nothing(client):
    victims = [min(client.run(os.getpid).values())]

    def kill_one(done, _total):
        if done > 100 and victims:
            os.kill(victims.pop(), 9)

    assert simulated(executor=client, progress=kill_one) == simulated()
    assert not victims


def test_an_unreachable_scheduler_is_named(monkeypatch):
    monkeypatch.setattr("clubs_sim.cli.cluster.CONNECT_SECONDS", 1)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for scheme in ("tcp", "tpc"):
            address = f"{scheme}://127.0.0.1:{closed.getsockname()[1]}"
            message = refusal(f"{QUICK} --scheduler {address}")
            assert f"cannot reach a Dask scheduler at {address}" in message


def test_a_scheduler_without_workers_is_named(monkeypatch):
    monkeypatch.setattr("clubs_sim.cli.cluster.CONNECT_SECONDS", 3)
    with local_cluster(0) as cluster:
        assert "has no workers" in refusal(f"{QUICK} --scheduler {cluster.scheduler_address}")


@pytest.mark.parametrize(
    ("target", "value", "words"),
    [("numpy.__version__", "1.7.0", "numpy 1.7"), ("sys.version_info", (3, 1, 0), "Python 3.1,")],
)
def test_a_worker_with_another_python_or_numpy_is_refused(target, value, words, monkeypatch):
    ours = chunks.build_id()
    with monkeypatch.context() as patch:
        patch.setattr(target, value)
        with pytest.raises(cs.InputError) as refused:
            chunks.run_remotely(ours, b"", 0, 1)
    assert words in str(refused.value)


def test_a_patch_release_of_numpy_is_accepted(monkeypatch):
    ours = chunks.build_id()
    monkeypatch.setattr(np, "__version__", ".".join([*np.__version__.split(".")[:2], "99"]))
    assert chunks.build_id() == ours


def test_tasks_in_flight_follow_the_size_of_the_cluster(monkeypatch):
    class Cluster(ThreadPoolExecutor):
        status, size, submitted = "running", 1, 0

        def nthreads(self):
            return {"worker": self.size}

        def get_executor(self, pure):
            return self

        def submit(self, *call):
            self.submitted += 1
            return super().submit(*call)

    monkeypatch.setattr(chunks, "RECOUNT_SECONDS", 0)
    in_flight = []
    with Cluster(1) as cluster:
        parts = chunks.Workers.of(None, cluster).map(max, [(0, 1)] * 20)
        for done, size in enumerate([1, 4, 4, 1, 1]):
            cluster.size = size
            next(parts)
            in_flight.append(cluster.submitted - done)
    assert in_flight == [2, 8, 8, 7, 6]


def test_a_run_says_that_it_waits_for_a_worker_and_then_carries_on(monkeypatch):
    notes, log = [], logging.getLogger("clubs_sim")

    def lose_the_worker(done, _total):
        if done == 1:
            cluster.scale(0)
            while client.nthreads():
                time.sleep(0.02)

    def bring_another(message):
        notes.append(message)
        cluster.scale(1)

    monkeypatch.setattr(chunks, "RECOUNT_SECONDS", 0)
    monkeypatch.setattr(log, "warning", bring_another)
    with (
        local_cluster(1, processes=False, protocol="tcp://") as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        assert simulated(executor=client, progress=lose_the_worker) == simulated()
    assert ["no workers" in note for note in notes] == [True, False]


def test_a_scheduler_that_dies_gets_one_line_and_the_run_is_saved(in_empty_folder):
    here = "--host 127.0.0.1 --no-dashboard --dashboard-address 127.0.0.1:0 --scheduler-file at"
    code = "from clubs_sim import cli; from clubs_sim.storage import autosave\n"
    code += f"autosave.SAVE_SECONDS = 0; cli.cluster.CONNECT_SECONDS = {PATIENCE}; cli.main()"
    with ExitStack() as stack:

        def started(*arguments, line):
            process = stack.enter_context(start([COMMAND[0], *arguments, *shlex.split(line)]))
            stack.callback(process.kill)
            return process

        scheduler = started("-m", "dask", line=f"scheduler --port 0 {here}")
        started("-m", "dask", line=f"worker --no-nanny --nthreads 1 {here}")
        address = next(text for text in scheduler.stderr if "Scheduler at" in text).split()[-1]
        run = started("-c", code, line=f"{QUICK} --hands 1e12 --out run.json --scheduler {address}")
        while not os.path.exists("run.json") and run.poll() is None:
            time.sleep(0.02)
        scheduler.kill()
        out, err = run.communicate(timeout=PATIENCE)
    [message] = [text for text in err.splitlines() if not text.startswith("Compiling")]
    assert (run.returncode, out) == (2, "")
    assert "scheduler is gone" in message
    assert cs.load("run.json").partial
