"""How should I play Clubs: what are jokers for, when should I duck, and when should I meld?"""

from collections.abc import Mapping, Sequence

import clubs_sim as cs
from analysis import rules_of_thumb as habit
from analysis.page import OPPONENTS, SEED, Page, Row, mean_of, rows, shown
from analysis.rules_of_thumb import ALWAYS, FISH, FOR_A_FOUR, FOR_A_THREE, NEVER

RULES = cs.Clubs()

_JOKERS = {
    "fish, and then lead your lowest card": (NEVER, FISH, 0),
    "fish, but then save your twos": (NEVER, FISH, 1),
    "keep it as a wild card for a meld": (NEVER, NEVER, 0),
    "take every trick that you can with it": (NEVER, ALWAYS, 0),
}
_TRICKS = {
    "never": (NEVER, FISH, 0),
    "if the trick holds your fourth of a kind": (FOR_A_FOUR, FISH, 0),
    "if it holds your third or fourth": (FOR_A_THREE, FISH, 0),
    "whenever you can": (ALWAYS, FISH, 0),
}
_MELDS = {
    "whatever you can, with wild cards": (2, 1),
    "whatever you can, but keep the wild cards": (2, 0),
    "no new meld below three of a kind": (3, 1),
    "no new meld below four of a kind": (4, 1),
}


def _points(page: Page, name: str, strategy: cs.Strategy | str, heading: str) -> Row:
    row = {heading: name}
    for others in OPPONENTS:
        match = cs.match(RULES, [strategy, *[others] * 3], hands=page.count(2e5), seed=SEED)
        row[f"points among `{others}`"] = shown(rows(match, "standings")[0], "points")
    return row


def _compare(
    page: Page, strategy: cs.Strategy, habits: Mapping[str, Sequence[int]], heading: str
) -> None:
    page.table(
        _points(page, name, strategy.with_params(habits[name]), heading)
        for name in page.some(list(habits), 1)
    )


def _jokers(page: Page, playing: cs.Strategy) -> None:
    hands = page.count(2e5, 400)
    seats, plays = (cs.sample(RULES, hands, per=per, seed=SEED) for per in ("seat", "play"))
    first = seats[seats["seat"] == 1]
    clubs = [mean_of(first["natural_club"][first["jokers"] == n], True) for n in (0, 1)]
    leads = plays[plays["order"] == 1]
    by_joker = leads["kind"].eq("joker").groupby(leads["trick"]).mean()
    page.say(
        "## What jokers are for",
        "A joker takes any trick, and the winner picks the trick up, joker and all. So you can "
        "play it again and again. When you lead it, the others must play the suit that you name. "
        "To *fish* is to do that, naming the suit that your best rank lacks, until you hold four "
        "of a kind. If you have made an exact bid, you also use the joker to get the lead.",
        "You can meld only after losing a trick, and nobody has to follow an ordinary lead. So "
        "getting rid of the lead is the hard part, and your lowest card is the best hope.",
        f"With a joker, `strong` in seat 1 ends with a natural club in {clubs[1]} of hands. "
        f"Without one, it does so in {clubs[0]}. At a table of `strong` players, a joker leads "
        f"the second trick in {by_joker[2]:.0%} of hands.",
    )
    _compare(page, playing, _JOKERS, "with a joker")
    with page.figure("leads", "What strong players lead, trick by trick") as ax:
        early = leads[leads["trick"] <= 7]
        kinds = (
            early["kind"].astype(str).where(early["kind"].isin(["joker", "two"]), "another card")
        )
        shares = 100 * kinds.groupby(early["trick"]).value_counts(normalize=True).unstack()
        shares.reindex(columns=["joker", "two", "another card"]).plot.bar(
            stacked=True, ax=ax, rot=0
        )
        ax.set(title="What strong players lead", ylabel="% of leads")
        ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False)


def study(page: Page) -> None:
    playing = cs.Strategy("habit", base="strong", play=habit.play)
    melding = cs.Strategy("habit", base="strong", meld=habit.meld)
    page.say(
        "**Use a joker to fish for four of a kind. Otherwise duck: lose tricks on purpose, and lay "
        "a meld at every chance.** Against `casual` players the advice is the same, except that "
        "fishing pays far more, and ducking a little less.",
        "Each table below tries some plain habits in one seat of four, and gives its average "
        "points in a hand. `strong` makes that seat's other decisions.",
    )
    _jokers(page, playing)
    page.say(
        "## When to duck",
        "A trick that you win gives you more cards to get rid of, and costs you a turn to meld. "
        "These players all fish with their jokers, and differ in when they try to win a trick with "
        "an ordinary card.",
    )
    _compare(page, playing, _TRICKS, "try for the trick")
    page.say(
        "## When to meld",
        "A hand is over in about six tricks, and you get one meld after each that you lose. A "
        "small meld can still grow later, so waiting gains little.",
    )
    _compare(page, melding, _MELDS, "lay")
    page.say(
        "## What the habits leave out",
        "`strong` itself scores more than any of them, mostly by its choice of cards to play.",
    )
    page.table([_points(page, "`strong`", "strong", "player")])
