"""Finding hands' rows in a bid table."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from clubs_sim.cards.columns import as_sets
from clubs_sim.cards.notation import CardsLike, cards_text, parse_cards
from clubs_sim.cards.sets import Cards
from clubs_sim.cards.words import SUIT_LETTERS
from clubs_sim.games import game_of
from clubs_sim.inputs.errors import InputError
from clubs_sim.inputs.numbers import whole_number
from clubs_sim.model.arrays import Ints
from clubs_sim.model.bid_card import Rounds
from clubs_sim.model.deal_text import parse_deal, seat_number
from clubs_sim.model.game import Game
from clubs_sim.model.options import Rules
from clubs_sim.stats.tables import Tables


def _rows_for(game: Game, tables: Tables, cards: Ints, seats: Ints, to_beat: Ints) -> pd.DataFrame:
    """A row for each hand, which is empty where its seat has no choice."""
    card, table, (hands, places) = (
        game.bid_card,
        tables["bids"],
        np.unique(cards, return_inverse=True),
    )
    if card.full and "card" in tables:
        table, keys = (
            card.full.rows_for(table, hands),
            {"hand": list(map(cards_text, hands.tolist()))},
        )
    else:
        features = np.array([card.features_of(hand) for hand in hands.tolist()], np.int64)
        keys = dict(zip(card.features, features.reshape(-1, len(card.features)).T, strict=True))
    asked = pd.DataFrame({name: np.asarray(each)[places] for name, each in keys.items()})
    asked = asked.assign(seat=seats, to_beat=to_beat)
    rows = asked.merge(table.assign(to_beat=table.get("to_beat", 0)), how="left")[table.columns]
    if (calls := card.auction or card.rounds) and "hand" not in rows:
        suits = [SUIT_LETTERS[calls.suit(hand)] for hand in hands.tolist()]
        rows["trump"] = np.array(suits, object)[places]
    return rows


def _whole_hand(game: Game, rules: Rules, hand: CardsLike, seat: int) -> Cards:
    dealt = parse_deal(game, rules, hand=hand, seat=seat)
    if dealt.unknown_in(seat):
        raise InputError("a look-up needs all the cards of the hand")
    return dealt.state.dealt[seat]


def rows_for_frame(game: Game, rules: Rules, tables: Tables, frame: pd.DataFrame) -> pd.DataFrame:
    if not {"cards", "seat"} <= set(frame.columns):
        raise InputError("a frame to look up has the columns cards and seat, and perhaps to_beat")

    def each(column: "pd.Series[Any]", read: Callable[[Any], int]) -> Ints:
        codes, values = pd.factorize(column, use_na_sentinel=False)
        return np.array([read(value) for value in values.tolist()], np.int64)[codes]

    cards, seats = (
        np.asarray(as_sets(frame["cards"])),
        each(frame["seat"], partial(seat_number, rules)),
    )
    to_beat = each(frame["to_beat"], _bid_to_beat) if "to_beat" in frame else 0 * seats
    sizes = np.array([pile.size for pile in game.deck.piles(rules)])[seats - 1]
    is_wrong = (np.bitwise_count(cards) != sizes) | (cards >> game.deck.size(rules) != 0)
    for row in np.flatnonzero(is_wrong)[:1]:
        try:
            parse_cards(int(cards[row]), deck=game.deck.size(rules))
            raise InputError(
                f"a look-up needs the {sizes[row]} cards that seat {seats[row]} is dealt"
            )
        except InputError as error:
            raise InputError(f"row {frame.index[row]}: {error}") from None
    card, upcards = game.bid_card, np.asarray(as_sets(frame.get("upcard", 0)))
    if (calls := card.auction or card.rounds) and "upcard" in frame:
        to_beat[~calls.is_held(upcards)] = -1  # which no row has
    if card.rounds:
        rounds = each(frame["round"], _round) if "round" in frame else 1 + 0 * seats
        cards, to_beat[rounds == 0] = _packed(card.rounds, rules, cards, upcards, rounds, seats), -1
    rows = _rows_for(game, tables, cards, seats, to_beat).set_axis(frame.index)
    has_gaps = rows["bid"].isna()
    rows = rows.assign(trump=rows["trump"].mask(has_gaps, None)) if "trump" in rows else rows
    nullable = {"i": "Int64", "b": "boolean"} if has_gaps.any() else {}
    kinds = {name: column.dtype.kind for name, column in tables["bids"].items()}
    return rows.astype({name: nullable[kind] for name, kind in kinds.items() if kind in nullable})


def row_for(
    game: Game,
    rules: Rules,
    tables: Tables,
    hand: CardsLike,
    seat: object,
    to_beat: object,
    upcard: CardsLike | None,
    round: object,
) -> "pd.Series[Any]":
    if seat is None:
        raise InputError(
            "give the seat; or for many hands, a frame with the columns cards and seat"
        )
    number, beaten = seat_number(rules, seat), _bid_to_beat(to_beat)
    asked = np.array([[_whole_hand(game, rules, hand, number)], [number], [beaten]])
    if rounds := game.bid_card.rounds:
        turn = np.array(
            [[parse_cards("" if upcard is None else upcard)], [whole_number(round, "round", 1, 2)]]
        )
        asked[0] = _packed(rounds, rules, asked[0], turn[0], turn[1], asked[1])
        if not rounds.is_held(turn[0]):
            raise InputError("with that upcard the hand is dirty, and nobody calls")
    elif upcard is not None or _round(round) != 1:
        raise InputError(f"a card for {rules.title} goes by neither upcard nor round")
    row = _rows_for(game, tables, *asked).iloc[0]
    if pd.isna(row["bid"]):
        raise InputError(f"seat {number} has no bid to choose with {beaten!r} to beat")
    return row


def _packed(
    rounds: Rounds, rules: Rules, cards: Ints, upcards: Ints, numbers: Ints, seats: Ints
) -> Ints:
    is_card = (np.bitwise_count(upcards) == 1) & (upcards >> game_of(rules).deck.size(rules) == 0)
    if not np.all(is_card & (upcards & cards == 0)):
        raise InputError(f"a look-up in {rules.title} needs the upcard: one more card of the deck")
    return rounds.packed(cards, upcards, numbers, seats == rules.players)


def _round(number: object) -> int:
    """In a sample, it is 0 for a seat that never spoke."""
    return whole_number(number, "round", 0, 2)


def _bid_to_beat(bid: object) -> int:
    """A number, or a bid as a table or a move has it."""
    if isinstance(bid, str):
        bid = bid.lower().replace("pass", "0").strip().removeprefix("bid")
    return whole_number(bid, "to_beat", 0, 99)
