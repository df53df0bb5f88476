"""A seed decides a result, however the work is split and whatever is written on the side."""

import json
import re

import pytest

import clubs_sim as cs
from clubs_sim.storage.result import render

BOTH = pytest.mark.parametrize("rules", [cs.DirtyClubs(), cs.Clubs()], ids=lambda r: r.game)
CLUBS_TABLES = [*(cs.Clubs(players=players) for players in (3, 4, 5)), cs.Clubs(partners=True)]
ODD_RULES = [
    cs.DirtyClubs(),
    cs.DirtyClubs(players=6, min_bid=5, set_penalty=100, no_trick_penalty=100),
    cs.DirtyClubs(players=3, min_bid=5, set_penalty=0, stick_the_dealer=True, drop_out=False),
    cs.Clubs(),
    cs.Clubs(players=5, max_tricks=1, out_bonus=0, contract_bonus=0, no_club_penalty=0),
    cs.Clubs(partners=True, out_bonus=1000, contract_bonus=1000, no_club_penalty=1000),
    cs.Clubs(players=3, out_bonus=1, contract_bonus=2, no_club_penalty=3, natural_club_first=True),
]


def tables(run):
    return run.to_dict()["tables"]


def read(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def counts(table, key):
    return table.query("count > 0").set_index(key)["count"].to_dict()


def stalled(run):
    return run.tables["outcomes"].set_index("outcome").loc["stalled", "count"]


@BOTH
@pytest.mark.parametrize("hands", [1, 10_007, 70_001])
def test_threads_change_nothing(rules, hands):
    one, three = (cs.simulate(rules, hands, seed=5, threads=threads) for threads in (1, 3))
    assert one.to_dict() == three.to_dict()
    assert one.tables["scores"]["count"].sum() == hands * rules.players


@BOTH
@pytest.mark.parametrize("strategies", ["strong", "random,basic,strong,random"])
def test_splitting_the_deals_changes_nothing(rules, strategies):
    def run(first, stop, seed=5):
        return cs.simulate(rules, stop - first, first_hand=first, seed=seed, strategies=strategies)

    whole = tables(run(0, 10_007))
    assert tables(cs.merge(run(258, 10_007), run(0, 1), run(1, 258))) == whole
    assert tables(run(0, 10_007, seed=6)) != whole


@BOTH
def test_records_are_the_hands_that_were_tallied(rules, tmp_path):
    path = tmp_path / "hands.jsonl"
    run = cs.simulate(rules, 1100, seed=5, records=path)
    assert tables(run) == tables(cs.simulate(rules, 1100, seed=5))
    records, rows = read(path), cs.sample(rules, 1100, seed=5)
    for name in ("score", "tricks"):
        assert [value for record in records for value in record[name]] == rows[name].tolist()
    assert not cs.replay(records[:50]).tables["records"]["foul"].any()


@BOTH
def test_grouping_a_sample_gives_the_tables(rules):
    run, rows = cs.simulate(rules, 10_007, seed=5), cs.sample(rules, 10_007, seed=5)
    assert rows.value_counts(["seat", "score"]).to_dict() == counts(
        run.tables["scores"], ["seat", "score"]
    )
    if rules.game == "clubs":
        bidders = rows.assign(made=rows["contract"])
    else:
        bidders, key = rows.query("role == 'bidder'"), ["role", "trumps", "tricks"]
        playing = rows.query("role in ('bidder', 'defender', 'dirty')")
        assert playing.groupby(key, observed=True).size().to_dict() == counts(
            run.tables["trick_odds"], key
        )
    by_bid = bidders.groupby("bid", observed=True)
    table = run.tables["bid_success"].set_index("bid")
    assert by_bid.size().to_dict() == table["samples"].to_dict()
    assert by_bid["made"].mean().to_dict() == pytest.approx(table["p_made"].to_dict())
    assert by_bid["points"].mean().to_dict() == pytest.approx(table["points"].to_dict())


@BOTH
def test_sample_chunks_are_the_sample_in_pieces(rules):
    whole = cs.sample(rules, 1000, seed=5)
    chunks = list(cs.sample_chunks(rules, 1000, chunk_hands=333, seed=5))
    assert [len(chunk) // rules.players for chunk in chunks] == [333, 333, 333, 1]
    assert all(chunk.equals(whole.loc[chunk.index]) for chunk in chunks)


@BOTH
@pytest.mark.parametrize("index", [0, 257, 2**32 + 1])
def test_deal_is_the_simulators_deal_and_plays_out_the_same(rules, index, tmp_path):
    path = tmp_path / "hands.jsonl"
    cs.simulate(rules, 1, first_hand=index, seed=5, strategies="basic", records=path)
    position = cs.deal(rules, seed=5, index=index)
    while not position.over:
        position.apply(position.suggest("basic"))
    assert [position.record() | {"index": index}] == read(path)


@pytest.mark.parametrize("strategy", ["basic", "strong"])
@pytest.mark.parametrize("rules", CLUBS_TABLES, ids=["3", "4", "5", "partners"])
def test_built_in_players_hardly_ever_stall(rules, strategy):
    assert stalled(cs.simulate(rules, 20_000, seed=5, strategies=strategy)) < 20


def test_seats_that_never_meld_or_run_out_are_stopped_and_counted():
    # In twelve tricks no seat can run out of its thirteen cards without melding.
    def meld(view, params):
        return 0

    never = cs.Strategy("never", base="basic", meld=meld)
    run = cs.simulate(cs.Clubs(max_tricks=12), 300, seed=5, strategies=never)
    assert stalled(run) == 300
    assert counts(run.tables["lengths"], "tricks") == {12: 300}
    assert set(run.tables["scores"]["score"]) == {-50}
    assert re.search(r"; 100\S*%.* of hands reach the limit", " ".join(str(run).split()))


@pytest.mark.parametrize("hands", [1, 300])
@pytest.mark.parametrize("rules", ODD_RULES, ids=range(len(ODD_RULES)))
@pytest.mark.filterwarnings("error")
def test_every_table_renders(rules, hands):
    run = cs.simulate(rules, hands, seed=5, strategies="basic")
    for form in ("text", "markdown"):
        page = render([run], form)
        assert rules.title in page
        assert not {"nan", "inf", "nan%"} & set(page.lower().split())
    [result] = json.loads(render([run], "json"), parse_constant=pytest.fail)["results"]
    for name, table in run.tables.items():
        assert len(result["tables"][name]) == len(table)
        assert len(render([run], "csv", name).splitlines()) == len(table) + 1
        if hands == 1 and len(table):
            assert rules.title in render([run], "text", name)


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_an_empty_table_renders(form):
    run = cs.simulate(cs.DirtyClubs(), 1, seed=5, upcard="JC")
    assert run.tables["bid_success"].empty
    assert "Dirty Clubs" in render([run], form, "bid_success")
