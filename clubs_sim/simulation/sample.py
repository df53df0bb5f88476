"""`sample`: the hands themselves, one row for each seat or for each card played."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from clubs_sim.engine.batch import batches
from clubs_sim.games import game_of
from clubs_sim.inputs.errors import InputError, one_of
from clubs_sim.inputs.numbers import parse_count, parse_seed
from clubs_sim.jobs.chunks import Workers
from clubs_sim.model.arrays import Columns
from clubs_sim.model.deal_text import DealLike, parse_deal
from clubs_sim.model.options import Rules
from clubs_sim.model.written_moves import MovesLike
from clubs_sim.simulation.hands import as_frame
from clubs_sim.simulation.start import Start
from clubs_sim.strategies.seating import players_for, warn_of_other_rules
from clubs_sim.strategies.strategy import DEFAULT, Strategies

MAX_SAMPLE_HANDS = {"seat": 5 * 10**7, "play": 10**7}  # about 10 GB

_PLAYED_AT_ONCE = 4096


def sample_chunks(
    rules: Rules,
    hands: int | float | str = 10**6,
    *,
    chunk_hands: int | float | str = 10**6,
    per: str = "seat",
    seed: int | None = None,
    strategies: Strategies = DEFAULT,
    deal: DealLike | None = None,
    upcard: str | None = None,
    moves: MovesLike | None = None,
    impose: MovesLike | None = None,
    first_hand: int = 0,
    threads: int | None = None,
) -> Iterator[pd.DataFrame]:
    """Give the rows of `sample` a piece at a time, for more hands than fit in memory.

    Parameters
    ----------
    rules : DirtyClubs or Clubs
        The game and its options.
    hands : int, float or str, default 1,000,000
        How many hands to play in all.
    chunk_hands : int, float or str, default 1,000,000
        How many hands go into each piece.
    per, seed, strategies, deal, upcard, moves, impose, first_hand, threads : optional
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
    game, workers, seed = game_of(rules), Workers.of(threads), parse_seed(seed)
    count, first = parse_count(hands, "hands"), parse_count(first_hand, "the first hand", low=0)
    size = parse_count(chunk_hands, "chunk_hands", high=_most_hands(per))
    start = Start.of(parse_deal(game, rules, deal, upcard), moves, impose=impose)
    players = players_for(game, rules, strategies)
    warn_of_other_rules(players, rules)
    simulation = start.simulation(players, seed, count)

    def seat_rows(first: int, length: int) -> Columns:
        """Their number is known, so they are never in memory twice."""
        columns: Columns = {}
        row = 0
        for part in workers.map(simulation.rows, batches(first, length)):
            columns = columns or {
                n: np.empty(length * rules.players, v.dtype) for n, v in part.items()
            }
            for name, values in part.items():
                columns[name][row : row + len(values)] = values
            row += len(part["seat"])
        return columns

    def play_rows(first: int, length: int) -> Columns:
        parts = list(workers.map(simulation.plays, batches(first, length, _PLAYED_AT_ONCE)))
        return {name: np.concatenate([part.pop(name) for part in parts]) for name in list(parts[0])}

    def chunks() -> Iterator[pd.DataFrame]:
        done = 0
        for piece in batches(first, count, size):
            rows = as_frame(game, (seat_rows if per == "seat" else play_rows)(*piece))
            rows.index += done
            rows.attrs["seed"], done = seed, done + len(rows)
            yield rows

    return chunks()


def sample(
    rules: Rules,
    hands: int | float | str = 10**5,
    *,
    per: str = "seat",
    seed: int | None = None,
    strategies: Strategies = DEFAULT,
    deal: DealLike | None = None,
    upcard: str | None = None,
    moves: MovesLike | None = None,
    impose: MovesLike | None = None,
    first_hand: int = 0,
    threads: int | None = None,
) -> pd.DataFrame:
    """Play many single hands, and give a row for each deal and seat, or for each card played.

    These are the very hands that `simulate` counts for the same arguments. Use them for a question
    that its tables do not answer.

    Parameters
    ----------
    rules : DirtyClubs or Clubs
        The game and its options.
    hands : int, float or str, default 100,000
        How many hands to play, up to 50 million, or 10 million by plays. For more, see
        `sample_chunks`.
    per : "seat" or "play", default "seat"
        What a row stands for: a seat in one deal, or a card that was played to a trick.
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
        The card turned up in Dirty Clubs, such as "9D". Without it, any card may be.
    moves : str or list of str, optional
        Only the hands in which these players would have begun so, such as "pass, bid 2". A seat
        whose cards are all given may do anything. Moves that they hardly ever make are refused.
    impose : str or list of str, optional
        Moves that are made whatever the cards, after any `moves`. They tell nothing about the
        cards, except that they were legal.
    first_hand : int, default 0
        The number of the first deal.
    threads : int, optional
        How many processor cores to use; by default, all. It does not change the result.

    Returns
    -------
    pandas.DataFrame
        Both games have `deal` (its number), `seat`, `cards` (as dealt; `cs.cards` reads them),
        `bid`, `tricks`, `score` (as on the score pad) and `points` (the score, signed so that more
        is better; with partners, the side's). Dirty Clubs adds `upcard`, `role`, `winning_bid`,
        `trump`, `made` (missing for all but the bidder), and how many `trumps`, `bauers` and
        `side_aces` the seat was dealt. Clubs adds the
        `fours`, `threes`, `pairs` and `wilds` dealt, and of those the `twos` and `jokers`;
        the `melds`, `pairs_laid`, `tresses_laid` and `clubs_laid`; and `natural_club`, `out`,
        `contract` and `stalled`.

        By plays, the columns are `deal`, `trick` (from 1), `seat`, `order` (1 for the lead), `card`
        (such as "JH"), `won` (whether it took the trick) and `kind`. That is the card's rank in
        Clubs ("ace", "joker"), and its place in Dirty Clubs ("left bauer", "side ace"), which also
        has the seat's `role` and `trump`.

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
    count = parse_count(hands, "hands")
    if count > (most := _most_hands(per)):
        raise InputError(f"one sample holds {most:,} hands at most; use sample_chunks")
    return next(
        sample_chunks(
            rules,
            count,
            chunk_hands=count,
            per=per,
            seed=seed,
            strategies=strategies,
            deal=deal,
            upcard=upcard,
            moves=moves,
            impose=impose,
            first_hand=first_hand,
            threads=threads,
        )
    )


def _most_hands(per: object) -> int:
    return MAX_SAMPLE_HANDS[one_of("value of per", per, MAX_SAMPLE_HANDS)]
