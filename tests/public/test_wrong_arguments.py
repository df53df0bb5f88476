"""Junk in any argument of any public function is refused with `InputError`, in Python's terms."""

import inspect
import re
from dataclasses import fields
from functools import cache
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from folders import SAVED
from public_names import KITS, MODULES, is_result, public

import clubs_sim as cs

JUNK = {
    "None": None, "True": True, "-1": -1, "1.5": 1.5, "nan": float("nan"), "''": "", "'x'": "x",
    "b'x'": b"x", "[]": [], "{}": {}, "[[1]]": [[1]], "object": object(), "huge": 10**5000,
    "array": np.array([1, 2]), "frame": pd.DataFrame({"a": [1, 2]}),
}  # fmt: skip

RULES = cs.DirtyClubs(players=3)
HAND = "JH JD AH KH QH"
DEAL = f"{HAND} / AS KS QS TS TC / AC KC QC TD QD"
BASIC = {"seed": 1, "strategies": "basic", "threads": 1}
PLAY = {"rules": RULES, "hands": 3, **BASIC}


def position():
    return cs.Position(RULES, DEAL, upcard="AD")


@cache
def run(rules=RULES):
    return cs.simulate(rules, 50, **BASIC)


@cache
def match(unit):
    return cs.match(RULES, **{unit: 3}, **BASIC)


@cache
def card():
    return cs.bid_table(RULES, hands=2000, **BASIC)


@cache
def sweep():
    return cs.sweep(vary={"min_bid": [1, 2]}, games=2, **PLAY)


def env():
    begun = cs.Env(RULES, 3, seed=1, opponents="basic")
    begun.reset()
    return begun


def saved():
    run().save("run.json")
    return "run.json"


# Good arguments for each function. One that is itself a function is called to get the value.
GOOD = {
    "Clubs": {},
    "DirtyClubs": {},
    "BuckEuchre": {},
    "load_rules": {"source": "clubs"},
    "simulate": PLAY,
    "sample": PLAY,
    "sample_chunks": PLAY,
    "match": PLAY,
    "advise": {"rules": RULES, "hand": HAND, "seat": 1, "upcard": "AD", "samples": 2, **BASIC},
    "Situation": {"rules": RULES, "seat": 1, "holding": HAND},
    "odds": {"rules": RULES, "games": 3, **BASIC},
    "bid_table": PLAY | {"hands": 2000},
    "train": {"rules": RULES, "against": "basic", "hands": 2, "games": 3, "seed": 1, "threads": 1},
    "solve": {"rules": RULES, "deal": DEAL, "trump": "H"},
    "replay": {"records": lambda: position().record()},
    "review": {"records": lambda: position().record(), "seed": 1, "threads": 1},
    "sweep": {"vary": {"min_bid": [1, 2]}, "games": 2, **PLAY},
    "load": {"path": saved},
    "merge": {"runs": run},
    "deal": {"rules": RULES},
    "Position": {"rules": RULES, "deal": DEAL, "upcard": "AD"},
    "Position.from_record": {"cls": lambda: cs.Position, "record": lambda: position().record()},
    "Position.apply": {"self": position, "move": "pass"},
    "Position.suggest": {"self": position, "strategy": "basic"},
    "Env": {"rules": RULES, "size": 3, "opponents": "basic"},
    "Env.reset": {"self": env},
    "Env.step": {"self": env, "actions": lambda: env().reset(seed=1).mask.argmax(axis=1)},
    "gymnasium.env": {"rules": RULES, "opponents": "basic"},
    "pettingzoo.env": {"rules": RULES},
    "Strategy": {"name": "mine"},
    "Strategy.with_params": {"self": cs.Strategy("mine", base="basic"), "params": [1]},
    "Result.save": {"self": run, "path": "run.json"},
    "Run.plot_scores": {"self": run},
    "Run.plot_bid_success": {"self": run},
    "Run.plot_trick_odds": {"self": run},
    "Run.plot_meld_values": {"self": lambda: run(cs.Clubs())},
    "Match.plot_scores": {"self": lambda: match("hands")},
    "Match.plot_totals": {"self": lambda: match("games")},
    "Match.plot_lengths": {"self": lambda: match("games")},
    "BidTable.lookup": {"self": card, "hand": HAND, "seat": 2},
    "BidTable.plot_card": {"self": card},
    "plots.scores": {"results": run},
    "plots.bid_success": {"run": run},
    "plots.trick_odds": {"run": run},
    "plots.card_odds": {"run": run},
    "plots.sweep": {"result": sweep},
    "plots.meld_values": {"run": lambda: run(cs.Clubs())},
    "plots.totals": {"matches": lambda: match("games")},
    "plots.lengths": {"matches": lambda: match("games")},
    "plots.bid_card": {"table": card},
    "cards.parse": {"cards": HAND},
    "cards.text": {"sets": 3},
    "cards.count": {"sets": 3},
    "cards.holds": {"sets": 3, "cards": "AC"},
    "cards.suit": {"name": "H"},
    "cards.rank": {"name": "J"},
    "testing.rules": {},
    "testing.deals": {},
    "testing.positions": {},
    "testing.check_strategy": {"strategy": "basic", "rules": RULES, "hands": 3, "positions": 1},
}
ANY_KEYWORD = {"options": ["players", "game", "no_such"], "decisions": ["bid", "no_such"]}

# Junk that has a plain meaning, by parameter or by function and parameter. So has any default.
CARDS = "'' [] array"  # none, or the cards whose numbers are 1 and 2
MEANINGFUL = {
    "seed": "None",
    "opponents": "None",
    "moves": "None '' []",
    "impose": "None '' []",
    "progress": "True",
    "resume": "None",
    "overwrite": "None True",
    "full": "None",
    "detailed": "True",
    "led": "True",
    "by": "None",
    "label": "None -1 1.5 '' 'x'",
    "simulate records": "'x' b'x'",
    "params": "None True -1 1.5 [] [[1]] array frame",
    "Strategy name": "-1 1.5 'x'",
    "Strategy.with_params name": "-1 1.5 'x'",
    "solve side": "array",
    **dict.fromkeys(["bids", "trick", "gone", "dropped", "Situation upcard"], "'' []"),
    "void": "'' [] {}",
    "cards.parse cards": CARDS,
    "cards.holds cards": CARDS,
    "among": CARDS,
    "sets": f"{CARDS} [[1]] frame",
    **{
        option.name: "True"
        for option in (*fields(cs.Clubs), *fields(cs.DirtyClubs), *fields(cs.BuckEuchre))
        if option.type is bool
    },
}
# These mean a full table of over a million rows, and minutes of practice.
TOO_SLOW = {("bid_table", "full", "True"), ("train", "hands", "None")}

FUNCTIONS = {
    name.removeprefix("clubs_sim."): value
    for name, value in public([module for module in MODULES if module not in KITS]).items()
    if not is_result(value) and not (inspect.isclass(value) and issubclass(value, BaseException))
}
PARAMETERS = [
    (name, keyword)
    for name, function in FUNCTIONS.items()
    for parameter in inspect.signature(function).parameters
    for keyword in ANY_KEYWORD.get(parameter, [parameter])
    if parameter not in ("self", "cls")
]

pytestmark = pytest.mark.usefixtures("in_empty_folder")


def call(name, /, **changed):
    function = FUNCTIONS[name]
    given = {key: value() if callable(value) else value for key, value in GOOD[name].items()}
    given |= changed
    parameters = inspect.signature(function).parameters.values()
    starred = [given.pop(each.name) for each in parameters if each.kind is each.VAR_POSITIONAL]
    try:
        outcome = function(*starred, **given)
        if isinstance(outcome, cs.Strategy):  # its base is only looked up once the game is known
            position().suggest(outcome)
        if inspect.isgenerator(outcome):
            next(outcome)
    finally:
        plt.close("all")
        for file in Path().iterdir():
            file.unlink()


def answer(name, /, **changed):
    """Either "accepted" or "refused", or else what was raised."""
    try:
        call(name, **changed)
    except cs.InputError as error:
        message = str(error)
        return message if "--" in message or "\n" in message or len(message) > 250 else "refused"
    except Exception as error:
        return repr(error)[:100]
    return "accepted"


@pytest.mark.parametrize(("name", "parameter"), PARAMETERS)
def test_junk_is_refused(name, parameter):
    declared = inspect.signature(FUNCTIONS[name]).parameters.get(parameter)
    meaningful = MEANINGFUL.get(f"{name} {parameter}", MEANINGFUL.get(parameter, "")).split()
    faults = []
    for junk, value in JUNK.items():
        if (declared and declared.default is value) or (name, parameter, junk) in TOO_SLOW:
            continue
        found = answer(name, **{parameter: value})
        if found != "refused" and not (found == "accepted" and junk in meaningful):
            faults.append(f"{junk}: {found}")
    assert not faults, "; ".join(faults)


@pytest.mark.parametrize("name", GOOD)
def test_the_good_arguments_are_accepted(name):
    """Otherwise all junk would be refused, for the wrong reason."""
    assert answer(name) == "accepted"


def test_what_has_a_plain_meaning_is_read():
    assert cs.Strategy("mine", params=None).params.tolist() == []
    assert cs.Strategy("mine").with_params([1], name=0.5).name == "0.5"
    assert cs.load_rules({"Game": "clubs", "out-bonus": 1}, OUT_BONUS=2) == cs.Clubs(out_bonus=2)
    assert cs.load_rules(RULES, min_bid=2) == cs.DirtyClubs(players=3, min_bid=2)
    assert cs.bid_table(RULES, full="no", hands=2000, **BASIC).to_dict() == card().to_dict()


def own_base():
    strategy = cs.Strategy("mine")
    strategy.base = cs.Strategy("other", base=strategy)
    return strategy


def own_base_in_a_file():
    Path("mine.py").write_text('import clubs_sim as cs\nmine = cs.Strategy("a", base="mine.py")')
    return "mine.py"


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        (lambda: cs.DirtyClubs(5), r"by name, as in cs.DirtyClubs\(players=5\)"),
        (lambda: cs.Clubs(target=[10**5000]), "thousands of digits"),
        (lambda: cs.load_rules(), "with `game`"),
        (lambda: cs.load_rules(RULES, game="clubs"), "are for dirty-clubs, not for clubs"),
        (lambda: cs.Strategy("mine", params=[1, None]), "params must be a list of numbers"),
        (lambda: position().suggest(own_base()), "mine is its own base"),
        (lambda: position().suggest(own_base_in_a_file()), "mine.py is its own base"),
        (lambda: cs.advise(RULES), "give `hand` and `seat`"),
        (lambda: cs.bid_table(cs.Clubs(), full=True), "too many hands for full=True"),
        (lambda: cs.match(RULES, games=1, hands=1), "of `games` or of `hands`"),
        (lambda: cs.merge([[]]), "at least one run"),
        (lambda: cs.plots.scores(run(), labels={"a": 1}), "one name for each result"),
        (lambda: card().save("card.pdf", table="bid"), "did you mean bids"),
    ],
)
def test_the_message_says_how_to_mend_it(wrong, words):
    with pytest.raises(cs.InputError, match=words):
        wrong()


@pytest.mark.parametrize("name", ["card-clubs", "card-dirty-clubs"])
def test_a_bid_card_names_no_flags(name):
    shown = str(cs.load(SAVED / f"{name}.json"))
    assert "CSV" in shown
    assert not re.search(r"--\w", shown)
