"""What the person may type at their turn, and what to say when it is none of that."""

import re
from collections.abc import Mapping
from difflib import get_close_matches

from clubs_sim.inputs.errors import InputError, quoted
from clubs_sim.model.hand import Hand

COMMANDS = {
    "hint": "says which move is best, and why",
    "auto": "makes that move",
    "undo": "takes back your last move of this hand",
    "tutor": "turns the tutor off, or on again",
    "help": "shows this",
    "quit": "stops, and reviews the hands that are finished",
}
_OTHER_NAMES = {"?": "help", "exit": "quit", "tutor on": "tutor on", "tutor off": "tutor off"}

_REFUSAL = re.compile(r"""^seat \d cannot (['"]).*?(\1|\.\.\.): """)
_TO_THE_PERSON = {
    "it must": "you must",
    "it does not": "you do not",
    "it already owns": "you already own",
    "it owns": "you own",
    "it can": "you can",
}


def command_in(line: str) -> str | None:
    words = " ".join(line.lower().split())
    return words if words in COMMANDS else _OTHER_NAMES.get(words)


def move_in(line: str, hand: Hand, menu: Mapping[int, int]) -> str:
    """As the rules' own reader takes it."""
    picks = {f"{number}{end}": move for number, move in menu.items() for end in ("", ")", ".")}
    return hand.phase.text(picks[line]) if line in picks else line


def explanation(error: InputError, line: str, menu: Mapping[int, int]) -> str:
    if nearest := get_close_matches(line.lower(), COMMANDS, n=1, cutoff=0.7):
        return f"{quoted(line)} is no move. Did you mean {nearest[0]}?"
    if line.isdecimal() and list(menu) == list(range(1, len(menu) + 1)):
        return f"The list has no number {quoted(line)[1:-1]}: it runs from 1 to {len(menu)}."
    reason = _REFUSAL.sub("", str(error))
    for words, to_person in _TO_THE_PERSON.items():
        reason = re.sub(rf"\b{words}\b", to_person, reason)
    return f"That will not do: {reason}."
