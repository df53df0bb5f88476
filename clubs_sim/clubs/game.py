"""Clubs, as the typed parts that the rest of the package sees."""

import numpy as np

from clubs_sim.cards.sets import JOKERS
from clubs_sim.clubs import advice, encoding, reasons, rows, tables, tallies
from clubs_sim.clubs.bid_card import bidding, page, pocket
from clubs_sim.clubs.play import bids, jokers, scoring, turns
from clubs_sim.clubs.play.phases import PHASES
from clubs_sim.clubs.play.state import LAYOUT, State
from clubs_sim.clubs.players import basic, casual, random
from clubs_sim.clubs.players.learning import LEARNING
from clubs_sim.clubs.presentation import PRESENTATION
from clubs_sim.clubs.rules import DECK_SIZE, Clubs
from clubs_sim.clubs.situation import SITUATING
from clubs_sim.model.bid_card import BidCard, CardPage, Effort, Pocket
from clubs_sim.model.encoding import Encoding
from clubs_sim.model.game import Game
from clubs_sim.model.parts import Advising, Deck, Inference, Pile, Scoring, Twins
from clubs_sim.model.tabulation import Tabulation
from clubs_sim.players.scalar import ScalarPlayer, functions_of
from clubs_sim.players.trained import ShippedPlayer


def _piles(rules: Clubs) -> list[Pile]:
    seats = range(1, rules.players + 1)
    return [Pile("dealt", seat, bids.hand_size(rules.players, seat)) for seat in seats]


GAME: Game[Clubs, State] = Game(
    module=__name__,
    layout=LAYOUT,
    deck=Deck(
        size=lambda _: DECK_SIZE,
        piles=_piles,
        twins=Twins(cards=JOKERS, meant=jokers.meant, held=jokers.held, disguise=jokers.disguise),
    ),
    phases=PHASES,
    begin_turn=turns.begin_turn,
    ragged=True,
    scoring=Scoring(
        score_seat=scoring.score_seat,
        note_outcome=scoring.note_outcome,
        points_range=scoring.points_range,
        sides=scoring.sides,
        goal=lambda rules: rules.target,
    ),
    presentation=PRESENTATION,
    players={
        "random": ScalarPlayer("random", functions_of(random, PHASES), edition="1"),
        "basic": ScalarPlayer("basic", functions_of(basic, PHASES), np.zeros(1), edition="1"),
        "casual": ScalarPlayer("casual", functions_of(casual, PHASES), edition="2"),
        "strong": ShippedPlayer("strong", LEARNING),
    },
    encoding=Encoding(
        action_names=encoding.NAMES,
        move_for=encoding.move_for,
        mark_legal=encoding.mark_legal,
        features=encoding.FEATURES,
        disguise=encoding.disguise,
    ),
    learning=LEARNING,
    situation=SITUATING,
    inference=Inference(
        said=advice.said,
        distance=advice.distance,
        move_class=advice.move_class,
    ),
    advice=Advising(
        candidates=advice.for_advice,
        precision=1.0,
        budget=45_000,
        moves_per_seat=14,
        fitted_hands=80_000,
        contract=tables.contract,
        aspects=advice.ASPECTS,
        reasons=reasons.reasons,
        skipped_bid="bid 0P0T1C",
        skipped_bid_counts=False,
        skipped_note="No moves were given, so the earlier seats' bids are taken as unknown.",
        search_moves=advice.search_moves,
        search_samples=advice.search_samples,
        guesses_per_sample=3,
        hand_points=(75.0, 85.0),
    ),
    tabulation=Tabulation(
        axes=tallies.AXES,
        count=tallies.count_hands,
        check=tallies.check,
        tables=tables.tables,
        findings=tables.findings,
        sections=tables.sections,
        columns=rows.columns,
        play_columns=rows.play_columns,
        categories=rows.CATEGORIES,
        dealt=rows.DEALT,
        more_rows={"meld": rows.MELDS},
    ),
    bid_card=BidCard(
        features=bidding.FEATURES,
        features_of=bidding.features_of,
        kinds=bidding.kinds,
        draw=bidding.draw,
        allowed=bidding.allowed,
        moves=bidding.moves,
        labels=bidding.labels,
        outcome=bidding.outcome,
        extra_chance="p_natural_club",
        effort=Effort(hands=900_000, cost=8),
        checks={"hands": 8000, "games": 4800},
        close=1.0,
        doubt=2.0,
        bold=6.0,
        parse_bid=bidding.parse_bid,
        as_params=bidding.as_params,
        decisions={"bid": bidding.bid},
        page=CardPage(
            sections=page.sections,
            notes=page.notes,
            legend=page.legend,
            hand_label=page.hand_label,
            column_label=page.column_label,
            cell=page.cell,
            sheet_notes=None,
        ),
        pocket=Pocket(
            context=pocket.context,
            is_by_pad=False,
            decisions={"bid": pocket.bid},
            fit=pocket.fit,
            candidates=pocket.candidates,
            studies=[pocket.FIGURES],
            habits=None,
            page=page.pocket_page,
            back=page.back_page,
            tables=["pocket"],
        ),
        auction=None,  # no bid has to be beaten, so a row averages over the earlier seats' bids
        full=None,
    ),
)
