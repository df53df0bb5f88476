"""The known hands: legal ones replay to their result, and fouls are refused."""

import json
import re

import pytest
from folders import CASES

import clubs_sim as cs

NAMES_THE_RULE = r"[a-z]+ [a-z]+.* \([B-D]\d+(, [CD]\d+)*\)$|out of turn|hand is over|: it must \w+"


def cases(name):
    lines = (CASES / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()
    return [pytest.param(json.loads(line), id=f"{name}{n}") for n, line in enumerate(lines, 1)]


def replayed(record):
    return cs.replay(record).tables["records"].iloc[0]


@pytest.mark.parametrize("record", cases("legal") + cases("shortfall") + cases("buck-euchre-legal"))
def test_legal_hand_replays_to_its_result(record):
    row = replayed({key: record[key] for key in record.keys() - {"tricks", "score"}})
    assert (row.foul, row.tricks, row.score) == (None, record["tricks"], record["score"])


@pytest.mark.parametrize("record", cases("fouls") + cases("buck-euchre-fouls"))
def test_foul_is_refused_at_its_last_move_in_plain_words(record):
    foul = replayed(record).foul
    assert foul.startswith(f"move {len(record['moves'])}: ")
    assert re.search(NAMES_THE_RULE, foul)


@pytest.mark.parametrize("claim", ["tricks", "score"])
def test_a_wrong_claim_is_a_foul(claim):
    [record] = cases("legal")[0].values
    assert claim in replayed(record | {claim: [n + 1 for n in record[claim]]}).foul
