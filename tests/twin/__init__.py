"""A slow, plain second implementation of the games, for checking the engine against.

It shares no code with the engine. Cards and moves are strings, and seats count from 1.
Options and deals are taken on trust; only moves are checked.
"""


class Foul(ValueError):
    """A move that the rules do not allow now."""


def normal(move):
    """The move with its cards sorted as plain strings."""
    words = move.split()
    if words[:1] == ["meld"]:
        words = words[:1] + sorted(words[1:])
    elif words[:1] in (["add"], ["give"]):
        words = words[:2] + sorted(words[2:])
    return " ".join(words)


def _module(game):
    from . import buck_euchre, clubs, dirty_clubs  # here, because they import Foul and normal

    return {"clubs": clubs, "dirty-clubs": dirty_clubs, "buck-euchre": buck_euchre}[game]


def start(game, rules, deal, upcard=None):
    """A hand before its first move. Options missing from `rules` take their defaults."""
    if game != "clubs":
        return _module(game).Hand(rules, deal, upcard)
    return _module(game).Hand(rules, deal)


def winners(game, rules, totals):
    """The seats that have won, given each seat's own total; empty while play goes on."""
    return _module(game).winners(rules, totals)
