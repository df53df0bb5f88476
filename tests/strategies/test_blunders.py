"""`strong` makes no plain blunder, and `casual` none that anyone would see."""

import pytest

import clubs_sim as cs
from benchmarks import blunders
from clubs_sim.games import game_of

DIRTY, CLUBS = cs.DirtyClubs(), cs.Clubs()


@pytest.mark.parametrize(
    ("deal", "upcard", "totals", "moves", "right"),
    [
        (
            "QH JS 9C 8H 7S / KC QC JC 8D 8S / AC AH QD 9H 7C / KS JH TH 9S 7D",
            "9D",
            [1, 5, 8, 15],
            "pass, bid 3, pass, pass, trump C, stay, stay, stay, 8H, QC, 9H, JH, 8D, QD, 7D",
            "play 9C",  # it wins the game
        ),
        (
            "AC TH 9D 8D 7H / AS KD JH 9H 8H / AH QD TC 7C 7S / AD QC QH TD 9C",
            "KS",
            None,
            "bid 1, bid 3, pass, pass, trump H, stay, stay, stay, 8D, KD, QD, AD, TD, 9D, 9H, AH, "
            "7S, QH",
            "play AC",  # and not a trump under the queen
        ),
        (
            "KS JD JS TC 9C / KC QC 8C 8S 7C / AC KH JH 9H 8H / AD KD QD TD 9D",
            "QH",
            None,
            "bid 2, bid 3, bid 4",
            "pass",  # for it has no jack
        ),
    ],
)
def test_strong_finds_the_plain_move(deal, upcard, totals, moves, right):
    position = cs.Position(DIRTY, deal, upcard=upcard, totals=totals, moves=moves)
    assert position.suggest() == right


def made_by(rules, name, scan, hands):
    found = blunders.scanned(rules, game_of(rules).players[name], scan, hands)
    return {kind: found[kind, True] for kind, _ in found}


@pytest.mark.parametrize(
    ("rules", "scan", "hands", "kinds"),
    [(DIRTY, blunders.in_tricks, 3000, 2), (CLUBS, blunders.in_last_melds, 300, 3)],
)
def test_the_scans_catch_random_but_never_strong(rules, scan, hands, kinds):
    assert list(made_by(rules, "strong", scan, hands).values()) == [0] * kinds
    assert sum(count > 0 for count in made_by(rules, "random", scan, hands).values()) >= 2


def test_strong_seldom_bids_five_without_a_jack():
    found = blunders.wild_bids(game_of(DIRTY).strong, 5000)
    assert sum(n for (_, is_made), n in found.items() if is_made) < 0.001 * found.total()
