"""A search for plain blunders. Each suspect move and the obvious one are played out to compare."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd

import clubs_sim as cs
from benchmarks.play import SEED
from benchmarks.report import Row
from clubs_sim.cards.seats import seats_between
from clubs_sim.clubs.play.state import MELD
from clubs_sim.dirty_clubs.kit import suit_with, unseen, weakest
from clubs_sim.dirty_clubs.play.ranking import cards_beating
from clubs_sim.dirty_clubs.play.state import FOLLOW, State
from clubs_sim.engine.batch import Batch
from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.engine import Engine
from clubs_sim.games import game_of
from clubs_sim.jobs.chunks import Workers
from clubs_sim.learning.rollouts import Describer
from clubs_sim.matches.win_chances import win_chances
from clubs_sim.model.arrays import Ints
from clubs_sim.model.options import Rules
from clubs_sim.model.state import UNDECIDED
from clubs_sim.stats.intervals import Z

_HANDS = 16_000

# Given hands in which a move has just been chosen: for each suspect, its lane, and a better move.
Finder = Callable[[Engine, Batch], Iterator[tuple[str, int, int]]]


def _in_last_seat(_engine: Engine, hands: Batch) -> Iterator[tuple[str, int, int]]:
    for lane in np.flatnonzero(hands["legal"] & hands["beating"]).tolist():
        state = hands.state(lane)
        assert isinstance(state, State)
        if state.staying & seats_between(state.seat, state.leader, state.players):
            continue
        cheapest = weakest(state.legal & state.beating, state.trump)
        over_made, over_cheapest = (
            cards_beating(card, suit_with(card, state.trumps), state.trump, state.trumps)
            for card in (state.move, cheapest)
        )
        if not state.move & state.beating:
            yield "the last seat refuses a sure trick", lane, cheapest
        elif (over_made ^ over_cheapest) & unseen(state):
            yield "the last seat wins with a needlessly high card", lane, cheapest


def _at_last_meld(engine: Engine, hands: Batch) -> Iterator[tuple[str, int, int]]:
    lanes, decisions, moves = Describer(engine.game, engine.rules)(
        MELD, hands, np.flatnonzero(hands["out"])
    )
    tried = pd.DataFrame({"lane": lanes.repeat(decisions.choices), "move": moves})
    tried["points"] = _outcomes(engine, hands.take(tried["lane"]), moves)[0]
    usual = _outcomes(engine, hands.take(np.arange(hands.size)), hands["move"])[0]
    for lane, move, points in tried.loc[tried.groupby("lane")["points"].idxmax()].to_numpy():
        if points > usual[lane]:
            yield "its last meld of the hand is not the one that scores most", lane, move


def _outcomes(engine: Engine, hands: Batch, moves: Ints) -> tuple[Ints, np.ndarray]:
    """The mover's points, and its chance of winning the game."""
    movers = np.arange(hands.size), hands["seat"] - 1
    hands["move"] = moves
    engine.finish(hands)
    chances = win_chances(engine.game, engine.rules, Workers.of())
    return hands["points"][movers], chances.after(hands)[movers]


def _suspects(rules: Rules, strategy: str, flag: int, find: Finder) -> pd.DataFrame:
    game, parts = game_of(rules), []
    engine = Engine(game, rules, [game.players[strategy]] * rules.players)
    batch = Dealer.fresh(game, rules, SEED).deal(0, _HANDS)
    for phase in engine.turns(batch):
        lanes = np.flatnonzero((batch["phase"] == flag) & (batch["move"] == UNDECIDED))
        engine.ask(batch, phase)
        if phase.flag == flag and len(lanes) and (found := list(find(engine, batch.take(lanes)))):
            kinds, places, better = map(np.array, zip(*found, strict=True))
            made, obvious = (
                _outcomes(engine, batch.take(lanes[places]), moves)
                for moves in (batch["move"][lanes[places]], better)
            )
            losses = {"points": obvious[0] - made[0], "chance": obvious[1] - made[1]}
            parts.append(pd.DataFrame({"kind": kinds, **losses}))
    return pd.concat(parts) if parts else pd.DataFrame(columns=["kind", "points", "chance"])


def blunders() -> Iterator[Row]:
    """In 1,000 hands, all four seats together. `random` shows that the search finds them."""
    searches = (cs.DirtyClubs(), FOLLOW, _in_last_seat), (cs.Clubs(), MELD, _at_last_meld)
    for rules, flag, find in searches:
        for strategy in ("strong", "random"):
            for kind, cases in _suspects(rules, strategy, flag, find).groupby("kind"):
                loss = cases["chance"]
                margin = Z * loss.std() / len(loss) ** 0.5
                yield {
                    "move": f"{rules.title}: {kind}",
                    "player": strategy,
                    "made": f"{1000 * len(cases) / _HANDS:.1f}",
                    "cost points": f"{1000 * (cases['points'] > 0).sum() / _HANDS:.1f}",
                    "gained points": f"{1000 * (cases['points'] < 0).sum() / _HANDS:.1f}",
                    "chance lost by each": f"{loss.mean():.2%} ±{margin:.2%}",
                }
