"""Buck Euchre: when should I order it up?"""

import pandas as pd

import clubs_sim as cs
from analysis.page import SEED, Page, figure, margin, mean_of, rows
from clubs_sim.cards.seats import seat_name

RULES = cs.BuckEuchre()
_UPCARDS = {"9H": "nine", "QH": "queen", "AH": "ace", "JH": "jack"}
_HAND = "JD KH TH AS 9C"


def _orders(page: Page) -> pd.DataFrame:
    """A row for each first-round turn of `strong` players."""
    seats = cs.sample(RULES, page.count(1e6, 2000), seed=SEED)
    had_turn = seats[seats["round"] > 0]
    return had_turn.assign(
        ordered=had_turn["bid"] == "order",
        jack_up=cs.cards.count(had_turn["upcard"] & cs.cards.parse("JD JH JS")) == 1,
    )


def _gain(upcard: str, seat: int, page: Page) -> str:
    advice = cs.advise(RULES, _HAND, seat, upcard=upcard, samples=page.count(2e4), seed=SEED)
    best, other = rows(advice, "moves")
    return f"{best['move']}, by {figure(-other['p_win_gap'], margin(other, 'p_win_gap'), True)}"


def study(page: Page) -> None:
    card, turns = cs.bid_table(RULES, hands=page.count(3e6, 2000), seed=SEED), _orders(page)
    wins = {row["check"]: row["value"] for row in rows(card, "wins")}
    page.say(
        "**Order it up with three trumps if one is the right bauer. Three with the left bauer and "
        "a side ace is a close call. As the dealer, who gains the upcard, take it with less. "
        "Seldom give the dealer a jack.** The pocket card has every holding, and the second round.",
        f"A seat that goes by that card, and plays its cards as `strong` does, wins "
        f"{wins['p_win_among_casual']:.0%} of games among `casual` players and "
        f"{wins['p_win_of_pocket_card']:.0%} among `strong` ones, where 25% is fair.",
    )
    card.save(page.picture("card", "The pocket card of Buck Euchre"))
    page.say(
        "## By seat",
        "This is how often `strong` players order when they have the turn, and how often they then "
        "take three tricks or see everybody drop. Seat 1 orders least, because it speaks first in "
        "the second round, and can then make trump without giving the dealer a card.",
    )
    page.table(
        {
            "who": seat_name(seat, RULES.players),
            "orders": mean_of(own["ordered"], True),
            "with a jack up": mean_of(own["ordered"][own["jack_up"]], True),
            "and succeeds": mean_of(own["made"][own["ordered"]], True),
            "for a score of": mean_of(own["score"][own["ordered"]]),
        }
        for seat in range(1, RULES.players + 1)
        for own in [turns[turns["seat"] == seat]]
    )
    page.say(
        "## One hand",
        f"You hold `{_HAND}`, a heart is up, and the seats before you have passed. A cell has the "
        "better call, and how much it adds to your chance of winning the game among `strong` "
        "players. This hand is the close call. The card can differ on it, because it lumps many "
        "such hands and upcards together, and is partly fitted to `casual` players.",
    )
    page.table(
        {"upcard": name}
        | {seat_name(s, RULES.players): _gain(upcard, s, page) for s in page.some([1, 2, 3, 4])}
        for upcard, name in page.some(list(_UPCARDS.items()))
    )
