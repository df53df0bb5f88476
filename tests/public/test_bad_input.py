"""What people type: read where its meaning is plain, and otherwise refused by name."""

import pytest
from command_line import QUICK, refusal, results

import clubs_sim as cs
from clubs_sim.inputs.numbers import parse_count


@pytest.mark.parametrize(
    "cards", ["10h jh as 9c 8d", "T♥,j♥,A♠,9♣,8♦", "10❤️ J♥️ A♠️ 9♣️ 8♦️", "♥10 ♡J ♠A ♣9 ♦8"]
)
def test_cards_are_read_as_people_type_them(cards):
    [result] = results(f'{QUICK} --hands 1 --hand "{cards}" --seat dealer')
    assert result["start"]["deal"] == "? / ? / ? / AS JH TH 9C 8D"


@pytest.mark.parametrize("count", ["1e7", "10_000_000", "10,000,000", "10M", "10000k", 1e7])
def test_counts_are_read_as_people_type_them(count):
    assert parse_count(count, "hands") == 10**7


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (f'{QUICK} --seat 1 --hand "1H ?"', "'1H' is not a card"),
        (f'{QUICK} --seat 1 --hand "JH jh ?"', "JH is named twice"),
        (f'{QUICK} --deal "JH ? / JH ? / ?"', "JH is named twice"),
        ('--game clubs --deal "JO joker ? / 🃏 ? / ?"', "a third joker"),
        (f'{QUICK} --set deck=20 --deal "9C ? / ? / ?"', "9C is not in the 20-card deck"),
        (f'{QUICK} --seat 1 --hand "JH ?" --upcard j♥', "upcard JH is also in a hand"),
        (f'{QUICK} --seat 1 --hand "JH JD"', "seat 1 lacks 3"),
        (f'{QUICK} --hand "JH ?"', "needs its seat"),
        (f'{QUICK} --hand "JH ?" --seat 5', "from 1 to 4, not '5'"),
        (f"{QUICK} --seat 2", "add --hand"),
        ("--hand 1000", "'1000' is not a card"),
        ("--hnads 10", "--hands"),
        ("mach", "match"),
        ("simulate --hands 10", "leave out the word"),
        ("--hands 10 match", "put --hands after `match`"),
        ("--set no_trik_penalty=3", "did you mean no_trick_penalty?"),
        ("--set partners", "NAME=VALUE"),
        ("--set partners=maybe", "true or false, not 'maybe'"),
        ("--game dirty", "did you mean dirty-clubs?"),
        ("--rules euchre", "did you mean euchre-deck?"),
        ("--rules missing.toml", "cannot read missing.toml"),
        ("--game dirty-clubs --strategy basc", "did you mean basic?"),
        (f"{QUICK} --strategy basic,basic", "each of the 4 seats"),
        (f"{QUICK} --hands 1e12 --format jsno", "did you mean json?"),
        (f"{QUICK} --hands 1e12 --table scors", "did you mean scores?"),
        (f"{QUICK} --threads 0", "threads must be"),
        (f"{QUICK} --first-hand -1", "first hand must be"),
        (f"{QUICK} --resume", "--resume needs --out"),
        ("--players 2", "from 3 to 6, not '2'"),
        ("--game clubs --players 6", "from 3 to 5, not '6'"),
        ("--players four", "not 'four'"),
        ("match --games 10", "name the game"),
        (f"match {QUICK} --games 10 --hands 10", "not both"),
        ("replay", "give either a file"),
        *[(f"--hands '{n}'", f"not '{n}'") for n in ("0", "-5", "1.5", "1,5", "1e14", "nan", "")],
        *[(f"--seed {seed}", f"not '{seed}'") for seed in (-1, 2**64, 1.5, "abc")],
    ],
)
def test_bad_input_gets_one_line_and_status_2(line, words):
    assert words in refusal(line)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: cs.DirtyClubs(player=4), "did you mean players?"),
        (lambda: cs.Clubs(players=True), "not True"),
        (lambda: cs.simulate("clubs"), "rules must be"),
        (lambda: cs.simulate(cs.Clubs(), executor="here"), "executor must be"),
        (lambda: cs.merge(), "at least one"),
        (lambda: cs.merge(1, 2), "not 1"),
        (lambda: cs.replay([]), "no records"),
    ],
)
def test_the_library_raises_value_errors(call, words):
    with pytest.raises(ValueError, match=words):
        call()
