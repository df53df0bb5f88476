"""From the entries of a saved file back to results."""

from collections import Counter
from typing import TypedDict

from msgspec import convert

from clubs_sim.advice.start import StartOptions
from clubs_sim.display.page import Row
from clubs_sim.display.text import from_records
from clubs_sim.games import rules_from
from clubs_sim.inputs.files import PathLike
from clubs_sim.model.options import Rules
from clubs_sim.results import shapes
from clubs_sim.results.advice import Advice
from clubs_sim.results.bid_table import BidTable
from clubs_sim.results.match import Match
from clubs_sim.results.played import Lineup
from clubs_sim.results.replay import Replay
from clubs_sim.results.result import Result
from clubs_sim.results.run import Run
from clubs_sim.results.saved_file import damage_reported, read_saved
from clubs_sim.results.solution import Solution
from clubs_sim.stats.tables import Tables
from clubs_sim.stats.tallies import Tallies


class _PlayedFields(TypedDict):
    rules: Rules
    seed: int
    _lineup: Lineup


class _TalliedFields(_PlayedFields):
    _asked: list[shapes.Span]
    _covered: list[shapes.Span]
    _tallies: Tallies


def load_all(path: PathLike) -> list[Result]:
    return [opened(entry, path) for entry in read_saved(path)]


def opened(entry: Row, path: PathLike) -> Result:
    with damage_reported(path):
        result = _result(convert(entry, shapes.SavedHeading), entry)
        result._page()  # a damaged file fails now, not when it is used
    return result


def _result(heading: shapes.SavedHeading, entry: Row) -> Result:
    match heading:
        case shapes.RunHeading():
            return Run(**_tallied(heading, entry), _start=heading.start or StartOptions())
        case shapes.MatchHeading():
            return Match(**_tallied(heading, entry), _max_hands=heading.max_hands)
        case shapes.AdviceHeading():
            return Advice(
                **_played(heading),
                _seat=heading.seat,
                _cards=heading.cards,
                _start=heading.start,
                _samples=heading.samples,
                _fitting=heading.share_of_deals_that_fit,
                _notes=heading.notes,
                _stored=_tables(entry),
            )
        case shapes.BidTableHeading():
            return BidTable(**_played(heading), _hands=heading.hands, _stored=_tables(entry))
        case shapes.SolutionHeading():
            return Solution(
                rules=_rules(heading),
                _deal=heading.deal,
                _trump=heading.trump,
                _leader=heading.leader,
                _side=heading.side,
                _stored=_tables(entry),
            )
        case shapes.ReplayHeading():
            return Replay(
                rules=None, _hands=heading.hands, _fouls=heading.fouls, _stored=_tables(entry)
            )


def _rules(heading: shapes.OfGame) -> Rules:
    return rules_from({**heading.rules, "game": heading.game})


def _played(heading: shapes.OfPlayers) -> _PlayedFields:
    lineup = Lineup(
        heading.strategies, heading.strategy_versions, heading.strategy_sources, heading.repeats
    )
    return {"rules": _rules(heading), "seed": heading.seed, "_lineup": lineup}


def _tallied(heading: shapes.OfDeals, entry: Row) -> _TalliedFields:
    contents = convert(entry, shapes.TallyContents)
    tallies = Tallies(
        (name, Counter({tuple(row[:-1]): row[-1] for row in rows}))
        for name, rows in contents.tallies.items()
    )
    return {
        **_played(heading),
        "_asked": contents.asked,
        "_covered": heading.deals,
        "_tallies": tallies,
    }


def _tables(entry: Row) -> Tables:
    contents = convert(entry, shapes.TableContents)
    return {
        name: from_records(rows, contents.columns[name]) for name, rows in contents.tables.items()
    }
