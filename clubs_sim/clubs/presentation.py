"""A hand of Clubs as the people at the table see it and speak of it."""

import re
from collections import defaultdict
from collections.abc import Sequence

from clubs_sim.cards.notation import card_names, cards_text, each_card, rank_text
from clubs_sim.cards.sets import ACE, JOKERS, Cards, rank_cards
from clubs_sim.cards.words import SUIT_NAMES
from clubs_sim.clubs.advice import BIDS, move_class
from clubs_sim.clubs.play import melds
from clubs_sim.clubs.play.bids import MOST_MELDS, bid_of
from clubs_sim.clubs.play.notation import bid_name
from clubs_sim.clubs.play.scoring import counted_melds, score_parts
from clubs_sim.clubs.play.state import BID, DECK, MELD, NATURALS, State, partner_of
from clubs_sim.clubs.play.tricks import suit_named
from clubs_sim.model.phase import Made, Phase
from clubs_sim.model.presentation import Presentation

_EVERY_MELD = bid_of(7, 7, 7)
_COUNTS = {
    "pairs": range(MOST_MELDS),
    "tresses": range(MOST_MELDS),
    "clubs": range(1, MOST_MELDS + 1),
}


def _arranged(_state: State, cards: Cards) -> list[list[Cards]]:
    """Jokers first, since they take any trick. The rest go by rank, as melds do."""
    groups = [JOKERS, *map(rank_cards, range(ACE, 1, -1))]
    return [list(each_card(cards & group)) for group in groups if cards & group]


def melds_of(state: State, history: Sequence[Made], seat: int) -> list[Cards]:
    by_rank: dict[int, Cards] = defaultdict(int)
    for phase, mover, move in history:
        owner = partner_of(state, mover) if melds.kind_of_move(move) == melds.GIVE else mover
        if phase == MELD and move != melds.SKIP and owner == seat:
            by_rank[melds.rank_of_move(move)] |= move & DECK
    return [by_rank[rank] for rank in sorted(by_rank, reverse=True)]


def _in_view(state: State, history: Sequence[Made], seat: int) -> dict[str, str]:
    return {
        "bid": bid_name(state.bids[seat]) if state.bids[seat] else "",
        "cards": str(state.sizes[seat]),
        "tricks": str(state.tricks[seat]),
        "melds": "  ".join("-".join(card_names(meld)) for meld in melds_of(state, history, seat)),
    }


def _outcome(state: State, seat: int) -> str:
    value, *others = score_parts(state, seat, state.melds[seat])
    named = zip(("contract", "out", "no natural club", "melds short"), others, strict=True)
    wasted = counted_melds(state.melds[seat], _EVERY_MELD)[1] - value
    laid = f"bid {bid_name(state.bids[seat])}: melds {value}" + (
        f" ({wasted} not bid)" if wasted else ""
    )
    return ", ".join([laid, *(f"{name} {points}" for name, points in named if points)])


def _cards_of(phase: Phase[State], move: int) -> str:
    """With the suit that a joker names, or the meld that wild cards join."""
    cards = cards_text(move & DECK)
    if phase.flag != MELD:
        return f"{cards} naming {SUIT_NAMES[suit_named(move)]}" if move & ~DECK else cards
    is_plain = move & NATURALS or melds.kind_of_move(move) == melds.NEW
    return cards if is_plain else f"{cards} to {rank_text(melds.rank_of_move(move))}s"


def _deed(phase: Phase[State], move: int) -> str:
    if phase.flag != MELD:
        return phase.text(move) if phase.flag == BID else f"played {_cards_of(phase, move)}"
    if move == melds.SKIP:
        return "laid nothing"
    verb = {melds.NEW: "melded", melds.ADD: "added", melds.GIVE: "gave"}[melds.kind_of_move(move)]
    return f"{verb} {_cards_of(phase, move)}"


def _brief(phase: Phase[State], move: int) -> str:
    if phase.flag != MELD:
        return bid_name(move) if phase.flag == BID else _cards_of(phase, move)
    if move == melds.SKIP:
        return "skip"
    verb = {melds.NEW: "", melds.ADD: "add ", melds.GIVE: "give "}[melds.kind_of_move(move)]
    return verb + _cards_of(phase, move)


def _menu(phase: Phase[State], state: State) -> dict[int, int]:
    if phase.flag == BID:
        return dict(enumerate(BIDS, 1))
    moves = phase.legal_moves(state)
    if phase.flag == MELD:  # of those that differ only in suits, the first
        alike = {move_class(MELD, move): move for move in reversed(moves)}.values()
        return dict(enumerate((move for move in moves if move in alike), 1))
    return dict(enumerate(sorted(moves, key=lambda move: not move & JOKERS), 1))


def _spelt_out(text: str) -> str:
    def in_words(bid: re.Match[str]) -> str:
        kinds = zip(map(int, bid.groups()), ("pair", "tres", "club"), _COUNTS, strict=True)
        return ", ".join(f"{n} {one if n == 1 else many}" for n, one, many in kinds if n)

    return re.sub(r"\bT\b", "10", re.sub(r"\b(\d+)P(\d+)T(\d+)C\b", in_words, text))


PRESENTATION: Presentation[State] = Presentation(
    arranged=_arranged,
    in_view=_in_view,
    outcome=_outcome,
    deed=_deed,
    brief=_brief,
    titles={"bid": "Bids", "meld": "Melds"},
    spelt_out=_spelt_out,
    hopeless_bid="That bid is not meant to be made: it lets more of your melds score.",
    in_short=[
        "The whole pack is dealt. You take tricks and lay melds.",
        "First you bid which melds you will lay: pairs, tresses (three of a kind) and at least one "
        "club (four). Twos and jokers are wild, but a meld needs two cards that are not.",
        "You may play any card, unless a joker leads and names a suit. A joker takes the trick, or "
        "else the best card of the suit led. The winner picks the trick up, and each of the others "
        "may lay a meld or add to one. The hand ends when someone has no cards.",
        "Only the melds that you bid score. A natural club is one with no wild card. Without one "
        "you pay a penalty. With one, and all that you bid, you get a bonus; so does going out.",
    ],
    menu=_menu,
    counts={"bid": _COUNTS},
    questions={
        "bid": "Your bid (P for pairs, T for tresses of 3 cards, C for clubs of 4)",
        "play": "Your card",
        "meld": "Your meld",
    },
    how_to_type=[
        "A bid counts the melds that you will lay: 2P1T1C is two pairs, one tres (three of a kind) "
        "and one club (four). You may type a bid that is not listed.",
        "A card is its rank and suit: JH, 10s, or jack of hearts. A joker that leads names a suit: "
        "JO H.",
        "For a meld, its ranks are enough: K K, 8 8 2, or JO to 8. Name the cards to pick the "
        "suits: KS KH. To lay nothing, type skip.",
    ],
    digits=1,
    score_bin=20,  # scores bunch on multiples of 20, so narrower bins would draw a comb
)
