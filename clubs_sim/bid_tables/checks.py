"""Playing a new bid card on fresh deals, to say under it what it is worth."""

from functools import partial

import numpy as np
import pandas as pd

from clubs_sim.bid_tables.loading import card_player
from clubs_sim.bid_tables.regret import regret
from clubs_sim.engine.batch import batches
from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.engine import Engine
from clubs_sim.model.arrays import Columns
from clubs_sim.model.player import Player
from clubs_sim.players.scalar import ScalarPlayer
from clubs_sim.runs.chunks import Workers
from clubs_sim.runs.duels import gain
from clubs_sim.runs.games import DEFAULT_MAX_HANDS, hands_to_go
from clubs_sim.runs.matches import Duplicate
from clubs_sim.runs.simulation import Simulation, as_frame
from clubs_sim.stats.intervals import Estimate, around
from clubs_sim.stats.matches import match_tables
from clubs_sim.stats.tables import Tables
from clubs_sim.stats.tallies import Tallies

_USUAL_GAME_HANDS = 10


def _sizes(engine: Engine, effort: float) -> dict[str, int]:
    usual = engine.game.bid_card.checks
    scales = {"hands": effort, "games": effort, "deals": effort**0.5, "samples": effort**0.5}
    return {name: max(32, int(usual[name] * scale)) for name, scale in scales.items()}


def extra_tables(
    engine: Engine, card: pd.DataFrame, effort: float, seed: int, workers: Workers
) -> Tables:
    game, rules = engine.game, engine.rules
    hands = max(500, _sizes(engine, effort)["hands"] // 2)

    def play(player: Player, stream: int) -> pd.DataFrame:
        parts: list[Columns] = []
        for seat in range(rules.players):
            players = [player if n == seat else other for n, other in enumerate(engine.players)]
            simulation = Simulation(
                Engine(game, rules, players), Dealer.fresh(game, rules, seed), []
            )
            plan = batches((stream * rules.players + seat) * hands, hands)
            parts += workers.map(partial(simulation.rows, seats=[seat + 1]), plan)
        return as_frame(game, {name: np.concatenate([p[name] for p in parts]) for name in parts[0]})

    make = game.bid_card.page.extra_tables
    return make(rules, card_player(game, rules, card), play) if make else {}


def card_checks(
    engine: Engine, card: pd.DataFrame, effort: float, seed: int, workers: Workers
) -> pd.DataFrame:
    game, rules, sizes = engine.game, engine.rules, _sizes(engine, effort)
    player, basic = card_player(game, rules, card), game.players["basic"]
    assert isinstance(basic, ScalarPlayer)
    bidding = {name: basic.functions[name] for name in player.functions}
    casual = ScalarPlayer("basic bidding", bidding, basic.params, player.base)
    follower = Engine(game, rules, [player] * rules.players)
    checks = {
        "gain_over_basic_bidding": gain(
            game, rules, player, casual, engine.players[1:], sizes["hands"], seed, workers
        ),
        "loss_to_advise": regret(engine, follower, sizes["deals"], sizes["samples"], seed, workers),
        "p_win_of_bolder_card": _bolder_wins(engine, card, player, sizes["games"], seed, workers),
    }
    return pd.DataFrame(
        [
            {"check": name} | {k: float(v) for k, v in e.columns("value").items()}
            for name, e in checks.items()
        ]
    )


def _bolder_wins(
    engine: Engine, card: pd.DataFrame, player: Player, games: int, seed: int, workers: Workers
) -> Estimate:
    game, rules = engine.game, engine.rules
    bolder, side = card_player(game, rules, card, "bolder_bid"), game.scoring.sides(rules)[0]
    players = [bolder if seat in side else player for seat in range(1, rules.players + 1)]
    match = Duplicate(
        Engine(game, rules, players), Dealer.fresh(game, rules, seed), DEFAULT_MAX_HANDS
    )
    games = int(games * min(1, _USUAL_GAME_HANDS / hands_to_go(game, rules, [0] * rules.players)))
    tallies = Tallies()
    for chunk in workers.map(match.tally, batches(0, max(2, games // rules.players), 1024)):
        tallies.add(chunk.tallies)
    tables = match_tables(tallies, [each.name for each in players], True)
    first, played = tables["standings"].iloc[0], tables["games"].iloc[0]
    if played["unfinished"] > 0.05 * played["games"]:
        return around(np.nan, np.nan)
    return Estimate(first["p_win"], first["p_win_low"], first["p_win_high"])
