"""A past hand laid out round by round, and a position in the few words that recall it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from clubs_sim.cards.notation import cards_text
from clubs_sim.cards.sets import Cards
from clubs_sim.cards.words import SUIT_LETTERS, SUIT_NAMES
from clubs_sim.coaching.past_hands import PastHand
from clubs_sim.model.hand import Hand

# From the least to the worst, each with its plural and its sign.
MARKS = {"inaccuracy": "inaccuracies", "mistake": "mistakes", "blunder": "blunders"}
SIGNS = dict(zip(MARKS, ("?!", "?", "??"), strict=True))

_CARD = re.compile(r"\b(JO|[AKQJT2-9][CDHS])\b")
_LONE_SUIT = re.compile(r"\b[CDHS]\b")
_SYMBOLS = dict(zip(SUIT_LETTERS, "♣♦♥♠", strict=True))
_DOING = {verb: f"{verb}ing" for verb in ("pass", "stay", "play", "discard", "meld", "add")}
_DOING |= {"bid": "bidding", "drop": "dropping", "skip": "skipping", "give": "giving"}
_DOING |= {"trump": "naming", "order": "ordering up"}


def spoken(text: str) -> str:
    """With a suit's name where a move has only its letter, as in `trump H` and `play JO H`."""
    text = text.replace("trump NT", "no trump")
    return _LONE_SUIT.sub(lambda letter: SUIT_NAMES[SUIT_LETTERS.index(letter[0])], text)


def doing(move: str) -> str:
    """As the subject of a sentence, such as `bidding 3 in hearts`."""
    verb, _, rest = move.partition(" ")
    return spoken(f"{_DOING.get(verb, verb)} {rest}".strip()).replace(
        "naming NT", "naming no trump"
    )


def with_names(text: str, names: Sequence[str]) -> str:
    """Reasons speak of seats. A screen may call those who sit there something else."""
    return re.sub(r"\b[Ss]eat ([1-9])\b", lambda seat: names[int(seat[1]) - 1], text)


def in_view(hand: Hand) -> list[dict[str, str]]:
    """By seat: what all can see of it, such as its bid."""
    of_seat, seats = hand.game.presentation.in_view, range(1, hand.rules.players + 1)
    return [of_seat(hand.state, hand.history, seat) for seat in seats]


class Entry(NamedTuple):
    """One move, and what its seat had before it."""

    number: int
    text: str
    held: list[str]  # groups of cards
    trick: list[str]
    headline: str
    in_view: list[dict[str, str]]


@dataclass
class Round:
    title: str
    name: str  # tells it from other rounds of that title
    entries: dict[int, Entry]  # by seat
    leader: int = 0  # of a trick
    winner: int = 0


@dataclass(frozen=True)
class Story:
    """Its lists go by seat. Those that are not known are empty."""

    line: int
    game_number: int
    player_at: list[int]
    headline: str
    totals: list[int]
    dealt: dict[int, list[str]]
    rounds: list[Round]
    in_view: list[dict[str, str]]  # at its end, but for the bids, which have their round
    scores: list[int]
    outcomes: list[str]


class Piece(NamedTuple):
    """Of a text: some words, or one card."""

    text: str
    is_card: bool

    @property
    def is_red(self) -> bool:
        return self.is_card and self.text[1] in "DH"

    @property
    def rank(self) -> str:
        return self.text[0].replace("T", "10") if self.symbol else self.text

    @property
    def symbol(self) -> str:
        return _SYMBOLS.get(self.text[1], "")


def pieces_of(text: str) -> list[Piece]:
    return [Piece(part, bool(place % 2)) for place, part in enumerate(_CARD.split(text)) if part]


def held(hand: Hand, cards: Cards) -> list[str]:
    """In groups, as a player holds them."""
    groups = hand.game.presentation.arranged(hand.state, cards)
    return [" ".join(map(cards_text, group)) for group in groups]


def round_title(hand: Hand) -> str:
    """Of the round that the next move belongs to."""
    if hand.phase.is_play:
        return f"Trick {sum(hand.per_seat('tricks')) + 1}"
    return hand.game.presentation.titles.get(hand.phase.decision, hand.phase.decision.capitalize())


def trick_so_far(hand: Hand) -> list[tuple[int, str]]:
    """The seats that have played to this trick, with their cards."""
    count, brief = hand.state.trick.bit_count(), hand.game.presentation.brief
    made = hand.history[len(hand.history) - count :]
    return [(seat, brief(hand.game.phase_by_flag[flag], move)) for flag, seat, move in made]


def story_of(past: PastHand, player: int | None) -> Story:
    """With a player, it shows no cards but theirs and those that were played."""
    rounds: list[Round] = []
    end, presentation = past.played, past.played.game.presentation
    for number, before, after in past.turns():
        _, seat, move = after.history[-1]
        is_known = seat in past.seats_of(player)
        if not rounds or rounds[-1].title != round_title(before) or seat in rounds[-1].entries:
            title, tricks = round_title(before), sum(before.per_seat("tricks"))
            when = f" after trick {tricks}" if tricks and not before.phase.is_play else ""
            rounds.append(Round(title, title.lower() + when, {}))
        rounds[-1].entries[seat] = Entry(
            number,
            presentation.brief(before.phase, before.phase.as_seen(move, is_known)),
            held(before, before.state.hand) if is_known else [],
            [cards for _, cards in trick_so_far(before)],
            presentation.headline(before.state),
            in_view(before),
        )
        if before.phase.is_play and not before.state.trick:
            rounds[-1].leader = seat
        if before.state.trick and not after.state.trick:
            rounds[-1].winner = int(after.state.leader)
    seats = range(1, end.rules.players + 1)
    return Story(
        line=past.line,
        game_number=past.game_number,
        player_at=past.player_at,
        headline=presentation.headline(end.state),
        totals=end.per_seat("totals") if end.state.in_game else [],
        dealt={seat: held(end, past.dealt.state.dealt[seat]) for seat in past.seats_of(player)},
        rounds=rounds,
        in_view=[
            {"tricks": str(won)} | {k: v for k, v in own.items() if k in ("tricks", "melds")}
            for won, own in zip(end.per_seat("tricks"), in_view(end), strict=True)
        ],
        scores=end.per_seat("score") if end.over else [],
        outcomes=[presentation.outcome(end.state, seat) for seat in seats if end.over],
    )
