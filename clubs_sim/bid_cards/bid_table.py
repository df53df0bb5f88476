"""`bid_table`: what to bid with any hand."""

from msgspec import structs

from clubs_sim.advice.adviser import parse_objective
from clubs_sim.bid_cards.checks import card_checks
from clubs_sim.bid_cards.every_hand import full_table
from clubs_sim.bid_cards.making import bid_card, studied
from clubs_sim.bid_cards.result import BidTable, BidTableHeading
from clubs_sim.bid_cards.seats import seats_at
from clubs_sim.games import game_of
from clubs_sim.inputs.errors import InputError, argument, keeping
from clubs_sim.inputs.numbers import parse_count, parse_seed, parse_switch
from clubs_sim.jobs.chunks import ExecutorLike, Workers
from clubs_sim.jobs.progress import ProgressLike, reporting
from clubs_sim.matches.win_chances import BETWEEN_EQUALS
from clubs_sim.model.deal_text import TotalsLike, parse_totals
from clubs_sim.model.options import Rules
from clubs_sim.storage.played import lineup_of
from clubs_sim.strategies.seating import quick_players_for, sources_of
from clubs_sim.strategies.strategy import DEFAULT, Strategies

MAX_CARD_HANDS, MAX_FULL_HANDS = 10**9, 10**10  # beyond, one task's samples would not fit in memory


def bid_table(
    rules: Rules,
    *,
    strategies: Strategies = DEFAULT,
    opponents: Strategies | None = None,
    objective: str = "win",
    totals: TotalsLike | None = None,
    full: bool = False,
    hands: int | float | str | None = None,
    seed: int | str | None = None,
    threads: int | str | None = None,
    executor: ExecutorLike | None = None,
    progress: ProgressLike = None,
) -> BidTable:
    """Work out what to bid with each kind of hand, in each seat.

    Hands are sorted into kinds by a few counts, such as trumps, bauers and side aces. Each bid is
    then played out many times, with the bidder playing its cards as "strong" does. That gives a
    detailed card, and a pocket card that is short enough to use at the table.

    Parameters
    ----------
    rules : DirtyClubs, BuckEuchre or Clubs
        The game and its options.
    strategies : strategy or list of them, default "strong"
        How the other seats play. As for `simulate`, but "search" is too slow here.
    opponents : strategy, optional
        Another name for `strategies`, as `advise` has it.
    objective : "win" or "points", default "win"
        What the best bid is best at: winning the game, or scoring in this hand.
    totals : list of int, optional
        Make the card for this score pad: each seat's total, from seat 1. Without them, it is for
        the first hand of a game.
    full : bool, default False
        Work out each single hand too, not only each kind. This takes far longer, and is only for
        Dirty Clubs.
    hands : int, float or str, optional
        Roughly how many hands to play out. More give surer bids; the default depends on the game.
    seed : int, optional
        The same seed gives the same result. Without one, a fresh seed is drawn and reported.
    threads : int, optional
        How many processor cores to use; by default, all. It does not change the result.
    executor : concurrent.futures.Executor or Dask Client, optional
        Other processes or machines to do the work. It does not change the result.
    progress : bool or function, optional
        True shows a progress bar. A function is called as `progress(done, total)` from time to
        time.

    Returns
    -------
    BidTable
        Look a hand up in it, print it, or let it play as a strategy.

    Raises
    ------
    Interrupted
        On Ctrl-C while it makes a full table. Its `partial` has the two cards.

    Examples
    --------
    >>> card = cs.bid_table(cs.DirtyClubs(players=3), hands=2000, seed=1, strategies="basic")
    >>> card.lookup("JH JD AH KH QH", seat=1)["trump"]
    'H'
    >>> card.save("card.csv")
    """
    game, workers, seed = game_of(rules), Workers.of(threads, executor), parse_seed(seed)
    card, full = game.bid_card, full is not None and parse_switch(full, "full")
    if full and card.full is None:
        raise InputError(
            f"{rules.title} has too many hands for {argument('full', True)}; leave it out"
        )
    usual = (card.full if full and card.full else card).effort.hands
    budget = parse_count(
        usual if hands is None else hands, "hands", high=MAX_FULL_HANDS if full else MAX_CARD_HANDS
    )
    objective, pad = parse_objective(objective), parse_totals(game, rules, totals)
    if opponents is not None and strategies != DEFAULT:
        raise InputError(
            f"here {argument('opponents')} is another name for {argument('strategies')}; give one"
        )
    strategies = strategies if opponents is None else opponents
    players = quick_players_for(game, rules, strategies)

    card_hands = min(card.effort.hands, budget) if full else budget
    effort = card_hands / card.effort.hands
    with reporting(progress, "playing out bids") as report:
        seats = seats_at(game, rules, players, pad, objective == "win", seed, workers)
        tables = studied(seats, bid_card(seats, card_hands, workers, report), effort, workers)
        tables |= card_checks(seats, tables, effort, workers)
        notes = seats[0].chances.caveats
        if set(players) != {game.strong}:
            notes.append(BETWEEN_EQUALS)
        heading = BidTableHeading(
            **lineup_of(rules, players, sources_of(strategies)),
            seed=seed,
            full=full,
            hands=budget,
            objective=objective,
            totals=pad,
            notes=notes,
        )
        if not full:
            return BidTable(heading, tables)
        cards_only = structs.replace(heading, full=False, hands=card_hands, partial=True)
        with keeping(lambda: BidTable(cards_only, tables)):
            every = full_table(seats, budget, tables["bids"], workers, report)
    return BidTable(heading, tables | {"bids": every, "card": tables["bids"]})


def table_names(rules: Rules, full: bool) -> list[str]:
    pocket = game_of(rules).bid_card.pocket
    studied = [name for study in pocket.studies if study.hands(rules) for name in study.adds]
    return ["bids", *pocket.tables, *studied, "checks", "wins", *(["card"] if full else [])]
