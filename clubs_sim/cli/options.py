"""Options, which mean the same wherever they apply. Values stay text: the library checks them."""

import re
from copy import copy
from difflib import get_close_matches
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from clubs_sim.cards.deals import split_seats
from clubs_sim.cards.notation import parse_cards
from clubs_sim.games import RULES, USUAL, game_named, game_of, load_rules
from clubs_sim.inputs.errors import InputError, quoted
from clubs_sim.inputs.names import option_name
from clubs_sim.inputs.numbers import parse_count, parse_seed
from clubs_sim.model import options as core

Text = str | None


def _option(flag: str, metavar: str | None, meaning: str) -> object:
    return typer.Option(flag, metavar=metavar, help=meaning, show_default=False)


Game = Annotated[Text, _option("--game", "GAME", "clubs, dirty-clubs or buck-euchre.")]
Players = Annotated[Text, _option("--players", "N", "Seats at the table; 4 by default.")]
Set = Annotated[
    list[str] | None, _option("--set", "NAME=VALUE", "A rule option; repeatable. See `rules`.")
]
Rules = Annotated[
    Text, _option("--rules", "PRESET|FILE", "euchre-deck, honest-bids, or a TOML file of options.")
]
Strategy = Annotated[
    str,
    _option(
        "--strategy",
        "S[,S...]",
        "For all seats, or one each: random, basic, casual, strong (the default), search, "
        "FILE.py:NAME, a saved bid table, or a trained player's .npz.",
    ),
]
Hands = Annotated[Text, _option("--hands", "COUNT", "How many hands: 1e7, 10M, 2.5k.")]
Deal = Annotated[
    Text, _option("--deal", "CARDS", 'Cards as dealt: "JH JD 9C 8S 7S / AH KH ? / ? / ?".')
]
Hand = Annotated[Text, _option("--hand", "CARDS", "One seat's cards, as dealt.")]
Seat = Annotated[Text, _option("--seat", "N|dealer", "That seat; 1 is on the dealer's left.")]
Upcard = Annotated[Text, _option("--upcard", "CARD", "The card that was turned up.")]
Moves = Annotated[Text, _option("--moves", "MOVES", 'All moves so far: "pass, bid 2".')]
Impose = Annotated[
    Text, _option("--impose", "MOVES", "Moves that are made whatever the cards, after --moves.")
]
Where = Annotated[
    Text, _option("--where", "CONDITION", 'Only the deals that pass: "1: jacks >= 2; 2: aces = 0".')
]
Deals = Annotated[Text, _option("--deals", "FILE", "Play these deals, one to a line.")]
Repeats = Annotated[str, _option("--repeats", "N", "How often each of --deals is played.")]
Totals = Annotated[
    Text, _option("--totals", "N,N,...", "The game's totals, in seat order; or two sides' totals.")
]
Opponents = Annotated[
    Text,
    _option("--opponents", "S[,S...]", "How the other seats play, such as casual; from your left."),
]
Objective = Annotated[
    str, _option("--objective", "win|points", "Play to win the game (the default), or for points.")
]
Games = Annotated[Text, _option("--games", "COUNT", "How many whole games; 10,000 by default.")]
MaxHands = Annotated[str, _option("--max-hands", "N", "A game is unfinished after this many.")]
Seed = Annotated[Text, _option("--seed", "N", "0 to 2^64-1; drawn and printed if left out.")]
Threads = Annotated[Text, _option("--threads", "N", "All usable cores by default.")]
Scheduler = Annotated[Text, _option("--scheduler", "ADDRESS", "Run on this Dask cluster.")]
Format = Annotated[str, _option("--format", "FORMAT", "text (the default), csv, json or markdown.")]
Table = Annotated[
    Text, _option("--table", "NAME", "Show this table in full; picks it for .csv and .parquet.")
]
Out = Annotated[
    Text, _option("--out", "FILE", "Also write .json (saved), .html, .csv, .parquet, .md or .txt.")
]
Force = Annotated[bool, _option("--force", None, "Overwrite a file that exists.")]
Resume = Annotated[bool, _option("--resume", None, "Carry on with the run saved at --out.")]
FirstHand = Annotated[str, _option("--first-hand", "K", "Start at deal K.")]


def rules_given(
    game: Text, players: Text, settings: list[str] | None, source: Text, deal: Text = None
) -> core.Rules:
    given = [(name, v) for name, v in (("game", game), ("players", players)) if v is not None]
    for setting in settings or []:
        name, equals, value = setting.partition("=")
        if not equals:
            raise InputError(f"--set takes NAME=VALUE, such as players=5, not {quoted(setting)}")
        given.append((option_name(name), value))
    options: dict[str, object] = {}
    for name, value in given:
        if options.setdefault(name, value) != value:
            raise InputError(f"{name} is set to both {options[name]} and {value}; keep one")
    if deal is not None and source is None:
        options.setdefault("players", len(split_seats(deal)))
    return load_rules(source, **options)


def games_given(
    game: Text,
    players: Text,
    settings: list[str] | None,
    source: Text,
    deal: Text,
    hand: Text,
    upcard: Text,
    where: Text = None,
) -> list[core.Rules]:
    """The game named; else the one that the options or cards imply; else both."""
    if game is not None or source is not None:
        return [rules_given(game, players, settings, source, deal)]
    games = games_with(settings or [])
    if len(games) > 1 and players is not None:
        games = [name for name in games if players.strip() in map(str, _table_sizes(name))] or games
    if len(games) > 1 and where:
        words = set(re.findall(r"\w+", where.lower()))
        known = {n: len(words & game_named(n).tabulation.dealt.columns.keys()) for n in games}
        games = [name for name in games if known[name] == max(known.values())]
    if len(games) > 1 and (deal or hand or upcard):
        games = [_game_of_cards(games, deal or [hand or ""], upcard)]
    return [rules_given(name, players, settings, None, deal) for name in games]


def games_with(settings: list[str]) -> list[str]:
    """The usual games that have all these options, or else any; failing that, the nearest."""
    names = {option_name(setting.partition("=")[0]) for setting in settings}
    known = {game: len(names & kind.__dataclass_fields__.keys()) for game, kind in RULES.items()}
    games = [game for game in RULES if known[game] == len(names)]
    return (
        [game for game in games if game in USUAL]
        or games
        or [max(RULES, key=lambda game: (known[game], _resembles(names, game)))]
    )


def _table_sizes(game: str) -> range:
    fewest, most = RULES[game].__dataclass_fields__["players"].metadata["range"]
    return range(fewest, most + 1)


def _resembles(names: set[str], game: str) -> int:
    return sum(
        bool(get_close_matches(name, RULES[game].__dataclass_fields__, cutoff=0.8))
        for name in names
    )


def _game_of_cards(games: list[str], deal: str | list[str], upcard: Text) -> str:
    """The game whose hands can hold these cards; then by the upcard; then by the whole hands."""
    seats = [(parse_cards(c.named).bit_count(), c.is_partial) for c in split_seats(deal)]

    def fit(name: str) -> tuple[bool, bool, bool]:
        rules = load_rules(name, players=_table_sizes(name)[0])
        piles = game_of(rules).deck.piles(rules)
        return (
            all(named <= piles[0].size for named, _ in seats),
            bool(upcard) and len(piles) > rules.players,
            (piles[0].size, False) in seats,
        )

    best, runner_up = sorted(games, key=fit, reverse=True)[:2]
    if fit(best) == fit(runner_up):
        choices = " or ".join(f"--game {name}" for name in sorted(games))
        raise InputError(f"these cards could be of either game; add {choices}")
    return best


def check_numbers(seed: Text, **counts: Text) -> None:
    """Refuse a bad number at once, before the slow imports."""
    parse_seed(seed)
    for name, count in counts.items():
        if count is not None:
            parse_count(count, f"--{name}")


# What stands between the items of each list.
_SEPARATORS = dict.fromkeys(["--strategy", "--opponents", "--totals", "--side"], ",")
_SEPARATORS |= dict.fromkeys(["--moves", "--impose", "--where"], "; ")


def _joined_lists(command: Any, context: Any, arguments: list[str]) -> dict[str, str]:
    """The parser would keep only the last of each, so a copy of it is asked for them all."""
    twin = copy(command)
    twin.params = list(map(copy, command.params))
    options = [p for p in twin.params if p.param_type_name == "option" and not p.multiple]
    for option in options:
        option.multiple = True
    given, joined = twin.make_parser(context).parse_args(list(arguments))[0], {}
    for option in options:
        if len(values := given.get(option.name) or ()) > 1:
            if (flag := option.opts[0]) not in _SEPARATORS:
                raise InputError(f"{flag} is given {len(values)} times; give it once")
            joined[option.name] = _SEPARATORS[flag].join(values)
    return joined


class Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        joined, rest = _joined_lists(self, ctx, args), super().parse_args(ctx, args)
        ctx.params |= joined
        return rest


class Group(TyperGroup):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        joined, rest = _joined_lists(self, ctx, args), super().parse_args(ctx, args)
        ctx.params |= joined
        return rest
