"""A hand of Dirty Clubs as the people at the table see it and speak of it."""

from collections.abc import Sequence

from clubs_sim.cards.notation import cards_text, each_card
from clubs_sim.cards.seats import has_seat
from clubs_sim.cards.sets import CLUBS, DIAMONDS, HEARTS, JACKS, SPADES, Cards
from clubs_sim.cards.words import SUIT_LETTERS, SUIT_NAMES
from clubs_sim.dirty_clubs.play.ranking import right_bauer, suit_cards
from clubs_sim.dirty_clubs.play.state import (
    BID,
    BIDDER,
    DROPPED,
    IDLE,
    NO_SUIT,
    PASS,
    STAY,
    TRUMP,
    State,
)
from clubs_sim.model.phase import Made, Phase
from clubs_sim.model.presentation import Presentation


def _arranged(state: State, cards: Cards) -> list[list[Cards]]:
    """Trumps first, the bauers at their head."""
    trumps = cards & state.trumps
    right = trumps & right_bauer(state.trump) if trumps else 0
    groups = [[right, trumps & JACKS & ~right, *each_card(trumps & ~JACKS)]]
    groups += [
        list(each_card(cards & ~trumps & suit_cards(suit)))
        for suit in (SPADES, HEARTS, CLUBS, DIAMONDS)
    ]
    return [list(filter(None, group)) for group in groups if any(group)]


def _headline(state: State) -> str:
    upcard = f"The upcard is {cards_text(state.upcard)}. " if state.upcard else ""
    if state.dirty:
        return upcard + "The hand is dirty: clubs are trump, and nobody bids."
    if state.trump == NO_SUIT:
        return upcard.strip()
    return f"{upcard}{SUIT_NAMES[state.trump].capitalize()} are trump."


def _in_view(state: State, history: Sequence[Made], seat: int) -> dict[str, str]:
    has_spoken = any(made.phase == BID and made.seat == seat for made in history)
    bid = {} if state.dirty else {"bid": str(state.bids[seat] or "pass") if has_spoken else ""}
    if state.trump == NO_SUIT:
        return bid
    return bid | {"tricks": str(state.tricks[seat]) if has_seat(state.staying, seat) else "dropped"}


def _outcome(state: State, seat: int) -> str:
    role, tricks = state.role[seat], state.tricks[seat]
    if role in (IDLE, DROPPED):
        return "all passed" if role == IDLE else "dropped"
    if role != BIDDER:
        return f"took {tricks or 'none'}"
    if not state.seen:
        return f"bid {state.high_bid}, and all dropped"
    return f"bid {state.high_bid}, took {tricks or 'none'}" + (
        ": set" if tricks < state.high_bid else ""
    )


def _deed(phase: Phase[State], move: int) -> str:
    if phase.flag == BID:
        return "passed" if move == PASS else phase.text(move)
    if phase.flag == STAY:
        return "stayed in" if move else "dropped out"
    return f"named {SUIT_NAMES[move]}" if phase.flag == TRUMP else f"played {cards_text(move)}"


def _brief(phase: Phase[State], move: int) -> str:
    return SUIT_NAMES[move] if phase.flag == TRUMP else phase.text(move).removeprefix("play ")


def _menu(phase: Phase[State], state: State) -> dict[int, int]:
    moves = phase.legal_moves(state)
    if phase.flag == BID:  # whoever types 3 means to bid 3
        return {bid: bid for bid in moves}
    if phase.shows_cards:
        moves = [card for group in _arranged(state, sum(moves)) for card in group]
    return dict(enumerate(moves, 1))


PRESENTATION: Presentation[State] = Presentation(
    arranged=_arranged,
    headline=_headline,
    upcard=lambda state: cards_text(state.upcard),
    trump=lambda state: "" if state.trump == NO_SUIT else SUIT_LETTERS[state.trump],
    in_view=_in_view,
    outcome=_outcome,
    deed=_deed,
    brief=_brief,
    titles={"bid": "Bids", "trump": "Trump", "stay": "In or out"},
    in_short=[
        "Five cards each. You bid a number of tricks to name trump.",
        "Each player has one turn to pass, or to top the bids so far. The highest bidder names "
        "trump, and must take that many tricks.",
        "The others may drop out, and then score nothing. If the card that is turned is a club, "
        "the hand is dirty: clubs are trump, and everybody plays.",
        "The best trump is its jack, the right bauer. Next comes the other jack of that colour, "
        "the left bauer, and then the ace. You must follow suit.",
        "Each trick takes a point off your score. Falling short adds a penalty instead. The first "
        "to get down to zero wins.",
    ],
    menu=_menu,
    questions={"bid": "Your bid", "trump": "Trump", "stay": "Stay or drop", "play": "Your card"},
    how_to_type=[
        "A bid is how many tricks you will take: 3, bid 3, 3 hearts, or pass.",
        "Trump is a suit: H or hearts. Against a bidder, you stay or drop.",
        "A card is its rank and suit: JH, 10s, or jack of hearts.",
    ],
    bid_axis="winning bid, in tricks",
    by_bid_title="The bidder's score by bid",
)
