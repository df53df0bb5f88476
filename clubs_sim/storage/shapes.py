"""The declared shape of a saved file, which docs/formats.md describes.

An entry of the file is a heading, by its `kind`, together with its contents: tallies for a run or
a match, and tables for the rest. A field with a default is left out while it has that value.
"""

from typing import Annotated

from msgspec import Meta, Struct

from clubs_sim.simulation.start import StartOptions

Count = Annotated[int, Meta(ge=0, le=2**62)]
Seat = Annotated[int, Meta(ge=1, le=6)]
Objective = Annotated[str, Meta(pattern="^(win|points)$")]
Span = tuple[Count, Count]  # the first deal, and the one after the last


class Heading(Struct, kw_only=True, omit_defaults=True, tag_field="kind"):
    pass


class OfGame(Heading, kw_only=True):
    game: str
    rules: dict[str, bool | int]


class OfPlayers(OfGame, kw_only=True):
    seed: int
    strategies: list[str]
    strategy_versions: list[str]
    strategy_sources: list[str] | None = None  # as typed, where that is not the name
    repeats: bool = True  # false if a strategy draws on chance of its own
    strategy_notes: list[str] = []  # on those that were made for other rules


class OfDeals(OfPlayers, kw_only=True):
    deals: list[Span]
    partial: bool


class RunHeading(OfDeals, kw_only=True, tag="simulation"):
    start: StartOptions | None = None
    # With moves, or a joker in a part of a hand: whether its deals fit those exactly, or nearly.
    fit: Annotated[str, Meta(pattern="^(exact|near)$")] | None = None
    hands: Count


class MatchHeading(OfDeals, kw_only=True, tag="match"):
    max_hands: Count  # 0 for single hands
    totals: list[int] = []
    seating: Annotated[str, Meta(pattern="^(mixed|given)$")] = "given"
    games: Count | None = None
    hands: Count | None = None


class AdviceHeading(OfPlayers, kw_only=True, tag="advice"):
    seat: Seat
    cards: str
    start: StartOptions
    samples: Count | None  # as asked for
    effective_samples: Count
    share_of_deals_that_fit: Annotated[float, Meta(gt=0, le=1)]
    notes: list[str]
    objective: Objective | None = None
    findings: list[str] = []
    decided: bool = False  # the game is as good as won or lost, so the moves are ranked by points


class OddsHeading(OfPlayers, kw_only=True, tag="odds"):
    games: Count
    unfinished: Count
    max_hands: Count
    partial: bool = False


class SweepHeading(OfPlayers, kw_only=True, tag="sweep"):
    vary: dict[str, list[bool | int]]
    hands: Count
    games: Count
    max_hands: Count
    partial: bool


class BidTableHeading(OfPlayers, kw_only=True, tag="bid table"):
    full: bool
    hands: Count
    objective: Objective | None = None
    totals: list[int] = []
    notes: list[str] = []
    partial: bool = False


class SolutionHeading(OfGame, kw_only=True, tag="solution"):
    deal: str
    trump: Annotated[str, Meta(pattern="^[CDHS]$")]
    leader: Seat
    side: list[Seat] | None = None


class ReplayHeading(Heading, kw_only=True, tag="replay"):
    hands: Count
    fouls: Count
    partial: bool = False


class ReviewHeading(Heading, kw_only=True, tag="review"):
    seed: int
    seat: Seat | None
    objective: Objective
    opponents: list[str]
    notes: list[str]
    lines: list[Count]  # for each record
    game_numbers: list[Count]
    records: Annotated[list[dict[str, object]], Meta(min_length=1)]
    partial: bool = False


class ListingHeading(OfGame, kw_only=True, tag="rules"):
    pass


SavedHeading = (
    RunHeading
    | MatchHeading
    | AdviceHeading
    | OddsHeading
    | SweepHeading
    | BidTableHeading
    | SolutionHeading
    | ReplayHeading
    | ReviewHeading
)


class TallyContents(Struct):
    asked: list[Span]
    tallies: dict[str, list[Annotated[list[int], Meta(min_length=2)]]]  # a cell, then its count


class TableContents(Struct):
    tables: dict[str, list[dict[str, object] | list[object]]]  # a bid table's rows are lists
    columns: dict[str, list[str]]


Figure = float | None  # null where there is no sample
Chance = Annotated[float, Meta(ge=0, le=1)] | None
Label = str | None
TableShape = dict[str, object]  # the type of each column's cells; further columns may follow


def _estimates(kind: object, names: str) -> TableShape:
    return {name + end: kind for name in names.split() for end in ("", "_low", "_high")}


_BID_ROW: TableShape = {
    "seat": Seat,
    "bid": Count | str,
    "samples": Count,
    "close": bool,
    "few_samples": bool,
}
_BID_ROW |= _estimates(Chance, "p_made") | _estimates(Figure, "points")
_CARD = _BID_ROW | {"share": float, "bolder_bid": Count | str} | _estimates(Figure, "gain")
_CHECKS = {"check": str} | _estimates(Figure, "value")
_SAMPLED = {"move": str, "samples": Count}

# The tables that an entry must have. A card also has the key columns of its game.
ADVICE_TABLES = {
    "moves": _SAMPLED
    | {"too_close": bool, "tricks": float}
    | _estimates(Figure, "points gap")
    | _estimates(Chance, "p_made p_bidder"),
    "tricks": _SAMPLED | {"tricks": Count, "count": Count} | _estimates(Chance, "p"),
}
ODDS_TABLES = {
    "odds": {"seat": Seat, "total": int, "count": Count, "samples": Count}
    | _estimates(Chance, "p_win")
}
SWEEP_TABLES = {
    "bid_success": {"bid": Count | str, "samples": Count} | _estimates(Chance, "p_made"),
    "seats": {"seat": Seat, "samples": Count} | _estimates(Figure, "points"),
    "starting_seats": {"seat": Seat, "count": Count, "samples": Count}
    | _estimates(Chance, "p_win"),
    "games": {"games": Count, "unfinished": Count} | _estimates(Figure, "hands"),
}
CARD_TABLES = {"bids": _CARD, "checks": _CHECKS}
FULL_TABLES = {"bids": _BID_ROW | {"hand": str, "trump": str}, "card": _CARD, "checks": _CHECKS}
SOLUTION_TABLES: dict[str, TableShape] = {
    "tricks": {"side": list[Seat], "tricks": Count, "moves": list[str], "seats": list[Seat]}
}
REPLAY_TABLES: dict[str, TableShape] = {
    "records": {
        "line": Count,
        "game": str,
        "over": bool,
        "tricks": list[Count],
        "score": list[int] | None,
        "foul": Label,
    }
}
REVIEW_TABLES: dict[str, TableShape] = {
    "decisions": {"line": Count, "number": Count, "player": Seat, "seat": Seat}
    | {"move": str, "best": str, "points_loss": float, "mark": Label, "p_win": float, "why": Label}
    | _estimates(float, "loss"),
    "players": {"player": Seat, "points_error_rate": Figure, "luck": float}
    | dict.fromkeys(["decisions", "inaccuracies", "mistakes", "blunders"], Count)
    | _estimates(Figure, "error_rate"),
    "hands": {"line": Count, "player": Seat, "seat": Seat, "game_number": Count}
    | {"p_win_before": float, "p_win_after": Figure, "luck": float},
}
OTHER_CELL = bool | float | Label
