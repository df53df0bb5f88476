"""How well the strategies play, on deals that had no part in fitting them."""

from collections.abc import Iterator
from typing import Any

import clubs_sim as cs
from benchmarks.rates import FOUR_PLAYERS, TABLES
from benchmarks.report import Row
from benchmarks.variants import changed_bidders
from clubs_sim.bid_tables.regret import regret
from clubs_sim.display.page import estimate, percent
from clubs_sim.engine.engine import Engine
from clubs_sim.games import game_of
from clubs_sim.model.options import Rules, describe_rules
from clubs_sim.model.player import Player
from clubs_sim.players.scalar import ScalarPlayer
from clubs_sim.runs.chunks import Workers
from clubs_sim.runs.duels import gain
from clubs_sim.stats.intervals import Estimate
from clubs_sim.strategies.lookup import player_for

SEED = 1
ALL_TABLES = [*TABLES, cs.load_rules("euchre-deck"), cs.Clubs(partners=True)]

_BOLDNESS: dict[str, list[float]] = {
    "dirty-clubs": [-0.4, -0.2, 0, 0.2, 0.4, 0.6, 0.8],
    "clubs": [-2, -1, 0, 1, 2],
}


def shown(figure: Estimate, rules: Rules) -> str:
    digits = game_of(rules).figures.wording.digits + 1
    return f"{figure.value:+.{digits}f} ±{figure.high - figure.value:.{digits}f}"


def _duel(rules: Rules, new: Player, old: Player, hands: int, seed: int = SEED) -> Estimate:
    return gain(
        game_of(rules), rules, new, old, [old] * (rules.players - 1), hands, seed, Workers.of()
    )


def _one_among(rules: Rules, one: Any, others: Any) -> str:
    side = game_of(rules).scoring.sides(rules)[0]
    players = [one if seat in side else others for seat in range(1, rules.players + 1)]
    tables = cs.match(rules, players, games=12_000, seed=SEED).tables
    digits = game_of(rules).figures.wording.digits
    standing, gap = (dict(tables[name].iloc[0]) for name in ("standings", "differences"))
    return f"{percent(standing, 'p_win')}, {estimate(gap, 'points', digits, '+')}"


def ladder() -> Iterator[Row]:
    """One player, or one pair, among others: games won, and its lead in points a hand."""
    for rules in ALL_TABLES:
        game = game_of(rules)
        basic, strong = game.players["basic"], game.players["strong"]
        assert isinstance(basic, ScalarPlayer)
        settings = [cs.Strategy("basic", base="basic", params=[b]) for b in _BOLDNESS[rules.game]]
        tuned = max(
            settings,
            key=lambda s: float(
                _duel(rules, player_for(game, rules, s), basic, 40_000, SEED + 1).value
            ),
        )
        bidding = {name: f for name, f in basic.functions.items() if name not in ("play", "meld")}
        card_play = ScalarPlayer("card play", bidding, basic.params, strong)
        run = (
            cs.simulate(rules, 100_000, seed=SEED).tables["outcomes"].set_index("outcome")["count"]
        )
        yield {
            "table": describe_rules(rules).replace(", standard rules", ""),
            "fair": f"{1 / len(game.scoring.sides(rules)):.0%}",
            "basic among random": _one_among(rules, "basic", "random"),
            "strong among basic": _one_among(rules, "strong", "basic"),
            "among tuned basic": _one_among(rules, "strong", tuned),
            "basic among strong": _one_among(rules, "basic", "strong"),
            "card play alone": shown(_duel(rules, card_play, basic, 40_000), rules),
            "stalls in 100,000": run.get("stalled", ""),
        }


def exploits() -> Iterator[Row]:
    """Points a hand that one `strong` seat gains by a simple change to its bids."""
    for rules in ALL_TABLES:
        strong = game_of(rules).players["strong"]
        gains = {
            n: shown(_duel(rules, p, strong, 40_000), rules)
            for n, p in changed_bidders(rules, strong).items()
        }
        yield {"table": describe_rules(rules).replace(", standard rules", "")} | gains


def best_response() -> Iterator[Row]:
    """Points a hand that a bidder gains on `strong` by playing out the likely bids first."""
    for rules, deals, samples in zip(FOUR_PLAYERS, (3200, 960), (1600, 800), strict=True):
        game = game_of(rules)
        strong = game.players["strong"]
        flawed = changed_bidders(rules, strong)["one less"]
        field, planted = (
            Engine(game, rules, [player] * rules.players) for player in (strong, flawed)
        )
        yield {
            "game": rules.title,
            "on strong": shown(regret(field, field, deals, samples, SEED, Workers.of()), rules),
            "on strong with a planted flaw": shown(
                regret(field, planted, deals // 8, samples, SEED, Workers.of()), rules
            ),
        }


def search() -> Iterator[Row]:
    """Points a hand that one seat gains by changing to `search`."""
    for rules, hands in zip(FOUR_PLAYERS, (32_000, 4_000), strict=True):
        game = game_of(rules)
        searcher = player_for(game, rules, "search")
        yield {
            "game": rules.title,
            "among strong": shown(_duel(rules, searcher, game.players["strong"], hands), rules),
            "among basic": shown(_duel(rules, searcher, game.players["basic"], hands // 8), rules),
        }
