"""Which seat is best, and by how much?"""

import clubs_sim as cs
from analysis.page import SEED, TABLES, Page, mean_of, name_of


def study(page: Page) -> None:
    table, sentences, hands = [], [], page.count(3e5)
    for rules in TABLES:
        points = cs.sample(rules, hands, seed=SEED).pivot(
            index="deal", columns="seat", values="points"
        )
        # The two seats are picked on one half of the deals, and their gap is measured on the other.
        picking, measuring = points[: hands // 2].mean(), points[hands // 2 :]
        best, worst = picking.idxmax(), picking.idxmin()
        gap = mean_of(measuring[best] - measuring[worst])
        sentences.append(
            f"- {name_of(rules)}: seat {best} is best, {gap} points a hand above seat {worst}."
        )
        table.append({"table": name_of(rules)} | {f"seat {s}": mean_of(points[s]) for s in points})
    page.say(
        "\n".join(sentences), f"Points a hand, over {hands:,} hands with `strong` in all seats:"
    )
    page.table(table)
    for rules in (cs.DirtyClubs(), cs.Clubs()):
        with page.figure(rules.game, f"Scores by seat in {rules.title}") as ax:
            cs.simulate(rules, hands, seed=SEED).plot_scores(ax=ax)
