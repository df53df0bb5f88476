"""`sample`: the hands themselves, as rows."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from clubs_sim.engine.batch import BATCH_HANDS, batches
from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.engine import Engine
from clubs_sim.games import game_of
from clubs_sim.hidden_cards.conditions import WhereLike
from clubs_sim.inputs.errors import InputError, argument
from clubs_sim.inputs.numbers import parse_count, parse_seed
from clubs_sim.jobs.chunks import Workers
from clubs_sim.model.arrays import Columns
from clubs_sim.model.deal_text import DealLike, parse_deal
from clubs_sim.model.options import Rules
from clubs_sim.model.written_moves import MovesLike
from clubs_sim.simulation.deal_reading import DealsLike
from clubs_sim.simulation.games import DEFAULT_MAX_HANDS, MAX_GAME_HANDS, rows_of_games
from clubs_sim.simulation.rows import as_frame, kind_of_rows
from clubs_sim.simulation.start import Start, StartOptions
from clubs_sim.strategies.seating import players_for, warn_of_other_rules
from clubs_sim.strategies.strategy import DEFAULT, Strategies

_MOST_BY_SEATS, _MOST_BY_MOVES = 5 * 10**7, 10**7  # hands, in up to 20 GB
_PLAYED_AT_ONCE = 4096
_HANDS_IN_A_GAME = 10  # or so


def sample_chunks(
    rules: Rules,
    hands: int | float | str | None = None,
    *,
    chunk_hands: int | float | str = 10**6,
    per: str = "seat",
    seed: int | None = None,
    strategies: Strategies = DEFAULT,
    deal: DealLike | None = None,
    upcard: str | None = None,
    moves: MovesLike | None = None,
    impose: MovesLike | None = None,
    where: WhereLike | None = None,
    deals: DealsLike | None = None,
    repeats: int | float | str = 1,
    games: int | float | str | None = None,
    max_hands: int = DEFAULT_MAX_HANDS,
    first_hand: int = 0,
    threads: int | None = None,
) -> Iterator[pd.DataFrame]:
    """Give the rows of `sample` a piece at a time, for more hands than fit in memory.

    Parameters
    ----------
    rules : DirtyClubs, BuckEuchre or Clubs
        The game and its options.
    hands : int, float or str, optional
        How many hands to play in all. By default a million, or all `deals`.
    chunk_hands : int, float or str, default 1,000,000
        How many hands go into each piece; with `games`, a tenth as many whole games.
    per, seed, strategies, deal, upcard, moves, impose, where, deals, repeats : optional
        As for `sample`.
    games, max_hands, first_hand, threads : optional
        As for `sample`.

    Returns
    -------
    iterator of pandas.DataFrame
        The pieces in order, with the columns of `sample`. Each is played when you ask for it.

    Examples
    --------
    >>> pieces = cs.sample_chunks(cs.DirtyClubs(), 250, chunk_hands=100, strategies="basic")
    >>> [rows.deal.nunique() for rows in pieces]
    [100, 100, 50]
    """
    known = parse_deal(game_of(rules), rules, deal, upcard)
    start = Start.of(known, moves, None, impose, where, deals, repeats)
    sizes = _Sizes(hands, 10**6, games, max_hands, first_hand, chunk_hands)
    return _pieces(start, per, sizes, seed, strategies, threads)


def sample(
    rules: Rules,
    hands: int | float | str | None = None,
    *,
    per: str = "seat",
    seed: int | None = None,
    strategies: Strategies = DEFAULT,
    deal: DealLike | None = None,
    upcard: str | None = None,
    moves: MovesLike | None = None,
    impose: MovesLike | None = None,
    where: WhereLike | None = None,
    deals: DealsLike | None = None,
    repeats: int | float | str = 1,
    games: int | float | str | None = None,
    max_hands: int = DEFAULT_MAX_HANDS,
    first_hand: int = 0,
    threads: int | None = None,
) -> pd.DataFrame:
    """Play many hands, and give a row for each deal and seat, each card played or each meld.

    These are the very hands that `simulate` counts for the same arguments. Use them for a question
    that its tables do not answer.

    Parameters
    ----------
    rules : DirtyClubs, BuckEuchre or Clubs
        The game and its options.
    hands : int, float or str, optional
        How many hands to play: by default 100,000, or all `deals`. The most is 50 million by seats,
        and else 10 million. For more, see `sample_chunks`.
    per : "seat", "play" or "meld", default "seat"
        What a row stands for: a seat in one deal, a card that was played to a trick, or in Clubs a
        meld at the end of a hand.
    seed : int, optional
        The same seed gives the same rows. Without one, a fresh seed is drawn; `rows.attrs["seed"]`
        has it.
    strategies : strategy or list of them, default "strong"
        One for all seats, or one for each seat from seat 1. A strategy is "random", "basic",
        "casual", "strong", "search", a `Strategy`, a `BidTable`, or a file such as
        "mine.py:counter" or "card.csv".
    deal : str or list, optional
        Cards that every deal must have, seat by seat with / between. A ? stands for the rest of a
        seat's cards, which are dealt at random: "JH JD ? / ? / ? / ?".
    upcard : str, optional
        The card turned up, such as "9D". Without it, any may be; moves in Buck Euchre need it.
    moves : str or list of str, optional
        Only the hands in which these players would have begun so, such as "pass, bid 2". A seat
        whose cards are all given may do anything. Moves that they hardly ever make are refused.
    impose : str or list of str, optional
        Moves that are made whatever the cards, after any `moves`. They tell nothing about the
        cards, except that they were legal.
    where : str or function, optional
        Only the hands whose deal passes. Text has a seat and comparisons of its dealt columns:
        "1: fours >= 1, jokers = 0; 2: jokers = 2". A function gets a frame of deals, with card sets
        in `cards_1`, `cards_2`, ... and `upcard`, and gives True or False for each row.
    deals : DataFrame, list of str, or path, optional
        The deals to play: such a frame, the rows of a `sample`, texts as for `deal`, or a file. Any
        whose given cards rule out `where` or the moves are left out.
    repeats : int, default 1
        How often each of the `deals` is played. Cards that are not given are dealt afresh.
    games : int, float or str, optional
        Play so many whole games, in place of single hands. Player 1 begins each in seat 1, and a
        list of `strategies` is by player.
    max_hands : int, default 500
        A game that nobody has won after so many hands is given up.
    first_hand : int, default 0
        The number of the first deal, or of the first game.
    threads : int, optional
        How many processor cores to use; by default, all. It does not change the result.

    Returns
    -------
    pandas.DataFrame
        All games have `deal` (its number), `seat`, `cards` (as dealt), `bid`, `tricks`, `score` (as
        on the score pad) and `points` (the score, signed so that more is better; with partners, the
        side's). `cs.cards.text(rows)` shows the cards as text.

        Dirty Clubs adds the `jacks` and `aces` dealt, the `best_suit` and its `best_trumps`;
        `upcard`, `role`, `to_beat`, `winning_bid`, `trump` and `made` (missing for all but the
        bidder); and how many `trumps`, `bauers` and `side_aces` the seat was dealt.

        Clubs adds the `fours`, `threes`, `pairs` and `wilds` dealt, and of those the `twos` and
        `jokers`; the `melds`, `pairs_laid`, `tresses_laid` and `clubs_laid`; `natural_club`, `out`,
        `contract` and `stalled`; and `meld_points`, `out_bonus`, `contract_bonus` and `penalty`,
        which add up to the score.

        By plays, the columns are `deal`, `trick` (from 1), `seat`, `order` (1 for the lead), `card`
        (such as "JH"), `won` (whether it took the trick) and `kind`. That is the card's rank in
        Clubs ("ace", "joker"), and its place in Dirty Clubs ("left bauer", "side ace"), which also
        has the seat's `role` and `trump`.

        By melds, they are `deal`, `seat`, `rank`, `kind`, `size`, `wilds`, `trick` (after which it
        was first laid), `worth`, and `value` (its worth, or 0 if it is beyond the bid).

        With `deals`, `deal` is the place in that list, and `repeat` counts its plays from 0. With
        `games`, rows also have `game`, `hand` (from 1), `player`, `total` (before the hand) and
        `won_game`.

    Examples
    --------
    >>> rows = cs.sample(cs.DirtyClubs(), 1000, seed=1, strategies="basic")
    >>> len(rows)
    4000
    >>> float(rows.query("bauers == 2").tricks.mean().round(1))
    3.4

    How often does a side ace win the first trick?

    >>> plays = cs.sample(cs.DirtyClubs(), 1000, per="play", seed=1, strategies="basic")
    >>> float(plays.query("trick == 1 and kind == 'side ace'").won.mean().round(1))
    0.5
    """
    known = parse_deal(game_of(rules), rules, deal, upcard)
    start = Start.of(known, moves, None, impose, where, deals, repeats)
    sizes = _Sizes(hands, 10**5, games, max_hands, first_hand)
    return next(_pieces(start, per, sizes, seed, strategies, threads))


class _Sizes(NamedTuple):
    """As the user gave them."""

    hands: object
    usual_hands: int
    games: object
    max_hands: object
    first: object
    chunk_hands: object = ...  # all in one piece


def _pieces(
    start: Start, per: object, sizes: _Sizes, seed: object, strategies: Strategies, threads: object
) -> Iterator[pd.DataFrame]:
    game, rules = start.hand.game, start.hand.rules
    kind, workers, seed = kind_of_rows(game, per), Workers.of(threads), parse_seed(seed)
    first = parse_count(sizes.first, "the first hand", low=0)
    max_hands = parse_count(sizes.max_hands, "max_hands", high=MAX_GAME_HANDS)
    is_of_games, most = sizes.games is not None, _MOST_BY_MOVES if kind else _MOST_BY_SEATS
    if is_of_games and (sizes.hands is not None or start.options != StartOptions()):
        raise InputError(
            f"{argument('games')} plays whole games on fresh deals; "
            f"leave out {argument('hands')} and all that chooses them"
        )
    if is_of_games:
        count, unit, hands_in_one = parse_count(sizes.games, "games"), "games", _HANDS_IN_A_GAME
    else:
        count, unit, hands_in_one = start.hands(sizes.hands, first, sizes.usual_hands), "hands", 1
    if sizes.chunk_hands is not ...:
        size = -(-parse_count(sizes.chunk_hands, "chunk_hands", high=most) // hands_in_one)
    elif (size := count) * hands_in_one > most:
        most //= hands_in_one
        raise InputError(f"one sample holds {most:,} {unit} at most; use sample_chunks")
    players = players_for(game, rules, strategies)
    warn_of_other_rules(players, rules, depth=2)
    if is_of_games:
        engine, dealer = Engine(game, rules, players), Dealer.fresh(game, rules, seed)
        work = partial(rows_of_games, engine, dealer, kind, max_hands)
    else:
        work = partial(start.simulation(players, seed, count).rows, kind)
    at_once = _PLAYED_AT_ONCE if kind or is_of_games else BATCH_HANDS
    if start.condition:  # which may be so rare that a few hands are worth sharing out
        at_once = min(at_once, -(-size // workers.threads))

    def frames() -> Iterator[pd.DataFrame]:
        rows = 0
        for begun, length in batches(first, count, size):
            parts = workers.map(work, batches(begun, length, at_once))
            columns = _joined(parts, None if kind or is_of_games else length * rules.players)
            frame = as_frame(game, kind, columns)
            frame.index += rows
            frame.attrs["seed"], rows = seed, rows + len(frame)
            yield frame

    return frames()


def _joined(parts: Iterable[Columns], rows: int | None) -> Columns:
    """If the number of rows is known, they are never in memory twice."""
    if rows is None:
        parts = list(parts)
        return {name: np.concatenate([part.pop(name) for part in parts]) for name in list(parts[0])}
    columns: Columns = {}
    row = 0
    for part in parts:
        columns = columns or {name: np.empty(rows, values.dtype) for name, values in part.items()}
        for name, values in part.items():
            columns[name][row : row + len(values)] = values
        row += len(part["seat"])
    return columns
