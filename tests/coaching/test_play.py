"""Games against the computer: from a pipe, and through a real pseudo-terminal."""

import io
import json
import os
import re
import shlex
import signal
import sys
from pathlib import Path

import pytest
from command_line import COMMAND, PATIENCE, printed, refusal, results

import clubs_sim as cs

pytestmark = pytest.mark.usefixtures("in_empty_folder")

DIRTY = "play --game dirty-clubs --seed 3"  # seat 1 is dealt KS AH 7H QC AD
CARD = re.compile(r"\b(?:JO|[AKQJT2-9][CDHS])\b")


@pytest.fixture
def typing(monkeypatch):
    def play(line, *typed):
        monkeypatch.setattr(sys, "stdin", io.StringIO("".join(f"{each}\n" for each in typed)))
        return printed(line)

    return play


def records():
    return [json.loads(line) for line in Path("game.jsonl").read_text().splitlines()]


def test_a_game_is_played_to_its_end_kept_and_reviewed_as_its_file_is(typing):
    line = f"{DIRTY} --totals 3,3,3,3 --opponents casual,strong,basic --no-tutor"
    line += " --records game.jsonl --out game.json"
    text = typing(line, "5 hearts", *["0", "1"] * 60)
    hands = records()
    assert len(hands) > 1 and hands[0]["totals"] == [3, 3, 3, 3]
    assert hands[0]["moves"][::4][:2] == [[1, "bid 5"], [1, "trump H"]]
    assert cs.replay("game.jsonl").tables["records"]["foul"].isna().all()
    assert re.search(r"won the game\.\n.*review of \d hands.*blunder", text, re.DOTALL)
    assert "Tutor" not in text and max(map(len, text.splitlines())) <= 80
    assert cs.load("game.json").to_dict() == cs.review("game.jsonl", seat=1, seed=3).to_dict()


def test_no_card_is_shown_before_it_is_played(typing):
    options = "--set partners=true --set max_tricks=2 --opponents basic --seat 2 --no-tutor"
    text = typing(f"play --game clubs {options} --seed 1 --records game.jsonl", *["1"] * 5)
    [record] = records()
    seen = set(record["deal"][1])
    for line in text.split("Hand 2.")[0].splitlines():
        if re.match(r"  \w+( \d)? (played|melded|added|gave) ", line):
            seen |= set(CARD.findall(line))
        assert set(CARD.findall(line)) <= seen, line
    assert seen == set(record["deal"][1]) | set(CARD.findall(str(record["moves"])))
    assert "Player 4 (partner, dealer)" in text


def test_a_mistyped_move_is_explained_and_asked_again(typing):
    text = typing(f"{DIRTY} --seat dealer --no-tutor", "bid 9", "hnit", "JH", "", "undo", "?")
    assert "That will not do: a bid is from 1 to 5 tricks (D4)." in text
    assert "Did you mean hint?" in text
    assert "That will not do: you must bid or pass" in text
    assert "You have made no choice in this hand yet." in text
    assert "takes back your last move" in text
    assert text.count("Your bid?") == 7 and "  You " not in text


def test_the_tutor_offers_to_take_back_a_blunder_before_anyone_answers_it(typing):
    text = typing(DIRTY, "5", "y", "hint", "auto", "undo", "5", "hearts")
    first, second = text.split("Your move is taken back.")[:2]
    assert "Tutor: bidding 5 is a blunder" in first and "passed" not in first
    best = re.search(r"Best: (bid \d|pass)", second)[1]
    assert f"  You {best.replace('pass', 'passed')}." in second
    assert "You bid 5." in text and "You named hearts." in text  # the question ate no move


def test_a_suit_that_is_named_with_the_bid_is_judged_and_not_asked_for(typing):
    text = typing(f"{DIRTY} --set drop_out=false", "5 hearts", "n", "hearts")
    assert "You named hearts." in text and "That will not do: you must" in text
    text = typing("play --game dirty-clubs --seed 10", "3 clubs", "y")
    assert re.search(r"Tutor: [^.]*clubs is a blunder.*taken back.*Your bid\?", text, re.DOTALL)


def test_the_end_of_input_at_the_tutors_question_keeps_the_move(typing):
    line = "play --game dirty-clubs --set start_score=3 --seed 18 --records game.jsonl"
    assert re.search(r"\[y/N\] *\n  You played", typing(line, *["1"] * 6))
    assert len(records()) == 1


def test_the_end_of_input_keeps_the_finished_hands_and_says_how_to_go_on(typing):
    text = typing(f"{DIRTY} --no-tutor --records game.jsonl", "5 hearts", *["1"] * 4)
    [record] = records()
    totals = [total + score for total, score in zip(record["totals"], record["score"], strict=True)]
    [command] = re.findall(r"clubs-sim (play .*)", text)
    assert command.endswith(f"--seat 4 --totals {','.join(map(str, totals[1:] + totals[:1]))}")
    assert re.search(rf"You \(dealer\) +{totals[0]}\b", typing(command, "quit"))


def test_a_file_is_not_overwritten_unasked_or_for_nothing(typing):
    Path("game.jsonl").write_text("mine")
    assert "game.jsonl exists" in refusal(f"{DIRTY} --records game.jsonl")
    assert "nothing was written" in typing(f"{DIRTY} --records game.jsonl --force", "quit")
    assert Path("game.jsonl").read_text() == "mine"


def to_meld():
    """Seat 2 has a pair of fives down, and holds KC KD KH 8C 8D 5H 2C 2D JO among others."""
    own = "KC KD KH 8C 8D 5C 5D 5H 2C 2D JO 3C 3D 3H 3S 4C 4D 4H"
    rest = [r + s for s in "CDHS" for r in "AKQJT98765432" if r + s not in own] + ["JO"]
    first = ["AC", "AD", *rest[-16:]]
    third = [card for card in rest[:-16] if card not in first]
    moves = "0P0T1C, 0P0T1C, 0P0T1C, AC, 3C, QC, meld 5C 5D, skip, play AD, play 3D, play QD"
    return cs.Position(cs.Clubs(players=3), [first, own, third], moves=moves)


def meant_by(typed, position=None):
    position = position or to_meld()
    position.apply(typed)
    return position.record()["moves"][-1][1]


@pytest.mark.parametrize(
    "typed, meant",
    [
        ("kk", "meld KC KD"), ("K K K", "meld KC KD KH"), ("KH k", "meld KC KH"),
        ("meld 8, 8, 2", "meld 8C 8D 2C"), ("88jo", "meld 8C 8D JO"), ("5", "add 5 5H"),
        ("king king joker", "meld KC KD JO"), ("2 to 5s", "add 5 2C"), ("2D", "add 5 2D"),
        ("8♣ 8♦", "meld 8C 8D"), ("skip", "skip"), ("pass", "skip"),
    ],
)  # fmt: skip
def test_a_meld_needs_neither_its_verb_nor_its_suits(typed, meant):
    assert meant_by(typed) == meant
    record = to_meld().record()
    line = ", ".join(text for _, text in record["moves"]) + f"; {typed.replace(',', '')}"
    assert cs.Position.from_record(record | {"moves": line}).record()["moves"][-1][1] == meant


def test_the_standard_form_of_a_meld_keeps_its_meaning():
    legal = to_meld().legal_moves()
    assert "add 5 5H 2C" in legal
    assert [meant_by(text.lower()) for text in legal] == legal


def test_a_gift_to_the_partner_needs_its_verb_if_a_meld_of_ones_own_fits():
    def with_eights_down():
        cards = "AS KS QS ? / 8C 8S 3S 4S ? / 5S 6S 7S ? / 8D 8H 9S TS ?"
        named = [seat.split()[:-1] for seat in cards.split("/")]
        rest = [r + s for r in "AKQJT98765432" for s in "CDHS" if r + s not in cards] + ["JO"] * 2
        deal = [
            own + [rest.pop() for _ in range(n - len(own))]
            for own, n in zip(named, sizes, strict=True)
        ]
        moves = "1C, 1C, 1C, 1C, AS, 3S, 5S, 9S, 8 8, skip"
        return cs.Position(cs.Clubs(partners=True), deal, moves=moves)

    sizes = 14, 14, 13, 13
    assert meant_by("8D 8H", with_eights_down()) == "meld 8D 8H"
    assert meant_by("give 8D 8H", with_eights_down()) == "give 8 8D 8H"
    assert meant_by("give 8 8", with_eights_down()) == "give 8 8D 8H"
    assert meant_by("8", with_eights_down()) == "give 8 8D"


def test_a_review_takes_melds_by_rank_even_of_cards_that_were_not_given():
    own = "AS KS QS JS TS 9S 3C 3D 4C 4D 5C 5D 6C 6D"
    moves = "1C, 1C, 1C, 1C, AS, 3S, 5S, 7S, K K, 8 8 2, skip, KS, KC"
    [review] = results(f"review --game clubs --hand '{own}' --seat 1 --moves '{moves}' --seed 1")
    texts = [text for _, text in review["records"][0]["moves"]]
    assert texts[8:10] == ["meld KD KH", "meld 8C 8D 2C"]  # KC is played later


def test_ranks_that_make_no_meld_are_refused():
    with pytest.raises(cs.InputError, match="not among the melds"):
        meant_by("8 8 8")
    with pytest.raises(cs.InputError, match="of one rank"):
        meant_by("KC 8C")


@pytest.fixture
def terminal():
    pexpect, started = pytest.importorskip("pexpect"), []

    def start(line, **environment):
        settings = os.environ | {"TERM": "xterm", "PYTHONIOENCODING": "utf-8"} | environment
        settings = {k: v for k, v in settings.items() if k not in ("NO_COLOR", "COLUMNS")}
        arguments = [*COMMAND[1:], *shlex.split(line)]
        options = {"encoding": "utf-8", "dimensions": (24, 80), "timeout": PATIENCE}
        # A test run in the background ignores Ctrl-C, and would hand that down.
        options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
        started.append(child := pexpect.spawn(COMMAND[0], arguments, env=settings, **options))
        child.logfile_read, child.delaybeforesend = io.StringIO(), None
        return child

    yield start
    for child in started:
        child.close(force=True)


def shown(child):
    child.read()
    child.close()
    text = child.logfile_read.getvalue()
    return text[text.index(" players") :]


def widest(text):
    return max(map(len, re.sub(r"\x1b\[[\d;?]*\w", "", text).splitlines()))


def test_a_terminal_has_coloured_suits_and_ctrl_c_loses_no_finished_hand(terminal):
    child = terminal(f"{DIRTY} --no-tutor --records game.jsonl")
    child.expect(r"Your bid\?")
    child.sendline("5 ♥")
    while child.expect([r"Your card\?", r"Your bid\?"]) == 0:
        child.sendline("1")
    child.sendintr()
    text = shown(child)
    assert child.exitstatus == 130 and "Traceback" not in text
    assert re.search(r"Your hand:  \x1b\[1;91mA♥\x1b\[0m \x1b\[1;91m7♥", text)  # trumps first
    assert len(records()) == 1 and "review of 1 hand" in text
    assert widest(re.sub("clubs-sim play .*", "", text)) <= 80  # a command must stay in one line


def test_closing_the_terminal_loses_neither_the_hands_nor_their_review(terminal):
    child = terminal(f"{DIRTY} --no-tutor --records game.jsonl --out game.json")
    child.expect(r"Your bid\?")
    child.sendline("5 ♥")
    while child.expect([r"Your card\?", r"Your bid\?"]) == 0:
        child.sendline("1")
    child.ptyproc.fileobj.close()
    child.wait()
    assert len(records()) == 1 and cs.load("game.json").to_dict()["records"] == records()


def test_a_whole_game_of_clubs_in_a_plain_terminal(terminal):
    line = "play --game clubs --opponents basic --totals 480,480,480,480 --seed 1 --no-tutor"
    child = terminal(line, TERM="dumb", PYTHONIOENCODING="ascii")
    while child.expect([r"Your [^:\n]*\? ", "won the game"]) == 0:
        child.sendline("2")
    text = shown(child)
    assert child.exitstatus == 0 and "Choices and luck" in text and "You melded" in text
    assert text.isascii() and "\x1b" not in text and widest(text) <= 80
