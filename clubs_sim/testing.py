"""A check for your own strategy, and random rules, deals and positions for your tests.

`rules`, `deals` and `positions` are generators for the testing library Hypothesis: pass them to its
`@given`. The examples assume `import clubs_sim as cs` and `from clubs_sim import testing`.
"""

from collections.abc import Callable, Iterator
from dataclasses import fields
from random import Random

import numpy as np

try:
    from hypothesis import strategies as st
except ImportError as error:
    raise ImportError(
        "clubs_sim.testing needs Hypothesis; install it with: pip install 'clubs-sim[testing]'"
    ) from error

from clubs_sim.engine.engine import Engine
from clubs_sim.engine.user_errors import raised_at
from clubs_sim.games import USUAL, game_of, rules_class, rules_from
from clubs_sim.inputs.errors import InputError, StrategyError
from clubs_sim.inputs.numbers import parse_count, parse_seed
from clubs_sim.model.hand import Hand
from clubs_sim.model.options import Rules
from clubs_sim.records.position import Position, deal
from clubs_sim.simulation.simulate import simulate
from clubs_sim.strategies.lookup import player_for
from clubs_sim.strategies.strategy import StrategyLike

__all__ = ["check_strategy", "deals", "positions", "rules"]

RulesLike = Rules | str | st.SearchStrategy[Rules] | None

_SEEDS = st.integers(0, 2**64 - 1)
_LONGEST_WALK = 240
_MOVES_PER_HAND = 60  # so that one endless hand cannot use up a whole check


def _some_rules(kind: type[Rules], between: Callable[[int, int], int]) -> Rules:
    """Rules with each option picked by `between`, except where those before it forbid the pick."""
    options: dict[str, int] = {}
    for option in fields(kind):
        low, high = option.metadata.get("range", (0, 1))
        usual = [option.default] if isinstance(option.default, int) else []
        notable = [*usual, low, high] if high - low > 20 else []
        pick = between(0, len(notable)) if notable else 0
        first = notable[pick] if pick < len(notable) else between(low, high)
        for value in (*range(first, high + 1), *range(low, first)):
            try:
                kind(**options, **{option.name: value})
            except InputError:
                continue
            options[option.name] = value
            break
    return kind(**options)


def rules(game: str | None = None) -> st.SearchStrategy[Rules]:
    """Generate rules for a Hypothesis test, with any allowed value of each option.

    Parameters
    ----------
    game : {"dirty-clubs", "clubs", "buck-euchre"}, optional
        Which game; by default, either of the first two.

    Returns
    -------
    Hypothesis strategy
        It draws the rules of a game.

    Examples
    --------
    >>> from hypothesis import given, settings
    >>> @settings(max_examples=5)
    ... @given(testing.rules("dirty-clubs"))
    ... def test_a_card_is_left_to_turn_up(rules):
    ...     assert rules.deck > 5 * rules.players
    >>> test_a_card_is_left_to_turn_up()
    """
    kinds = list(map(rules_class, USUAL if game is None else [game]))

    @st.composite
    def any_rules(draw: st.DrawFn) -> Rules:
        kind = draw(st.sampled_from(kinds))
        return _some_rules(kind, lambda low, high: draw(st.integers(low, high)))

    return any_rules()


def _as_strategy(given: RulesLike) -> st.SearchStrategy[Rules]:
    if isinstance(given, st.SearchStrategy):
        return given
    return st.just(given) if isinstance(given, Rules) else rules(given)


def deals(rules: RulesLike = None) -> st.SearchStrategy[Position]:
    """Generate freshly dealt hands for a Hypothesis test.

    Parameters
    ----------
    rules : rules, str or a Hypothesis strategy of rules, optional
        The rules to play by. A game's name stands for any rules of that game; by default, any rules
        of Dirty Clubs or Clubs.

    Returns
    -------
    Hypothesis strategy
        It draws a `Position` before its first move.

    Examples
    --------
    >>> from hypothesis import given, settings
    >>> @settings(max_examples=5)
    ... @given(testing.deals("clubs"))
    ... def test_the_whole_pack_is_dealt(position):
    ...     assert sum(map(len, position.hands)) == 54
    >>> test_the_whole_pack_is_dealt()
    """
    return st.builds(deal, _as_strategy(rules), _SEEDS)


def positions(rules: RulesLike = None) -> st.SearchStrategy[Position]:
    """Generate hands in mid-play for a Hypothesis test.

    Parameters
    ----------
    rules : rules, str or a Hypothesis strategy of rules, optional
        The rules to play by. A game's name stands for any rules of that game; by default, any rules
        of Dirty Clubs or Clubs.

    Returns
    -------
    Hypothesis strategy
        It draws a `Position` after some random legal moves. The hand is never over, so `view()`
        works.

    Examples
    --------
    >>> from hypothesis import given, settings
    >>> @settings(max_examples=5)
    ... @given(testing.positions(cs.DirtyClubs()))
    ... def test_only_cards_in_hand_are_legal(position):
    ...     view = position.view()
    ...     assert view.legal & ~view.hand == 0
    >>> test_only_cards_in_hand_are_legal()
    """
    return st.builds(_played_on, deals(rules), _SEEDS.map(Random), st.integers(0, _LONGEST_WALK))


def _played_on(start: Position, rng: Random, moves: int) -> Position:
    """The position after some random moves, counting round again if the hand ends sooner."""
    hand = start._hand.copy()
    passed: list[Hand] = []
    while not hand.over and len(passed) <= moves:
        passed.append(hand.copy())
        hand.make(rng.choice(hand.legal_moves()))
    return Position._of(passed[moves % len(passed)])


def check_strategy(
    strategy: StrategyLike,
    rules: Rules | str,
    *,
    hands: int | float | str = 1000,
    rule_sets: int = 20,
    positions: int = 100,
    seed: int = 0,
) -> None:
    """Check that a strategy compiles, moves legally, and plays the same compiled as in Python.

    Parameters
    ----------
    strategy : strategy
        A `Strategy`, or a name, a file or a `BidTable`.
    rules : DirtyClubs, BuckEuchre, Clubs or str
        The rules to try it under. Given a game's name, it is tried under many sets of rules, the
        standard ones first.
    hands : int, float or str, default 1000
        Under each set of rules, it plays this many hands against itself, and as many against
        "random".
    rule_sets : int, default 20
        How many sets of rules to try, when `rules` is a game's name.
    positions : int, default 100
        Under each set of rules, in how many positions its functions are also run in plain Python.
    seed : int, default 0
        Another seed tries other rules and hands.

    Raises
    ------
    StrategyError
        At the first fault, with the rules and the seed that show it.

    Examples
    --------
    >>> def always_pass(view, params):
    ...     return 0
    >>> timid = cs.Strategy("timid", base="basic", bid=always_pass)
    >>> testing.check_strategy(timid, cs.DirtyClubs(), hands=100, positions=10)
    >>> try:
    ...     testing.check_strategy(timid, cs.DirtyClubs(stick_the_dealer=True), hands=100)
    ... except cs.StrategyError as error:
    ...     print(error)  # doctest: +ELLIPSIS
    strategy timid...a dealer to whom all have passed must bid...
    """
    seed, compared = parse_seed(seed), parse_count(positions, "positions", low=0)
    rng = Random(seed)
    for each in _rule_sets(rules, parse_count(rule_sets, "rule_sets"), rng):
        mixed = [strategy if rng.random() < 0.5 else "random" for _ in range(each.players)]
        own, other = rng.sample(range(each.players), 2)
        mixed[own], mixed[other] = strategy, "random"
        try:
            for seats in ([strategy], mixed):
                simulate(each, parse_count(hands, "hands"), seed=seed, strategies=seats)
            _compare_with_python(strategy, each, compared, seed)
        except StrategyError as error:
            raise StrategyError(f"{error} [{each!r}; seed {seed}]") from error


def _rule_sets(given: Rules | str, count: int, rng: Random) -> list[Rules]:
    if isinstance(given, Rules):
        return [given]
    kind = rules_class(given)
    return [
        rules_from({"game": given}),
        *(_some_rules(kind, rng.randint) for _ in range(count - 1)),
    ]


def _compare_with_python(strategy: StrategyLike, rules: Rules, count: int, seed: int) -> None:
    game, rng = game_of(rules), Random(seed)
    player = player_for(game, rules, strategy)
    engine = Engine(game, rules, [player] * rules.players)
    for _, position in zip(range(count), _wandering(engine, seed, rng), strict=False):
        hand = position._hand
        phase, policy = hand.phase, engine.policy_of(1, hand.phase)
        if policy.rerun is None or len(hand.legal_moves()) == 1:  # a forced move may not be asked
            continue
        compiled = engine.usual_move(hand.state)
        who = f"strategy {player.name}: {phase.decision}{policy.source}"
        where = f"try it on cs.Position.from_record({position.record()})"
        try:
            plain = policy.rerun(position.view())
        except Exception as error:
            raise StrategyError(f"{who} raised {raised_at(error)} in Python; {where}") from error
        if plain != compiled:
            raise StrategyError(
                f"{who} returns {plain} in Python but {compiled} ('{phase.text(compiled)}') "
                f"when compiled; {where}"
            )


def _wandering(engine: Engine, seed: int, rng: Random) -> Iterator[Position]:
    """Positions without end. Random moves among the player's own lead it off its usual paths."""
    game, rules = engine.game, engine.rules
    for index in range(2**62):
        position = deal(rules, seed, index)
        hand = position._hand
        if index % 2:  # every other hand is part of a game
            progress = (rng.randrange(game.scoring.goal(rules)) for _ in range(rules.players))
            hand.set_totals(game.totals_at(rules, np.array(list(progress))).tolist())
        while not hand.over and len(hand.moves) < _MOVES_PER_HAND:
            yield position
            strays = rng.random() < 0.3
            hand.make(rng.choice(hand.legal_moves()) if strays else engine.usual_move(hand.state))
