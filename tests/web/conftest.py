"""A server for each file of tests, with a data folder of its own."""

import itertools
import json

import pytest

from benchmarks.web import served

_NUMBERS = itertools.count()


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return tmp_path_factory.mktemp("data")


@pytest.fixture(scope="module")
def server(data):
    with served(data, "--game", "dirty-clubs") as started:
        yield started


@pytest.fixture
def dealt(data):
    """Makes the file of a new game, whose cards are the same on every run."""

    def made(game, seed=987654321, **rules):
        file = data / "games" / f"z{next(_NUMBERS):03}.game"
        saved = {"format": 1, "game": game, "rules": rules, "opponents": "casual", "seed": seed}
        file.parent.mkdir(exist_ok=True)
        file.write_text(json.dumps(saved))
        return file

    return made
