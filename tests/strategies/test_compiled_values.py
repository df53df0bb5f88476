"""Compiled code gives the value that Python gives, or refuses with the user's line.

Many expressions share one compiled function, because each compile costs a second.
"""

import enum
import inspect
import math
import random
import re

import numpy as np
import pytest

import clubs_sim as cs
from clubs_sim.clubs import kit as clubs_kit
from clubs_sim.clubs.game import GAME as CLUBS
from clubs_sim.dirty_clubs import kit as dirty_kit
from clubs_sim.dirty_clubs.game import GAME as DIRTY
from clubs_sim.engine.batch import Batch
from clubs_sim.engine.compiler.code_scan import has_loop
from clubs_sim.engine.compiler.fingerprints import code_version, fingerprint
from clubs_sim.engine.routines import kernel
from clubs_sim.model.blocks import view_of
from clubs_sim.model.views import view_from

GAMES = {"dirty": (DIRTY, cs.DirtyClubs(), dirty_kit), "clubs": (CLUBS, cs.Clubs(), clubs_kit)}
EDGES = [0, 1, -1, 2, 3, -7, 9, 14, 31, 32, 63, 64, 2**31, 2**32 - 1, 2**53, 2**63 - 1, -(2**63)]
GLOBALS = {
    "np": np,
    "math": math,
    "Level": enum.IntEnum("Level", "LOW HIGH"),
    "SMALL": np.array([3, 200], np.uint8),
    "MASKS": np.array([15, 2**64 - 1], np.uint64),
    "P": np.array([0.5, 2.675]),  # as params are
    "SINGLE": np.array([0.1], np.float32),
    "LIMIT": np.float64(1),
    "BIG": 2**53 + 1,  # the second joker and the ace of clubs
    "cs": cs,
    "parse": cs.cards.parse,
    "BAUERS": "JH JD",
}
REFUSED = "refused"


def state_of(game, rules, **fields):
    state = game.fresh_state(rules)
    vars(state).update(fields)
    return state


def random_state(game, rules, rng):
    cards = [rng.getrandbits(32 if game is DIRTY else 54) for _ in range(2)]
    state = state_of(game, rules, seat=rng.randint(1, 4), hand=cards[0], trick=cards[1])
    for seat in range(1, 5):
        state.bids[seat], state.totals[seat] = rng.randint(0, 5), rng.randint(-30, 30)
    return state


class Expressions:
    """Evaluates expressions of `view`, `x` and `y`, both compiled and in Python."""

    def __init__(self, name, texts):
        self.game, self.rules, kit = GAMES[name]
        self.texts, self.scope = texts, {"__name__": "mine", "kit": kit, **GLOBALS}
        cases = "".join(f"    if n == {n}: return {text}\n" for n, text in enumerate(texts))
        exec(f"def evaluate(view, n, x, y):\n{cases}    return 0", self.scope)
        evaluate = self.scope["evaluate"]
        self.run = kernel(lambda batch, n, x, y: evaluate(view_of(batch[0]), n, x, y))

    def place(self, state):
        self.batch = Batch.of(self.game.layout, state, 1)
        self.view = view_from(self.game, state)
        self.run(self.batch, -1, 0, 0)  # so that a failure to compile is not taken for a stop

    def compiled(self, text, x=0, y=0):
        try:
            return self.run(self.batch, self.texts.index(text), x, y)
        except (ArithmeticError, IndexError, ValueError):
            return REFUSED

    def python(self, text, x=0, y=0):
        try:
            return eval(text, self.scope | {"view": self.view, "x": x, "y": y})
        except (ArithmeticError, IndexError, ValueError, TypeError):
            return REFUSED


# With seat 2, bids of 3, 1, 0 and 0, a high bid of 1, x = 70 and y = -1.
VALUES = {
    "(np.array([view.high_bid]) - np.array([view.seat]))[0] < 0": True,
    "max(view.bids[1], view.bids[2])": 3,
    "min(view.seat, y, view.seat > 9)": -1,
    "abs(view.high_bid - view.seat)": 1,
    "-view.seat": -2,
    "~view.seat": -3,
    "-(view.seat > 1)": -1,
    "(view.seat > 1) & ~(view.seat > 5)": True,
    "view.seat << 40": 2**41,
    "view.seat >> x": 0,
    "y >> x": -1,
    "view.seat ** 40": 2**40,
    "int(8 * view.seat ** -1)": 4,
    "y // view.seat": -1,
    "divmod(y, view.seat)[1]": 1,
    "sum((view.seat, view.high_bid, -5))": -2,
    "sum([view.bids[seat] - 2 for seat in range(1, 5)])": -4,
    "[view.seat, y, True][1]": -1,
    "(view.seat, -4)[view.seat > 1]": -4,
    "round(view.seat + 0.5)": 2,
    "round(100 * round(0.15 * view.high_bid, 1))": 10,
    "view.bids[-6]": 3,
    "view.bids[y]": 0,
    "max(view.bids) + sum(view.bids[2:]) + len(view.bids)": 11,
    "sum((view.seat, view.seat > 0))": 3,
    "view.seat in (y, 2)": True,
    "len(range(view.seat, y, -1))": 3,
    "int(np.zeros(4)[view.seat]) - 1": -1,
    "Level.HIGH << 62 > 0": REFUSED,
    "(x * 0x1E3779B97F4A7C15) & 0xFFFF": (70 * 0x1E3779B97F4A7C15) & 0xFFFF,
    "x & 0xFFFFFFFFFFFFFFFF": 70,
    "int(SMALL[0] * view.seat)": 6,
    "int(MASKS[1] & x)": 70,
    "kit.bid_or_pass(view, tricks=view.bids[1])": 3,
    "view.bids[9]": REFUSED,
    "view.bids[2**32 + 1]": REFUSED,
    "kit.cannot_hold(view, x)": REFUSED,
    "kit.rank_cards(x)": REFUSED,
    "1 << x": REFUSED,
    "1 << y": REFUSED,
    "(view.seat if x else None) << x": REFUSED,
    "(view.seat if x else None) - 3": -1,
    "view.seat ** x": REFUSED,
    "view.seat ** y": REFUSED,
    "sum((2**62, view.seat << 61))": REFUSED,
    "(x * 0x1E3779B97F4A7C15) & y": REFUSED,
    "y & 0xFFFFFFFFFFFFFFFF": REFUSED,
    "int(1e30 * x)": REFUSED,
    "math.sqrt(y) > 0": REFUSED,
    "int(SMALL[0] - x)": REFUSED,
    # Numbers from numpy follow numpy's rules.
    "(P[0] >= 0) + (P[0] >= 0)": 1,
    "(x > P[0]) + (x > 0) + 1": 2,
    "(x > LIMIT) + (x > P.max())": 1,
    "sum([(item > 0) + (item > 0) for item in P])": 2,
    "(x > float(P[0])) + (x > 0)": 2,
    "(x > P[0]) * 2 + kit.count(x) + (x > P[1])": 6,
    "int(P[0] * kit.count(x))": 1,
    "~(x > P[0])": False,
    "((x > 0) & ~(y > 0)) + (x > P[0])": 2,
    "(kit.highest(P.argmax()) > 0) + (x > 0)": 1,
    "round(100 * round(P[1], 2))": 268,
    "round(100 * round(float(P[1]), 2))": 267,
    "SINGLE[0] == 0.1": True,
    "(np.tanh(P)[0] > 0) + (x > 0)": 1,
    "sum([(item > 0) + (item > 0) for item in P.flat])": 2,
    "int((np.array([1.0]) // 0.1)[0])": 9,
    "int((x >> np.array([1, x]))[1])": REFUSED,
    "isinstance(P[0], float) + 2 * isinstance(P.argmax(), int) + 4 * isinstance(x > 0, int)": 5,
    "list(map(abs, [y, y << 63]))[0]": REFUSED,
    "0.1 % SINGLE[0] == 0": True,
    "int(SMALL[1] + y)": REFUSED,
    "int(np.uint8(x * 4))": REFUSED,
    "(kit.where(y < 0, x > P[0], 0)) + (x > 0)": REFUSED,
    # Whole numbers that meet floats keep their value.
    "int(BIG if x else 0.0)": REFUSED,
    "int(BIG - 1 if x else 0.0)": 2**53,
    "int(kit.where(x, BIG, 0.0))": REFUSED,
    "int(kit.where(x < 0, BIG, 2.5))": 2,
    "int(max(BIG, 0.5))": REFUSED,
    "int(4 * min(BIG, 0.5))": 2,
    "int([BIG, 0.5][x & 1])": REFUSED,
    "int((x << 45 | 1 if x else 0.0) * 7)": REFUSED,
    "int(np.array([x, 2**62 if x else 0.5]).sum())": REFUSED,
    "math.floor(BIG if x else P.argmax())": REFUSED,
    "int((x if x else 0.0) * 7)": 490,
    "int(2 * sum([0.5 * n for n in range(x)]))": 2415,
    "BIG * -y == 2.0**53": REFUSED,
    "x / 28 in [1, 2]": False,
    "sorted(range(x), key=lambda n: n % 2)[3]": 6,
    # The functions of cs.cards take constants.
    "cs.cards.parse('JH JD')": 0x6000,
    "parse(BAUERS) & cs.cards.suit('H') | cs.cards.rank(name='A')": 0x400F,
    "cs.cards.count(BAUERS) + cs.cards.holds(BAUERS, ['JH'])": 3,
}


@pytest.fixture(scope="module")
def examples():
    expressions = Expressions("dirty", list(VALUES))
    state = state_of(DIRTY, cs.DirtyClubs(), seat=2, high_bid=1, bids=[0, 3, 1, 0, 0, 0, 0])
    expressions.place(state)
    return expressions


@pytest.mark.parametrize("text", VALUES)
def test_an_expression_has_pythons_value_or_none(examples, text):
    assert examples.compiled(text, 70, -1) == VALUES[text]
    assert VALUES[text] == REFUSED or examples.python(text, 70, -1) == VALUES[text]


def first_or(cards, otherwise):
    if cards:
        return cards
    return otherwise


def mixes(case, cards, params):
    if case == 0:
        total = 0
        for weight in params:
            total += 0.5 * weight * cards
        return total * 2
    if case == 1:
        best = 0
        for weight in params:
            if weight > best:
                best = weight
        return best + cards
    if case == 2:
        scores = [0] * 4
        scores[1] += params[0]
        scores.append(cards)
        return scores[1] + scores[4]
    if case == 3:
        return first_or(cards, 0.0)
    if case == 4:
        product = 1
        for _ in range(3):
            product = product * cards if cards else 0.5
        return product
    return np.array([first_or(n * cards, 0.5) for n in range(2)]).sum()


@pytest.mark.parametrize("case", range(6))
def test_a_variable_of_whole_numbers_and_floats_has_pythons_value_or_stops(mixing, case):
    params = GLOBALS["P"]
    for cards in (0, 7, 2**17):
        assert mixing(case, cards, params) == mixes(case, cards, params)
    if case > 1:
        with pytest.raises((OverflowError, ValueError), match=r"too large|64 bits|int, a float"):
            mixing(case, 2**20 + 1 if case == 4 else GLOBALS["BIG"], params)


@pytest.fixture(scope="module")
def mixing():
    return kernel(lambda case, cards, params: mixes(case, cards, params))


WEIGHTS = np.linspace(-1, 1, 400).reshape(200, 2)


def network(x):
    hidden = np.tanh(WEIGHTS @ np.array([1, x / 10]))
    chances = np.exp(hidden - hidden.max())
    chances /= chances.sum()
    return np.log(chances).mean() + np.std(chances**3) + (WEIGHTS * x).sum() + math.hypot(x, 2)


def applied(function, value):
    return function(value)


def passes_built_ins(x):
    return applied(abs, x) + applied(sum, (x, 2)) + applied(math.exp, x)


def share(top, bottom):
    return top / bottom


def catches(x):
    total = 0.0
    for case in range(4):
        try:
            if case == 0:
                total += WEIGHTS[0, x]
            elif case == 1:
                total += 7 // x
            elif case == 2:
                total += share(3, x)
            else:
                total += math.log(x)
        except Exception:
            total += 100 << case
    return total


@pytest.mark.parametrize("function", [network, passes_built_ins, catches])
def test_ordinary_code_has_pythons_value_but_for_the_last_bits(function):
    compiled = kernel(lambda x: function(x))
    for x in (-3, 0, 1, 5):
        assert compiled(x) == pytest.approx(function(x), rel=1e-12)


@pytest.mark.filterwarnings("ignore:First-class function")
def test_a_stop_in_a_function_from_a_tuple_is_not_caught():
    helpers = spread, 0

    def guarded(cards):
        try:
            return helpers[0](cards)
        except Exception:
            return -1

    compiled = kernel(lambda cards: guarded(cards))
    assert compiled(1) == 2**60
    with pytest.raises(OverflowError, match="64 bits"):
        compiled(16)


LEAVES = ["x", "y", "3", "-2", "view.seat", "view.hand", "view.trick", "view.totals[2]"]
LEAVES += ["view.bids[1]", "view.random", "(view.seat > 2)"]
FORMS = [f"({{0}} {sign} {{1}})" for sign in ["+", "-", "*", "//", "%", "&", "|", "^", "<", "=="]]
FORMS += ["({0} >> {1})", "({0} << {1} % 70)", "({0} ** ({1} % 5))", "(-{0})", "(~(+{0}))"]
FORMS += ["abs({0})", "min({0}, {1})", "max({0}, {1})", "round({0})", "sum([{0}, {1}, 1])"]
FORMS += ["divmod({0}, {1})[0]", "({0} or {1})", "({0} if x > y else {1})", "view.bids[{0}]"]
FORMS += ["(+{0}, +{1})[y & 1]", "kit.where(x, {0}, {1})", "kit.prefer({0}, {1})"]
FORMS += ["int({0} % 999 / 7)", "math.floor({0} % 99 * -0.3)"]


def random_expression(rng, form, depth):
    """An expression, followed by all of its parts."""
    sides = [
        random_expression(rng, rng.choice(FORMS), depth - 1)
        if depth and rng.random() < 0.5
        else [rng.choice(LEAVES)]
        for _ in range(1 + ("{1}" in form))
    ]
    parts = [part for side in sides for part in side]
    return [form.format(*(side[0] for side in sides)), *parts]


def test_random_expressions_are_refused_only_where_python_fails_or_passes_64_bits():
    rng = random.Random(1)
    trees = [random_expression(rng, form, depth=1) for form in FORMS]
    expressions = Expressions("dirty", [tree[0] for tree in trees])
    for _ in range(100):
        expressions.place(random_state(expressions.game, expressions.rules, rng))
        x, y = rng.choices(EDGES, k=2)
        for tree in trees:
            values = [expressions.python(part, x, y) for part in tree]
            compiled = expressions.compiled(tree[0], x, y)
            fits = all(value != REFUSED and -(2**63) <= value < 2**63 for value in values)
            assert compiled == values[0] or (compiled == REFUSED and not fits), (tree[0], x, y)


@pytest.mark.parametrize("name", GAMES)
def test_the_kit_gives_pythons_value_or_none_for_any_arguments(name):
    rng, kit, calls = random.Random(name), GAMES[name][2], []
    for helper in (getattr(kit, each) for each in kit.__all__):
        if inspect.isfunction(helper):
            numbers = iter("xyx")
            names = inspect.signature(helper).parameters
            args = ["view" if each == "view" else next(numbers) for each in names]
            calls.append(f"kit.{helper.__name__}({', '.join(args)})")
    expressions = Expressions(name, calls)
    for _ in range(200):
        expressions.place(random_state(expressions.game, expressions.rules, rng))
        x, y = rng.choices(EDGES, k=2)
        usual = 2 <= min(x, y) <= max(x, y) <= 3
        for call in calls:
            compiled = expressions.compiled(call, x, y)
            if usual or compiled != REFUSED:
                assert compiled == expressions.python(call, x, y), (call, x, y)


def spread(cards):
    return cards << 60


def overflows(view, params):
    if view.seat > 0:
        return spread(view.hand | 16) % 2
    return 0


def reads_past_the_seats(view, params):
    return view.bids[9]


def forgets_a_case(view, params):
    if view.seat > 9:
        level = 1
    return level


def inverts_a_truth(view, params):
    return 1 if ~(view.seat > 1) else 0


def loses_a_card(view, params):
    cards = view.hand | 1 << 53 | 1 if view.seat else 0.0
    return int(cards) % 2


def catches_an_overflow(view, params):
    try:
        return view.hand * 2**40 * 2**40 % 2
    except Exception:
        return 1


def catches_a_helpers_overflow(view, params):
    try:
        return spread(view.hand | 16) % 2
    except Exception:
        return 1


def ratio(top, bottom):
    try:
        return top / bottom  # numpy gives infinity for 0, and raises nothing
    except Exception:
        return 0.0


def catches_in_a_helper(view, params):
    return ratio(np.float64(1), view.high_bid) > 1


def subtracts_truths(view, params):
    return (params[0] > 0) - (params[0] > 1)


def truncates(view, params):
    scores = np.array([0.5 if view.seat > 9 else seat for seat in range(3)])
    scores[0] = 2.5
    return scores.argmax()


def misspells_a_card(view, params):
    return view.hand & cs.cards.parse("JH JX") != 0


def counts_in_bulk(view, params):
    return cs.cards.count(view.hand)


@pytest.mark.parametrize(
    ("function", "cause", "source"),
    [
        (overflows, "more than 64 bits", "return cards << 60"),
        (reads_past_the_seats, "IndexError", "return view.bids[9]"),
        (forgets_a_case, "UnboundLocalError", "return level"),
        (inverts_a_truth, "write `not`", "return 1 if ~(view.seat > 1) else 0"),
        (
            loses_a_card,
            "mixed with floats",
            "cards = view.hand | 1 << 53 | 1 if view.seat else 0.0",
        ),
        (catches_an_overflow, "more than 64 bits", "return view.hand * 2**40 * 2**40 % 2"),
        (catches_a_helpers_overflow, "more than 64 bits", "return spread(view.hand | 16) % 2"),
        (
            catches_in_a_helper,
            "division by zero",
            "return top / bottom  # numpy gives infinity for 0, and raises nothing",
        ),
        (subtracts_truths, "raise TypeError", "return (params[0] > 0) - (params[0] > 1)"),
        (truncates, "dtype=float", "scores[0] = 2.5"),
        (misspells_a_card, "'JX' is not a card", 'return view.hand & cs.cards.parse("JH JX") != 0'),
        (counts_in_bulk, "use the kit's count", "return cs.cards.count(view.hand)"),
    ],
)
def test_a_refusal_names_the_users_line(function, cause, source):
    mine = cs.Strategy("mine", base="basic", bid=function)
    with pytest.raises(cs.StrategyError, match=rf"{cause}.*line \d+ \(`{re.escape(source)}`\)"):
        cs.simulate(cs.DirtyClubs(), 20, seed=1, strategies=mine)


def test_a_parsed_text_is_part_of_the_version_and_the_cache_key():
    def holding(text):
        return lambda: cs.cards.parse(text)

    first, second = holding("JH"), holding("JD")
    assert code_version(first) != code_version(second)
    assert fingerprint(first).digest != fingerprint(second).digest
    assert fingerprint(first).is_complete and not has_loop(first)
    assert kernel(lambda: (first(), second()))() == (first(), second())
