"""Why one move is better than another in Dirty Clubs, as facts about the cards.

Each holds for the better move and not for the worse. The most telling come first.
"""

from collections.abc import Iterator

from clubs_sim.cards.notation import cards_text
from clubs_sim.cards.seats import has_seat, seats_between
from clubs_sim.cards.sets import ACES, JACKS, Cards, count, suit_of
from clubs_sim.cards.words import SUIT_NAMES
from clubs_sim.dirty_clubs.bid_card.bidding import best_suit
from clubs_sim.dirty_clubs.kit import cannot_hold, unseen
from clubs_sim.dirty_clubs.play.ranking import (
    cards_beating,
    right_bauer,
    strongest,
    suit_with,
    trump_cards,
)
from clubs_sim.dirty_clubs.play.state import BID, FOLLOW, LEAD, PASS, STAY, TRUMP, View
from clubs_sim.inputs.names import counted
from clubs_sim.model.parts import LOSES_NOW, ForcedMoves, Reason

Reasons = Iterator[Reason]


def reasons(view: View, phase: int, better: ForcedMoves, worse: ForcedMoves) -> Reasons:
    if phase == BID:
        suits = (moves.get(TRUMP, best_suit(view.hand)) for moves in (better, worse))
        return _bidding(view, better[BID], worse[BID], *suits)
    if phase == TRUMP:
        return naming(view.hand, better[TRUMP], worse[TRUMP])
    return {STAY: _staying, LEAD: _leading, FOLLOW: _following}[phase](
        view, better[phase], worse[phase]
    )


def strength(hand: Cards, suit: int) -> str:
    """Such as `3 trumps with the right bauer, and 1 side ace`."""
    trumps = hand & trump_cards(suit)
    bauers = "the right bauer" if trumps & right_bauer(suit) else "the left bauer"
    bauers = ("no bauer", bauers, "both bauers")[count(trumps & JACKS)]
    aces = count(hand & ACES & ~trumps)
    held = f"{counted(count(trumps), 'trump')} with {bauers}" if trumps else "no trump"
    return f"{held}, and {counted(aces, 'side ace') if aces else 'no side ace'}"


def winners(hand: Cards, suit: int) -> int:
    """A card player's rough count: trumps and side aces."""
    return count(hand & (trump_cards(suit) | ACES))


def _rank(hand: Cards, suit: int) -> tuple[int, int, bool]:
    trumps = hand & trump_cards(suit)
    return count(trumps), count(trumps & JACKS), bool(trumps & right_bauer(suit))


def naming(hand: Cards, better: int, worse: int) -> Reasons:
    ours, theirs = (
        (*_rank(hand, better), winners(hand, better)),
        (*_rank(hand, worse), winners(hand, worse)),
    )
    if any(one > other for one, other in zip(ours, theirs, strict=True)):
        yield Reason(
            f"in {SUIT_NAMES[better]} you hold {strength(hand, better)}; "
            f"in {SUIT_NAMES[worse]}, {strength(hand, worse)}"
        )


def _bidding(view: View, better: int, worse: int, suit: int, other_suit: int) -> Reasons:
    hand, rival = view.hand, view.bidder
    if better and worse and suit != other_suit:
        yield from naming(hand, suit, other_suit)
    if better < worse:
        held = f"in {SUIT_NAMES[other_suit]} you hold {strength(hand, other_suit)}"
        if better and view.seat == view.players:
            yield Reason(f"nobody bids after you, so {better} is enough to name trump", "set")
        if winners(hand, other_suit) <= worse + (not _rank(hand, other_suit)[1]):
            yield Reason(f"{held}, which is thin for a bid of {worse}", "set")
    elif better > worse:
        held = f"in {SUIT_NAMES[suit]} you hold {strength(hand, suit)}"
        if worse == PASS and rival and view.totals[rival] <= view.high_bid:
            yield Reason(
                f"seat {rival} is on {view.totals[rival]}, and gets down to zero by making its "
                f"bid of {view.high_bid}",
                LOSES_NOW,
            )
        if winners(hand, suit) >= better and worse == PASS:
            yield Reason(f"{held}, and if you pass, you will not name trump", None)
        elif winners(hand, suit) >= better and view.seat < view.players:
            yield Reason(
                f"{held}, and a later seat needs only {worse + 1} to top a bid of {worse}", None
            )


def _staying(view: View, stays: int, _worse: int) -> Reasons:
    held, likely = strength(view.hand, view.trump), winners(view.hand, view.trump)
    if not stays:
        if likely <= 2 and view.no_trick_penalty:
            yield Reason(f"you hold {held}, and taking no trick costs {view.no_trick_penalty}")
    elif view.hand & right_bauer(view.trump) & view.trumps:
        yield Reason("you hold the right bauer, which is sure to take a trick")
    elif not view.no_trick_penalty:
        yield Reason("staying in costs nothing, even if you take no trick")
    elif view.staying == 1 << view.seat | 1 << view.bidder:
        yield Reason(f"if you drop out too, seat {view.bidder} has all five tricks", None)
    elif likely >= 2:
        yield Reason(f"you hold {held}, and need only one trick")


def _suit_name(view: View, card: Cards) -> str:
    return "trump" if card & view.trumps else SUIT_NAMES[suit_of(card)].removesuffix("s")


def _above(view: View, card: Cards) -> Cards:
    """The unseen cards that outrank it in its own suit."""
    suit = suit_with(card, view.trumps)
    return cards_beating(card, suit, view.trump, view.trumps) & suit & unseen(view)


def _is_lower(view: View, card: Cards, other: Cards) -> bool:
    """In one suit, or as a side card is beside a trump."""
    return bool(other & cards_beating(card, suit_with(card, view.trumps), view.trump, view.trumps))


def _later(view: View) -> list[int]:
    seats = view.staying & seats_between(view.seat, view.leader, view.players)
    in_turn = [(view.seat + step - 1) % view.players + 1 for step in range(1, view.players)]
    return [seat for seat in in_turn if has_seat(seats, seat)]


def _threats(view: View, card: Cards) -> Cards:
    """The cards with which a later seat might still take the trick from it."""
    led, possible = view.led or suit_with(card, view.trumps), 0
    for seat in _later(view):
        possible |= unseen(view) & ~cannot_hold(view, seat)
    return cards_beating(card, led, view.trump, view.trumps) & possible


def keeping(view: View, played: Cards, kept: Cards) -> Iterator[str]:
    """What speaks for parting with one card rather than another."""
    name, other, suit = cards_text(kept), cards_text(played), _suit_name(view, kept)
    if not _above(view, kept) and (_above(view, played) or _is_lower(view, played, kept)):
        yield f"{other} keeps {name}, and no unseen {suit} is higher"
    if kept & view.trumps and not played & view.trumps:
        yield f"{other} keeps your trump, {name}"
    is_last = view.hand & suit_with(played, view.trumps) == played and not played & view.trumps
    if is_last and view.hand & view.trumps and view.hand & suit_with(kept, view.trumps) != kept:
        yield f"{other} is your last {_suit_name(view, played)}, so you can then trump that suit"
    if _is_lower(view, played, kept) and _above(view, played) != _above(view, kept):
        yield f"{other} keeps the higher card, {name}"
    if not played & view.trumps and count(_above(view, kept)) < count(_above(view, played)):
        yield (
            f"{other} keeps {name}, which has {counted(count(_above(view, kept)), 'unseen card')} "
            f"above it in its suit, where {other} has {count(_above(view, played))}"
        )


def _following(view: View, better: Cards, worse: Cards) -> Reasons:
    ours, theirs = cards_text(better), cards_text(worse)
    tops, other_tops = better & view.beating, worse & view.beating
    risk, other_risk = _threats(view, better), _threats(view, worse)
    if tops and not other_tops:
        verb = "beats the best card so far" if risk else "is sure to take this trick"
        yield Reason(f"{ours} {verb}, and {theirs} gives the trick up")
        if view.winner == view.bidder:
            yield Reason(
                f"{ours} beats the bidder's card, and {theirs} does not", "sets the bidder"
            )
    elif tops and count(risk) < count(other_risk):
        threat = cards_text(strongest(other_risk & ~risk, view.trump))
        yield Reason(f"a later seat may hold {threat}, which beats {theirs} but not {ours}")
    elif other_tops and not tops:
        if view.bidder not in (0, view.seat, view.winner, *_later(view)):
            yield Reason(
                f"the bidder is losing this trick already, and {ours} keeps {theirs}",
                "sets the bidder",
            )
        if other_risk:
            threat = cards_text(strongest(other_risk, view.trump))
            yield Reason(f"a later seat may still beat {theirs}, as with {threat}; {ours} keeps it")
        elif worse & view.trumps and not _above(view, worse):
            yield Reason(
                f"no unseen trump is above {theirs}, so it takes a trick whenever you like"
            )
    else:
        both = "neither card can take this trick"
        if tops:
            both = f"both cards {'beat the best so far' if risk else 'are sure to take this trick'}"
        yield from (Reason(f"{both}, and {why}") for why in keeping(view, better, worse))


def _leading(view: View, better: Cards, worse: Cards) -> Reasons:
    ours, theirs, trumps = cards_text(better), cards_text(worse), view.trumps
    is_top, other_is_top = not _above(view, better), not _above(view, worse)
    others = [seat for seat in _later(view) if unseen(view) & trumps & ~cannot_hold(view, seat)]

    def may_trump(card: Cards) -> list[int]:
        return [seat for seat in others if card & cannot_hold(view, seat) & ~trumps]

    if not _threats(view, better) and _threats(view, worse):
        draws = ", and draws trumps" if better & trumps and others else ""
        yield Reason(f"{ours} is sure to take this trick{draws}; {theirs} may be beaten")
    if may_trump(worse) and not may_trump(better):
        seat, suit = may_trump(worse)[0], _suit_name(view, worse)
        yield Reason(f"seat {seat} has shown out of {suit}s, and may trump {theirs}")
    if is_top and not other_is_top:
        threat = cards_text(strongest(_above(view, worse), view.trump))
        yield Reason(
            f"no unseen {_suit_name(view, better)} is above {ours}, but {threat} is above {theirs}"
        )
    if better & trumps and not worse & trumps and others and view.hand & trumps != better:
        yield Reason(
            f"{ours} draws trumps, of which you hold {count(view.hand & trumps)} and "
            f"{count(unseen(view) & trumps)} are unseen; until then {theirs} may be trumped"
        )
    if worse & trumps and not better & trumps:
        if other_is_top:
            yield Reason(
                f"no unseen trump is above {theirs}, so it takes a trick whenever you like"
            )
        else:
            threat = cards_text(strongest(_above(view, worse), view.trump))
            yield Reason(
                f"{theirs} may fall to {threat} if you lead it; {ours} keeps it to trump with"
            )
    if not (better | worse) & trumps and count(_above(view, better)) < count(_above(view, worse)):
        yield Reason(
            f"{ours} has {counted(count(_above(view, better)), 'unseen card')} above it in its "
            f"suit, and {theirs} has {count(_above(view, worse))}"
        )
    if not is_top:
        yield from map(Reason, keeping(view, better, worse))
