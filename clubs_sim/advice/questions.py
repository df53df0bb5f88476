"""The questions of an `Interview`: what each has been told, and the answers that are possible."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from clubs_sim.advice.interview import UNKNOWN, Answers, Interview
from clubs_sim.cards.notation import card_names, parse_cards
from clubs_sim.cards.words import JOKER, SUIT_LETTERS, SUIT_NAMES
from clubs_sim.inputs.errors import InputError
from clubs_sim.model.situation import Facts

_SUITS = "SHCD"  # black and red by turns
_VERBS = {"trump": "name as trump", "stay": "do", "discard": "lay away"}


class Option(NamedTuple):
    label: str
    answers: Answers | None  # once it is chosen; None if it is not possible
    is_chosen: bool = False


class Choices(NamedTuple):
    prompt: str
    groups: Sequence[tuple[str, Sequence[Option]]] = ()
    cards: Sequence[Sequence[Option]] = ()  # the deck, by suit
    numbers: Sequence[tuple[str, str]] = ()  # one to type for each seat
    counts: Mapping[str, range] = {}  # a move to type, as some numbers
    ends: Sequence[Option] = ()  # ways to leave the question


def seat_title(asked: Interview, seat: int) -> str:
    if seat == asked.seat:
        return "You"
    return "Dealer" if seat == asked.rules.players else f"Seat {seat}"


def _who(asked: Interview, seat: int) -> str:
    return seat_title(asked, seat).lower().replace("dealer", "the dealer")


def told(asked: Interview, name: str) -> str:
    """The answer so far, in brief."""

    def by_seat(values: Sequence[object], seats: Sequence[int] = asked.seats) -> str:
        pairs = zip(seats, values, strict=False)
        return "; ".join(
            f"{seat_title(asked, s)}: {v}" for s, v in pairs if v not in ("-", UNKNOWN, 0)
        )

    given, hand = asked.answers.get(name, ""), asked.auction
    match name:
        case "seat" if asked.seat:
            return "Dealer" if asked.seat == asked.rules.players else f"Seat {asked.seat}"
        case "upcard" if given == UNKNOWN:
            return "Not sure"
        case "holding" if not hand and name not in asked.errors:
            return " ".join(asked.cards[name])
        case "holding" if hand and name not in asked.errors:
            groups = asked.game.presentation.arranged(hand.state, parse_cards(asked.cards[name]))
            return " ".join(card_names(card)[0] for group in groups for card in group)
        case "moves" if hand:
            brief, phases = asked.game.presentation.brief, asked.game.phase_by_flag
            forgotten = {place for place, move in enumerate(asked.moves) if move == UNKNOWN}
            said = [
                "not sure" if n in forgotten else brief(phases[m.phase], m.move)
                for n, m in enumerate(hand.history)
            ]
            return by_seat(said, [made.seat for made in hand.history])
        case "tricks":
            return by_seat(asked.tricks)
        case "trick" if asked.onward:
            first = asked.staying.index(asked.onward.state.leader)
            return by_seat([*asked.trick, *asked.listed("since")], (asked.staying * 2)[first:])
        case "trick" if asked.winner:
            return f"{seat_title(asked, asked.winner)} won it"
        case "trick":
            return (
                "You lead"
                if asked.before_you == []
                else by_seat(asked.trick, asked.before_you or [])
            )
        case "melds" | "known":
            return by_seat(asked.listed(name, "/"))
        case "sizes" | "totals":
            return by_seat(asked.listed(name))
        case "void":
            suits = [
                [n for c, n in zip(SUIT_LETTERS, SUIT_NAMES, strict=True) if f"{s}:{c}" in given]
                for s in asked.seats
            ]
            return by_seat([", ".join(each) or "-" for each in suits])
    return given


def choices(asked: Interview, name: str) -> Choices:
    return _QUESTIONS[name](asked)


def _free(asked: Interview, but: str, for_dealer: bool = False) -> Counter[str]:
    """The cards that no other answer has. A dealer may have taken the upcard."""
    hand, is_taken = asked.auction, for_dealer and bool(asked.game.discarding)
    named = {
        name: asked.answers.get(name, "").replace(",", " ").split() for name in ("known", "melds")
    }
    named |= asked.cards | {"trick": [card.split()[0] for card in asked.trick]}
    named["moves"] = [move.split()[-1] for move in asked.moves]
    if is_taken and not (hand and asked.is_in_play and not hand.state.picked_up):
        del named["upcard"]
    return asked.deck - Counter(c for name, cards in named.items() if name != but for c in cards)


def _deck(
    asked: Interview,
    chosen: Sequence[str],
    free: Counter[str],
    then: Callable[[list[str]], Answers | None],
) -> list[list[Option]]:
    """Each card adds itself to the chosen ones, or takes itself out."""

    def option(card: str, copy: int) -> Option:
        if copy < chosen.count(card):
            return Option(card, then(list((Counter(chosen) - Counter([card])).elements())), True)
        return Option(card, then([*chosen, card]) if copy < free[card] else None)

    rows = [[option(card, 0) for card in asked.deck if card[1] == suit] for suit in _SUITS]
    for copy in range(asked.deck[JOKER]):
        rows[copy].append(option(JOKER, copy))
    return rows


def _if_it_fits(asked: Interview, answers: Answers) -> Answers | None:
    """A further detail must not spoil a situation that is whole."""
    return None if asked.situation and not Interview(asked.rules, answers).situation else answers


def _done(asked: Interview, **changes: str) -> Option:
    return Option("Done", asked.changed(**changes))


def _seat(asked: Interview) -> Choices:
    def option(seat: int) -> Option:
        place = {1: "Seat 1, left of the dealer", asked.rules.players: "Dealer"}
        answers = asked.changed(seat=seat, leader="", winner="", trick="")
        return Option(place.get(seat, f"Seat {seat}"), answers, seat == asked.seat)

    return Choices("Where do you sit? Seats go clockwise.", [("", list(map(option, asked.seats)))])


def _upcard(asked: Interview) -> Choices:
    free, ends = _free(asked, "upcard"), []
    cards = _deck(
        asked, asked.cards["upcard"], free, lambda new: asked.changed(upcard=" ".join(new[-1:]))
    )
    with suppress(InputError):  # some games cannot do without
        asked.begun([])
        ends.append(Option("Not sure", asked.changed(upcard=UNKNOWN)))
    return Choices("Which card was turned up?", cards=cards, ends=ends)


def _holding(asked: Interview) -> Choices:
    holding = asked.cards["holding"]

    def then(cards: list[str]) -> Answers | None:
        if len(cards) > max(asked.dealt, len(holding)) and asked.takes("gone"):
            return None
        is_whole = len(holding) < len(cards) == asked.dealt
        return asked.changed(holding=" ".join(cards), ask="" if is_whole else "holding")

    free = _free(asked, "holding", asked.seat == asked.rules.players)
    prompt = f"Tap the cards that you hold now ({len(holding)} of {asked.dealt} dealt)."
    return Choices(
        prompt, cards=_deck(asked, holding, free, then), ends=[_done(asked)] if holding else []
    )


def _moves(asked: Interview) -> Choices:
    hand = asked.auction
    assert hand
    back = asked.changed(moves=",".join(asked.moves[:-1]), ask="moves", leader="", trick="")
    ends = [Option("Undo", back)] if asked.answers.get("moves") else []
    if hand.over or asked.is_in_play:
        return Choices("The bidding is over.", ends=[*ends, _done(asked)])
    presentation, phase, seat = asked.game.presentation, hand.phase, hand.state.seat
    options = [
        Option(presentation.brief(phase, move), asked.after(phase.text(move)))
        for move in presentation.menu(phase, hand.state).values()
    ]
    if asked.game.situation.open_bids and seat != asked.seat:
        ends.append(Option("Not sure", asked.after(UNKNOWN)))
    prompt = f"What did {_who(asked, seat)} {_VERBS.get(phase.decision, 'say')}?"
    if asked.situation:
        prompt = "To go on, tap your move."
    elif seat == asked.seat:
        prompt += f" For advice on it, tap in all {asked.dealt} cards that you were dealt."
    return Choices(
        prompt, [("", options)], counts=presentation.counts.get(phase.decision, {}), ends=ends
    )


def _discard(asked: Interview) -> Choices:
    def then(cards: list[str]) -> Answers | None:
        return _if_it_fits(asked, asked.changed(discard=" ".join(cards[-1:])))

    cards = _deck(asked, asked.cards["discard"], _free(asked, "discard", for_dealer=True), then)
    return Choices("Which card did you lay away?", cards=cards, ends=[_done(asked)])


def _tricks(asked: Interview) -> Choices:
    left = asked.tricks_over - sum(asked.tricks)

    def option(seat: int) -> Option:
        tricks = ",".join(str(won + (s == seat)) for s, won in enumerate(asked.tricks, 1))
        answers = asked.changed(tricks=tricks, ask="tricks" if left > 1 else "")
        return Option(seat_title(asked, seat), answers if left > 0 else None)

    over = "One trick is" if asked.tricks_over == 1 else f"{asked.tricks_over} tricks are"
    prompt = f"{over} over. Tap the winner of each" + (f": {left} to go." if left > 0 else ".")
    ends = [Option("Clear", asked.changed(tricks="", ask="tricks"))] if any(asked.tricks) else []
    return Choices(
        prompt,
        [("", list(map(option, asked.staying)))],
        ends=ends + ([] if left else [_done(asked)]),
    )


def _rest_of_trick(asked: Interview, seat: int) -> Choices:
    since = asked.listed("since")
    free = _free(asked, "", seat == asked.rules.players) - Counter(since)
    ends = [
        Option("Undo", asked.changed(since=",".join(since[:-1]))),
        Option("Not sure", asked.after_trick(since)),
    ]
    cards = _deck(asked, [], free, lambda new: asked.after(new[0]))
    return Choices(f"Which card did {_who(asked, seat)} play?", cards=cards, ends=ends)


def _trick(asked: Interview) -> Choices:
    if asked.onward:
        return _rest_of_trick(asked, asked.onward.state.seat)
    before, cleared = asked.before_you, {"leader": "", "winner": "", "trick": ""}
    if before is None:
        groups = [
            (
                "",
                [
                    Option(seat_title(asked, s), asked.changed(**cleared | {"leader": s}))
                    for s in asked.leaders
                ],
            )
        ]
        if asked.takes("winner"):
            winners = [
                Option(seat_title(asked, s), asked.changed(**cleared | {"winner": s}))
                for s in asked.seats
                if s != asked.seat
            ]
            groups.append(("Or is it your turn to meld? Then who won the trick?", winners))
        return Choices("Who leads this trick?", groups)
    again = (
        [Option("Clear", asked.changed(**cleared))] if any(map(asked.answers.get, cleared)) else []
    )
    if len(asked.trick) == len(before):
        return Choices("It is your turn.", ends=[*again, _done(asked)])
    hand = asked.auction
    assert hand
    seat = before[len(asked.trick)]
    free = _free(asked, "", seat == asked.rules.players)
    texts = list(free)
    if not asked.trick:  # a lead may say more than its card
        state = hand.copy().state
        state.hand = state.legal = parse_cards(list(free))
        texts = [
            hand.phase.text(move).removeprefix("play ") for move in hand.phase.legal_moves(state)
        ]

    def then(text: str) -> Answers:
        return asked.changed(trick=",".join([*asked.trick, text]))

    cards = _deck(asked, [], free & Counter(texts), lambda new: then(new[0]))
    others = [Option(text, then(text)) for text in texts if text not in free]
    return Choices(f"Which card did {_who(asked, seat)} play?", [("", others)], cards, ends=again)


def _seat_tabs(asked: Interview, name: str, seats: Sequence[int]) -> tuple[int, list[Option]]:
    """For a question that is answered seat by seat: the one that is open, and the way to each."""
    own = next((seat for seat in seats if str(seat) == asked.answers.get("of")), seats[0])
    return own, [
        Option(seat_title(asked, s), asked.changed(ask=name, of=s), s == own) for s in seats
    ]


def _melds(asked: Interview) -> Choices:
    hand = asked.auction
    assert hand
    (seat, tabs), entries = (
        _seat_tabs(asked, "melds", asked.seats),
        asked.by_seat("melds", "/", "-"),
    )
    laid = [meld.strip() for meld in entries[seat - 1].split(",") if meld.strip(" -")]

    def then(melds: list[str]) -> Answers:
        own = [*entries[: seat - 1], ", ".join(melds) or "-", *entries[seat:]]
        sizes = asked.listed("sizes")
        if seat != asked.seat and len(sizes) == len(own) and sizes[seat - 1].isdecimal():
            more = len(" ".join(melds).split()) - len(" ".join(laid).split())
            sizes[seat - 1] = str(int(sizes[seat - 1]) - more)  # they came out of that hand
        else:
            sizes = []
        return asked.changed(melds=" / ".join(own), sizes=",".join(sizes), ask="melds", of=seat)

    facts, possible = (
        Facts(len(entries), asked.deck.total(), seat, {"melds": " / ".join(entries)}),
        [],
    )
    with suppress(InputError):  # it is shown beside the question
        facts.cards("holding", list((asked.deck - _free(asked, "melds")).elements()))
        possible = asked.game.situation.more_melds(hand.state, facts, seat)
    rank = asked.answers.get("rank", "")
    ranks = [
        Option(each, asked.changed(ask="melds", of=seat, rank=each), each == rank)
        for each in dict.fromkeys(meld[0] for meld in possible)
    ]
    groups = [
        ("", tabs),
        (
            "Laid; tap one to take it away",
            [Option(m, then([o for o in laid if o != m]), True) for m in laid],
        ),
        ("Add a meld of", ranks),
        ("Its cards", [Option(meld, then([*laid, meld])) for meld in possible if meld[0] == rank]),
    ]
    return Choices(
        "Which melds are on the table?", groups, ends=[_done(asked, melds=" / ".join(entries))]
    )


def _numbers(asked: Interview, name: str, usual: Sequence[int]) -> list[tuple[str, str]]:
    values = asked.by_seat(name, ",", "") if name in asked.answers else map(str, usual)
    return [(seat_title(asked, seat), value) for seat, value in enumerate(values, 1)]


def _sizes(asked: Interview) -> Choices:
    melded = asked.answers.get("melds", "").translate(str.maketrans(",/-", "   ")).split()
    own, others = len(asked.cards["holding"]), [s for s in asked.seats if s != asked.seat]
    rest = asked.deck.total() - own - len(melded) - len(asked.trick)
    even = {seat: len(range(place, rest, len(others))) for place, seat in enumerate(others)}
    numbers = _numbers(asked, "sizes", [even.get(seat, own) for seat in asked.seats])
    return Choices(
        f"How many cards does each hold now? The others have {rest} in all.", numbers=numbers
    )


def _totals(asked: Interview) -> Choices:
    first = [asked.game.scoring.first_total(asked.rules)] * len(asked.seats)
    return Choices("What was the score before this hand?", numbers=_numbers(asked, "totals", first))


def _gone(asked: Interview) -> Choices:
    def then(cards: list[str]) -> Answers | None:
        return _if_it_fits(asked, asked.changed(gone=" ".join(cards), ask="gone"))

    cards = _deck(asked, asked.cards["gone"], _free(asked, "gone", for_dealer=True), then)
    return Choices(
        "Tap any cards that you remember from earlier tricks.", cards=cards, ends=[_done(asked)]
    )


def _known(asked: Interview) -> Choices:
    seat, tabs = _seat_tabs(asked, "known", [seat for seat in asked.seats if seat != asked.seat])
    entries = asked.by_seat("known", "/", UNKNOWN)
    own = entries[seat - 1].replace(UNKNOWN, "").split()

    def then(cards: list[str]) -> Answers | None:
        known = [*entries[: seat - 1], " ".join(cards) or UNKNOWN, *entries[seat:]]
        return _if_it_fits(asked, asked.changed(known=" / ".join(known), ask="known", of=seat))

    cards = _deck(asked, own, _free(asked, "") + Counter(own), then)
    prompt = "Tap any cards that a player took in a trick, and still holds."
    return Choices(prompt, [("", tabs)], cards, ends=[_done(asked)])


def _void(asked: Interview) -> Choices:
    shown = set(asked.listed("void"))

    def option(entry: str, suit: str) -> Option:
        answers = asked.changed(void=",".join(sorted(shown ^ {entry})), ask="void")
        return Option(suit, _if_it_fits(asked, answers), entry in shown)

    suits = list(zip(SUIT_LETTERS, SUIT_NAMES, strict=True))
    groups = [
        (seat_title(asked, seat), [option(f"{seat}:{letter}", name) for letter, name in suits])
        for seat in asked.staying
        if seat != asked.seat
    ]
    return Choices("Who has failed to follow a suit?", groups, ends=[_done(asked)])


_QUESTIONS: dict[str, Callable[[Interview], Choices]] = {
    "seat": _seat,
    "upcard": _upcard,
    "holding": _holding,
    "moves": _moves,
    "discard": _discard,
    "tricks": _tricks,
    "melds": _melds,
    "trick": _trick,
    "sizes": _sizes,
    "gone": _gone,
    "known": _known,
    "void": _void,
    "totals": _totals,
}
