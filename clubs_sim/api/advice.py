"""`advise`: what each move is worth, from what one seat knows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from clubs_sim.advice import ranking
from clubs_sim.advice.start import Start
from clubs_sim.api.position import Position, usual_move
from clubs_sim.cards.notation import CardsLike, cards_text
from clubs_sim.display.advice import advice_findings, advice_sections
from clubs_sim.display.page import Page
from clubs_sim.engine.engine import Engine
from clubs_sim.games import game_of
from clubs_sim.inputs.errors import InputError
from clubs_sim.inputs.numbers import parse_count, parse_seed
from clubs_sim.model.deal_text import DealLike, MovesLike, deal_options, parse_deal, seat_number
from clubs_sim.model.hand import Hand
from clubs_sim.model.options import Rules
from clubs_sim.model.views import as_known_to_mover
from clubs_sim.results.result import Result
from clubs_sim.runs.chunks import Workers
from clubs_sim.strategies.lookup import quick_players_for, strategy_facts
from clubs_sim.strategies.strategy import DEFAULT, Strategies

MAX_SAMPLES = 10**7


@dataclass(eq=False, repr=False, kw_only=True)
class Advice(Result):
    _kind = "advice"
    _command_name = "advise"

    def _options(self) -> dict[str, Any]:
        return {
            **self._facts["start"],
            "seat": self._facts["seat"],
            "samples": self._facts["samples"],
        }

    def _page(self) -> Page:
        facts, summary = self._facts, game_of(self.rules).part("summary")
        return Page(
            self._title(f"seat {facts['seat']} holds {facts['cards']}"),
            f"{facts['effective_samples']:,} effective samples; {self._played_by()}",
            advice_findings(self.tables, summary.DIGITS, summary.POINTS),
            advice_sections(self.tables, summary.DIGITS, summary.POINTS),
            facts["notes"],
        )


def _known_to_mover(position: Position) -> Start:
    full = position._in_play()
    hand = Hand(full.game, full.rules, as_known_to_mover(full.state))
    hand.moves = full.moves
    hand.state.index_low = hand.state.index_high = 0
    own = Hand(full.game, full.rules, hand.copy().state)
    own.state.dealt = [
        cards * (seat == hand.state.seat) for seat, cards in enumerate(hand.state.dealt)
    ]
    options = deal_options(own) | {"moves": [text for _, text in hand.moves]}
    return Start(
        hand, options | ({"totals": hand.per_seat("totals")} if hand.state.in_game else {})
    )


def _to_first_turn(hand: Hand, seat: int) -> tuple[Hand, Hand, list[str]]:
    """With no moves given: where rollouts start, the seat's first turn, and what was assumed."""
    choices = hand.game.part("choices")
    hand.begin()
    turn = hand.copy()
    if seat > 1 and turn.phase.shows_cards:
        raise InputError(
            f"there is no auction, and seat 1 leads; give the moves before seat {seat}'s"
        )
    while turn.state.seat != seat:
        turn.play(choices.SKIPPED_BID)
    return turn if choices.SKIPPED_BIDS_ARE_MADE else hand, turn, [choices.ASSUMED] * (seat > 1)


def advise(
    rules: Rules | Position,
    hand: CardsLike | None = None,
    seat: int | str | None = None,
    *,
    upcard: str | None = None,
    moves: MovesLike | None = None,
    totals: str | Sequence[int] | None = None,
    deal: DealLike | None = None,
    strategies: Strategies = DEFAULT,
    samples: int | float | str | None = None,
    seed: int | None = None,
    threads: int | None = None,
) -> Result:
    """Rank a seat's moves by expected points or, given `totals`, by the chance to win the game.

    Give the rules, with the seat's cards as dealt and all moves so far; or give a `Position`, of
    which only what its mover knows is used. Every seat is assumed to go on as `strategies` does.
    """
    notes: list[str] = []
    if isinstance(rules, Position):
        if any(given is not None for given in (hand, seat, upcard, moves, deal)):
            raise InputError("a Position already has its cards, seat and moves; leave those out")
        start = _known_to_mover(rules)
        if totals is not None:
            start = Start(
                start.hand,
                start.options | {"totals": Start.of(start.hand, None, totals).options["totals"]},
            )
        origin = turn = start.hand
    else:
        start = Start.of(parse_deal(game_of(rules), rules, deal, upcard, hand, seat), moves, totals)
        origin = turn = start.hand
        if not origin.moves:
            origin, turn, notes = _to_first_turn(
                origin, 1 if seat is None else seat_number(rules, seat)
            )
        if seat is not None and seat_number(rules, seat) != turn.state.seat:
            raise InputError(
                f"after these moves it is for seat {turn.state.seat} to {turn.phase.decision}, "
                f"not for seat {seat}"
            )
    return _advice(
        start, origin, turn, notes, strategies, samples, parse_seed(seed), Workers.of(threads)
    )


def _advice(
    start: Start,
    origin: Hand,
    turn: Hand,
    notes: list[str],
    strategies: Strategies,
    samples: object,
    seed: int,
    workers: Workers,
) -> Advice:
    game, rules, seat = turn.game, turn.rules, int(turn.state.seat)
    if turn.unknown_in(seat):
        raise InputError(
            f"advice needs all the cards that seat {seat} was dealt: give --hand and --seat"
        )
    count = None if samples is None else parse_count(samples, "samples", low=2, high=MAX_SAMPLES)
    players = quick_players_for(game, rules, strategies)
    engine = Engine(game, rules, players)
    usual = usual_move(engine, turn) if game.part("choices").SHORTLISTS else None
    candidates, note = game.part("choices").plans(turn, turn.phase, usual)
    labels, plans = zip(*candidates, strict=True)
    outcomes, sampler = ranking.advise(
        engine, origin.state, seat, list(plans), seed, count, workers
    )
    tables = ranking.advice_tables(
        pd.DataFrame(labels), outcomes, game.points_range(rules), bool(turn.state.in_game)
    )

    notes = notes + [note] * bool(note)
    for pile in game.piles(rules)[rules.players :]:
        if not getattr(turn.state, pile.field):
            notes.append(f"No {pile.field} was given, so the figures average over those that fit.")
    if turn.state.in_game and not tables["moves"]["p_win"].any():
        notes.append("No game was won within the limit of hands, so points decide.")
    if sampler.tolerance:
        notes.append(
            "The assumed players seldom or never bid like this, so near fits were used too."
        )
    facts = strategy_facts(players, strategies) | {
        "seat": seat,
        "cards": cards_text(turn.state.hand),
        "start": start.options,
        "samples": count,
        "effective_samples": int(tables["moves"]["samples"].max()),
        "share_of_deals_that_fit": sampler.accepted,
        "notes": notes,
    }
    names = [player.name for player in players]
    return Advice(rules=rules, seed=seed, strategies=names, _facts=facts, _stored=tables)
