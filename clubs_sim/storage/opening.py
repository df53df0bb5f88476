"""From the entries of a saved file back to results."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from types import GenericAlias
from typing import TypedDict

from msgspec import ValidationError, convert, to_builtins

from clubs_sim.advice.result import Advice
from clubs_sim.bid_cards.result import BidTable
from clubs_sim.coaching.past_hands import PastHand, past_hand
from clubs_sim.coaching.result import Review
from clubs_sim.display.page import Row
from clubs_sim.display.text import from_records
from clubs_sim.games import game_and_rules, game_named, rules_from
from clubs_sim.inputs.errors import quoted, require
from clubs_sim.inputs.files import PathLike
from clubs_sim.inputs.numbers import parse_seed
from clubs_sim.matches.odds import Odds
from clubs_sim.matches.result import Match
from clubs_sim.model.options import Rules
from clubs_sim.records.replay import Replay
from clubs_sim.simulation.result import Run
from clubs_sim.simulation.start import StartOptions
from clubs_sim.simulation.sweep_result import Sweep
from clubs_sim.solving.solve import Solution
from clubs_sim.stats.tables import Tables
from clubs_sim.stats.tallies import Tallies
from clubs_sim.storage import shapes
from clubs_sim.storage.file import damage_reported, read_saved
from clubs_sim.storage.migrations import migrate
from clubs_sim.storage.played import Lineup
from clubs_sim.storage.result import Result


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
    """Checked against its shape and against itself, so that damage is found now and not in use."""
    with damage_reported(path):
        heading = convert(entry, shapes.SavedHeading)
        migrate(heading)
        result = _result(heading, entry)
        result._check()
        stated, true = to_builtins(heading), to_builtins(result._heading())
        for key in true:
            require(stated.get(key) == true[key], f"its {key} should be {quoted(true[key])}")
        result._page()
        result._later_pages()
    return result


def _result(heading: shapes.SavedHeading, entry: Row) -> Result:
    match heading:
        case shapes.RunHeading():
            return Run(
                **_tallied(heading, entry), _start=heading.start or StartOptions(), _fit=heading.fit
            )
        case shapes.MatchHeading():
            tallied = _tallied(heading, entry)
            return Match(
                **tallied,
                _max_hands=heading.max_hands,
                _totals=heading.totals,
                _seating=heading.seating,
            )
        case shapes.OddsHeading():
            tables = _tables(entry, shapes.ODDS_TABLES)
            return Odds(
                **_played(heading),
                _max_hands=heading.max_hands,
                _is_partial=heading.partial,
                _stored=tables,
            )
        case shapes.SweepHeading():
            return Sweep(
                **_played(heading),
                _varied=heading.vary,
                _hands=heading.hands,
                _max_hands=heading.max_hands,
                _stored=_tables(entry, shapes.SWEEP_TABLES),
            )
        case shapes.AdviceHeading():
            return Advice(
                **_played(heading),
                _seat=heading.seat,
                _cards=heading.cards,
                _start=heading.start,
                _samples=heading.samples,
                _fitting=heading.share_of_deals_that_fit,
                _notes=heading.notes,
                _objective=heading.objective,
                _findings=heading.findings,
                _is_decided=heading.decided,
                _stored=_tables(entry, shapes.ADVICE_TABLES),
            )
        case shapes.BidTableHeading():
            tables = _tables(entry, _bid_table_shapes(heading))
            return BidTable(
                **_played(heading),
                _hands=heading.hands,
                _objective=heading.objective,
                _totals=heading.totals,
                _notes=heading.notes,
                _is_partial=heading.partial,
                _stored=tables,
            )
        case shapes.SolutionHeading():
            return Solution(
                rules=_rules(heading),
                _deal=heading.deal,
                _trump=heading.trump,
                _leader=heading.leader,
                _side=heading.side,
                _stored=_tables(entry, shapes.SOLUTION_TABLES),
            )
        case shapes.ReplayHeading():
            return Replay(
                rules=None,
                _hands=heading.hands,
                _fouls=heading.fouls,
                _is_partial=heading.partial,
                _stored=_tables(entry, shapes.REPLAY_TABLES),
            )
        case shapes.ReviewHeading():
            return Review(
                rules=None,
                seed=parse_seed(heading.seed),
                _hands=_reviewed_hands(heading),
                _player=heading.seat,
                _objective=heading.objective,
                _opponents=heading.opponents,
                _notes=heading.notes,
                _is_partial=heading.partial,
                _stored=_tables(entry, shapes.REVIEW_TABLES),
            )


def _reviewed_hands(heading: shapes.ReviewHeading) -> list[PastHand]:
    hands: list[PastHand] = []
    for line, number, record in zip(
        heading.lines, heading.game_numbers, heading.records, strict=True
    ):
        earlier = (
            hands[-1]
            if hands and (hands[-1].game_number == number or "strategies" in record)
            else None
        )
        hands.append(replace(past_hand(line, record, game_and_rules, earlier), game_number=number))
    return hands


def _rules(heading: shapes.OfGame) -> Rules:
    return rules_from({**heading.rules, "game": heading.game})


def _played(heading: shapes.OfPlayers) -> _PlayedFields:
    lineup = Lineup(
        heading.strategies,
        heading.strategy_versions,
        heading.strategy_sources,
        heading.repeats,
        heading.strategy_notes,
    )
    return {"rules": _rules(heading), "seed": parse_seed(heading.seed), "_lineup": lineup}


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


def _bid_table_shapes(heading: shapes.BidTableHeading) -> dict[str, shapes.TableShape]:
    card = game_named(heading.game).bid_card
    declared = shapes.FULL_TABLES if heading.full else shapes.CARD_TABLES
    keys = {"bids": card.situation, "card": card.keys} if heading.full else {"bids": card.keys}
    return {
        name: dict.fromkeys(keys.get(name, ()), shapes.Count) | shape
        for name, shape in declared.items()
    }


def _tables(entry: Row, declared: Mapping[str, shapes.TableShape]) -> Tables:
    contents, tables = convert(entry, shapes.TableContents), {}
    for name in dict.fromkeys([*contents.tables, *declared]):
        require(name in contents.tables and name in contents.columns, f"it has no table {name}")
        columns, shape = contents.columns[name], declared.get(name, {})
        rows = [_in_order(row, columns) for row in contents.tables[name]]
        require(all(len(row) == len(columns) for row in rows), f"a row of {name} is not whole")
        for column in shape:
            require(columns.count(column) == 1, f"the table {name} needs one column {column}")
        for place, column in enumerate(columns):
            kind = GenericAlias(list, shape.get(column, shapes.OTHER_CELL))
            try:
                convert([row[place] for row in rows], kind)
            except ValidationError as error:
                raise ValueError(f"{error}, in the column {column} of {name}") from None
        tables[name] = from_records(rows, columns)
    return tables


def _in_order(row: dict[str, object] | list[object], columns: list[str]) -> list[object]:
    return [row[name] for name in columns if name in row] if isinstance(row, dict) else row
