"""Dirty Clubs, as the typed parts that the rest of the package sees."""

import numpy as np

from clubs_sim.dirty_clubs import advice, encoding, reasons, rows, tables, tallies
from clubs_sim.dirty_clubs.bid_card import bidding, full_table, holder, page, pocket, studies
from clubs_sim.dirty_clubs.play import scoring, tricks
from clubs_sim.dirty_clubs.play.phases import PHASES
from clubs_sim.dirty_clubs.play.state import LAYOUT, State
from clubs_sim.dirty_clubs.players import basic, casual, random
from clubs_sim.dirty_clubs.players.learning import LEARNING
from clubs_sim.dirty_clubs.presentation import PRESENTATION
from clubs_sim.dirty_clubs.rules import HAND_SIZE, DirtyClubs
from clubs_sim.dirty_clubs.situation import SITUATING
from clubs_sim.dirty_clubs.solver import best_line
from clubs_sim.model.bid_card import Auction, BidCard, CardPage, Effort, FullTable, Pocket
from clubs_sim.model.encoding import Encoding
from clubs_sim.model.game import Game
from clubs_sim.model.parts import Advising, Deck, Inference, Pile, Scoring
from clubs_sim.model.tabulation import Tabulation
from clubs_sim.players.scalar import ScalarPlayer, functions_of
from clubs_sim.players.trained import ShippedPlayer


def _piles(rules: DirtyClubs) -> list[Pile]:
    """D2."""
    hands = [Pile("dealt", seat, HAND_SIZE) for seat in range(1, rules.players + 1)]
    return [*hands, Pile("upcard", 0, 1)]


GAME: Game[DirtyClubs, State] = Game(
    module=__name__,
    layout=LAYOUT,
    deck=Deck(size=lambda rules: rules.deck, piles=_piles),
    phases=PHASES,
    begin_turn=tricks.begin_turn,
    scoring=Scoring(
        score_seat=scoring.score_seat,
        note_outcome=scoring.note_outcome,
        points_range=scoring.points_range,
        sign=-1,
        first_total=lambda rules: rules.start_score,
        goal=lambda rules: rules.start_score,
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
        from_first_move=advice.from_first_move,
        cannot_hold=advice.cannot_hold,
        said=advice.said,
        distance=advice.distance,
    ),
    advice=Advising(
        candidates=advice.for_advice,
        contract=tables.contract,
        aspects=advice.ASPECTS,
        reasons=reasons.reasons,
        skipped_bid="pass",
        skipped_note="No moves were given, so the earlier seats are taken to have passed.",
        search_moves=advice.search_moves,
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
        extra_chance="p_bidder",
        effort=Effort(hands=3_000_000, cost=11),
        checks={"hands": 40_000, "games": 16_000},
        close=0.03,
        doubt=1.0,
        bold=0.3,
        parse_bid=bidding.parse_bid,
        as_params=bidding.as_params,
        decisions={"bid": bidding.bid, "trump": bidding.trump},
        page=CardPage(
            sections=page.sections,
            notes=page.notes,
            legend=page.legend,
            hand_label=page.hand_label,
            column_label=page.column_label,
            cell=page.cell,
            sheet_notes=page.sheet_notes,
        ),
        pocket=Pocket(
            context=pocket.context,
            is_by_pad=True,
            decisions={"bid": pocket.bid, "trump": bidding.trump},
            fit=pocket.fit,
            candidates=pocket.candidates,
            studies=[studies.UPCARD, studies.STAYING],
            habits=studies.habits,
            holder=holder.holder,
            variants=bidding.variants,
            page=page.pocket_page,
            back=page.back_page,
            tables=["pocket", "openings"],
        ),
        auction=Auction(
            is_held=bidding.is_held,
            to_beat=bidding.to_beat,
            deals_for=bidding.deals_for,
            timid=bidding.timid,
            suit=bidding.best_suit,
        ),
        full=FullTable(
            effort=Effort(hands=450_000_000, cost=7),
            hands=full_table.folded_hands,
            shortlist=full_table.shortlist,
            from_card=full_table.from_card,
            labels=full_table.labels,
            finished=full_table.finished,
            rows_for=full_table.rows_for,
            first_gap=full_table.first_gap,
            as_params=full_table.as_params,
            decisions={"bid": full_table.bid, "trump": full_table.trump},
        ),
    ),
    solver=best_line,
)
