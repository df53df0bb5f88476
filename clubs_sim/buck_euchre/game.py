"""Buck Euchre, as the typed parts that the rest of the package sees."""

from dataclasses import replace
from typing import cast

import numpy as np

from clubs_sim.buck_euchre import advice
from clubs_sim.buck_euchre.bid_card import calls, page, pocket
from clubs_sim.buck_euchre.encoding import ENCODING
from clubs_sim.buck_euchre.phases import PHASES
from clubs_sim.buck_euchre.players.learning import LEARNING
from clubs_sim.buck_euchre.players.plain import PLAYERS
from clubs_sim.buck_euchre.presentation import PRESENTATION
from clubs_sim.buck_euchre.rules import DECK, BuckEuchre
from clubs_sim.buck_euchre.situation import SITUATING
from clubs_sim.buck_euchre.state import LAYOUT, State
from clubs_sim.buck_euchre.tables import TABULATION
from clubs_sim.dirty_clubs import game
from clubs_sim.dirty_clubs.bid_card.studies import STAYING
from clubs_sim.model.bid_card import Effort, Pocket
from clubs_sim.model.game import Game
from clubs_sim.model.parts import Inference, every_move
from clubs_sim.players.trained import ShippedPlayer

# The parts that are kept as they are read only what both games' rules and states have.
_DIRTY = cast(Game[BuckEuchre, State], game.GAME)

GAME = replace(
    _DIRTY,
    module=__name__,
    layout=LAYOUT,
    deck=replace(_DIRTY.deck, size=lambda _: DECK),
    phases=PHASES,
    has_no_trump=True,
    presentation=PRESENTATION,
    players={**PLAYERS, "strong": ShippedPlayer("strong", LEARNING)},
    encoding=ENCODING,
    learning=LEARNING,
    situation=SITUATING,
    tabulation=TABULATION,
    inference=Inference(
        from_first_move=advice.require_upcard,
        cannot_hold=_DIRTY.inference.cannot_hold,
        said=advice.said,
    ),
    advice=replace(
        _DIRTY.advice,
        candidates=every_move,
        reasons=advice.why,
        hand_points=(0.5, 2.7),
        search_moves=advice.search_moves,
        guesses_per_sample=8,  # most have the wrong discard
    ),
    bid_card=replace(
        _DIRTY.bid_card,
        features=calls.FEATURES,
        features_of=calls.features_of,
        kinds=calls.kinds,
        draw=calls.draw,
        allowed=lambda _rules, _seat: np.ones((1, len(calls.LABELS)), bool),
        moves=calls.moves,
        labels=calls.labels,
        effort=Effort(hands=3_000_000, cost=4),
        parse_bid=calls.parse_bid,
        as_params=calls.as_params,
        decisions={"bid": calls.bid},
        page=page.PAGE,
        pocket=Pocket(
            context=pocket.context,
            is_by_pad=False,
            decisions={"bid": pocket.bid},
            fit=pocket.fit,
            candidates=pocket.candidates,
            studies=[STAYING],
            habits=pocket.habits,
            page=page.pocket_page,
            back=page.back_page,
            tables=["pocket"],
        ),
        rounds=calls.ROUNDS,
        auction=None,
        full=None,
    ),
)
