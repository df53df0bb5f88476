"""Finding out a `Situation` one answer at a time: what is known so far, and what to ask next.

All answers are text, by name, so that they fit in an address. `questions` offers the next ones.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

from clubs_sim.advice.situation import Situation, voids_in
from clubs_sim.cards.notation import CARD_NAMES, card_names, cards_text, parse_cards
from clubs_sim.games import game_of
from clubs_sim.inputs.errors import InputError
from clubs_sim.model.deal_text import parse_totals, seat_number
from clubs_sim.model.hand import Hand
from clubs_sim.model.options import Rules
from clubs_sim.model.state import FACE_DOWN
from clubs_sim.model.written_moves import play

Answers = dict[str, str]

UNKNOWN = "?"
TITLES = {
    "seat": "Your seat",
    "upcard": "Card turned up",
    "holding": "Your cards",
    "moves": "Bidding",
    "discard": "Laid away",
    "tricks": "Tricks won",
    "melds": "Melds",
    "trick": "This trick",
    "sizes": "Cards in hand",
    "gone": "Earlier tricks",
    "known": "Picked up",
    "void": "Out of a suit",
    "totals": "Score pad",
}
# Other facts, and the questions that they are part of.
_PART_OF = dict.fromkeys(["bids", "trump", "dropped"], "moves")
_PART_OF |= dict.fromkeys(["leader", "winner", "turn"], "trick")
# Which question is open, for which seat and rank; and your card, with those after it in the trick.
_PASSING = "ask", "of", "rank", "since"
NAMES = (*TITLES, "leader", "winner", *_PASSING)
_CARDS = "upcard", "holding", "discard", "gone"
_FACT = re.compile(r"`(\w+)`")  # as messages name it


def _question_of(fact: str) -> str:
    return _PART_OF.get(fact, fact)


class Interview:
    def __init__(self, rules: Rules, answers: Mapping[str, str]) -> None:
        self.rules, self.game = rules, game_of(rules)
        self.answers = {name: answers[name] for name in NAMES if answers.get(name)}
        self.errors: dict[str, str] = {}  # by question
        self.seats = range(1, rules.players + 1)
        self.deck = Counter(CARD_NAMES[: self.game.deck.size(rules)])
        self.has_upcard = len(self.game.deck.piles(rules)) > rules.players
        self.seat, self.winner = self._seat("seat"), self._seat("winner")
        self.cards = {name: self._cards(name) for name in _CARDS}
        self.moves: list[str] = []  # before the first card, in their standard form
        self.auction = self._after_moves() if self.seat else None
        self.onward: Hand | None = None  # once you have played to the trick
        self.situation = self._situation()
        if self.situation and self._can_go_on and "since" in self.answers:
            hand, self.situation = self.situation._hand.copy(), None
            with self._noting("trick"):
                for card in self.listed("since")[: len(self.staying) - len(self.trick) - 1]:
                    play(hand, card)
                self.onward = hand

    def _seat(self, name: str) -> int:
        if name in self.answers:
            with self._noting(name):
                return seat_number(self.rules, self.answers[name])
        return 0

    def _cards(self, name: str) -> list[str]:
        with self._noting(name):
            named = self.answers.get(name, "").replace(UNKNOWN, "")
            return card_names(parse_cards(named, deck=self.deck.total()))
        return []

    @contextmanager
    def _noting(self, name: str) -> Iterator[None]:
        """Keeps an error for the question that it is about, in the words of the questions."""
        try:
            yield
        except InputError as error:
            facts = [name, *_FACT.findall(str(error)), "holding"]
            about = next(each for each in map(_question_of, facts) if each in TITLES)
            words = re.sub(r"^`\w+`:|^seat \d cannot '.*?':", "", str(error)).strip()
            words = _FACT.sub(lambda m: f"“{TITLES.get(_question_of(m[1]), m[1])}”", words)
            self.errors[about] = f"{words[0].upper()}{words[1:]}."

    def listed(self, name: str, separator: str = ",") -> list[str]:
        return [
            part.strip() for part in self.answers.get(name, "").split(separator) if part.strip()
        ]

    def by_seat(self, name: str, separator: str, blank: str) -> list[str]:
        return [*self.listed(name, separator), *[blank] * len(self.seats)][: len(self.seats)]

    def begun(self, upcard: list[str]) -> Hand:
        hand = Hand.dealt(self.game, self.rules, [], " ".join(upcard) or None)
        hand.state.dealt[self.seat] = parse_cards(self.cards["holding"]) & ~parse_cards(upcard)
        hand.begin()
        return hand

    def _after_moves(self) -> Hand | None:
        """As many as can be made."""
        hand = None
        if "upcard" in self.answers or not self.has_upcard:
            with self._noting("upcard"):
                hand = self.begun(self.cards["upcard"])
        if hand:
            with self._noting("moves"):
                for move in self.listed("moves"):
                    if hand.over or hand.phase.is_play:
                        break
                    play(hand, self.game.advice.skipped_bid if move == UNKNOWN else move)
                    self.moves.append(move if move == UNKNOWN else hand.moves[-1][1])
            hand.discard_unseen()
        return hand

    @property
    def dealt(self) -> int:
        return self.game.deck.piles(self.rules)[self.seat - 1].size

    @property
    def is_in_play(self) -> bool:
        return bool(self.auction and not self.auction.over and self.auction.phase.is_play)

    def takes(self, fact: str) -> bool:
        return fact in self.game.situation.facts

    @property
    def tricks_over(self) -> int:
        """Where cards leave the game, so that those in hand tell; or else 0."""
        return max(self.dealt - len(self.cards["holding"]), 0) if self.takes("gone") else 0

    @property
    def tricks(self) -> list[int]:
        return [int(n) if n in list("012345") else 0 for n in self.by_seat("tricks", ",", "0")]

    @property
    def staying(self) -> list[int]:
        dropped = self._of_auction().get("dropped", "").split(",")
        return [seat for seat in self.seats if str(seat) not in dropped]

    @property
    def leaders(self) -> list[int]:
        """The seats that may have led this trick."""
        if self.auction and self.is_in_play and self.takes("gone") and not self.tricks_over:
            return [self.auction.state.leader]
        return [seat for seat in self.staying if self.tricks[seat - 1] or not self.tricks_over]

    @property
    def before_you(self) -> list[int] | None:
        """The seats that have played to this trick, in order. None until the leader is known."""
        leader = self.leaders[0] if len(self.leaders) == 1 else self._seat("leader")
        if self.winner:
            return []
        if leader not in self.leaders or self.seat not in self.staying:
            return None
        in_turn = (self.staying * 2)[self.staying.index(leader) :]
        return in_turn[: in_turn.index(self.seat)]

    @property
    def trick(self) -> list[str]:
        return self.listed("trick")[: len(self.before_you or [])]

    @property
    def _own_discard(self) -> int:
        """Face down if the cards in hand show that it is past: it is then not among the moves."""
        is_dealer = self.seat == self.rules.players
        return int(self.auction.state.laid_away) if self.auction and is_dealer else 0

    def questions(self) -> dict[str, bool]:
        """Those that arise so far, and whether each still needs an answer."""
        lacks = {name: name not in self.answers for name in TITLES}
        asked = {"seat": not self.seat}
        if self.seat:
            asked |= {"upcard": lacks["upcard"]} if self.has_upcard else {}
            asked["holding"] = not self.cards["holding"]
        if self.auction and (self.moves or not self.is_in_play):
            asked["moves"] = not self.is_in_play
        if self._own_discard == FACE_DOWN:
            asked["discard"] = False
        if self.is_in_play and self.cards["holding"] and self.seat in self.staying:
            is_late = len(self.cards["holding"]) != self.dealt or bool(self.winner)
            has_melds = bool(self.answers.get("melds", "").strip(" -/"))
            later = {
                "tricks": sum(self.tricks) != self.tricks_over if self.tricks_over else None,
                "melds": is_late and lacks["melds"] if self.takes("melds") else None,
                "trick": bool(self.onward)
                or self.before_you is None
                or len(self.trick) < len(self.before_you),
                "sizes": (is_late or has_melds) and lacks["sizes"] if self.takes("sizes") else None,
                "gone": False if self.tricks_over else None,
                "known": False if self.takes("known") else None,
                "void": False if self.tricks_over or self.takes("known") else None,
            }
            asked |= {name: needed for name, needed in later.items() if needed is not None}
        return asked | ({"totals": False} if self.seat else {})

    @property
    def open_question(self) -> str:
        asked = self.questions()
        due = [*self.errors, *(name for name in asked if asked[name] and not self.situation)]
        return next((name for name in (self.answers.get("ask"), *due) if name in asked), "")

    def _of_auction(self) -> Answers:
        if not (hand := self.auction):
            return {}
        told = self.game.situation.facts_of(hand.state, hand.history)
        calls = zip(hand.history, self.moves, strict=False)
        bids = [
            text for made, text in calls if self.game.phase_by_flag[made.phase].decision == "bid"
        ]
        facts = {name: told.get(name, "") for name in ("upcard", "trump", "dropped")}
        if self._own_discard != FACE_DOWN:
            facts["discard"] = cards_text(self._own_discard)
        return facts | {"bids": ", ".join(bids)}

    def _situation(self) -> Situation | None:
        with self._noting("totals"):
            parse_totals(self.game, self.rules, self.answers.get("totals"))
        hand, asked = self.auction, self.questions()
        if not hand or self.errors or not self.cards["holding"]:
            return None
        if hand.over or self.seat not in self.staying:
            self.errors["moves"] = "After these moves you have nothing left to decide in this hand."
        elif not self.is_in_play:
            # With fewer cards than were dealt, this turn is long past, and only has to be told.
            with suppress(InputError):
                return (
                    self._built(asked, hand.phase.decision)
                    if hand.state.seat == self.seat
                    else None
                )
        elif not any(asked.values()):
            with self._noting(""):
                return self._built(asked, "meld" if self.winner else "play")
        return None

    def _built(self, asked: Mapping[str, bool], turn: str) -> Situation:
        facts = {name: self.answers.get(name, "") for name in asked.keys() - {"moves", "seat"}}
        facts |= self._of_auction() | {"turn": turn}
        if self.is_in_play:
            facts |= {"trick": ", ".join(self.trick), "winner": self.answers.get("winner", "")}
        given = {name: text for name, text in facts.items() if text}
        return Situation(self.rules, self.seat, **given)

    def changed(self, **changes: object) -> Answers:
        """With no question open, unless that is among the changes."""
        kept = {k: v for k, v in self.answers.items() if k not in _PASSING}
        return {k: str(v) for k, v in (kept | changes).items() if v}

    @property
    def _can_go_on(self) -> bool:
        """To the next trick. Where cards come back into hands, too much would change."""
        return self.is_in_play and self.takes("gone") and len(self.cards["holding"]) > 1

    def after_trick(self, since: list[str]) -> Answers:
        """With these cards from yours on. Who won it is still to be told."""
        holding = [card for card in self.cards["holding"] if card not in since]
        gone = [*self.cards["gone"], *self.trick, *since]
        return self.changed(holding=" ".join(holding), gone=" ".join(gone), trick="", leader="")

    def _after_card(self, card: str) -> Answers | None:
        now = self.onward or (self.situation and self.situation._hand)
        if not (now and self._can_go_on):
            return None
        try:
            play(hand := now.copy(), card)
        except InputError:
            return None
        since = [*self.listed("since"), card]
        if hand.state.trick:
            return self.changed(since=",".join(since))
        told = {
            "tricks": ",".join(map(str, hand.per_seat("tricks"))),
            "leader": str(hand.state.leader),
            "void": ",".join(void for void in voids_in(hand) if void[0] != str(self.seat)),
        }
        return {name: text for name, text in (self.after_trick(since) | told).items() if text}

    def next_hand(self) -> Answers:
        """The deal moves on, and so do the seats. A score pad is kept, to be brought up to date."""
        totals, answers = self.listed("totals"), {"seat": str(self.seats[self.seat - 2])}
        pad = {"totals": ",".join([*totals[1:], *totals[:1]]), "ask": "totals"}
        return answers | pad if totals else answers

    def after(self, move: str) -> Answers | None:
        """The answers once the next move is made; None if that cannot be followed."""
        assert self.auction
        holding, cards = self.cards["holding"], [w for w in move.split() if w in self.deck]
        if self.is_in_play:
            return self._after_card(cards[0]) if cards else None
        if self.auction.phase.is_secret:
            holding = [c for c in dict.fromkeys(holding + self.cards["upcard"]) if c not in cards]
        return self.changed(moves=",".join([*self.moves, move]), holding=" ".join(holding))
