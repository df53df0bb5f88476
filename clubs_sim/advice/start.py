"""Where hands start: nothing known, some cards known, or some moves made as well."""

from dataclasses import dataclass
from typing import Any

from clubs_sim.advice.sampler import Sampler
from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.engine import Engine
from clubs_sim.inputs.errors import InputError
from clubs_sim.model.chance import Purpose, seeded
from clubs_sim.model.deal_text import MovesLike, deal_options, set_totals, split_moves
from clubs_sim.model.hand import Hand
from clubs_sim.runs.simulation import Source


@dataclass(frozen=True)
class Start:
    hand: Hand
    options: dict[str, Any]  # how it was asked for, in a standard form

    @classmethod
    def of(cls, hand: Hand, moves: MovesLike | None = None, totals: Any = None) -> "Start":
        options, listed = deal_options(hand), split_moves(moves)
        set_totals(hand, totals)
        if listed:
            hand.begin(str(listed[0]))
            hand.play_all((None, move) for move in listed)
            if hand.over:
                raise InputError("after these moves the hand is over; `replay` scores it")
            options["moves"] = [text for _, text in hand.moves]
        if totals is not None:
            options["totals"] = hand.per_seat("totals")
        return cls(hand, options)

    def source(self, engine: Engine, seed: int) -> Source:
        if self.hand.moves:
            return Sampler(engine, self.hand.state, seed, Purpose.PLAY)
        return Dealer(engine.game, engine.rules, seeded(self.hand.state, seed))
