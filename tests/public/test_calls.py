"""The public functions and the kits, called as the manual says, by their arguments' names."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import matplotlib.pyplot as plt
import pytest
from hypothesis import given, settings

import clubs_sim as cs
from clubs_sim import testing
from clubs_sim.clubs import kit as clubs
from clubs_sim.dirty_clubs import kit as dirty

RULES = cs.DirtyClubs(players=3)
DEAL = "JH JD AH KH QH / AS KS QS TS TC / AC KC QC TD QD"
START = {"deal": "JH JD ? / ? / ?", "upcard": "AD", "moves": "bid 2"}
BASIC = {"seed": 1, "strategies": "basic", "threads": 1}
cards = cs.cards.parse

pytestmark = pytest.mark.usefixtures("in_empty_folder")


def test_rules():
    Path("house.toml").write_text('game = "clubs"\nplayers = 5\n')
    assert cs.load_rules(source="house.toml", target=1000) == cs.Clubs(players=5, target=1000)
    assert cs.load_rules("euchre-deck") == cs.DirtyClubs(
        players=4, deck=24, start_score=15, set_penalty=5, set_costs_bid=False, no_trick_penalty=5,
        min_bid=2, dealer_may_match=False, stick_the_dealer=False, bidder_leads=True, drop_out=True,
        called_clubs_dirty=False,
    )  # fmt: skip
    assert cs.load_rules("clubs") == cs.Clubs(
        players=4, partners=False, target=500, out_bonus=50, contract_bonus=100, no_club_penalty=50,
        natural_club_first=False, second_joker_wins=False, max_tricks=200,
    )  # fmt: skip
    assert (RULES.game, RULES.title, RULES.deck) == ("dirty-clubs", "Dirty Clubs", 20)


def test_errors():
    assert issubclass(cs.InputError, ValueError)
    assert issubclass(cs.IllegalMoveError, cs.InputError)
    assert issubclass(cs.StrategyError, cs.InputError)
    assert issubclass(cs.Interrupted, KeyboardInterrupt)
    assert cs.Interrupted().partial is None


def test_runs_and_samples():
    seen = []
    with ThreadPoolExecutor(1) as pool:
        run = cs.simulate(
            rules=RULES, hands=30, first_hand=5, executor=pool, records="hands.jsonl",
            out="run.json", resume=False, overwrite=True,
            progress=lambda done, total: seen.append((done, total)), **START, **BASIC,
        )  # fmt: skip
    assert isinstance(run, cs.Run)
    assert isinstance(run, cs.Result)
    assert (run.hands, run.partial, run.rules, run.seed) == (30, False, RULES, 1)
    assert (run.strategies, seen[-1]) == (["basic"] * 3, (30, 30))
    assert cs.load(path="run.json", game="dirty-clubs").to_dict() == run.to_dict()
    run.save(path="seats.csv", table="seats")
    assert Path("seats.csv").read_text().startswith("seat,")
    assert len(cs.replay(records="hands.jsonl").tables["records"]) == 30
    assert cs.merge("run.json", cs.simulate(RULES, 5, **START, **BASIC)).hands == 35

    rows = cs.sample(rules=RULES, hands=30, first_hand=5, **START, **BASIC)
    chunks = cs.sample_chunks(rules=RULES, hands=30, chunk_hands=20, first_hand=5, **START, **BASIC)
    assert [score for chunk in chunks for score in chunk.score] == rows.score.tolist()
    assert rows.groupby("seat").points.mean().tolist() == run.tables["seats"].points.tolist()
    assert rows.attrs["seed"] == 1


@pytest.mark.parametrize(
    ("rules", "tables", "columns"),
    [
        (
            RULES,
            "trick_odds trick_odds_by_bauers trick_odds_by_seat",
            "upcard role winning_bid trump trumps bauers side_aces made",
        ),
        (
            cs.Clubs(),
            "meld_values meld_kinds holdings holding_values lengths",
            """fours threes pairs wilds melds pairs_laid tresses_laid clubs_laid natural_club out
            contract stalled""",
        ),
    ],
)
def test_tables_and_columns(rules, tables, columns):
    tables += " bid_success bid_success_by_seat scores scores_by_bid seats outcomes"
    assert set(tables.split()) <= set(cs.simulate(rules, 50, **BASIC).tables)
    columns += " deal seat cards bid tricks score points"
    assert set(columns.split()) <= set(cs.sample(rules, 5, **BASIC))


def test_matches_and_plots():
    games = cs.match(
        rules=RULES, games=30, max_hands=100, first_hand=0, executor=None, out="match.json",
        resume=False, overwrite=False, progress=None, **BASIC,
    )  # fmt: skip
    hands = cs.match(RULES, ["basic", "random", "basic"], hands=30, seed=1)
    assert isinstance(games, cs.Match)
    assert {"standings", "differences", "games", "lengths", "totals"} <= set(games.tables)
    run, melds = cs.simulate(RULES, 200, **BASIC), cs.simulate(cs.Clubs(), 50, **BASIC)
    for plot, options in [
        (run.plot_scores, {"by": "bid"}),
        (run.plot_bid_success, {}),
        (run.plot_trick_odds, {"role": "defender"}),
        (melds.plot_meld_values, {}),
        (hands.plot_scores, {}),
        (games.plot_totals, {}),
        (games.plot_lengths, {}),
        (lambda ax: cs.plots.scores(run, run, by="seat", labels=["a", "b"], ax=ax), {}),
        (lambda ax: cs.plots.totals(games, labels=["a"], ax=ax), {}),
        (lambda ax: cs.plots.lengths(games, labels=["a"], ax=ax), {}),
        (cs.plots.bid_success, {"run": run}),
        (cs.plots.trick_odds, {"run": run, "role": "dirty"}),
        (cs.plots.meld_values, {"run": melds}),
    ]:
        ax = plt.figure().add_subplot()
        assert plot(ax=ax, **options) is ax
        assert ax.has_data()
        plt.close("all")


def test_bid_tables():
    card = cs.bid_table(
        rules=RULES, full=False, hands=20_000, executor=None, progress=None, **BASIC
    )
    assert isinstance(card, cs.BidTable)
    assert {"bids", "checks", "upcard"} <= set(card.tables)
    assert card.lookup(hand="JH JD AH KH QH", seat="dealer", to_beat=2)["trump"] == "H"
    assert cs.match(RULES, [card, "basic", "basic"], hands=3, seed=1).strategies[1] == "basic"
    ax = plt.figure().add_subplot()
    assert card.plot_card(ax=ax) is cs.plots.bid_card(table=card, ax=ax) is ax
    plt.close("all")


def test_advice_and_solving():
    advice = cs.advise(
        rules=RULES, hand="JH JD AH KH QH", seat=2, upcard="AD", moves="bid 2", totals=[9, 9, 3],
        deal="AS ? / ? / ?", samples=100, **BASIC,
    )  # fmt: skip
    assert {"move", "trump", "p_win", "points", "p_win_gap", "p_made"} <= set(
        advice.tables["moves"]
    )
    assert advice.tables["moves"].trump[0] == "H"
    assert "tricks" in cs.advise(cs.deal(RULES, 1), samples=10, **BASIC).tables
    solution = cs.solve(rules=RULES, deal=DEAL, trump="H", leader=2, side=[2, 3])
    assert solution.tables["tricks"].tricks.tolist() == [0]


def test_positions_and_strategies():
    position = cs.Position(rules=RULES, deal=DEAL, upcard="AD", moves=["bid 4"], totals=[9, 8, 7])
    assert (position.seat, position.over, position.score) == (2, False, None)
    assert (position.rules, position.tricks, position.hands[1][0]) == (RULES, [0, 0, 0], "AS")
    assert position.legal_moves() == ["pass", "bid 5"]
    twin = position.copy()
    twin.apply(move="pass")
    assert (position.seat, cs.Position.from_record(record=twin.record()).seat) == (2, 3)
    assert cs.deal(rules=RULES, seed=1, index=3).hands == cs.deal(RULES, 1, 3).hands

    def bid(view, params):
        return dirty.bid_or_pass(view, int(params[0]))

    mine = cs.Strategy(name="mine", base="basic", params=[2], bid=bid)
    bold = mine.with_params(params=[5], name="bold")
    assert (bold.name, bold.base, bold.params.tolist()) == ("bold", "basic", [5])
    assert (position.suggest(strategy=mine), position.suggest(bold)) == ("pass", "bid 5")
    for name in ("random", "basic", "strong", "search"):
        assert position.suggest(name) in position.legal_moves()
    testing.check_strategy(strategy=mine, rules=RULES, hands=10, rule_sets=1, positions=3, seed=1)


@settings(max_examples=3)
@given(testing.rules(game="clubs"), testing.deals(rules=RULES), testing.positions(rules="clubs"))
def test_hypothesis_strategies(rules, dealt, position):
    assert (rules.game, dealt.record()["moves"], position.over) == ("clubs", [], False)


def test_card_sets():
    sets = cs.sample(RULES, 2, deal=DEAL, **BASIC).cards
    assert cs.cards.parse(cards="AC KD") == 0b100001
    assert cs.cards.text(sets=cs.cards.suit(name="H") & cs.cards.rank(name="J")) == "JH"
    assert cs.cards.count(sets=sets, among="AH AS AC").tolist() == [1] * 6
    assert cs.cards.holds(sets=sets, cards="JH JD").tolist() == [True, False, False] * 2
    assert cs.cards.text(sets)[0] == "AH KH QH JD JH"
    assert cs.cards.text([]).tolist() == []


@pytest.mark.parametrize("kit", [dirty, clubs])
def test_what_both_kits_have(kit):
    hand = cards("AS JH 9C")
    assert (kit.CLUBS, kit.DIAMONDS, kit.HEARTS, kit.SPADES) == (0, 1, 2, 3)
    assert (kit.count(hand), kit.highest(hand), kit.lowest(hand)) == (3, cards("AS"), cards("9C"))
    assert (kit.rank_of(hand), kit.rank_cards(11) & kit.suit_cards(2)) == (14, cards("JH"))
    assert (kit.where(0, 1, 2), kit.first_nonempty(0, 3), kit.prefer(6, 1)) == (2, 3, 6)


def test_the_kit_of_dirty_clubs():
    moves = "bid 2, pass, pass, trump H, stay, stay, play JH, play TC"
    view = cs.Position(RULES, DEAL, upcard="AD", moves=moves).view()
    assert isinstance(view, dirty.View)
    ranks = dirty.ACES, dirty.KINGS, dirty.QUEENS, dirty.JACKS, dirty.TENS
    assert ranks == tuple(map(cs.cards.rank, "AKQJT"))
    assert (dirty.right_bauer(2), dirty.left_bauer(2)) == (cards("JH"), cards("JD"))
    assert dirty.suit_with(cards("JD"), view.trumps) == dirty.trump_cards(2) == view.trumps
    assert dirty.strongest(cards("AH JD AS"), 2) == cards("JD")
    assert dirty.weakest(cards("TH AS"), 2) == cards("AS")
    assert (dirty.cannot_hold(view, 2), dirty.is_in(view, 2)) == (view.trumps, True)
    assert (dirty.count(dirty.unseen(view)), dirty.seats_to_play(view)) == (12, 0)
    bidding = cs.Position(RULES, DEAL, upcard="AD", moves="bid 2").view()
    assert (dirty.lowest_bid(bidding), dirty.must_bid(bidding)) == (3, False)
    assert dirty.bid_or_pass(bidding, 2) == dirty.PASS == 0


def test_the_kit_of_clubs():
    view = cs.deal(cs.Clubs(partners=True), seed=1).view()
    assert (clubs.partner_of(view, 1), clubs.count(clubs.unseen(view))) == (3, 40)
    assert (clubs.TWOS | clubs.JOKERS, clubs.count(clubs.NATURALS)) == (clubs.WILDS, 48)
    bid = clubs.bid_of(3, 2, 1)
    assert (clubs.pairs_bid(bid), clubs.tresses_bid(bid), clubs.clubs_bid(bid)) == (3, 2, 1)
    aces, kings, queens, jacks = map(cs.cards.rank, "AKQJ")
    melds = 0xC432  # a pair of aces, a tres of kings, a natural club of queens, a wild one of jacks
    assert (clubs.pairs_laid(melds), clubs.tresses_laid(melds)) == (aces, kings)
    assert (clubs.natural_clubs(melds), clubs.wild_melds(melds)) == (queens, jacks)
    assert (clubs.clubs_laid(melds), clubs.ranks_in(clubs.ranks_laid(melds))) == (queens | jacks, 4)
    assert clubs.of_a_kind(cards("KS KH 9C"), 2) == clubs.whole_ranks(cards("KD")) == kings
    assert (clubs.most_valuable(cards("KS JH")), clubs.suit_of(cards("KS"))) == (cards("JH"), 3)
    assert clubs.new_meld(0) == clubs.add_to(13, 0) == clubs.give_to(13, 0) == clubs.SKIP
    assert clubs.is_legal_meld(view, clubs.SKIP)
    assert not clubs.is_legal_meld(view, clubs.new_meld(cards("KS 2H")))
    assert len({clubs.naming(cards("JO"), suit) for suit in range(4)}) == 4
