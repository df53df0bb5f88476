"""In a real Jupyter kernel, results read and save as they do in a terminal."""

import json
import sys

import pytest
from command_line import PATIENCE
from folders import ROOT
from jupyter_client.manager import KernelManager

import clubs_sim as cs

RUN = "cs.simulate(cs.DirtyClubs(), 50, seed=1, strategies='basic')"


@pytest.fixture(scope="module")
def cell():
    """Runs some code, and gives all that the notebook would show for it."""
    manager = KernelManager(ip="127.0.0.1")
    manager.kernel_spec.argv[0] = sys.executable
    manager.start_kernel()
    client = manager.client()
    client.start_channels()
    client.wait_for_ready(PATIENCE)

    def run(code):
        messages = []
        reply = client.execute_interactive(code, output_hook=messages.append, timeout=PATIENCE)
        assert reply["content"]["status"] == "ok", reply["content"]
        return [m["content"] for m in messages if m["msg_type"] not in ("status", "execute_input")]

    try:
        assert run(f"import clubs_sim as cs; run = {RUN}") == []
        yield run
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


@pytest.fixture(scope="module")
def text():
    return str(eval(RUN, {"cs": cs}))


def test_a_result_prints_its_text(cell, text):
    assert "".join(output["text"] for output in cell("print(run)")) == f"{text}\n"


def test_a_result_saves_its_text(cell, text, tmp_path):
    assert cell(f"run.save({str(tmp_path / 'run.txt')!r})") == []
    assert (tmp_path / "run.txt").read_text(encoding="utf-8") == f"{text}\n"


def test_a_result_shows_as_one_output(cell, text):
    [output] = cell("run")
    assert output["data"]["text/plain"] == text
    assert "<table" in output["data"]["text/html"]


def test_the_tour_for_analysts_runs(cell):
    tour = json.loads((ROOT / "docs" / "tour.ipynb").read_text(encoding="utf-8"))
    code = ["".join(each["source"]) for each in tour["cells"] if each["cell_type"] == "code"]
    shown = [output.get("data", {}) for source in code for output in cell(source)]
    assert any("image/png" in data for data in shown)
    assert "review of 1 hand" in shown[-1]["text/html"]
