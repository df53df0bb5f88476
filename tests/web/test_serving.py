"""Games on the server keep their secrets, stay apart, survive a restart, and match the library."""

import codecs
import json
import os
import random
import re
import shutil
import signal
from concurrent.futures import ThreadPoolExecutor

import pytest
from command_line import PATIENCE
from folders import SAVED

import clubs_sim as cs
from benchmarks.web import choices_in, is_finished, moves_in, served
from clubs_sim.games import RULES
from clubs_sim.web.site import SEED

SHORT = "--game", "dirty-clubs", "--set", "start_score=4"


@pytest.fixture
def seated(server, dealt):
    def opened(game, **rules):
        file = dealt(game, **rules)
        return server.whole(f"/play/{file.stem}"), file

    return opened


def to_the_end(server, page, pick):
    while not is_finished(page):
        page = server.move(page, pick)
    return page


def table_in(page):
    return re.search(r'<div id="live">.*?</form>', page.text, re.S)[0]


def cards_named(page):
    """In any of the ways that a page has: as a face, a move, or a name for screen readers."""
    spoken = page.found(r'aria-label="(\w+ of \w+s)"')
    written = re.findall(r"\b[AKQJT2-9][CDHS]\b", re.sub(r' d=".*?"', "", page.text))
    return set(cs.cards.text(sum({cs.cards.parse(card) for card in spoken + written})).split())


@pytest.mark.parametrize("game", RULES)
def test_no_card_is_sent_that_the_person_may_not_see(server, seated, game):
    page, file = seated(game)
    seen, pick = [], random.Random(1).choice
    while len((saved := json.loads(file.read_text()))["hands"]) < 3 and not is_finished(page):
        seen.append((saved, page))
        if len(seen) == 3 and (hint := page.found(r'href="([^"]*\?hint=.*?)"')):
            seen.append((saved, server.whole(hint[0])))
        page = server.move(page, pick)
    for then, page in seen:
        record, seat = saved["hands"][len(then["hands"])], then["seat"]
        open_moves = [m for who, m in then["moves"] if who == seat or not m.startswith("discard")]
        known = " ".join([*record["deal"][seat - 1], record.get("upcard", ""), *open_moves])
        assert cards_named(page) <= set(known.split()) and "987654321" not in page.text
    assert all(cards_named(page) for _, page in seen[:3])
    assert server.ask(f"/review/{file.stem}/file").status == 404


def test_games_at_once_stay_apart(server, seated):
    def played(page):
        moves, rng = [], random.Random(pages.index(page))
        to_the_end(server, page, lambda legal: moves.append(rng.choice(legal)) or moves[-1])
        return moves

    pages, files = zip(*(seated("dirty-clubs", start_score=3) for _ in "1234"), strict=True)
    with ThreadPoolExecutor(4) as people:
        made = list(people.map(played, pages))
    assert made == [choices_in(file.with_suffix(".jsonl")) for file in files]
    assert len(set(map(tuple, made))) == 4 and not any(file.exists() for file in files)


def test_a_move_that_is_sent_twice_is_made_once(server, seated):
    page, _ = seated("buck-euchre")
    once = server.move(page, lambda moves: moves[0])
    assert table_in(server.move(page, lambda moves: moves[0])) == table_in(once) != table_in(page)


def test_an_illegal_move_gets_a_message_and_changes_nothing(server, seated):
    page, file = seated("dirty-clubs")
    before, refused = file.read_text(), server.move(page, lambda _: "bid 9")
    assert "That will not do" in refused.text and moves_in(refused) == moves_in(page)
    assert file.read_text() == before


def test_a_damaged_game_is_named_and_spoils_no_other(server, seated, data):
    page, _ = seated("dirty-clubs")
    (data / "games" / "torn.game").write_text('{"format": 1, "ga')
    assert "torn.game is damaged" in server.whole("/play/torn").text
    assert page.path in server.ask("/play").text


def test_a_game_that_a_release_left_in_play_goes_on(server, data):
    shutil.copy(SAVED / "in-play.game", data / "games")
    page = server.whole("/play/in-play")
    assert page.found('data-card="(.*?)"') == ["9S", "AH", "KH", "AC"] and "Hand 2." in page.text
    assert table_in(server.move(page, lambda moves: moves[0])) != table_in(page)


def test_a_killed_server_loses_nothing(data, dealt):
    with served(data) as server:
        server.post("/table", game="buck-euchre")
        pages = [server.whole(f"/play/{dealt('buck-euchre').stem}")]
        while "Hand 2." not in pages[-1].text or len(pages) < 3 or "Hand 2." not in pages[-2].text:
            pages.append(server.move(pages[-1], lambda moves: moves[0]))
    with served(data) as server:
        assert "A new game of Buck Euchre" in server.ask("/play").text
        again = server.whole(pages[-1].path)
        assert table_in(again) == table_in(pages[-1])
        turn = again.found('name="turn" value="(.*?)"')[0]
        assert table_in(server.post(again.path, turn=turn, do="undo")) == table_in(pages[-2])


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_a_signal_stops_it_quietly_even_at_work(tmp_path, name, capfd):
    with served(tmp_path, *SHORT) as server:
        assert "data-waiting" in server.ask("/table?card").text
        server.process.send_signal(getattr(signal, name))
        assert server.process.wait(PATIENCE) == 130
    assert "Traceback" not in capfd.readouterr().err


def test_advice_is_that_of_the_library(server):
    page = server.whole(
        "/advise?game=dirty-clubs&seat=3&upcard=9D&holding=JH+9H+8H+AS+7C&moves=1,2"
    )
    situation = cs.Situation(cs.DirtyClubs(), 3, "JH 9H 8H AS 7C", bids="1, 2", upcard="9D")
    chances = cs.advise(situation, seed=SEED).tables["moves"]["p_win"]
    assert page.found(r'class="bar[ "].*?<b>(.*?)</b>') == [f"{p:.1%}" for p in chances[:6]]


def test_a_finished_game_is_an_ordinary_file_with_the_review_of_the_library(server, seated):
    page, file = seated("dirty-clubs", start_score=4)
    page = server.whole(to_the_end(server, page, random.Random(1).choice).path)
    records = file.with_suffix(".jsonl")
    assert server.ask(f"{page.path}/file").text == records.read_text()
    tables = cs.review(records, seat=1, seed=SEED).tables
    assert f"You had {tables['players']['decisions'].sum()} real choices" in page.text
    assert len(page.found("<circle")) == tables["decisions"]["mark"].notna().sum() > 0

    from_windows = codecs.BOM_UTF8 + records.read_bytes().replace(b"\n", b"\r\n")
    copy = server.upload(from_windows)
    assert server.ask(f"{copy.path}/file").text == records.read_text()
    assert copy.path not in server.post(f"{copy.path}/delete").text and records.exists()
