"""How long the web page keeps a person waiting, and whether it keeps games apart."""

import html
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from http.client import HTTPConnection
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode, urljoin, urlsplit

import numpy as np

from benchmarks.report import Row
from clubs_sim.coaching.past_hands import past_hands
from clubs_sim.coaching.reviewing import is_choice
from clubs_sim.games import RULES, game_and_rules

_PATIENCE = 600  # seconds: enough for a first compile on a busy machine


class Reply(NamedTuple):
    status: int
    headers: dict[str, str]
    path: str  # after any redirects
    text: str

    def found(self, pattern: str) -> list[str]:
        return [html.unescape(each) for each in re.findall(pattern, self.text)]


class Server:
    """`clubs-sim web` in a process of its own, and a browser's requests to it."""

    def __init__(self, process: "subprocess.Popen[str]") -> None:
        assert process.stdout
        self.process = process
        self.address = next(line for line in process.stdout if line.startswith("http")).strip()
        self.port = urlsplit(self.address).port
        self.url = f"http://127.0.0.1:{self.port}"

    def ask(self, path: str, body: bytes | None = None, headers: Mapping[str, str] = {}) -> Reply:
        connection = HTTPConnection("127.0.0.1", self.port, timeout=_PATIENCE)
        connection.request("GET" if body is None else "POST", path, body, dict(headers))
        response = connection.getresponse()
        text, got = response.read().decode(errors="replace"), dict(response.getheaders())
        connection.close()
        if response.status == 303:
            return self.ask(urljoin(path, got["location"]))
        return Reply(response.status, got, path, text)

    def post(self, path: str, **fields: object) -> Reply:
        kind = {"Content-Type": "application/x-www-form-urlencoded"}
        return self.ask(path, urlencode(fields).encode(), kind)

    def upload(self, content: bytes) -> Reply:
        head = b'--cut\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\n'
        kind = {"Content-Type": "multipart/form-data; boundary=cut"}
        return self.ask("/review", head + content + b"\r\n--cut--\r\n", kind)

    def whole(self, path: str) -> Reply:
        """Once none of it is waiting for work."""
        while "data-waiting" in (reply := self.ask(path, headers={"X-Waiting": "1"})).text:
            pass
        return reply

    def new_game(self, opponents: str = "strong") -> Reply:
        return self.whole(self.post("/play", opponents=opponents).path)

    def move(self, page: Reply, pick: Callable[[list[str]], str]) -> Reply:
        """Or go on to the next hand."""
        [turn, *_], moves = page.found('name="turn" value="(.*?)"'), moves_in(page)
        if moves:
            return self.post(page.path, turn=turn, move=pick(moves))
        return self.post(page.path, turn=turn, do="next")


def moves_in(page: Reply) -> list[str]:
    return page.found('name="move" value="(.*?)"')


def is_finished(page: Reply) -> bool:
    return "won the game" in page.text


@contextmanager
def served(folder: Path | str, *arguments: str) -> Iterator[Server]:
    """With `folder` for the user's data."""
    command = sys.executable, "-m", "clubs_sim", "web", "--no-browser", "--port", "0", *arguments
    environment = os.environ | {"CLUBS_SIM_DATA": str(folder)}
    with subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Server(process)
        finally:
            process.kill()


def _timed(times: list[float], request: Callable[[], Reply]) -> Reply:
    start = time.perf_counter()
    reply = request()
    times.append(time.perf_counter() - start)
    assert reply.status == 200, reply.text
    return reply


def _spread(times: list[float]) -> Row:
    usual, most, slowest = np.quantile(times, [0.5, 0.95, 1])
    seconds = {"median": usual, "95% within": most, "slowest": slowest}
    return {"times": len(times), **{name: f"{value:.3f}" for name, value in seconds.items()}}


def _advice(server: Server, pick: Callable[[list[str]], str], times: list[float]) -> None:
    """Tap at random until there is an answer."""
    page = server.ask("/advise")
    while taps := page.found(r'href="(/advise[^"]*)" data-key="(?!end (?:Undo|Clear|Done))[^"]*">'):
        start, page = time.perf_counter(), server.whole(pick(taps))
        if "Best move" in page.text:
            return times.append(time.perf_counter() - start)
        if 'class="error"' in page.text:
            return None


def waits() -> Iterator[Row]:
    """Seconds until a whole page is back. Moves come with no pause, so the tutor is never idle."""
    for name, kind in RULES.items():
        pick, moves, hints, advice = random.Random(1).choice, *(list[float]() for _ in range(3))
        with tempfile.TemporaryDirectory() as folder, served(folder, "--game", name) as server:
            page = server.new_game()
            while len(moves) < 200:
                page = _timed(moves, partial(server.move, page, pick))
                if is_finished(page):
                    page = server.new_game()
                elif len(moves) % 5 == 0 and (hint := page.found(r'href="([^"]*\?hint=.*?)"')):
                    _timed(hints, partial(server.whole, hint[0]))
            while len(advice) < 30:
                _advice(server, pick, advice)
        for what, times in ("a move", moves), ("a hint", hints), ("advice", advice):
            yield {"game": kind.title, "what": what, **_spread(times)}


def _megabytes(server: Server) -> float:
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(server.process.pid)])) / 1024


def crowd() -> Iterator[Row]:
    """Twenty people play at once, a thousand moves at a time. Each game must hold its own moves."""
    with tempfile.TemporaryDirectory() as folder, served(folder, "--game", "dirty-clubs") as server:
        pages = [server.new_game() for _ in range(20)]
        made: dict[str, list[str]] = {}

        def play(times: list[float], person: int) -> None:
            def pick(moves: list[str]) -> str:
                made.setdefault(pages[person].path, []).append(move := random.choice(moves))
                return move

            for _ in range(50):
                page = _timed(times, partial(server.move, pages[person], pick))
                pages[person] = server.new_game() if is_finished(page) else page

        for requests in range(1000, 5000, 1000):
            times: list[float] = []
            with ThreadPoolExecutor(len(pages)) as people:
                list(people.map(partial(play, times), range(len(pages))))
            files = list(Path(folder, "games").glob("*.jsonl"))
            mixed = sum(choices_in(file) != made[f"/play/{file.stem}"] for file in files)
            yield {
                "requests": requests,
                "MB": f"{_megabytes(server):.0f}",
                "games finished": len(files),
                "with other moves than were sent": mixed,
                **_spread(times),
            }


def choices_in(records: Path) -> list[str]:
    """Those that the person made."""
    return [
        after.moves[-1][1]
        for hand in past_hands(records, game_and_rules)
        for _, before, after in hand.turns()
        if before.state.seat in hand.seats_of(hand.person) and is_choice(before)
    ]
