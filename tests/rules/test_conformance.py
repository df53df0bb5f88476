"""What every game promises the rest of the package. A new game must pass this as it stands."""

import pickle
import random
from dataclasses import fields

import numpy as np
import pytest
from command_line import results
from high_low import HighLow

import clubs_sim as cs
from clubs_sim.cards.sets import deck_of
from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.engine import Engine
from clubs_sim.games import RULES, game_of
from clubs_sim.model.parts import pile_cards
from clubs_sim.model.state import FOUL, fields_of
from clubs_sim.stats.tallies import Tallies, empty_counts
from clubs_sim.testing import _some_rules

HANDS = 300
KINDS = [*RULES.values(), HighLow]

pytestmark = pytest.mark.usefixtures("with_high_low")


@pytest.fixture(params=[(kind.game, number) for kind in KINDS for number in range(3)], ids=str)
def rules(request, with_high_low):
    """The standard rules of each game, and two sets of house rules."""
    name, number = request.param
    return _some_rules(RULES[name], random.Random(number).randint) if number else RULES[name]()


@pytest.fixture
def game(rules):
    return game_of(rules)


@pytest.fixture
def finished(game, rules):
    batch = Dealer.fresh(game, rules, 1).deal(0, HANDS)
    Engine(game, rules, [game.players.get("random", game.strong)] * rules.players).finish(batch)
    return batch


def walk(rules, index):
    """A hand before each of its first moves, which are made at random."""
    position, rng = cs.deal(rules, seed=1, index=index), random.Random(index)
    while not position.over and len(position._hand.moves) < 30:
        yield position
        position.apply(rng.choice(position.legal_moves()))


def test_it_can_be_sent_to_another_process(game):
    assert pickle.loads(pickle.dumps(game)) is game


def test_its_phases_are_flags_in_order_that_begin_with_the_deal(game):
    assert [phase.flag for phase in game.phases] == [1 << n for n in range(len(game.phases))]
    assert game.phases[-1].flag < FOUL
    assert not game.phases[0].decision
    assert any(phase.is_play for phase in game.phases)
    assert all(phase.expected for phase in game.phases if phase.decision)
    assert game.strong is game.players.get("strong", game.strong)


def test_each_option_reaches_the_view_and_the_command_line(rules):
    view = cs.deal(rules, seed=1).view()
    settings = " ".join(f"--set {name}={value}" for name, value in vars(rules).items())
    [listed] = results(f"rules --game {rules.game} {settings}")
    assert listed["rules"] == vars(rules) == {f.name: getattr(view, f.name) for f in fields(rules)}


def test_a_view_has_none_of_the_engines_fields(game):
    hidden = {"seed_low", "seed_high", "index_low", "move", "score", "points"}
    assert hidden <= fields_of(game.layout.state).keys() - fields_of(game.layout.view).keys()


def test_the_piles_get_their_cards_from_the_deck(game, rules):
    piles, state = game.deck.piles(rules), cs.deal(rules, seed=1)._hand.state
    cards = [pile_cards(state, pile) for pile in piles]
    assert [pile.seat for pile in piles[: rules.players]] == list(range(1, rules.players + 1))
    assert [each.bit_count() for each in cards] == [pile.size for pile in piles]
    dealt = sum(cards) & deck_of(game.deck.size(rules))
    assert dealt.bit_count() == sum(pile.size for pile in piles)


def test_each_move_reads_back_and_the_true_cards_are_never_ruled_out(game, rules):
    for position in walk(rules, 1):
        state, moves = position._hand.state, position.legal_moves()
        assert len(set(moves)) == len(moves) > 0
        twin = position.copy()
        twin.apply(moves[-1])
        assert twin.record()["moves"][-1] == [position.seat, moves[-1]]
        for pile in game.deck.piles(rules):
            unseen = pile_cards(state, pile) & ~state.seen
            assert not unseen & game.inference.cannot_hold(state, pile)


def test_advice_and_search_weigh_only_legal_moves(game, rules):
    for position in walk(rules, 2):
        phase, state = position._hand.phase, position._hand.state
        legal = phase.legal_moves(state)
        candidates, _ = game.advice.candidates(phase, state, lambda legal=legal: legal[0])
        assert {each.forced[phase.flag] for each in candidates} <= set(legal)
        assert len({tuple(each.labels.values()) for each in candidates}) == len(candidates) > 0
        searched = game.advice.search_moves(phase, state, legal)
        assert searched[0] == legal[0] and set(searched) <= set(legal)


def test_points_are_a_sides_scores_and_lie_in_their_range(game, rules, finished):
    sides, (low, high) = game.side_matrix(rules), game.scoring.points_range(rules)
    assert (sides.sum(axis=1) == 1).all()
    assert (finished["points"] == game.scoring.sign * finished["score"] @ sides @ sides.T).all()
    assert low <= finished["points"].min() < finished["points"].max() <= high


def test_a_game_is_won_by_one_side_at_the_goal(game, rules):
    progress = np.zeros((2, rules.players), np.int64)
    progress[:, 0] = game.scoring.goal(rules) - 1, game.scoring.goal(rules)
    assert (game.progress_at(rules, game.totals_at(rules, progress)) == progress).all()
    not_yet, won = game.winners(rules, progress)
    assert not not_yet.any()
    assert tuple(np.flatnonzero(won) + 1) == game.scoring.sides(rules)[0]


def test_tallies_become_tables_that_agree_with_the_hands(game, rules, finished):
    tabulation, counts = game.tabulation, empty_counts(game.tabulation.axes)
    tabulation.tally(finished, counts)
    tallies = Tallies.of(counts, tabulation.axes)
    tabulation.check(rules, tallies, HANDS)
    with pytest.raises(ValueError, match="add up"):
        tabulation.check(rules, tallies, HANDS + 1)
    tables = tabulation.tables(rules, tallies, HANDS)
    assert "scores" in tables
    if "bid" in game.decisions:
        assert {"bid_success", "scores_by_bid", "outcomes"} <= set(tables)
        assert tabulation.findings(tables)
    assert tables["seats"]["points"].tolist() == pytest.approx(finished["points"].mean(axis=0))
    assert tabulation.sections(tables)
    columns = tabulation.columns(finished, 1)
    assert all(len(column) == HANDS for column in columns.values())
    lanes = np.arange(HANDS)
    cards = np.bitwise_count((finished["dealt", 1] & -finished["dealt", 1]) - 1).astype(np.int64)
    columns = tabulation.play_columns(finished, lanes, np.ones_like(lanes), cards) | columns
    assert all(columns[name].max() < len(labels) for name, labels in tabulation.categories.items())


def test_every_hand_is_of_one_kind_on_the_bid_card(game, rules):
    card, rng = game.bid_card, np.random.default_rng(1)
    for seat in (1, rules.players) if card else ():
        kinds = card.kinds(rules, seat)
        assert kinds["share"].sum() == pytest.approx(1)
        assert card.allowed(rules, seat).any()
        for kind, row in kinds[kinds["share"] > 0].iterrows():
            [hand] = card.draw(rules, seat, kind, np.zeros(1, int), rng).tolist()
            cards = card.rounds.piles(hand)[0] if card.rounds else hand
            assert cards.bit_count() == game.deck.piles(rules)[seat - 1].size
            assert card.features_of(hand) == tuple(row[card.features])
