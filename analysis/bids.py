"""What should I bid?"""

import clubs_sim as cs
from analysis.page import SEED, TABLES, Page, name_of, rows, shown

_HANDS = {"dirty-clubs": 4e6, "clubs": 1e6}


def study(page: Page) -> None:
    cards = {r: cs.bid_table(r, hands=page.count(_HANDS[r.game]), seed=SEED) for r in TABLES}
    page.say(
        "A card for each table, against `strong` players under the standard rules. In Dirty Clubs "
        "a point is one off your score. `clubs-sim bids` makes one for your own rules."
    )
    page.table(
        {
            "table": name_of(rules),
            "points a hand over basic bidding": shown(over_basic, "value"),
            "lost to advise": shown(loss, "value"),
        }
        for rules, card in cards.items()
        for over_basic, loss, _ in [rows(card, "checks")]
    )
    for rules, card in cards.items():
        opening = card.tables["bids"].query("seat == 1").groupby("bid")["share"].sum().nlargest(3)
        usual = [
            f"{f'bid {bid}' if bid else 'pass'} with {share:.0%}" for bid, share in opening.items()
        ]
        page.say(f"## {name_of(rules)}", f"Of its hands, seat 1 should {', '.join(usual)}.")
        card.save(page.picture(f"{rules.game}-{rules.players}", f"The card for {name_of(rules)}"))
