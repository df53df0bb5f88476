"""Playing a new bid card on fresh deals, to say under it what it is worth."""

from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd

from clubs_sim.bid_cards.seats import CardSeat
from clubs_sim.engine.batch import batches
from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.engine import Engine
from clubs_sim.jobs.chunks import Workers
from clubs_sim.matches.duels import gain
from clubs_sim.matches.duplicate import Duplicate
from clubs_sim.model.bid_card import CONTEXTS
from clubs_sim.model.chance import Purpose
from clubs_sim.model.game import Game
from clubs_sim.model.options import Rules
from clubs_sim.model.player import Player, with_seat
from clubs_sim.players.bid_cards import card_player
from clubs_sim.players.scalar import ScalarPlayer
from clubs_sim.stats.intervals import Estimate, around, plain_mean
from clubs_sim.stats.matches import match_tables
from clubs_sim.stats.tables import Tables
from clubs_sim.stats.tallies import Tallies

_USUAL_GAME_HANDS, _LONGEST_GAME = 10, 200
_SMALLEST_CHECK = 32  # in hands or games


def card_holder(
    game: Game, rules: Rules, tables: Tables, boldness: int = 0, is_detailed: bool = False
) -> Player:
    """One who goes by the printed pocket card; or by the detailed one, as far as that goes."""
    card, rows, cards = game.bid_card, tables.get("card", tables["bids"]), []
    if card.pocket.holder and not is_detailed:
        return ScalarPlayer("card", *card.pocket.holder(rules, tables, boldness), game.strong, "1")
    for context in range(CONTEXTS):
        bids = card.pocket.candidates(rules, tables, rows.assign(context=context), boldness)
        cards.append(rows.assign(bid=card.labels(bids)))
    if is_detailed:
        cards[0] = rows.assign(bid=rows.get("ordinary_bid", rows["bid"]))
    params = np.concatenate([card.as_params(rules, each, "bid") for each in cards])
    bidder = ScalarPlayer("card", card.pocket.decisions, params, game.strong, "1")
    habits = card.pocket.habits
    return ScalarPlayer("card", *habits(rules, tables), bidder, "1") if habits else bidder


def card_checks(seats: list[CardSeat], tables: Tables, effort: float, workers: Workers) -> Tables:
    """`wins` is in games won, and `checks` in points a hand."""
    usual = seats[0].engine.game.bid_card.checks
    sizes = {name: max(_SMALLEST_CHECK, int(size * effort)) for name, size in usual.items()}
    checker = _Checker(seats, tables, sizes, workers)
    wins = checker.on_the_pad() if seats[0].totals else checker.in_games()
    return {"checks": _table(checker.in_points()), "wins": _table(wins)}


def _table(checks: dict[str, Estimate]) -> pd.DataFrame:
    return pd.DataFrame(
        {"check": name} | {k: float(v) for k, v in estimate.columns("value").items()}
        for name, estimate in checks.items()
    )


@dataclass(frozen=True)
class _Checker:
    seats: list[CardSeat]
    tables: Tables
    sizes: dict[str, int]
    workers: Workers

    def in_points(self) -> dict[str, Estimate]:
        engine, seed, sizes = self.seats[0].engine, self.seats[0].seed, self.sizes
        game, rules, basic = engine.game, engine.rules, engine.game.players["basic"]
        player = card_player(game, rules, self.tables["bids"])
        assert isinstance(basic, ScalarPlayer)
        bidding = {name: basic.functions[name] for name in player.functions}
        plain = ScalarPlayer("basic bidding", bidding, basic.params, player.base, basic.edition)
        return {
            "gain_over_basic_bidding": gain(
                game, rules, player, plain, engine.players[1:], sizes["hands"], seed, self.workers
            ),
        }

    def in_games(self) -> dict[str, Estimate]:
        game, rules = self.seats[0].engine.game, self.seats[0].engine.rules
        pocket = partial(card_holder, game, rules, self.tables)
        others = self.seats[0].engine.players[1:]
        lineups = {
            "p_win_of_bolder_card": [pocket(1), *others],
            "p_win_of_timid_card": [pocket(-1), *others],
            "p_win_of_pocket_card": [pocket(), *others],
            "p_win_of_detailed_card": [pocket(is_detailed=True), *others],
            "p_win_among_casual": [pocket(), *[game.players["casual"]] * len(others)],
        }
        return {name: self._wins(Engine(game, rules, lineup)) for name, lineup in lineups.items()}

    def _wins(self, engine: Engine) -> Estimate:
        """Of player 1. NaN if too many games do not end."""
        game, rules, tallies = engine.game, engine.rules, Tallies()
        match = Duplicate(engine, Dealer.fresh(game, rules, self.seats[0].seed), _LONGEST_GAME)
        shorter = min(1, _USUAL_GAME_HANDS / _game_length(game, rules))
        groups = max(2, int(self.sizes["games"] * shorter) // rules.players)
        for chunk in self.workers.map(match.tally, batches(0, groups, min(groups // 2 + 1, 4096))):
            tallies.add(chunk.tallies)
        tables = match_tables(tallies, [each.name for each in engine.players], True)
        first, played = tables["standings"].iloc[0], tables["games"].iloc[0]
        if played["unfinished"] > 0.05 * played["games"]:
            return around(np.nan, np.nan)
        return Estimate(first["p_win"], first["p_win_low"], first["p_win_high"])

    def on_the_pad(self) -> dict[str, Estimate]:
        """A card for one score pad serves for one hand, so whole games cannot test it."""
        game, rules = self.seats[0].engine.game, self.seats[0].engine.rules
        work = partial(_gains, self.seats, card_holder(game, rules, self.tables))
        size = min(self.sizes["hands"] // rules.players, 8192)
        hands = self.sizes["hands"] // (size * rules.players) * size * rules.players
        sums = np.sum(list(self.workers.map(work, batches(0, hands, size))), axis=0)
        return {"p_win_gain_over_strong": plain_mean(hands, *sums)}


def _game_length(game: Game, rules: Rules) -> float:
    """A rough guess, in hands."""
    mean, spread = game.advice.hand_points
    return float(np.clip(game.scoring.goal(rules) / (mean + 0.4 * spread), 1, 500))


def _gains(seats: list[CardSeat], player: Player, first: int, hands: int) -> tuple[float, float]:
    seat, wins = seats[first // hands % len(seats)], []
    players = with_seat(seat.engine.players, seat.number, player)
    for engine in Engine(seat.engine.game, seat.engine.rules, players), seat.engine:
        engine.finish(batch := seat.dealer(Purpose.PLAY).deal(first, hands))
        wins.append(seat.valued(batch).win)
    gains = wins[0] - wins[1]
    return float(gains.sum()), float(gains @ gains)
