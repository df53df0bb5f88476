"""Hypothesis draws the same examples on every run, and a first compile may take its time."""

import gc
from contextlib import contextmanager

import pytest
from high_low import HighLow
from hypothesis import HealthCheck, settings

import clubs_sim as cs
from clubs_sim import games

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")
gc.set_threshold(50_000)  # numba and pytest keep so many objects that each sweep is slow


def pytest_configure(config):
    """Compile what most tests need before the workers start, or each would do it again."""
    if getattr(config.option, "numprocesses", None) and not hasattr(config, "workerinput"):
        for kind in games.RULES.values():
            players = ["strong", "basic", "casual", "random"]
            cs.simulate(kind(), 1, strategies=players)


@pytest.fixture
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def with_high_low(monkeypatch):
    """The toy game, on the list of games."""
    monkeypatch.setitem(games.RULES, HighLow.game, HighLow)


@pytest.fixture
def small_files():
    """Within what it gives, no file grows past 3 kB, as after `ulimit -f 3`."""
    resource = pytest.importorskip("resource")

    @contextmanager
    def limited():
        before = resource.getrlimit(resource.RLIMIT_FSIZE)
        resource.setrlimit(resource.RLIMIT_FSIZE, (3072, before[1]))
        try:
            yield
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, before)

    return limited
