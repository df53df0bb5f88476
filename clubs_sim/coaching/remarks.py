"""What is said to the person during a game: hints, the tutor's remarks, and refusals."""

import re

from clubs_sim.advice.adviser import Advised
from clubs_sim.advice.page import AdviceWords
from clubs_sim.coaching.judging import Verdict
from clubs_sim.coaching.page import cost_text, remedy
from clubs_sim.coaching.stories import doing, spoken
from clubs_sim.inputs.errors import InputError
from clubs_sim.model.game import Game

_COSTLY = ("mistake", "blunder")
_REFUSAL = re.compile(r"""^seat \d cannot (['"]).*?(\1|\.\.\.): """)
_TO_THE_PERSON = {
    "it must": "you must",
    "it does not": "you do not",
    "it already owns": "you already own",
    "it owns": "you own",
    "it can": "you can",
}


def hint_lines(game: Game, advised: Advised) -> list[str]:
    words = AdviceWords(game, advised.tables, True, advised.is_decided)
    return list(map(spoken, [*words.verdict(), *advised.findings]))


def remark(judged: Verdict) -> str:
    """Nothing, unless the move was costly."""
    if (verdict := judged._asdict())["mark"] not in _COSTLY:
        return ""
    return (
        f"{doing(verdict['move'])} is a {verdict['mark']}. It costs you "
        f"{cost_text(verdict, True)} in the chance of winning. {remedy(verdict)}"
    )


def to_the_person(error: InputError) -> str:
    reason = _REFUSAL.sub("", str(error))
    for words, to_person in _TO_THE_PERSON.items():
        reason = re.sub(rf"\b{words}\b", to_person, reason)
    return f"That will not do: {reason}."
