"""The screen Your table: the game and its house rules, and their pocket card."""

from collections.abc import Mapping
from dataclasses import fields
from functools import cache
from typing import NamedTuple

from starlette.responses import Response

from clubs_sim.bid_cards.bid_table import bid_table
from clubs_sim.bid_cards.result import BidTable
from clubs_sim.cards.notation import CARD_NAMES
from clubs_sim.games import RULES, rules_class, rules_from
from clubs_sim.inputs.errors import InputError
from clubs_sim.model.options import changed_options, options_of
from clubs_sim.web.site import SEED, TEMPLATES, Screen, Site, Visit, Waiting, go_to
from clubs_sim.web.work import Job


class Field(NamedTuple):
    name: str
    meaning: str
    limits: tuple[int, int] | None  # None for a switch
    value: object
    is_optional: bool


def _card(site: Site) -> Job[BidTable]:
    rules = site.rules
    return site.reports.get(rules, lambda progress: bid_table(rules, seed=SEED, progress=progress))


def show(visit: Visit, typed: Mapping[str, object] = {}, error: str = "") -> Screen:
    site = visit.site
    values, changed = options_of(site.rules), changed_options(site.rules)
    options = [
        Field(
            each.name,
            each.metadata["meaning"],
            each.metadata.get("range"),
            typed.get(
                each.name, changed.get(each.name, "") if each.default is None else values[each.name]
            ),
            each.default is None,
        )
        for each in fields(site.rules)
    ]
    # A message begins with the option that it is about, or else names it.
    named = [option.name for option in options if option.name in error]
    faulty = min(named, key=error.index, default=options[0].name) if error else ""
    card = None
    if site.has_rules and "card" in visit.query:
        job = _card(site)
        found = visit.result(job.future, job.share)
        card = found if isinstance(found, Waiting) else found._pages.pocket()
    return visit.page(
        "table",
        status=400 if error else 200,
        kinds=RULES.values(),
        options=options,
        errors={faulty: error.replace(faulty, "This", error.startswith(faulty)).replace("_", " ")},
        is_saved="saved" in visit.query,
        card=card,
    )


def save(visit: Visit) -> Screen:
    site, kind = visit.site, rules_class(visit.posted("game"))
    if "players" not in visit.form:  # only the game is chosen
        is_kept = site.has_rules and kind.game == site.rules.game
        rules = site.rules if is_kept else rules_from({"game": kind.game})
    else:
        typed = {
            each.name: visit.posted(each.name)
            if "range" in each.metadata
            else each.name in visit.form
            for each in fields(kind)
        }
        given = {
            each.name: typed[each.name]
            for each in fields(kind)
            if typed[each.name] != "" or each.default is not None
        }
        try:
            rules = rules_from({"game": kind.game, **given})
        except InputError as error:
            return show(visit, typed, str(error))
    site.folder.keep_rules(rules)
    site.set_rules(rules)
    return go_to("/table?saved" if "players" in visit.form else "/table")


def card_file(visit: Visit) -> Screen:
    content = _card(visit.site).future.result()._own_file(".pdf")
    headers = {"Content-Disposition": f'attachment; filename="{visit.site.rules.game}-card.pdf"'}
    return Response(content, headers=headers, media_type="application/pdf")


@cache
def _cards() -> str:
    return TEMPLATES.get_template("pages/cards.svg.jinja").render(names=dict.fromkeys(CARD_NAMES))


def cards(_visit: Visit) -> Screen:
    """The faces of all cards, in one picture."""
    return Response(_cards(), headers={"Cache-Control": "max-age=3600"}, media_type="image/svg+xml")
