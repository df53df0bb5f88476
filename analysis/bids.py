"""What should I bid?"""

import clubs_sim as cs
from analysis.page import CARD_HANDS, SEED, TABLES, Page, Row, figure, margin, name_of, rows


def study(page: Page) -> None:
    cards = {
        r: cs.bid_table(r, hands=page.count(CARD_HANDS[r.game]), seed=SEED)
        for r in page.some(TABLES)
    }
    page.say(
        "**Bid by the pocket card for your table, below.** Each is made for winning the game "
        "against `strong` players under the standard rules, and has no bid that works only if "
        "everybody drops. `clubs-sim bids` makes a card for your own rules, with more detail on "
        "further pages.",
        "The table gives the share of games that one seat wins by the card, if it plays its cards "
        "as `strong` does. In Dirty Clubs that is a little short of a fair share among `strong` "
        "players, who see more in a hand than a card has room for.",
    )
    page.table(
        {
            "table": name_of(rules),
            "fair share": f"{1 / rules.players:.1%}",
            "among strong": _share(wins["p_win_of_pocket_card"]),
            "among casual": _share(wins["p_win_among_casual"]),
        }
        for rules, card in cards.items()
        for wins in [{row["check"]: row for row in rows(card, "wins")}]
    )
    for rules, card in cards.items():
        page.say(f"## {name_of(rules)}")
        card.save(page.picture(f"{rules.game}-{rules.players}", f"The card for {name_of(rules)}"))


def _share(row: Row) -> str:
    return figure(row["value"], margin(row, "value"), percent=True)
