"""Records are written and replayed in batches. One hand at a time in Python is the measure."""

import copy
import json
import random

import pytest

import clubs_sim as cs
from clubs_sim.games import game_and_rules
from clubs_sim.records import reading, referee

TABLES = [
    cs.DirtyClubs(),
    cs.DirtyClubs(players=6, no_trick_penalty=5),
    cs.Clubs(),
    cs.Clubs(partners=True),
]
each_table = pytest.mark.parametrize("rules", TABLES, ids=["dirty", "six", "clubs", "partners"])


def recorded(rules, folder, hands=150, **start):
    path = folder / "hands.jsonl"
    players = ["random"] + ["basic"] * (rules.players - 1)
    cs.simulate(rules, hands, seed=3, strategies=players, records=path, overwrite=True, **start)
    return [json.loads(line) for line in path.read_text().splitlines()]


def singly(record):
    return reading.verdict(*reading.open_record(record, game_and_rules))


@pytest.fixture
def judged_singly(monkeypatch):
    """The engine gets even a few records. This lists the hands that Python had to judge."""
    monkeypatch.setattr(referee, "_WORTH_THE_ENGINE", 0)
    monkeypatch.setattr(referee, "_WORTH_A_BATCH", 1)
    monkeypatch.setattr(referee, "_AT_ONCE", 300)
    hands, verdict = [], reading.verdict
    monkeypatch.setattr(referee, "verdict", lambda *given: hands.append(given) or verdict(*given))
    return hands


@each_table
def test_a_written_record_is_that_of_its_position(rules, tmp_path):
    for index, record in enumerate(recorded(rules, tmp_path, 40)):
        expected = cs.Position.from_record(record).record() | {"index": index}
        assert list(record.items()) == list(expected.items())


def test_records_from_a_position_begin_with_its_moves(tmp_path):
    start = {
        "deal": "JH JD AH KH QH / ? / ?",
        "upcard": "AD",
        "moves": "5 hearts, pass, pass, stay",
    }
    for record in recorded(cs.DirtyClubs(players=3), tmp_path, 3, **start):
        assert record["moves"][2:5] == [[3, "pass"], [1, "trump H"], [2, "stay"]]
        assert singly(record)["score"] == record["score"]


@each_table
def test_the_engine_confirms_every_sound_record(rules, tmp_path, judged_singly):
    hands = recorded(rules, tmp_path)
    rows = list(referee.verdicts(hands, game_and_rules))
    assert judged_singly == []
    assert rows == [{"line": line, **singly(hand)} for line, hand in enumerate(hands, 1)]


def spoiled(record, others, rng):
    record = copy.deepcopy(record)
    moves, deal = record["moves"], record["deal"]
    one, other = (rng.randrange(len(moves)) for _ in range(2))
    match rng.randrange(9):
        case 0:
            moves[one][1] = rng.choice(rng.choice(others)["moves"])[1]
        case 1:
            moves[one][1], moves[other][1] = moves[other][1], moves[one][1]
        case 2:
            moves[one][0] = rng.choice([0, 1, 2, 3, 7, -1])
        case 3:
            del moves[one:]
        case 4:
            moves.append(moves[one])
        case 5:
            deal[0][0], deal[1][0] = deal[1][0], deal[0][0]
        case 6:
            record[rng.choice(["tricks", "score"])][0] += 1
        case 7:
            moves[one][1] = rng.choice([str.lower, "{} JO".format, "{}!".format])(moves[one][1])
        case 8:
            moves[one][1] = rng.choice(["", "bid 0", "play JO", "play 2S", "meld JO JO", "skip"])
    if rng.random() < 0.5:
        del record["tricks"], record["score"]
    return record


def test_spoiled_records_of_mixed_rules_get_the_verdicts_of_single_hands(tmp_path, judged_singly):
    rng = random.Random(1)
    sound = [record for rules in TABLES for record in recorded(rules, tmp_path)]
    hands = [spoiled(rng.choice(sound), sound, rng) for _ in range(900)]
    rows = list(referee.verdicts(hands, game_and_rules))
    assert 600 < len(judged_singly) < 900  # some changes do no harm
    assert rows == [{"line": line, **singly(hand)} for line, hand in enumerate(hands, 1)]


@pytest.mark.usefixtures("judged_singly")
@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda r: r["deal"][0].pop(), "seat 1 needs 5 cards"),
        (lambda r: r["deal"][0].append(r["deal"][1].pop()), "seat 1 is dealt 5 cards, not 6"),
        (lambda r: r.update(upcard=r["deal"][0][0]), "also in a hand"),
        (lambda r: r["deal"].append([r.pop("upcard")]), "an entry for each of 4 seats"),
        (lambda r: r["rules"].update(players=9), "players"),
        (lambda r: r.update(moves=set(map(tuple, r["moves"]))), "moves are text"),
    ],
)
def test_the_first_unreadable_record_is_the_one_named(tmp_path, change, cause):
    hands = [*recorded(cs.DirtyClubs(), tmp_path, 5), "no record"]
    change(hands[2])
    with pytest.raises(cs.InputError, match=f"record 3: .*{cause}"):
        cs.replay(hands)


@pytest.mark.usefixtures("judged_singly")
def test_one_dictionary_may_be_filled_anew_for_each_hand(tmp_path):
    hands, reused = recorded(cs.DirtyClubs(), tmp_path, 5), {}
    rows = cs.replay(reused.update(hand) or reused for hand in hands).tables["records"]
    assert rows.score.tolist() == [hand["score"] for hand in hands]
