"""Why one move is better than another in Clubs, as facts about the cards.

Each holds for the better move and not for the worse. The most telling come first.
"""

from collections.abc import Iterator
from functools import partial

from clubs_sim.cards.notation import cards_text
from clubs_sim.cards.seats import has_seat, seats_between
from clubs_sim.cards.sets import (
    ACE,
    JOKERS,
    Cards,
    above,
    count,
    highest,
    rank_of,
    suit_cards,
    suit_of,
    whole_ranks,
)
from clubs_sim.cards.words import RANK_NAMES, SUIT_NAMES
from clubs_sim.clubs.kit import of_a_kind
from clubs_sim.clubs.play.bids import WIDE_FROM, clubs_bid, melds_bid, pairs_bid, tresses_bid
from clubs_sim.clubs.play.melds import (
    GIVE,
    SKIP,
    growable,
    kind_of_move,
    melds_after,
    natural_clubs,
    ranks_laid,
    wild_melds,
)
from clubs_sim.clubs.play.notation import bid_name
from clubs_sim.clubs.play.scoring import card_value, counted_melds, melds_short, ranks_in
from clubs_sim.clubs.play.state import BID, DECK, FOLLOW, LEAD, MELD, NATURALS, WILDS, View
from clubs_sim.clubs.play.tricks import suit_named
from clubs_sim.inputs.names import counted
from clubs_sim.model.parts import RIVALS_POINTS, ForcedMoves, Reason

Reasons = Iterator[Reason]
_NUMBERS = {2: "two", 3: "three", 4: "four"}


def reasons(view: View, phase: int, better: ForcedMoves, worse: ForcedMoves) -> Reasons:
    find = {BID: _bidding, LEAD: _leading, FOLLOW: _following, MELD: _melding}[phase]
    return find(view, better[phase], worse[phase])


def _plural(cards: Cards) -> str:
    name = RANK_NAMES[ACE - rank_of(cards)]
    return f"{name}es" if name == "six" else f"{name}s"


def _set_of(hand: Cards, card: Cards) -> str:
    """Such as `three kings`."""
    return f"{_NUMBERS[count(hand & whole_ranks(card))]} {_plural(card)}"


def _bidding(view: View, better: int, worse: int) -> Reasons:
    hand, ours, theirs = view.hand, bid_name(better), bid_name(worse)
    fours, threes, sets = (of_a_kind(hand, least) for least in (4, 3, 2))
    has_ranks = f"you hold {counted(ranks_in(sets), 'rank')} twice or more"
    is_wide, other_is_wide = melds_bid(better) >= WIDE_FROM, melds_bid(worse) >= WIDE_FROM
    if other_is_wide and not is_wide:
        bonus = f"and {theirs} all but gives up the {view.contract_bonus} for making your bid"
        if fours:
            yield Reason(f"your {_set_of(hand, highest(fours))} are a natural club, {bonus}")
        elif hand & JOKERS:
            yield Reason(f"your joker takes a trick, and so can fetch a fourth of a kind, {bonus}")
    if is_wide and not other_is_wide and not fours and not hand & JOKERS:
        yield Reason(
            f"with no four of a kind and no joker, a natural club is unlikely, and {ours} lets "
            "your other melds score"
        )
    if clubs_bid(worse) > max(clubs_bid(better), ranks_in(fours)) and not other_is_wide:
        yield Reason(
            f"{theirs} needs {clubs_bid(worse)} clubs, and you hold "
            f"{counted(ranks_in(threes), 'rank')} three times or more"
        )
    if melds_bid(worse) > max(melds_bid(better), ranks_in(sets) - 1) and not is_wide:
        yield Reason(f"{has_ranks}, and {theirs} needs {counted(melds_bid(worse), 'meld')}")
    if clubs_bid(better) > clubs_bid(worse) == 1 and (
        hand & JOKERS == JOKERS or ranks_in(threes) > 1
    ):
        means = (
            "both jokers"
            if hand & JOKERS == JOKERS
            else f"{ranks_in(threes)} ranks three times or more"
        )
        yield Reason(f"you hold {means}, and {theirs} lets only one club score")
    spare = ranks_in(threes) - 1 + count(hand & WILDS & ~JOKERS)
    if tresses_bid(worse) > max(tresses_bid(better), spare) and not other_is_wide:
        yield Reason(
            f"beside your club, you hold neither a triple nor a two for each tres of {theirs}"
        )
    if melds_bid(worse) < min(melds_bid(better), ranks_in(sets)) or (
        pairs_bid(worse) < pairs_bid(better) and melds_bid(worse) < ranks_in(sets)
    ):
        yield Reason(
            f"{has_ranks}, and {theirs} lets only {counted(melds_bid(worse), 'meld')} score"
        )


def _lacks_club(view: View) -> bool:
    return not natural_clubs(view.melds[view.seat])


def _use(view: View, card: Cards) -> tuple[int, str]:
    """How much a card is needed in hand, and what for."""
    hand, melds = view.hand, view.melds[view.seat]
    if card & WILDS:
        return 3 + bool(card & JOKERS), f"your {'joker' if card & JOKERS else 'wild two'}"
    held = count(hand & whole_ranks(card))
    if card & growable(melds, hand & NATURALS):
        return 2 + held, f"{cards_text(card)} for the {_plural(card)} that you have laid"
    if held < 2 or card & ranks_laid(melds):
        return 0, ""
    for_club = held > 2 and _lacks_club(view) and not view.melded & whole_ranks(card)
    return held + 2 * for_club, f"your {_set_of(hand, card)}{' for a natural club' * for_club}"


def _keeping(view: View, better: Cards, worse: Cards) -> Reasons:
    if _use(view, worse)[0] > _use(view, better)[0]:
        yield Reason(f"{cards_text(better)} keeps {_use(view, worse)[1]}")


def _to_lay(view: View, played: Cards) -> str:
    """The best meld that is ready in hand, in another rank than the card that is played."""
    hand, melds = view.hand & ~whole_ranks(played), view.melds[view.seat]
    for least in 4, 3, 2:
        if ready := of_a_kind(hand, least) & ~ranks_laid(melds):
            return f"your {_set_of(hand, highest(ready & hand))}"
    fits = growable(melds, hand & NATURALS) & hand
    return f"{cards_text(highest(fits))} on your {_plural(fits)}" if fits else ""


def _in_others_hands(view: View) -> Cards:
    return DECK & ~(view.hand | view.melded | view.trick)


def _short_rivals(view: View, seats: int) -> list[int]:
    partner = (view.seat + 1) % 4 + 1 if view.partners else 0
    rivals = (s for s in range(1, view.players + 1) if s not in (view.seat, partner))
    return [seat for seat in rivals if view.sizes[seat] == 1 and has_seat(seats, seat)]


def _following(view: View, better: Cards, worse: Cards) -> Reasons:
    ours, theirs, hand = cards_text(better), cards_text(worse), view.hand
    tops, other_tops = bool(better & view.beating), bool(worse & view.beating)
    gained = view.trick & NATURALS
    if tops and not other_tops:
        for least in 4, 3, 2:
            if new := of_a_kind(hand | gained, least) & ~of_a_kind(hand, least) & gained:
                card = highest(new)
                yield Reason(
                    f"{ours} is winning a trick whose {cards_text(card)} would give you "
                    f"{_set_of(hand | gained, card)}"
                )
        if view.trick & WILDS:
            yield Reason(f"{ours} is winning a trick that has a wild card in it")
    if other_tops and not tops:
        if view.sizes[view.seat] <= 3:
            left = counted(view.sizes[view.seat] - 1, "card")
            yield Reason(
                f"{ours} loses the trick and leaves you {left}; {theirs} may take it", "out"
            )
        if (ready := _to_lay(view, better)) and _use(view, better)[0] <= _use(view, worse)[0]:
            yield Reason(f"{ours} loses the trick, so you may lay {ready}; a winner may not meld")
        if not view.sizes[view.winner]:
            yield Reason(
                f"seat {view.winner} has played its last card, and goes out if {theirs} wins", None
            )
    if not (better & JOKERS and tops) and not (worse & JOKERS and other_tops):
        yield from _keeping(view, better, worse)
    if worse & JOKERS and not better & JOKERS and not other_tops:
        yield Reason(f"your joker cannot take this trick, and {ours} keeps it")
    if other_tops and not tops and not of_a_kind(hand | gained, 2) & gained:
        yield Reason(f"no card in the trick matches one of yours, and {theirs} may win it for you")
    if not tops and not other_tops:
        yield from _handing_over(view, better, worse)
    yield from _shedding(view, better, worse)


def _handing_over(view: View, better: Cards, worse: Cards) -> Reasons:
    """Both cards go to the trick's winner."""
    ours, theirs, shown = (
        cards_text(better),
        cards_text(worse),
        view.known[view.winner] | view.trick,
    )
    matches = [count(shown & whole_ranks(card) & NATURALS) for card in (better, worse)]
    if matches[1] > matches[0]:
        card = cards_text(highest(shown & whole_ranks(worse)))
        yield Reason(f"{theirs} would give seat {view.winner} a match for {card}", RIVALS_POINTS)
    if worse & WILDS and not better & WILDS:
        yield Reason(f"{theirs} would give the winner a wild card", RIVALS_POINTS)
    free = [count(_in_others_hands(view) & whole_ranks(card)) for card in (better, worse)]
    if not (better | worse) & WILDS and free[0] < free[1]:
        yield Reason(
            f"the winner picks your card up, and other hands hold {free[1]} more of the rank of "
            f"{theirs}, but {free[0]} of that of {ours}",
            RIVALS_POINTS,
        )
    if not (better | worse) & WILDS and card_value(better) < card_value(worse):
        yield Reason(
            f"the winner picks your card up, and in a meld {theirs} is worth {card_value(worse)}, "
            f"but {ours} only {card_value(better)}",
            RIVALS_POINTS,
        )


def _shedding(view: View, better: Cards, worse: Cards) -> Reasons:
    """Of the card that stays in hand: can it lose a later trick, or win one?"""
    if (better | worse) & JOKERS:
        return
    ours, theirs = cards_text(better), cards_text(worse)
    over = [count(_above(view, card)) for card in (better, worse)]
    kept = f"{ours} keeps {theirs}, which has {counted(over[1], 'card')} above it in other hands"
    if over[1] > over[0]:
        yield Reason(f"{kept}, not {over[0]}, and so loses a later trick more easily", "out")
    elif over[1] < over[0]:
        yield Reason(f"{kept}, not {over[0]}, and so wins a later trick more easily")


def _above(view: View, card: Cards) -> Cards:
    """The cards in other hands that beat it in its suit."""
    return 0 if card & JOKERS else _in_others_hands(view) & above(card) & suit_cards(suit_of(card))


def _wanted(view: View, move: int) -> tuple[int, Cards]:
    """The cards of the suit named that would add to the biggest natural set, and its size."""
    melds, suit = view.melds[view.seat], suit_cards(suit_named(move))
    open_ = _in_others_hands(view) & suit & ~wild_melds(melds)
    found = ((size, open_ & of_a_kind(view.hand, size, melds)) for size in (3, 2))
    return next(((size, cards) for size, cards in found if cards), (0, 0))


def _fishing(view: View, better: int, worse: int) -> Reasons:
    """The better move leads a joker."""
    suit, others = suit_named(better), _in_others_hands(view)
    size, wanted = _wanted(view, better)
    other_size, rivals = _wanted(view, worse) if worse & JOKERS else (0, 0)
    if wanted:
        fact = (
            f"all must play {SUIT_NAMES[suit]} to your joker, and another seat holds "
            f"{cards_text(highest(wanted))}, which your {_NUMBERS[size]} {_plural(wanted)} lack"
        )
        if (size, count(wanted)) > (other_size, count(rivals)):
            yield Reason(fact)
        elif size == other_size:
            out = [count(others & suit_cards(suit_named(move))) for move in (better, worse)]
            if out[0] < out[1]:
                yield Reason(
                    f"{fact}; other hands have {out[0]} of that suit to choose from, not {out[1]}"
                )
    for seat in range(1, view.players + 1):
        lacks = [
            view.shown_out[seat] >> suit_named(m) & 1 if m & JOKERS else 0 for m in (better, worse)
        ]
        if lacks == [1, 0] and seat != view.seat and not view.known[seat] & suit_cards(suit):
            yield Reason(
                f"seat {seat} has no {SUIT_NAMES[suit]}, so it may not meld after this trick", None
            )


def _leading(view: View, better: int, worse: int) -> Reasons:
    card, other, hand = better & DECK, worse & DECK, view.hand
    ours, theirs, threats = cards_text(card), cards_text(other), partial(_above, view)
    if card & JOKERS:
        yield from _fishing(view, better, worse)
    for seat in _short_rivals(view, seats_between(view.seat, view.seat, view.players)):
        last = view.known[seat]
        if last & threats(card) and not last & threats(other):
            yield Reason(
                f"seat {seat} has one card, {cards_text(last)}, which beats {ours}; a seat that "
                "takes the trick does not go out",
                None,
            )
    if count(threats(card)) > count(threats(other)):
        beaten = f"{ours} has {counted(count(threats(card)), 'card')} above it in other hands, " + (
            "and a joker takes the trick"
            if other & JOKERS
            else f"and {theirs} has {count(threats(other))}"
        )
        if (ready := _to_lay(view, card)) and _use(view, card)[0] <= max(_use(view, other)[0], 2):
            yield Reason(f"you must lose a trick to lay {ready}; {beaten}")
        yield Reason(f"you must lose tricks to go out; {beaten}", "out")
    if not (card | other) & JOKERS:
        yield from _keeping(view, card, other)
    if (
        count(threats(card)) < count(threats(other))
        and _lacks_club(view)
        and not of_a_kind(hand, 4)
    ):
        sure = "takes the trick" if card & JOKERS else f"has fewer cards above it than {theirs}"
        yield Reason(
            f"you have no four of a kind yet, and only tricks bring you cards; {ours} {sure}",
            "natural club",
        )
    yield from _shedding(view, card, other)


def _after(view: View, move: int) -> int:
    """The mover's own melds."""
    melds = view.melds[view.seat]
    return melds if move == SKIP or kind_of_move(move) == GIVE else melds_after(melds, move)


def _melding(view: View, better: int, worse: int) -> Reasons:
    hand, bid, before = view.hand, view.bids[view.seat], view.melds[view.seat]
    ours, theirs = (
        "laying nothing" if m == SKIP else cards_text(m & DECK) for m in (better, worse)
    )
    melds, others = _after(view, better), _after(view, worse)
    is_out, other_is_out = (move & DECK == hand and not view.out for move in (better, worse))
    if natural_clubs(melds) and not natural_clubs(others):
        yield Reason(
            f"{ours} gives you a natural club, and without one you lose {view.no_club_penalty}"
        )
    if is_out and not other_is_out:
        yield Reason(f"{ours} takes you out, for {view.out_bonus} points", "out")
    if other_is_out and not is_out and not natural_clubs(others):
        yield Reason(f"{theirs} ends the hand before you have a natural club")
    spoilt = wild_melds(others) & ~wild_melds(melds) & of_a_kind(hand, 3, before)
    if spoilt and not natural_clubs(melds):
        yield Reason(
            f"with a wild card, your {_plural(spoilt)} can never be a natural club",
            "natural club",
        )
    short = melds_short(melds, bid), melds_short(others, bid)
    if short[0] < short[1] and melds_bid(bid) < WIDE_FROM:
        lacks = "has all its melds" if not short[0] else f"lacks {counted(short[0], 'meld')}"
        yield Reason(
            f"after {ours} your bid of {bid_name(bid)} {lacks}; after {theirs} it lacks {short[1]}"
        )
    if worse & JOKERS and not better & JOKERS and not natural_clubs(others):
        yield Reason(
            f"{theirs} uses up your joker, which can still fetch a fourth of a kind", "natural club"
        )
    gains = [
        counted_melds(each, bid)[1] - counted_melds(before, bid)[1] for each in (melds, others)
    ]
    if gains[0] > gains[1]:
        yield Reason(
            f"{ours} adds {gains[0]} points that your bid lets count, and {theirs} adds {gains[1]}"
        )
    if count(better & DECK) > count(worse & DECK):
        left = count(hand & ~better), count(hand & ~worse)
        yield Reason(
            f"{ours} leaves you {counted(left[0], 'card')} to get rid of, not {left[1]}", "out"
        )
    if count(worse & WILDS) > count(better & WILDS):
        yield Reason(f"{ours} keeps a wild card that {theirs} uses up")
