"""What all screens share: the server's state, a request as they get it, and drawing a page."""

import logging
from collections.abc import Awaitable, Callable, Mapping
from concurrent.futures import Future, wait
from contextlib import ExitStack
from dataclasses import dataclass
from typing import NamedTuple, Self, TypeVar
from urllib.parse import urlencode

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from clubs_sim.advice.advise import advise
from clubs_sim.coaching.stories import doing, pieces_of, spoken
from clubs_sim.display.html import templates_in
from clubs_sim.engine.stopping import Threads
from clubs_sim.games import USUAL, game_of, rules_from
from clubs_sim.inputs.errors import InputError
from clubs_sim.model.options import Rules, house_rules
from clubs_sim.records.position import deal
from clubs_sim.web.folder import Folder, MissingError
from clubs_sim.web.work import BusyError, Compiling, Jobs

T = TypeVar("T")
Screen = Response

SEED = 1  # for all advice and verdicts, so that one position always gets the same
# How long a request waits for work: at first, and when the page asks again for what it lacked.
_GLANCE_SECONDS, _POLL_SECONDS = 0.02, 0.5
_FRESH = {"Cache-Control": "no-store"}
TEMPLATES = templates_in(
    __package__, pieces=pieces_of, spoken=spoken, doing=doing, house_rules=house_rules
)


class Site(ExitStack):
    def __init__(self, folder: Folder, rules: Rules | None) -> None:
        super().__init__()
        self.folder, chosen = folder, rules or folder.rules()
        self.has_rules, self.rules = chosen is not None, chosen or rules_from({"game": USUAL[0]})
        # Apart, so that no kind of work can hold up another.
        self.advice = Jobs(self.enter_context(Threads(2)), kept=32)
        self.reports = Jobs(self.enter_context(Threads(2)), kept=8)
        self.games = Jobs(self.enter_context(Threads(2)), kept=32)
        self.tutors = self.enter_context(Threads(3))
        self.compiling, log = Compiling(), logging.getLogger("clubs_sim")
        log.addHandler(self.compiling)
        log.setLevel(logging.INFO)
        self.callback(log.removeHandler, self.compiling)

    def __enter__(self) -> Self:
        if self.has_rules:
            self.set_rules(self.rules)
        return self

    def set_rules(self, rules: Rules) -> None:
        """It also compiles what advice will need, while the person is still tapping."""
        self.has_rules, self.rules = True, rules
        self.advice.get(rules, lambda _: advise(deal(rules, SEED), samples=2, seed=SEED))


class Waiting(NamedTuple):
    share: float  # of the work that is done; 0 if that is not known
    is_compiling: bool


@dataclass(frozen=True)
class Visit:
    site: Site
    request: Request
    form: FormData

    @property
    def query(self) -> dict[str, str]:
        """A field that comes several times is a list."""
        given = self.request.query_params
        return {name: ",".join(given.getlist(name)) for name in given}

    @property
    def name(self) -> str:
        return str(self.request.path_params["name"])

    def posted(self, field: str) -> str:
        return ",".join(each for each in self.form.getlist(field) if isinstance(each, str))

    def result(self, future: Future[T], share: float = 0) -> T | Waiting:
        wait([future], _POLL_SECONDS if "x-waiting" in self.request.headers else _GLANCE_SECONDS)
        if future.done():
            return future.result()
        compiled = self.site.compiling.share
        return Waiting(share or compiled or 0, not share and compiled is not None)

    def page(
        self, name: str, /, rules: Rules | None = None, status: int = 200, **shown: object
    ) -> Screen:
        has_rules, rules = bool(rules) or self.site.has_rules, rules or self.site.rules
        spelt_out = game_of(rules).presentation.spelt_out
        text = TEMPLATES.get_template(f"pages/{name}.html.jinja").render(
            rules=rules, has_rules=has_rules, spelt_out=spelt_out, **shown
        )
        return HTMLResponse(text, status, _FRESH)


TEMPLATES.filters["in_short"] = lambda rules: game_of(rules).presentation.in_short
TEMPLATES.tests["waiting"] = lambda value: isinstance(value, Waiting)


def address(path: str, query: Mapping[str, object]) -> str:
    return f"{path}?{urlencode(query, safe=',/:')}" if query else path


def go_to(path: str) -> Screen:
    return RedirectResponse(path, 303)


def refusal(message: str, status: int) -> Screen:
    text = TEMPLATES.get_template("pages/refusal.html.jinja").render(
        has_rules=False, message=message
    )
    return HTMLResponse(text, status, _FRESH)


def endpoint(
    site: Site, screen: Callable[[Visit], Screen]
) -> Callable[[Request], Awaitable[Screen]]:
    async def respond(request: Request) -> Screen:
        async with request.form(max_files=1, max_fields=50) as form:
            try:
                return await run_in_threadpool(screen, Visit(site, request, form))
            except InputError as error:
                return refusal(
                    str(error), {MissingError: 404, BusyError: 503}.get(type(error), 400)
                )

    return respond
