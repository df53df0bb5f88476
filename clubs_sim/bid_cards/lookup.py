"""Finding a hand's row in a bid table."""

import pandas as pd

from clubs_sim.cards.notation import CardsLike
from clubs_sim.cards.words import SUIT_LETTERS
from clubs_sim.inputs.errors import InputError
from clubs_sim.inputs.numbers import whole_number
from clubs_sim.model.deal_text import parse_deal, seat_number
from clubs_sim.model.game import Game
from clubs_sim.model.options import Rules
from clubs_sim.stats.tables import Tables


def row_for(
    game: Game, rules: Rules, tables: Tables, hand: CardsLike, seat: int | str, to_beat: object
) -> pd.DataFrame:
    """A table with just that row."""
    number, to_beat = seat_number(rules, seat), _bid_to_beat(to_beat)
    dealt = parse_deal(game, rules, hand=hand, seat=number)
    if dealt.unknown_in(number):
        raise InputError("a look-up needs all the cards of the hand")
    cards, card, table = dealt.state.dealt[number], game.bid_card, tables["bids"]
    if card.full and "card" in tables:
        rows = card.full.rows_for(table, cards)
    else:
        rows = table[(table[card.features] == list(card.features_of(cards))).all(axis=1)]
        if card.auction:
            rows = rows.assign(trump=SUIT_LETTERS[card.auction.suit(cards)])
    rows = rows[(rows["seat"] == number) & (rows.get("to_beat", 0) == to_beat)]
    if rows.empty:
        raise InputError(f"seat {number} has no bid to choose with {to_beat!r} to beat")
    return rows


def _bid_to_beat(bid: object) -> int:
    """A number, or a bid as a table or a move has it."""
    if isinstance(bid, str):
        bid = bid.lower().replace("pass", "0").strip().removeprefix("bid")
    return whole_number(bid, "to_beat", 0, 99)
