"""The screen Play. A game takes the same `course` as in the terminal, and is saved at each step."""

import secrets
import threading
from concurrent.futures import Future
from contextlib import suppress
from typing import NamedTuple, cast, get_args
from urllib.parse import quote

from clubs_sim.advice.adviser import Advised
from clubs_sim.advice.page import AdviceWords
from clubs_sim.cards.notation import card_names
from clubs_sim.cards.sets import deck_of
from clubs_sim.coaching.judging import Verdict
from clubs_sim.coaching.remarks import hint_lines, remark, to_the_person
from clubs_sim.coaching.scenes import Scene, scene_of, steps
from clubs_sim.coaching.setting import Setting
from clubs_sim.coaching.sitting import Asked, Chosen, Dealt, Moved, course
from clubs_sim.coaching.stories import with_names
from clubs_sim.coaching.tutor import Tutor
from clubs_sim.display.page import Row
from clubs_sim.games import rules_from
from clubs_sim.inputs.errors import InputError, one_of
from clubs_sim.model.hand import Hand
from clubs_sim.model.options import changed_options
from clubs_sim.web.advising import Answer, answer_of
from clubs_sim.web.folder import FINISHED, IN_PLAY, GameInPlay, Opponents
from clubs_sim.web.site import SEED, Screen, Site, Visit, Waiting, go_to
from clubs_sim.web.work import Job

MOST_GAMES = 100  # in play at once


class Choice(NamedTuple):
    move: str
    label: str
    cards: list[str]  # those to tap for it


class Session:
    """A game in play. Hold its `lock` to use it."""

    def __init__(self, site: Site, name: str) -> None:
        self._folder, self._name, self.lock = site.folder, name, threading.Lock()
        self.saved = saved = site.folder.game(name)
        rules, totals = (
            rules_from({**saved.rules, "game": saved.game}),
            ",".join(map(str, saved.totals)),
        )
        self.setting = Setting.of(
            rules, saved.opponents, str(saved.seat), totals or None, str(SEED), None
        )
        self.sitting = sitting = self.setting.sitting(saved.hands, saved.seed)
        self.tutor = Tutor(self.setting.judge, self.setting.assumed, site.tutors)
        self.tutor.prepare(sitting.hand)
        self._dealt = sitting.hand.copy()
        sitting.catch_up(saved.moves)
        self._course = course(sitting, self.tutor, lambda _record: None)
        self.verdict: Future[Verdict] | None = None  # on the person's last move
        self.unshown: list[Scene] = []  # after each move that the page has yet to show
        self.news: list[str] = []  # of all moves since the person's last
        if not sitting.hand.over:
            self._go_on()

    @property
    def turn(self) -> str:
        """Tells a page that is out of date, as after a double tap."""
        return f"{self.sitting.line}.{len(self.sitting.hand.moves)}"

    def _scene(self, hand: Hand, before: Hand | None) -> Scene:
        return scene_of(hand, self.sitting.seat, self.sitting.names, before)

    def scene(self) -> Scene:
        before = None
        if (hand := self.sitting.hand).history:
            before = self._dealt.copy()
            for made in hand.history[:-1]:
                before.make(made.move)
        return self._scene(hand, before)

    def _go_on(self) -> None:
        """To the person's next choice, or the end of the hand."""
        sitting = self.sitting
        for event in self._course:
            if isinstance(event, Chosen):
                self.verdict = event.verdict
            elif isinstance(event, Moved):
                self.unshown += [self._scene(b, a) for a, b in steps(event.before, sitting.hand)]
            elif isinstance(event, Dealt) and not sitting.hand.moves:
                self._dealt = sitting.hand.copy()
                self.unshown = [self._scene(self._dealt, None)]
            if isinstance(event, Asked) or (isinstance(event, Moved) and sitting.hand.over):
                break
        self.news = [line for scene in self.unshown for line in scene.news]
        self.keep()

    def keep(self) -> None:
        saved, sitting = self.saved, self.sitting
        if sitting.winning_seats:
            return self.end()
        saved.hands, saved.moves = sitting.finished, sitting.hand.moves
        saved.seat, saved.totals = sitting.seat, sitting.hand.per_seat("totals")
        self._folder.keep_game(self._name, saved)

    def end(self) -> None:
        last = [self.sitting.record()] if self.sitting.hand.over else []
        self._folder.finish(self._name, self.sitting.finished + last)

    def do(self, action: str, move: str) -> None:
        sitting = self.sitting
        if action == "tutor":
            self.saved.tutor = not self.saved.tutor
            return self.keep()
        if action == "undo":
            is_done = sitting.take_back()
        elif action == "next":
            is_done = sitting.hand.over
        elif is_done := not sitting.hand.over:
            sitting.choose(move)
        if is_done:
            self.tutor.forget()
            self.verdict, self.unshown = None, []
            self._go_on()

    def choices(self) -> list[Choice]:
        hand, presentation = self.sitting.hand, self.sitting.game.presentation
        if hand.over:
            return []
        phase = hand.phase
        moves = (
            hand.legal_moves()
            if phase.shows_cards
            else presentation.menu(phase, hand.state).values()
        )
        cards = deck_of(54) * phase.shows_cards
        return [
            Choice(phase.text(m), presentation.brief(phase, m), card_names(m & cards))
            for m in moves
        ]


def lobby(visit: Visit) -> Screen:
    games = []
    for name in visit.site.folder.files(IN_PLAY):
        with suppress(InputError):  # it has ended meanwhile, or is damaged
            saved = visit.site.folder.game(name)
            games.append((name, rules_from({**saved.rules, "game": saved.game}), saved))
    return visit.page("lobby", games=games)


def begin(visit: Visit) -> Screen:
    folder, rules = visit.site.folder, visit.site.rules
    opponents = cast(Opponents, one_of("opponents", visit.posted("opponents"), get_args(Opponents)))
    if len(folder.files(IN_PLAY)) >= MOST_GAMES:
        raise InputError(f"You have {MOST_GAMES} games going. Finish or end one first.")
    game = GameInPlay(
        game=rules.game,
        rules=changed_options(rules),
        opponents=opponents,
        seed=secrets.randbits(63),
    )
    folder.keep_game(name := folder.new_name(), game)
    return go_to(f"/play/{name}")


def _opened(visit: Visit) -> Job[Session]:
    site, name = visit.site, visit.name
    job = site.games.get(name, lambda _: Session(site, name))
    if job.future.done() and job.future.exception():
        site.games.forget(name)  # so that it is tried again
    return job


def show(visit: Visit) -> Screen:
    if visit.name in visit.site.folder.files(FINISHED):
        return go_to(f"/review/{visit.name}")
    visit.site.folder.file(visit.name, IN_PLAY)
    if isinstance(session := visit.result(_opened(visit).future), Waiting):
        return visit.page("play", session=session)
    return _page(visit, session)


def act(visit: Visit) -> Screen:
    if visit.name not in visit.site.folder.files(IN_PLAY):
        return go_to(f"/play/{visit.name}")
    session, error = _opened(visit).future.result(), ""
    action = one_of(
        "action", visit.posted("do") or "move", ["move", "undo", "next", "tutor", "end"]
    )
    with session.lock:
        if action == "end":
            session.end()
            visit.site.games.forget(visit.name)
            return go_to("/review")
        if visit.posted("turn") == session.turn and not session.sitting.winning_seats:
            hand, move = session.sitting.hand, visit.posted("move")
            try:
                if not move and action == "move" and not hand.over:
                    move = hand.game.presentation.counted(hand.phase, visit.posted("counts"))
                session.do(action, move)
            except InputError as refused:
                error = to_the_person(refused)
    return _page(visit, session, error)


def _page(visit: Visit, session: Session, error: str = "") -> Screen:
    sitting = session.sitting
    with session.lock:
        hand, names, verdict = sitting.hand, sitting.names, session.saved.tutor and session.verdict
        wants_hint = visit.query.get("hint") == session.turn and not hand.over
        advising = session.tutor.hint() if wants_hint else None
        frames, session.unshown = session.unshown[:-1], []
        shown: Row = {
            "scene": session.scene(),
            "choices": session.choices(),
            "phase": None if hand.over else hand.phase,
            "turn": session.turn,
            "path": f"/play/{quote(visit.name)}",
            "winners": [names[seat - 1] for seat in sitting.winning_seats],
        }
    hint: Answer | Waiting | None = None
    said: str | Waiting = ""
    if advising and isinstance(advised := visit.result(advising), Advised):
        words = AdviceWords(sitting.game, advised.tables, True, advised.is_decided)
        lines = [with_names(line, names) for line in hint_lines(sitting.game, advised)]
        hint = answer_of(words, lines, lambda _move, with_suit: with_suit)
    elif advising:
        hint = cast(Waiting, advised)
    if verdict and not verdict.cancelled():
        judged = visit.result(verdict)
        said = judged if isinstance(judged, Waiting) else with_names(remark(judged), names)
    shown |= {"frames": frames, "hint": hint, "remark": said, "error": error}
    typed = visit.posted("counts").split(",")
    return visit.page("play", sitting.rules, session=session, typed=typed, **shown)
