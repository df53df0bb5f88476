"""Whom the server refuses, and what a browser cannot make it do."""

import re
import socket
import threading
from urllib.parse import parse_qs, urlsplit

import pytest
from command_line import refusal
from folders import SAVED

from benchmarks.web import served
from clubs_sim.engine.stopping import Threads
from clubs_sim.inputs.errors import InputError
from clubs_sim.web import server as serving
from clubs_sim.web.guards import MOST_BYTES
from clubs_sim.web.playing import MOST_GAMES
from clubs_sim.web.work import BusyError, Jobs

RECORD = (SAVED / "hands.jsonl").read_text().splitlines()[0]
PATHS = "/", "/advise", "/play", "/review", "/table", "/cards.svg", "/static/page.js", "/nowhere"


def test_it_listens_on_the_loopback_address_only(server):
    assert server.address == f"http://127.0.0.1:{server.port}/"
    with socket.socket() as other:  # this would fail if the server had taken every address
        try:
            other.bind(("127.0.0.2", 0))
        except OSError:
            pytest.skip("this system has one loopback address")
    socket.create_server(("127.0.0.2", server.port)).close()


@pytest.mark.parametrize("host", ["example.test", "localhost.example.test", "10.0.0.7", ""])
def test_other_host_names_are_refused(server, host):
    assert server.ask("/", headers={"Host": f"localhost:{server.port}"}).status == 200
    for path in PATHS:
        assert server.ask(path, headers={"Host": f"{host}:{server.port}"}).status == 400


@pytest.mark.parametrize(
    "header",
    [
        {"Origin": "http://example.test"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Referer": "http://example.test/"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_sites_are_refused(server, data, header):
    before = sorted(data.rglob("*"))
    assert {server.ask(path, headers=header).status for path in PATHS} == {403}
    form = header | {"Content-Type": "application/x-www-form-urlencoded"}
    assert server.ask("/play", b"opponents=casual", form).status == 403
    assert sorted(data.rglob("*")) == before


def test_no_page_may_be_framed_or_fetch_from_elsewhere(server):
    for path in PATHS:
        reply = server.ask(path)
        policy = reply.headers["content-security-policy"]
        assert "default-src 'self'" in policy and "frame-ancestors 'none'" in policy
        assert set(re.findall(r"https?://[^/]+", reply.text)) <= {"http://www.w3.org"}


def test_on_a_network_nothing_is_served_without_the_secret(tmp_path):
    try:
        serving._network_address()
    except InputError:
        pytest.skip("this computer is on no network")
    with served(tmp_path, "--lan") as server:
        [secret] = parse_qs(urlsplit(server.address).query)["key"]
        assert len(secret) >= 22 and "█" in "".join(
            server.process.stdout.readline() for _ in "1234"
        )
        for path in PATHS:
            assert server.ask(path).status == server.ask(f"{path}?key={secret[1:]}").status == 403
        assert server.post("/table", game="clubs").status == 403
        phone = {"Host": urlsplit(server.address).netloc}
        cookie, _, flags = (
            server.ask(f"/?key={secret}", None, phone).headers["set-cookie"].partition(";")
        )
        assert "HttpOnly" in flags
        assert server.ask("/play", None, phone | {"Cookie": cookie}).status == 200
        assert server.ask("/play", None, phone | {"Cookie": f"{cookie}x"}).status == 403
        assert server.ask("/play", None, {"Cookie": cookie, "Host": "example.test"}).status == 400
        assert server.ask("/play", None, {"Cookie": cookie, "Origin": "null"}).status == 403


@pytest.mark.parametrize("name", ["..%2Fprivate", "%2E%2E%2Fprivate", "..%5Cprivate", "*", "%00"])
def test_the_browser_cannot_name_a_file(server, data, name):
    for kind in "jsonl", "game", "toml":
        (data / f"private.{kind}").write_text('game = "clubs"')
    for path in f"/review/{name}", f"/review/{name}/file", f"/play/{name}", f"/static/{name}.toml":
        assert server.ask(path).status == 404
    assert server.post(f"/review/{name}/delete").status == 404
    assert server.ask("/static/..%2Fserver.py").status == 404
    assert server.post("/table", game=data / "private.toml").status == 400
    assert "<b>Dirty Clubs</b>" in server.ask(f"/advise?rules={data}/private.toml").text
    assert len(list(data.glob("private.*"))) == 3


def test_the_browser_cannot_name_a_strategy(server, data):
    (trap := data / "trap.py").write_text(f"open({str(data / 'ran')!r}, 'w')")
    for opponents in trap, f"{trap}:mine", "search":
        assert server.post("/play", opponents=opponents).status == 400
    page = server.upload(f'{RECORD[:-1]}, "strategies": ["{trap}", "search", "x", "y"]}}'.encode())
    assert "The chance of winning" in server.whole(page.path).text
    assert not (data / "ran").exists()


def test_the_browser_cannot_ask_for_unbounded_work(server, data):
    position = "/advise?seat=1&upcard=9D&holding=JH+9H+8H+AS+7C"
    bars = r'class="bar.*?<b>(.*?)</b>'
    usual = server.whole(position).found(bars)
    assert usual and server.whole(f"{position}&samples=1e12&threads=999").found(bars) == usual
    assert server.ask("/advise?game=clubs&max_tricks=1e9").status == 400
    assert server.ask("/review", b"", {"Content-Length": str(MOST_BYTES + 1)}).status == 413
    assert "too many for this page" in server.upload(f"{RECORD}\n".encode() * 800).text
    for number in range(MOST_GAMES):
        (data / "games" / f"{number}.game").touch()
    assert "Finish or end one first" in server.post("/play", opponents="casual").text


def test_only_so_much_work_can_wait():
    with Threads(1) as threads:
        jobs, gate = Jobs(threads, kept=2), threading.Event()
        first, _ = (jobs.get(key, lambda _: gate.wait()) for key in "ab")
        try:
            assert jobs.get("a", lambda _: None) is first
            with pytest.raises(BusyError):
                jobs.get("c", lambda _: 3)
        finally:
            gate.set()
        first.future.result()
        assert jobs.get("c", lambda _: 3).future.result() == 3


def test_what_is_typed_stays_text(server):
    script = "<script>alert(1)</script>"
    pages = [
        server.ask(f"/advise?seat=1&upcard=9D&{name}={script}") for name in ("holding", "totals")
    ]
    pages += [
        server.ask(f"/advise?game={script}"),
        server.upload(f'{{"game": "{script}"}}'.encode()),
    ]
    pages += [server.post("/table", game="clubs", players=f'">{script}')]
    for page in pages:
        assert "&lt;" in page.text and script not in page.text.lower()


def test_a_port_that_is_taken_is_named(server):
    assert f"cannot use port {server.port}" in refusal(f"web --no-browser --port {server.port}")
