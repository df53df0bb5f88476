"""The rows of `sample` for melds, for the parts of a score and for whole games."""

import pandas as pd
import pytest
from folders import SAVED

import clubs_sim as cs

PARTS = ["meld_points", "out_bonus", "contract_bonus", "penalty"]
DIRTY = cs.DirtyClubs()


@pytest.mark.parametrize("rules", [cs.load_rules("honest-bids"), cs.Clubs(partners=True)])
def test_melds_add_up_to_their_part_of_the_score_and_the_parts_to_all(rules):
    seats, melds = (cs.sample(rules, 2000, seed=1, per=per) for per in ("seat", "meld"))
    assert (seats[PARTS].sum(axis=1) == seats.score).all()
    assert (seats.clubs_laid * 10**6).min() == 0  # no narrow integer wraps round
    assert (seats.out_bonus == 50 * seats.out).all()
    assert (seats.contract_bonus == 100 * seats.contract).all()
    seats = seats.set_index(["deal", "seat"])
    own = melds.groupby(["deal", "seat"]).value.agg(["sum", "size"])
    own = own.reindex(seats.index, fill_value=0)
    assert (own["sum"] == seats.meld_points).all() and (own["size"] == seats.melds).all()
    table = cs.simulate(rules, 2000, seed=1).tables["meld_values"].set_index(["kind", "rank"])
    values = melds.astype({"kind": str, "rank": str}).groupby(["kind", "rank"]).value.mean()
    assert values[table.index].tolist() == pytest.approx(table.value.tolist())


@pytest.mark.parametrize("imposed", [0, 14])
def test_a_meld_is_as_its_moves_made_it(imposed):
    rules = cs.Clubs(partners=True)
    for index in range(12):
        position, melds, moves, cards = cs.deal(rules, seed=1, index=index), {}, [], 0
        deal = position.hands
        while not position.over:
            seat, move = position.seat, position.suggest("basic")
            verb, *words = move.split()
            if verb == "meld":
                rank = "2" if words[0][0] == "2" else words[0][0]
                melds[seat, rank] = [0, 0, cards // 4]
            elif verb in ("add", "give"):
                rank, *words = words
                seat = seat if verb == "add" else (seat + 1) % 4 + 1
            if verb in ("meld", "add", "give"):
                melds[seat, rank][0] += len(words)
                melds[seat, rank][1] += sum(word == "JO" or word[0] == "2" for word in words)
            cards += verb == "play"
            moves.append(move)
            position.apply(move)
        given = {"deal": deal, "impose": moves[:imposed], "strategies": "basic"}
        rows = cs.sample(rules, 1, per="meld", **given).set_index(["seat", "rank"])
        assert (
            dict(zip(rows.index, rows[["size", "wilds", "trick"]].values.tolist(), strict=True))
            == melds
        )


@pytest.mark.parametrize("rules", [DIRTY, cs.Clubs(partners=True)], ids=lambda rules: rules.game)
def test_the_hands_of_a_game_follow_from_each_other(rules):
    players = ["strong", "basic", "basic", "basic"]
    rows = cs.sample(rules, games=400, seed=1, strategies=players)
    assert ((rows.seat + rows.hand - 2) % 4 + 1 == rows.player).all()
    by_player = rows.groupby(["game", "player"])
    before = by_player.score.cumsum() - rows.score + getattr(rules, "start_score", 0)
    assert (rows.total == before).all()
    assert rows.groupby("deal").size().eq(4).all()
    wins = by_player.won_game.first().groupby("player").mean()
    odds = cs.odds(rules, rows.total[:4].tolist(), games=400, seed=1, strategies=players)
    assert wins.tolist() == odds.tables["odds"].p_win.tolist()
    pieces = cs.sample_chunks(rules, games=400, chunk_hands=1500, seed=1, strategies=players)
    pd.testing.assert_frame_equal(pd.concat(pieces), rows)


def test_the_plays_of_games_join_their_seats_and_a_game_given_up_has_no_winner():
    given = {"games": 50, "max_hands": 2, "seed": 1, "strategies": "basic"}
    seats, plays = cs.sample(DIRTY, **given), cs.sample(DIRTY, per="play", **given)
    taken = plays.groupby(["deal", "player"]).won.sum()
    assert (seats.set_index(["deal", "player"]).tricks[taken.index] == taken).all()
    assert seats.hand.max() == 2 and not seats.won_game.any()
    with pytest.raises(cs.InputError, match="whole games on fresh deals"):
        cs.sample(DIRTY, games=5, where="1: jacks = 1")
    with pytest.raises(cs.InputError, match="'meld'; choose from seat, play"):
        cs.sample(DIRTY, 5, per="meld")


def test_a_frame_shows_its_cards_as_text_and_keeps_the_rest():
    rows = cs.sample(DIRTY, 1, deal="JH JD AH KH QH / ? / ? / ?", upcard="9D", strategies="basic")
    shown = cs.cards.text(rows)
    assert (shown.cards[0], shown.upcard[0]) == ("AH KH QH JD JH", "9D")
    assert shown.drop(columns=["cards", "upcard"]).equals(rows.drop(columns=["cards", "upcard"]))


@pytest.mark.parametrize("file", ["card-dirty-clubs", "card-clubs"])
def test_a_frame_is_looked_up_as_each_of_its_hands_would_be(file):
    card = cs.load(SAVED / "extended" / f"{file}.json")
    rows = cs.sample(card.rules, 30, seed=1, strategies="random")[::-2]
    found = card.lookup(rows)
    assert found.index.equals(rows.index)
    for label, row in rows.iterrows():
        if (to_beat := row.get("to_beat", 0)) == 5 or row.get("role") == "dirty":
            assert pd.isna(found.bid[label])
        else:
            one = card.lookup(row.cards, row.seat, to_beat)
            assert found.loc[label].dropna().to_dict() == one.dropna().to_dict()
    with pytest.raises(cs.InputError, match=r"row 1: a look-up needs the"):
        card.lookup(pd.DataFrame({"cards": "AS", "seat": 1}, [1]))
