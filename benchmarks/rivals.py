"""`strong` against its hardest rivals: the last release, `search`, and trained responses."""

import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

import clubs_sim as cs
from benchmarks.commits import CHECKOUT, RELEASE
from benchmarks.play import SEED, TRAINED_TABLES, heading, seated
from benchmarks.report import Row
from clubs_sim.cards import parse
from clubs_sim.clubs.advice import BIDS
from clubs_sim.clubs.kit import JOKERS, of_a_kind, ranks_in
from clubs_sim.clubs.play.bids import WIDE_FROM, clubs_bid, melds_bid
from clubs_sim.clubs.play.notation import bid_name
from clubs_sim.clubs.play.state import BID
from clubs_sim.display.page import percent, rows_of
from clubs_sim.engine.batch import Batch, batches
from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.engine import Engine
from clubs_sim.games import RULES, game_of
from clubs_sim.jobs.chunks import Workers
from clubs_sim.learning.trainer import TrainingConfig, run_training
from clubs_sim.model.arrays import Ints
from clubs_sim.model.learning import Candidates, FeatureSet
from clubs_sim.model.options import Rules
from clubs_sim.model.player import Player
from clubs_sim.model.state import HandState
from clubs_sim.players.rollouts import play_out
from clubs_sim.players.trained import NetworkPlayer, Rater
from clubs_sim.players.weights import load_weights
from clubs_sim.simulation.games import DEFAULT_MAX_HANDS, play_games, seating
from clubs_sim.stats.intervals import Z

_ATTACKED: list[Rules] = [cs.DirtyClubs(), cs.load_rules("euchre-deck"), cs.Clubs()]
_GAMES = {"dirty-clubs": 120_000, "clubs": 60_000}
_PRACTICE = 3_000_000
_TEST_HAND = "AC AD KD QC JC TC TD 9D 9H 8H 3C 3D 3S 2D"


def _legal(view: HandState) -> Candidates:
    return (view.legal,)


def _both_answers(_view: HandState) -> Candidates:
    return (0b11,)


def _every_suit(_view: HandState) -> Candidates:
    return (0b1111,)


def _unproved(_view: HandState) -> bool:
    return False


def _as_released(rules: Rules, feature_set: FeatureSet) -> FeatureSet:
    """It weighed every legal move, and took none for proved."""
    lists = {"follow": _legal, "stay": _both_answers, "trump": _every_suit}
    own = lists.get(feature_set.name) if isinstance(rules, cs.DirtyClubs) else None
    return replace(feature_set, candidates=own or feature_set.candidates, is_provable=_unproved)


def released_strong(rules: Rules) -> NetworkPlayer:
    game = game_of(rules)
    path = game.learning.shipped(rules).relative_to(CHECKOUT).as_posix()
    with tempfile.TemporaryDirectory() as folder:
        content = subprocess.check_output(["git", "show", f"{RELEASE}:{path}"], cwd=CHECKOUT)
        (file := Path(folder, "released.npz")).write_bytes(content)
        weights = load_weights(file, game.learning, game.layout, rules)
    sets = game.learning.editions[weights.edition]
    editions = {weights.edition: {flag: _as_released(rules, each) for flag, each in sets.items()}}
    return NetworkPlayer("released", replace(game.learning, editions=editions), weights)


def _share(rules: Rules, one: Player, others: Player) -> str:
    """Of the games. Each set of cards is played from every seat, and is one sample."""
    game, seats = game_of(rules), rules.players
    engine = Engine(game, rules, game.one_side(rules, one, others))

    def shares(first: int, count: int) -> np.ndarray:
        sets, shifts = np.divmod(np.arange(first * seats, (first + count) * seats), seats)
        at, dealer = seating(seats, shifts), Dealer.fresh(game, rules, SEED)
        won = play_games(engine, dealer, sets, at, 0 * at, range(DEFAULT_MAX_HANDS)).won
        return np.asarray(won[:, 0].reshape(-1, seats).mean(axis=1))

    plan = batches(0, _GAMES[rules.game] // seats, 2500)
    found = np.concatenate(list(Workers.of().map(shares, plan)))
    return f"{found.mean():.2%} ±{Z * found.std() / len(found) ** 0.5:.2%}"


def released() -> Iterator[Row]:
    """The share of games that `strong` wins among that of the last release."""
    for rules in (each for each in TRAINED_TABLES if each.game in _GAMES):
        share = _share(rules, game_of(rules).strong, released_strong(rules))
        yield heading(rules) | {"among the released": share}


def _response(rules: Rules, start: Player, others: Player, exploration: float = 0) -> Player:
    """Trained against `others`, with twice the units. So many of its bids are made for it."""
    game = game_of(rules)
    assert isinstance(start, Rater)
    weights = start.weights_for(game.layout, rules)
    sets = dict(start.learning.editions[weights.edition])
    sets[BID] = replace(sets[BID], exploration=exploration)
    learning = replace(start.learning, editions={weights.edition: sets})
    config = TrainingConfig(
        game=replace(game, learning=learning),
        rules=rules,
        seed=SEED,
        width=2 * weights.width,
        start=weights,
        against=others,
        variety=0,
        hands=_PRACTICE,
    )
    trained = run_training(config, Workers.of().threads, lambda *_: None, lambda _: None)
    return NetworkPlayer("response", learning, trained.weights)


def attacks() -> Iterator[Row]:
    """The share of games that a response wins among `strong`."""
    for rules in _ATTACKED:
        strong = game_of(rules).strong
        yield heading(rules) | {"response": _share(rules, _response(rules, strong, strong), strong)}


def teeth() -> Iterator[Row]:
    """The same attack on a weaker player, to show that it finds a weakness where there is one."""
    for rules in _ATTACKED[-1:]:
        weaker = released_strong(rules)
        response = _response(rules, game_of(rules).strong, weaker)
        yield heading(rules) | {"response": _share(rules, response, weaker)}


def searched(game: str = "") -> Iterator[Row]:
    """The share of games that one `search` wins among `strong`."""
    for rules in map(cs.load_rules, [game] if game else RULES):
        match = cs.match(rules, seated(rules, "search", "strong"), games=1600, seed=SEED)
        yield heading(rules) | {"search": percent(rows_of(match.tables["standings"])[0], "p_win")}


def _points_after(bid: int, player: Player, deals: Batch, lanes: Ints) -> Ints:
    rules, hands = cs.Clubs(), deals.take(lanes)
    game = game_of(rules)
    engine = Engine(game, rules, game.one_side(rules, player, game.players["casual"]))
    play_out(engine, hands, 1, {BID: np.full(hands.size, bid)})
    return hands["points", 1]


def _is_sensible(bid: int, hands: Ints) -> np.ndarray:
    """It is wide; or each meld has a pair to start from, and each club a three or a joker."""
    pairs, threes = (
        np.array([ranks_in(of_a_kind(hand, least)) for hand in hands.tolist()]) for least in (2, 3)
    )
    has_clubs = threes + (hands & JOKERS != 0) >= clubs_bid(bid)
    return np.asarray((pairs >= melds_bid(bid)) & has_clubs | (melds_bid(bid) >= WIDE_FROM))


def other_bids() -> Iterator[Row]:
    """Seat 1's points after a given bid, among `casual`, and the gap to a player trained for it."""
    rules = cs.Clubs()
    game, state = game_of(rules), game_of(rules).fresh_state(rules)
    trained = _response(rules, game.strong, game.players["casual"], exploration=1)
    deals = Dealer.fresh(game, rules, SEED).deal(0, 50_000)
    state.dealt[1] = parse(_TEST_HAND)
    cases = [("any that suit it", bid, deals) for bid in BIDS]
    cases += [(_TEST_HAND, bid, Dealer(game, rules, state).deal(0, 20_000)) for bid in BIDS]
    for hand, bid, hands in cases:
        if len(lanes := np.flatnonzero(_is_sensible(bid, hands["dealt", 1]))[:20_000]) >= 500:
            ours, best = (_points_after(bid, p, hands, lanes) for p in (game.strong, trained))
            margin = Z * (best - ours).std() / len(lanes) ** 0.5
            gap = f"{(best - ours).mean():+.1f} ±{margin:.1f}"
            yield {"hands": hand, "bid": bid_name(bid), "strong": f"{ours.mean():.1f}", "gap": gap}
