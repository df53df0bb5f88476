"""Bid cards and full tables: complete, true to their figures, and playable from a spreadsheet."""

import dataclasses
import re
from functools import cache

import numpy as np
import pytest

import clubs_sim as cs
from clubs_sim.bid_cards.bid_table import table_names
from clubs_sim.bid_cards.checks import card_holder
from clubs_sim.clubs.bid_card import bidding as clubs_card
from clubs_sim.engine.engine import Engine
from clubs_sim.games import game_of
from clubs_sim.model.options import rule_text

DIRTY, SMALL_DECK, EUCHRE = cs.DirtyClubs(), cs.DirtyClubs(players=3), cs.load_rules("euchre-deck")
BUCK = cs.BuckEuchre()
HARDER = [cs.DirtyClubs(players=6), cs.DirtyClubs(deck=24), cs.DirtyClubs(set_penalty=30)]
# A card takes a second however small it is, so the tests share one for each set of rules.
# Only those whose figures are judged need many hands.
HANDS = {DIRTY: 400_000, EUCHRE: 80_000, cs.Clubs(): 100_000, BUCK: 80_000} | dict.fromkeys(
    HARDER, 20_000
)
FEW_HANDS = 2_000
NO_DROPPING_IN_CLUBS = cs.DirtyClubs(
    deck=24, no_trick_penalty=5, min_bid=2, stick_the_dealer=True, called_clubs_dirty=True
)


@cache
def card(rules):
    return new_card(rules, HANDS.get(rules, FEW_HANDS))


def new_card(rules, hands=FEW_HANDS, threads=1, **options):
    return cs.bid_table(rules, hands=hands, seed=1, threads=threads, **options)


def mean_opening(rules):
    """Kind for kind, weighted as the standard deck deals them."""
    keys = ["trumps", "bauers", "right_bauer", "side_aces"]
    rows, usual = (card(each).tables["bids"].query("seat == 1") for each in (rules, DIRTY))
    both = rows[[*keys, "bid"]].merge(usual[[*keys, "share"]])
    return both["bid"] @ both["share"] / both["share"].sum()


def played_with(rules, table):
    return cs.simulate(rules, 3000, seed=2, strategies=table, threads=1).to_dict()["tables"]


@cache
def played_with_card(rules):
    return played_with(rules, card(rules))


@pytest.mark.parametrize("rules", [DIRTY, cs.Clubs(), cs.Clubs(players=3), cs.Clubs(players=5)])
def test_every_hand_falls_in_one_row_and_is_bid_from_it(rules):
    table = card(rules)
    rows = table.tables["bids"]
    situations = [key for key in ("seat", "to_beat") if key in rows]
    assert np.allclose(rows.groupby(situations)["share"].sum(), 1)
    for index in range(12):
        position, beaten = cs.deal(rules, seed=2, index=index), 0
        while not position.legal_moves()[0].startswith(("play", "trump")) and beaten < 5:
            bid = table.lookup(position.hands[position.seat - 1], position.seat, beaten)["bid"]
            move = position.suggest(table)
            assert move == (f"bid {bid}" if bid else "pass")
            position.apply(move)
            beaten = max(beaten, bid) if rules is DIRTY else 0
            if position.over:
                break


def test_clubs_hands_are_drawn_as_a_real_deal_gives_them():
    rules, kinds = cs.Clubs(), clubs_card.kinds(cs.Clubs(), 1)
    dealt = cs.sample(rules, 60_000, seed=1, strategies="basic").query("seat == 1")["cards"]
    features = [clubs_card.features_of(hand) for hand in dealt.tolist()]
    for number, (*kind, share) in enumerate(kinds.itertuples(index=False)):
        real = dealt[[each == tuple(kind) for each in features]]
        assert abs(len(real) / len(dealt) - share) < 4 * (share / len(dealt)) ** 0.5
        drawn = clubs_card.draw(rules, 1, number, np.zeros(2000), np.random.default_rng(1))
        assert {clubs_card.features_of(hand) for hand in drawn.tolist()} == {tuple(kind)}
        assert set(cs.cards.count(drawn)) == {14}
        if len(real) > 1000:
            aces = [cs.cards.count(hands, cs.cards.rank("A")).mean() for hands in (real, drawn)]
            assert abs(aces[0] - aces[1]) < 0.15


def test_the_card_keeps_its_promises_on_fresh_deals():
    table = card(DIRTY)
    rows = cs.sample(DIRTY, 60_000, seed=2, strategies=[table, "strong", "strong", "strong"])
    own = rows.query("seat == 1 and role == 'bidder'")
    promised = table.tables["bids"].query("seat == 1 and bauers != 1")
    fresh = own.groupby(["trumps", "bauers", "side_aces"], as_index=False).agg(
        n=("made", "size"), made=("made", "mean")
    )
    both = promised.merge(fresh.query("n >= 100"))
    margin = np.hypot(
        (both["p_made_high"] - both["p_made_low"]) / 2,
        2 * np.sqrt(both["made"] * (1 - both["made"]) / both["n"]),
    )
    assert len(both) >= 8
    assert (abs(both["made"] - both["p_made"]) <= margin).mean() >= 0.85


@pytest.mark.parametrize(
    ("hand", "seat", "moves", "to_beat"),
    [
        ("JH JD AH KH AS", 2, "bid 3", 3),
        ("7H 8H 9S 7C 8D", 3, "pass, bid 2", 2),
        ("JH JD 9H 7C 8D", 4, "pass, bid 2, pass", 2),
    ],
)
def test_spot_rows_agree_with_advise(hand, seat, moves, to_beat):
    row = card(DIRTY).lookup(hand, seat, to_beat)
    advised = cs.advise(DIRTY, hand, seat, moves=moves, seed=1, samples=3000).tables["moves"]
    assert advised["move"].iloc[0] == (f"bid {row['bid']}" if row["bid"] else "pass")


@pytest.mark.parametrize("rules", HARDER)
def test_harder_tables_make_for_lower_bids(rules):
    assert mean_opening(rules) < mean_opening(DIRTY)


def test_there_is_a_stay_card_only_where_dropping_matters():
    assert "stay" not in card(DIRTY).tables
    stay = card(EUCHRE).tables["stay"].query("samples >= 50")
    assert not stay.query("trumps == 0 and side_aces == 0")["stay"].any()
    assert stay.query("bauers == 2")["stay"].all()


def test_a_card_does_not_depend_on_threads():
    assert new_card(SMALL_DECK, threads=2).to_dict() == card(SMALL_DECK).to_dict()


@pytest.mark.parametrize("rules", [DIRTY, cs.Clubs(), BUCK])
@pytest.mark.parametrize("kind", ["csv", "json"])
def test_a_saved_card_plays_as_it_did(rules, kind, tmp_path):
    card(rules).save(path := tmp_path / f"card.{kind}")
    assert played_with(rules, str(path)) == played_with_card(rules)


def test_a_saved_card_opens_as_it_was(tmp_path):
    card(DIRTY).save(tmp_path / "card.json")
    assert str(cs.load(tmp_path / "card.json")) == str(card(DIRTY))


def as_a_spreadsheet_saves_it(text):
    lines = text.upper().replace(",", ";").replace(".", ",").splitlines()
    return "\ufeffMy system\r\n\r\n" + "\r\n".join([*lines[:5], ";;;", *lines[5:], ""])


@pytest.mark.parametrize("rules", [DIRTY, cs.Clubs()])
def test_a_card_from_a_spreadsheet_reads_like_a_clean_one(rules, tmp_path):
    card(rules).save(path := tmp_path / "card.csv")
    path.write_bytes(as_a_spreadsheet_saves_it(path.read_text()).encode())
    assert played_with(rules, str(path)) == played_with_card(rules)


def test_an_edited_card_is_played_as_edited(tmp_path):
    card(DIRTY).tables["bids"].assign(bid="Pass").to_csv(
        path := tmp_path / "never.csv", index=False
    )
    assert played_with(DIRTY, str(path))["bid_success"] == []


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda lines: lines[:-3], "has no row for seat 4"),
        (lambda lines: [*lines[:-1], lines[-1][:6]], r"line \d+: \d cells, where other rows have"),
        (lambda lines: [*lines[:-1], "4,4,5,2,1,0,0.1,"], r"line \d+: 'bid' is missing"),
        (lambda lines: [*lines, lines[1]], "same hand and seat"),
        (
            lambda lines: [*lines[:-1], "4,4,5,2,1,0,0.1,3"],
            "not allowed in this row; write one of pass, 5",
        ),
        (lambda lines: lines[1:], "no header"),
    ],
)
def test_a_faulty_card_is_refused_with_its_cause(spoil, reason, tmp_path):
    card(DIRTY).save(path := tmp_path / "card.csv")
    path.write_text("\n".join(spoil(path.read_text().splitlines())))
    with pytest.raises(cs.InputError, match=reason):
        played_with(DIRTY, str(path))


def test_the_full_table_has_every_hand_and_can_be_played(tmp_path):
    table = new_card(SMALL_DECK, full=True)
    rows = table.tables["bids"]
    assert set(rows.groupby(["seat", "to_beat"])["weight"].sum()) == {15_504}
    hearts, diamonds = (table.lookup(hand, 1) for hand in ("JH JD AH KH QH", "JH JD AD KD QD"))
    assert (hearts["trump"], diamonds["trump"], hearts["bid"]) == ("H", "D", diamonds["bid"])
    rare = rows[rows["few_samples"] & (rows["seat"] == 3)].iloc[::997]
    kinds = dataclasses.replace(table, _stored={"bids": table.tables["card"]})
    for row in rare.itertuples():
        usual = kinds.lookup(row.hand, row.seat, row.to_beat)
        assert (row.bid, row.points) == pytest.approx((usual["bid"], usual["points"]), nan_ok=True)
    assert len(rare) > 10
    table.save(path := tmp_path / "full.csv")
    seats = cs.sample(SMALL_DECK, 200, seed=2, strategies=str(path)).query(
        "seat == 1 and role != 'dirty'"
    )
    for seat in seats.itertuples():
        row = table.lookup(cs.cards.text(seat.cards), 1)
        assert seat.bid == row["bid"]
        assert seat.role != "bidder" or seat.trump == row["trump"]


def test_clubs_has_no_full_table():
    with pytest.raises(cs.InputError, match="too many hands"):
        cs.bid_table(cs.Clubs(), full=True)


def test_a_column_of_notes_called_hand_does_not_make_a_card_a_full_table(tmp_path):
    card(DIRTY).tables["bids"].assign(Hand="mine").to_csv(path := tmp_path / "c.csv", index=False)
    assert played_with(DIRTY, str(path)) == played_with_card(DIRTY)


def test_the_all_passed_column_has_samples_against_players_who_never_pass():
    rows = card(DIRTY).tables["bids"].query("seat == 2 and to_beat == 0 and share > 0.01")
    assert (rows["samples"] >= 40).all()  # of a quota of about 200; real passes give next to none


def test_games_that_never_end_get_no_verdict():
    assert "fair share" in card(cs.Clubs())._pages.back().notes[-1]
    endless = new_card(cs.Clubs(target=100_000))
    assert "fair share" not in endless._pages.back().notes[-1]
    assert "chances of winning are rough" in " ".join(str(endless).split())


@pytest.mark.parametrize("base", ["strong", "card"])
def test_params_that_nothing_reads_are_refused(base):
    tuned = cs.Strategy("bold", base=card(DIRTY) if base == "card" else base, params=[0.5])
    with pytest.raises(cs.StrategyError, match="takes none"):
        played_with(DIRTY, tuned)


def test_search_cannot_be_assumed():
    with pytest.raises(cs.InputError, match="too slow"):
        cs.bid_table(DIRTY, strategies="search")


@pytest.mark.parametrize(
    "rules", [DIRTY, cs.DirtyClubs(players=6), cs.Clubs(), cs.Clubs(players=5)]
)
def test_both_pages_fit_80_columns(rules, tmp_path):
    card(rules).save(tmp_path / "card.txt")
    text = (tmp_path / "card.txt").read_text(encoding="utf-8")
    assert max(map(len, text.splitlines())) <= 80
    assert re.search("pocket bid card.*detailed bid card.* dealer\n", text, re.DOTALL)
    assert "detailed" not in str(card(rules))


def words_of(table):
    return " ".join(str(table).split())


@pytest.mark.parametrize(("rules", "least"), [(DIRTY, 0.85), (cs.Clubs(), 0.75)])
def test_even_a_quickly_made_pocket_card_wins_nearly_its_share(rules, least):
    wins = card(rules).tables["wins"].set_index("check")
    pocket = wins.loc["p_win_of_pocket_card"]
    # The whole interval, since a trial that was too short would have a high upper end.
    assert least * 0.25 < pocket["value_low"] < pocket["value"] < pocket["value_high"] < 0.3
    assert wins["value_low"]["p_win_among_casual"] > 0.25
    assert wins["value"][["p_win_of_bolder_card", "p_win_of_timid_card"]].max() < pocket["value"]


def test_a_pocket_card_is_small_and_a_better_hand_never_has_a_lower_limit():
    assert 10 <= len(card(cs.Clubs()).tables["pocket"]) <= 15
    pocket = card(DIRTY).tables["pocket"]
    assert 30 <= len(pocket) <= 40
    assert pocket["limit"].nunique() >= 3
    ranks = pocket.assign(bauers=pocket["bauers"] + pocket["right_bauer"])
    ranks = ranks[["trumps", "bauers", "side_aces"]].to_numpy()
    for rank, limit in zip(ranks, pocket["limit"], strict=True):
        assert pocket["limit"][(ranks >= rank).all(axis=1)].min() == limit


def holding(hand, suit):
    """Its trumps, bauers and side aces, as a pocket card counts them."""
    right, left = "J" + suit, "J" + "SHDC"["CDHS".index(suit)]
    trumps = [card for card in hand if card[1] == suit or card == left]
    bauers = ["no bauer", "left bauer", "right bauer", "both bauers"]
    aces = min(sum(card[0] == "A" for card in hand if card not in trumps), 2)
    return len(trumps), bauers[2 * (right in hand) + (left in hand)], aces


def printed_bid(table, position):
    """The bid that the printed words of a pocket card of Dirty Clubs give."""
    page, view, hand = table._pages.pocket(), position.view(), position.hands[position.seat - 1]
    grid = page.sections[0].table.set_index("trumps")

    def cell(suit, in_clubs=False):
        trumps, bauers, aces = holding(hand, suit)
        row = f"{trumps}, {bauers}"
        text = grid.loc[row].iloc[3 * in_clubs + aces] if row in grid.index else "pass"
        place = list(grid.index).index(row) if row in grid.index else -1
        return place, aces, [int(number) for number in re.findall(r"\d", text)] or [0]

    span = max(map(cell, "CDHS"))[2]
    if "clubs" in page.notes[0]:
        span, clubs = max(map(cell, "DHS"))[2], cell("C", in_clubs=True)[2]
        span = (
            clubs if clubs[-1] + page.notes[0].endswith("clubs.") > span[-1] and clubs[-1] else span
        )
    least = max(view.high_bid + 1, view.min_bid)
    if span[-1] < least and "pass" in position.legal_moves():
        return "pass"
    return f"bid {least if view.seat == 4 else max(least, span[0])}"


@pytest.mark.parametrize("rules", [DIRTY, NO_DROPPING_IN_CLUBS])
def test_the_card_that_is_tried_in_games_is_the_one_that_is_printed(rules):
    table, game = card(rules), game_of(rules)
    holder, bids = Engine(game, rules, [card_holder(game, rules, table.tables)] * 4), set()
    for index in range(80):
        position = cs.deal(rules, seed=2, index=index)
        while not position.over and position.legal_moves()[-1].startswith("bid"):
            bids.add(bid := position._hand.phase.text(holder.usual_move(position._hand.state)))
            assert bid == printed_bid(table, position)
            position.apply(bid)
    assert len(bids) >= 4


def printed_call(table, position):
    """The same for Buck Euchre."""
    grid = table._pages.pocket().sections[0].table.set_index("trumps")
    seat, upcard = position.seat, position.record()["upcard"]
    hand, is_second = position.hands[seat - 1], bool(position.view().turned_down)
    who = "deal" if seat == 4 else "J up" if upcard[0] == "J" and not is_second else seat
    column = grid[f"{'name' if is_second else 'order'}\n{who}"]

    def looked_up(suit, cards):
        trumps, bauers, aces = holding(cards, suit)
        if (row := f"{trumps}, {bauers}") not in grid.index:
            row = grid.index[0] if trumps < 3 else next(r for r in grid.index if "more" in r)
        return list(grid.index).index(row), aces, ["yes", "A", "AA", "-"].index(column[row])

    if is_second:
        _, aces, needed = max(looked_up(suit, hand) for suit in "CDHS" if suit != upcard[1])
    else:
        _, aces, needed = looked_up(upcard[1], [*hand, upcard] if seat == 4 else hand)
    if aces >= needed:
        return "call"
    tops = sum(
        all(r + c[1] in hand for r in "AKQ"[: "AKQ".find(c[0]) + 1]) for c in hand if c[0] in "AKQ"
    )
    return "trump NT" if tops >= 3 and column.get("or 3 top cards") == "NT" else "pass"


def test_the_calls_that_are_tried_in_games_are_those_that_are_printed():
    table, game, calls = card(BUCK), game_of(BUCK), set()
    holder = Engine(game, BUCK, [card_holder(game, BUCK, table.tables)] * 4)
    for index in range(80):
        position = cs.deal(BUCK, seed=2, index=index)
        while "pass" in position.legal_moves():
            calls.add(call := position._hand.phase.text(holder.usual_move(position._hand.state)))
            assert re.sub("order|trump [CDHS]", "call", call) == printed_call(table, position)
            position.apply("pass")
    assert {"pass", "order", "trump H", "trump NT"} <= calls


@pytest.mark.parametrize("rules", [DIRTY, NO_DROPPING_IN_CLUBS, cs.Clubs()])
def test_a_pocket_card_is_one_table_and_three_short_notes(rules):
    page = card(rules)._pages.pocket()
    assert (len(page.sections), page.findings, page.sections[0].note) == (1, [], "")
    assert len(page.notes) <= 3 and max(map(len, page.notes)) < 90
    assert not re.search(r"[↑↓()!]", page.sections[0].table.to_csv())


def test_a_pocket_card_has_no_bid_that_needs_all_to_drop_and_has_clubs_apart():
    pocket = card(NO_DROPPING_IN_CLUBS).tables["pocket"]
    kind = "trumps == 3 and bauers == 1 and right_bauer == 1 and side_aces == 0"
    assert pocket.query(kind)["limit"].item() <= 3  # it had JH 9H TH KS QC bid 4 over a 3
    assert (pocket["limit_in_clubs"] != pocket["limit"]).any()
    assert "limit_in_clubs" not in card(EUCHRE).tables["pocket"]


def test_beside_a_wide_bid_stands_one_that_can_be_made():
    table = card(cs.Clubs())
    wide = table.tables["pocket"].query("bid == '4P4T5C' and jokers == 0")
    assert len(wide)
    assert (wide["p_exact_made"] > 0).all()
    assert (wide["exact_loss"] > 10).all()
    assert "gives up" in table._pages.back().notes[2]
    assert "Bid 4P4T5C only to let your melds score" in str(table)


def test_a_card_warns_of_bluffs_and_names_its_rules_in_words():
    table = card(EUCHRE)
    assert table.tables["bids"].query("bluff")["bid"].min() >= 3
    assert not table.tables["pocket"]["bluff"].any()
    assert "staying in for no trick costs 5" in words_of(table)
    assert "_" not in str(table)
    grid = table.tables["stay_grid"].groupby("holding")["side_aces"].max()
    assert grid["any with the right bauer"] == 0 < grid["0 trumps"]


@pytest.mark.parametrize("rules", [DIRTY, cs.Clubs()])
def test_every_option_has_words_for_the_card(rules):
    for option, value in vars(rules).items():
        words = rule_text(rules, option, [value])
        assert "_" not in words and (isinstance(value, bool) or str(value) in words)


@pytest.mark.parametrize("rules", [DIRTY, cs.Clubs(), EUCHRE])
def test_a_cards_tables_are_known_before_it_is_made(rules):
    assert sorted(table_names(rules, full=False)) == sorted(card(rules).tables)


def test_a_card_for_a_score_pad_outbids_a_rival_who_would_go_out():
    def outbids(table):
        rows = table.tables["bids"].query("seat == 4 and to_beat == 2")
        return rows["share"] @ (rows["bid"] > 0)

    for_wins = new_card(DIRTY, 20_000, totals="2,9,9,9")
    for_points = new_card(DIRTY, 20_000, totals="2,9,9,9", objective="points")
    assert outbids(for_wins) > outbids(for_points) + 0.1
    assert "For totals of 2, 9, 9, 9" in words_of(for_wins)


def test_the_checks_compare_the_card_with_basic_bidding():
    assert card(DIRTY).tables["checks"]["check"].tolist() == ["gain_over_basic_bidding"]


def test_a_pdf_has_an_index_card_and_two_sheets(tmp_path):
    card(SMALL_DECK).save(tmp_path / "card.pdf")
    sizes = re.findall(rb"MediaBox \[ 0 0 ([\d.]+) ([\d.]+)", (tmp_path / "card.pdf").read_bytes())
    millimetres = [[round(float(side) * 25.4 / 72) for side in size] for size in sizes]
    assert millimetres == [[105, 148], [210, 279], [210, 279]]
