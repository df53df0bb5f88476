"""The screen Review: the finished games, and one of them hand by hand."""

import tempfile
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from starlette.datastructures import UploadFile
from starlette.responses import FileResponse

from clubs_sim.coaching.past_hands import PastHand, past_hands, totals_after
from clubs_sim.coaching.result import Review
from clubs_sim.coaching.review import review
from clubs_sim.coaching.scenes import scene_of
from clubs_sim.display.page import rows_of
from clubs_sim.games import game_and_rules
from clubs_sim.inputs.errors import InputError
from clubs_sim.inputs.names import counted
from clubs_sim.inputs.numbers import whole_number
from clubs_sim.jobs.progress import Progress
from clubs_sim.model.options import Rules
from clubs_sim.strategies.strategy import DEFAULT
from clubs_sim.web.folder import FINISHED
from clubs_sim.web.guards import MOST_BYTES
from clubs_sim.web.site import SEED, Screen, Visit, Waiting, go_to

MOST_MOVES = 10_000  # in a file, which is some minutes of reviewing


class Listed(NamedTuple):
    rules: Rules | None
    when: datetime
    summary: str


def _hands_in(path: Path) -> list[PastHand]:
    if path.stat().st_size > MOST_BYTES:
        raise InputError(f"it is over the limit of {MOST_BYTES:,} bytes")
    hands = past_hands(path, game_and_rules)
    if sum(len(hand.played.moves) for hand in hands) > MOST_MOVES:
        raise InputError(f"it has over {MOST_MOVES:,} moves, which is too many for this page")
    if len({hand.dealt.rules for hand in hands}) > 1:
        raise InputError("its hands are not all under the same rules")
    return hands


def _player(hands: list[PastHand]) -> int:
    """The person; or else the first whose cards are all known."""
    first = hands[0]
    known = (seat for seat in first.seats_of(None) if not first.dealt.unknown_in(seat))
    return first.person or next(known, 1)


@lru_cache(maxsize=1024)
def _listed(path: Path, changed_at: float) -> Listed:
    when = datetime.fromtimestamp(changed_at)
    try:
        hands = _hands_in(path)
    except InputError:
        return Listed(None, when, "This file cannot be read")
    last, summary = hands[-1], counted(len(hands), "hand")
    game, rules = last.played.game, last.played.rules
    won = game.winners(rules, game.progress_at(rules, np.array([totals_after(last.played)])))[0]
    if last.person and last.played.over and won.any():
        summary = f"You {'won' if won[last.seats_of(last.person)[0] - 1] else 'lost'} in {summary}"
    return Listed(rules, when, summary)


def listing(visit: Visit, error: str = "", cause: str = "") -> Screen:
    files = visit.site.folder.files(FINISHED)
    games = {name: _listed(path, path.stat().st_mtime) for name, path in files.items()}
    return visit.page("games", status=400 if error else 200, games=games, error=error, cause=cause)


def upload(visit: Visit) -> Screen:
    if not isinstance(file := visit.form.get("file"), UploadFile) or not file.size:
        return listing(visit, "Choose a file of recorded hands first.")
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "records")).write_bytes(file.file.read())
        try:
            hands = _hands_in(path)
        except InputError as error:
            cause = str(error).removeprefix(f"{path}").lstrip(",: ")
            return listing(
                visit, "That file does not hold a game that can be reviewed here.", cause
            )
    visit.site.folder.finish(
        name := visit.site.folder.new_name(), [hand.record() for hand in hands]
    )
    return go_to(f"/review/{name}")


def download(visit: Visit) -> Screen:
    path = visit.site.folder.file(visit.name, FINISHED)
    return FileResponse(path, media_type="application/jsonl", filename=path.name)


def delete(visit: Visit) -> Screen:
    visit.site.folder.file(visit.name, FINISHED).unlink()
    return go_to("/review")


def _reviewed(path: Path, player: str | None, progress: Progress) -> Review:
    hands = _hands_in(path)
    known = {*hands[0].dealt.game.players, "person"}
    is_ours = all(name in known for hand in hands for name in hand.strategies)
    found = review(
        [hand.record() for hand in hands],
        seat=whole_number(player, "player", 1, 6) if player else _player(hands),
        opponents=None if is_ours else DEFAULT,
        seed=SEED,
        progress=progress,
    )
    assert isinstance(found, Review) and found._words.slips is not None  # worked out here, once
    return found


def show(visit: Visit) -> Screen:
    path, query = visit.site.folder.file(visit.name, FINISHED), visit.query
    key = path, path.stat().st_mtime, query.get("player")
    job = visit.site.reports.get(key, lambda progress: _reviewed(path, key[2], progress))
    if isinstance(found := visit.result(job.future, job.share), Waiting):
        return visit.page("review", found=found)
    words, player = found._words, found._heading.seat or 1
    line = whole_number(query.get("hand", 1), "hand", 1, len(words.stories))
    past, story = found._hands[line - 1], words.stories[line - 1]
    turns = list(past.turns())
    number = whole_number(query.get("move", 0), "move", 0, len(turns))
    first = turns[0][1] if turns else past.played
    before, hand = turns[number - 1][1:] if number else (None, first)
    stories = [each for each in words.stories if each.game_number == story.game_number]
    return visit.page(
        "review",
        found.rules,
        name=visit.name,
        found=found,
        words=words,
        story=story,
        stories=stories,
        number=number,
        is_stepping="move" in query,
        moves=len(turns),
        scene=scene_of(hand, past.seats_of(player)[0], words.names(story), before),
        player=player,
        chosen={"player": player} if "player" in query else {},
        others=[]
        if past.person
        else [s for s in past.seats_of(None) if not past.dealt.unknown_in(s)],
        courses={each: rows_of(words.course(stories, each)) for each in sorted(story.player_at)},
    )
