"""How good the weights are that training starts from, on deals that had no part in making them."""

import time
from collections.abc import Iterator
from dataclasses import fields

import clubs_sim as cs
from benchmarks.report import Row
from clubs_sim.display.page import percent, rows_of
from clubs_sim.games import game_of
from clubs_sim.model.options import Rules, describe_rules

SEED = 2**50  # training draws its own seeds, so any is fresh
TABLES: list[Rules] = [
    *(cs.DirtyClubs(players=n, no_trick_penalty=cost) for cost in (0, 5) for n in (3, 4, 5, 6)),
    cs.load_rules("euchre-deck"),
    *(cs.Clubs(players=n) for n in (3, 4, 5)),
    cs.Clubs(partners=True),
    cs.load_rules("honest-bids"),
]
_FIELDS = ("strong", "basic", "casual")
_ATTACK_GAMES = 60_000


def _shipped(rules: Rules) -> str:
    return str(game_of(rules).learning.shipped(rules))


def _heading(rules: Rules) -> Row:
    name = describe_rules(rules).replace(", standard rules", "")
    return {"table": name, "fair": f"{1 / len(game_of(rules).scoring.sides(rules)):.1%}"}


def _share(match: cs.Match) -> str:
    return percent(rows_of(match.tables["standings"])[0], "p_win")


def _among(rules: Rules, others: str, games: int, max_hands: int = 500) -> cs.Match:
    side = game_of(rules).scoring.sides(rules)[0]
    seats = [_shipped(rules) if n in side else others for n in range(1, rules.players + 1)]
    return cs.match(rules, seats, games=games, max_hands=max_hands, seed=SEED)


def _seconds(rules: Rules, strategy: str) -> float:
    start = time.process_time()
    cs.simulate(rules, 100_000, seed=SEED, strategies=strategy, threads=1)
    return time.process_time() - start


def shipped() -> Iterator[Row]:
    """Games won by one trained player or pair; and with it in all seats, stalls and time."""
    for rules in TABLES:
        shares = {f"among {others}": _share(_among(rules, others, 30_000)) for others in _FIELDS}
        run = cs.simulate(rules, 100_000, seed=SEED, strategies=_shipped(rules))
        stalls = run.tables["outcomes"].set_index("outcome")["count"].get("stalled", "")
        turns = [(_seconds(rules, _shipped(rules)), _seconds(rules, "strong")) for _ in range(2)]
        ours, strongs = map(min, zip(*turns, strict=True))
        cost = {"stalls in 100,000": stalls, "time beside strong": f"{ours / strongs:.1f}"}
        yield _heading(rules) | shares | cost


def extremes() -> Iterator[Row]:
    """Each option at each end of its range, for four players: the share of games of 50 hands."""
    for usual in (cs.DirtyClubs(), cs.Clubs()):
        for option in fields(usual):
            for value in option.metadata.get("range", (False, True)):
                if option.name != "players" and value != getattr(usual, option.name):
                    setting = 24 if (option.name, value) == ("deck", 20) else value
                    rules = cs.load_rules(usual, **{option.name: setting})
                    matches = {others: _among(rules, others, 2000, 50) for others in _FIELDS[1:]}
                    yield _heading(rules) | {name: _beside(each) for name, each in matches.items()}


def _beside(match: cs.Match) -> str:
    """Many games may be unfinished, so its wins and its points stand beside a rival's."""
    ours, theirs = rows_of(match.tables["standings"])[:2]
    gap = ours["points"] - theirs["points"]
    return f"{ours['p_win']:.1%} to {theirs['p_win']:.1%}, {gap:+.2f} a hand"


def attacks() -> Iterator[Row]:
    """Games won by a response four times as wide, after the usual practice on one core."""
    for rules in TABLES:
        rival = cs.train(
            rules, against=_shipped(rules), width=128, games=_ATTACK_GAMES, seed=SEED, threads=1
        )
        yield _heading(rules) | {"response": _share(rival)}
