"""How well the strategies play, on deals that had no part in training them."""

from collections.abc import Iterator
from dataclasses import fields

import clubs_sim as cs
from benchmarks.rates import FOUR_PLAYERS, TABLES
from benchmarks.report import Row
from clubs_sim.display.page import percent, rows_of
from clubs_sim.games import game_of
from clubs_sim.jobs.chunks import Workers
from clubs_sim.matches.duels import gain
from clubs_sim.matches.win_chances import win_chances
from clubs_sim.model.options import Rules, describe_rules
from clubs_sim.strategies.lookup import player_for

SEED = 2**50  # training draws its own seeds, so any is fresh
TRAINED_TABLES: list[Rules] = [
    *(cs.DirtyClubs(players=n, no_trick_penalty=cost) for cost in (0, 5) for n in (3, 4, 5, 6)),
    cs.load_rules("euchre-deck"),
    *(cs.Clubs(players=n) for n in (3, 4, 5)),
    cs.Clubs(partners=True),
    cs.load_rules("honest-bids"),
    *(cs.BuckEuchre(players=n) for n in (3, 4)),
]
_FIELDS = ("basic", "casual")


def heading(rules: Rules) -> Row:
    name = describe_rules(rules).replace(", standard rules", "")
    return {"table": name, "fair": f"{1 / len(game_of(rules).scoring.sides(rules)):.1%}"}


def seated(rules: Rules, one: str, others: str) -> list[str]:
    """One player, or one pair, among others."""
    return game_of(rules).one_side(rules, one, others)


def ladder(game: str = "") -> Iterator[Row]:
    """The share of 30,000 games that one `strong` wins; and with it in all seats, the stalls."""
    for rules in (each for each in TRAINED_TABLES if game in ("", each.game)):
        row = heading(rules)
        for others in _FIELDS:
            match = cs.match(rules, seated(rules, "strong", others), games=30_000, seed=SEED)
            row[f"among {others}"] = percent(rows_of(match.tables["standings"])[0], "p_win")
        outcomes = cs.simulate(rules, 100_000, seed=SEED).tables["outcomes"]
        yield row | {"stalls in 100,000": outcomes.set_index("outcome")["count"].get("stalled", "")}


def amateur() -> Iterator[Row]:
    """The hands in a game with `casual` in all seats, and with `strong`; one `strong`'s share."""
    house = cs.DirtyClubs(
        deck=24, start_score=25, no_trick_penalty=5, min_bid=2, stick_the_dealer=True
    )
    for rules in (*TRAINED_TABLES, house):
        row = heading(rules)
        for name in ("casual", "strong"):
            games = cs.match(rules, [name] * rules.players, games=3000, seed=SEED).tables["games"]
            row[f"hands of {name}"] = f"{games['hands'][0]:.1f}"
        match = cs.match(rules, seated(rules, "strong", "casual"), games=6000, seed=SEED)
        yield row | {"strong among casual": percent(rows_of(match.tables["standings"])[0], "p_win")}


def _extremes_of(usual: Rules) -> Iterator[Rules]:
    for option in fields(usual):
        for value in option.metadata.get("range", (False, True)):
            if option.name == "deck":
                value = max(value, 4 * (5 * usual.players // 4 + 1))  # with a card to turn up
            is_possible = option.name != "partners" or usual.players == 4
            if option.name != "players" and value != getattr(usual, option.name) and is_possible:
                yield cs.load_rules(usual, **{option.name: value})


def _verdict(rules: Rules, others: str) -> str:
    """Beside its rivals. Where games do not end in 50 hands, points have to decide."""
    match = cs.match(rules, seated(rules, "strong", others), games=3000, max_hands=50, seed=SEED)
    standings = match.tables["standings"]
    ours, rivals = standings.iloc[0], standings[standings["strategy"] == others]
    measure = "p_win" if standings["p_win"].sum() > 0.02 else "points"
    if ours[f"{measure}_low"] <= rivals[measure].mean():
        return "in doubt" if ours[f"{measure}_high"] >= rivals[measure].mean() else "behind"
    return f"ahead in {'games' if measure == 'p_win' else 'points'}"


def extremes() -> Iterator[Row]:
    """Each option at each end of its range, among `basic` and among `casual`: how many cases."""
    for usual in TABLES:
        verdicts = {
            f"{heading(rules)['table']} among {others}": _verdict(rules, others)
            for rules in _extremes_of(usual)
            for others in _FIELDS
        }
        found = list(verdicts.values())
        rest = [f"{case}: {v}" for case, v in verdicts.items() if not v.startswith("ahead")]
        counts = {name: found.count(name) for name in ("ahead in games", "ahead in points")}
        yield heading(usual) | counts | {"the rest": "; ".join(rest)}


def search() -> Iterator[Row]:
    """The chance of winning that one seat among `strong` gains in a hand by playing `search`."""
    for rules, hands in zip(FOUR_PLAYERS, (16_000, 2_000), strict=True):
        game = game_of(rules)
        searcher, strong = (player_for(game, rules, name) for name in ("search", "strong"))
        others, worth = [strong] * (rules.players - 1), win_chances(game, rules, Workers.of()).worth
        found = gain(game, rules, searcher, strong, others, hands, SEED, Workers.of(), worth)
        yield {"game": rules.title, "gain": f"{found.value:+.2%} ±{found.high - found.value:.2%}"}
