"""`advise`: what each move is worth, from what one seat knows."""

from typing import cast

from clubs_sim.advice.adviser import Adviser, parse_objective
from clubs_sim.advice.result import Advice, AdviceHeading
from clubs_sim.advice.situation import Situation
from clubs_sim.cards.notation import CardsLike, cards_text
from clubs_sim.display.page import Row
from clubs_sim.games import game_of
from clubs_sim.inputs.errors import InputError, argument
from clubs_sim.inputs.numbers import parse_count, parse_seed
from clubs_sim.jobs.chunks import Workers
from clubs_sim.model.deal_text import DealLike, TotalsLike, parse_deal, seat_number
from clubs_sim.model.hand import Hand
from clubs_sim.model.options import Rules
from clubs_sim.model.written_moves import MovesLike
from clubs_sim.records.position import Position
from clubs_sim.simulation.start import Start, StartOptions, to_first_turn
from clubs_sim.storage.played import lineup_of
from clubs_sim.storage.result import Result
from clubs_sim.strategies.seating import quick_players_for, sources_of, with_opponents
from clubs_sim.strategies.strategy import DEFAULT, Strategies

MAX_SAMPLES = 10**7


def advise(
    rules: Rules | Position | Situation,
    hand: CardsLike | None = None,
    seat: int | str | None = None,
    *,
    upcard: str | None = None,
    moves: MovesLike | None = None,
    totals: TotalsLike | None = None,
    deal: DealLike | None = None,
    strategies: Strategies = DEFAULT,
    opponents: Strategies | None = None,
    objective: str = "win",
    samples: int | float | str | None = None,
    seed: int | str | None = None,
    threads: int | str | None = None,
) -> Result:
    """Rank the moves that a seat could make, using only what that seat knows.

    The cards that it cannot see are dealt many times, in ways that fit the moves so far, and each
    move is played out. Moves are ranked by the chance of winning the game. They are then played out
    against "casual" too, to see whether the advice holds against amateurs.

    Parameters
    ----------
    rules : DirtyClubs, BuckEuchre, Clubs, Situation or Position
        The game and its options. Or a `Situation`, for the table as it stands; or a `Position`, to
        advise the seat that is to move in it. With those, leave out `hand`, `seat`, `upcard`,
        `moves` and `deal`.
    hand : str or list of str, optional
        The seat's cards as dealt, with any that it has since played: "JH JD AH 9C 7S".
    seat : int or "dealer", optional
        Whose hand it is, from 1 on the dealer's left.
    upcard : str, optional
        The card turned up, such as "9D". Without it, any may be; moves in Buck Euchre need it.
    moves : str or list of str, optional
        All the moves so far, by all seats, such as "pass, bid 2". Without them, the advice is for
        the seat's first turn.
    totals : list of int, optional
        Each seat's total on the score pad before this hand, from seat 1. Without them, the hand is
        the first of a game.
    deal : str or list, optional
        Cards that other seats are known to hold, with ? for the rest: "AS ? / ? / ? / ?".
    strategies : strategy or list of them, default "strong"
        How the seats are assumed to have played, and to go on. As for `simulate`, but "search" is
        too slow here.
    opponents : strategy or list of them, optional
        How the other seats play, if not as `strategies` says: one for all, or one each, clockwise
        from the seat's left.
    objective : "win" or "points", default "win"
        What the best move is best at: winning the game, or scoring in this hand.
    samples : int, float or str, optional
        How many times the best moves are played out. By default, about as often as it takes to tell
        them apart.
    seed : int, optional
        The same seed gives the same result. Without one, a fresh seed is drawn and reported.
    threads : int, optional
        How many processor cores to use; by default, all. It does not change the result.

    Returns
    -------
    Result
        Its table `moves` has a row for each move, the best first. Its table `tricks` has the chance
        of each number of tricks after each move, and `casual` is like `moves` for a hand against
        "casual".

    Examples
    --------
    >>> advice = cs.advise(cs.DirtyClubs(), "JH JD AH KH QH", seat="dealer", upcard="9D",
    ...                    moves="pass, bid 2, pass", samples=100, seed=1, strategies="basic")
    >>> best = advice.tables["moves"].iloc[0]
    >>> best["trump"], float(best["points"])
    ('H', 5.0)
    """
    notes: list[str] = []
    facts: dict[str, str] = {}
    if isinstance(rules, Situation):
        if any(given is not None for given in (hand, seat, upcard, moves, deal, totals)):
            raise InputError("a Situation has its own cards, seat and totals; give them there")
        origin = turn = cast(Hand, rules._hand)
        notes, facts = rules._notes, rules._facts
        start = Start(turn, StartOptions(totals=turn.per_seat("totals") * turn.state.in_game))
    elif isinstance(rules, Position):
        if any(given is not None for given in (hand, seat, upcard, moves, deal)):
            raise InputError("a Position already has its cards, seat and moves; leave those out")
        start = Start.known_to_mover(rules._in_play(), totals)
        origin = turn = start.hand
    else:
        start = Start.of(parse_deal(game_of(rules), rules, deal, upcard, hand, seat), moves, totals)
        origin = turn = start.hand
        if seat is not None and seat_number(rules, seat) != turn.state.seat:
            turn.discard_unseen()
        if not origin.moves:
            origin, turn, notes = to_first_turn(
                origin, 1 if seat is None else seat_number(rules, seat)
            )
        if seat is not None and seat_number(rules, seat) != turn.state.seat:
            raise InputError(
                f"after these moves it is for seat {turn.state.seat} to {turn.phase.decision}, "
                f"not for seat {seat}"
            )
    count = None if samples is None else parse_count(samples, "samples", low=2, high=MAX_SAMPLES)
    if opponents is not None:
        strategies = with_opponents(turn.rules, strategies, opponents, turn.state.seat)
    players = quick_players_for(turn.game, turn.rules, strategies)
    how = parse_objective(objective), parse_seed(seed), Workers.of(threads), count
    return _advice(
        Adviser(players, *how),
        lineup_of(turn.rules, players, sources_of(strategies)),
        start,
        origin,
        turn,
        notes,
        facts,
    )


def _advice(
    adviser: Adviser,
    lineup: Row,
    start: Start,
    origin: Hand,
    turn: Hand,
    notes: list[str],
    facts: dict[str, str],
) -> Advice:
    game, rules, seat = turn.game, turn.rules, int(turn.state.seat)
    if turn.unknown_in(seat):
        raise InputError(
            f"advice needs all the cards that seat {seat} was dealt: "
            f"give {argument('hand')} and {argument('seat')}"
        )
    advised = adviser.advise(origin, turn)
    notes = notes + advised.notes
    for pile in game.deck.piles(rules)[rules.players :]:
        if not getattr(turn.state, pile.field):
            notes.append(f"No {pile.field} was given, so the figures average over those that fit.")
    heading = AdviceHeading(
        **lineup,
        seed=adviser.seed,
        seat=seat,
        cards=cards_text(turn.state.hand),
        start=start.options,
        situation=facts,
        samples=adviser.samples,
        share_of_deals_that_fit=advised.kept,
        notes=notes,
        objective=adviser.objective,
        findings=advised.findings,
        decided=advised.is_decided,
    )
    return Advice(heading, advised.tables)
