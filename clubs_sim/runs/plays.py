"""Playing a batch so that each card played to a trick becomes a row."""

from collections.abc import Iterator, Sequence

import numpy as np

from clubs_sim.cards.notation import CARD_NAMES
from clubs_sim.engine.batch import Batch
from clubs_sim.engine.engine import Engine
from clubs_sim.model.arrays import Columns, Ints
from clubs_sim.model.hand import Hand
from clubs_sim.model.parts import pile_cards
from clubs_sim.model.phase import Phase
from clubs_sim.model.written_moves import play
from clubs_sim.runs.recording import Move

CARD_LABELS = list(dict.fromkeys(CARD_NAMES))  # the two jokers share one

_FIELDS = "seat", "move", "trick", "beating"


def plays_of(engine: Engine, batch: Batch, moves_so_far: Sequence[Move]) -> Columns:
    """Finish the hands. The rows go deal by deal, in the order of play."""
    turns = [np.empty((1 + len(_FIELDS), 0), np.int64), *_made_before(engine, batch, moves_so_far)]
    for phase in engine.turns(batch):
        engine.ask(batch, phase)
        if _is_play(phase):
            lanes = np.flatnonzero(batch["phase"] == phase.flag)
            turns.append(np.stack([lanes, *(batch[field][lanes] for field in _FIELDS)]))
    engine.finish(batch)
    plays = np.concatenate(turns, axis=1)
    lanes, seats, moves, before, beating = plays[:, plays[0].astype(np.uint16).argsort(stable=True)]

    is_lead = before == 0
    tricks = is_lead.cumsum()  # counted over the whole batch
    earlier = np.concatenate([[0], tricks])[np.searchsorted(lanes, np.arange(batch.size))]
    # Of the cards that were winning when they were played, the last takes the trick.
    ahead, won = np.flatnonzero(is_lead | (moves & beating != 0)), np.zeros(len(lanes), bool)
    won[ahead[np.diff(tricks[ahead], append=-1) != 0]] = True
    cards = np.bitwise_count((moves & -moves) - 1).astype(np.int64)
    return {
        "deal": batch.indexes[lanes],
        "trick": (tricks - earlier[lanes]).astype(np.int16),
        "seat": seats.astype(np.int8),
        "order": (np.bitwise_count(before) + 1).astype(np.int8),
        "card": np.minimum(cards, len(CARD_LABELS) - 1).astype(np.int8),
        "won": won,
        **engine.game.figures.play_columns(batch, lanes, seats, cards),
    }


def _is_play(phase: Phase) -> bool:
    return phase.decision == "play"


def _made_before(engine: Engine, batch: Batch, moves: Sequence[Move]) -> Iterator[Ints]:
    """The plays among the moves that all the hands began with."""
    game, rules, state = engine.game, engine.rules, batch.state(0)
    piles = [pile_cards(state, pile) for pile in game.deck.piles(rules)]
    hand = Hand.dealt(game, rules, piles[: rules.players], *piles[rules.players :])
    hand.begin()
    for move in moves:
        phase, trick, beating = hand.phase, hand.state.trick, hand.state.beating
        play(hand, move)
        if _is_play(phase):
            alike = move[0], hand.history[-1].move, trick, beating
            yield np.stack(np.broadcast_arrays(np.arange(batch.size), *alike))
