"""The menus of `strong` in the tricks: leading and following."""

from clubs_sim.cards.seats import has_seat, seat_bit, seats_between
from clubs_sim.dirty_clubs.kit import (
    View,
    count,
    highest,
    lowest,
    prefer,
    strongest,
    suit_with,
    unseen,
    weakest,
    where,
)
from clubs_sim.dirty_clubs.players.strong_features import (
    below_any,
    long_suits,
    race,
    side_levels,
    suits_among,
    threats,
    top_trumps,
    voids_among,
)
from clubs_sim.players.network import Description, clip, offer


def _stakes(view: View) -> tuple[int, ...]:
    """What this seat and the bidder still need."""
    is_bidder = view.seat == view.bidder
    needed = clip(view.high_bid - view.tricks[view.bidder], 0, 5)
    return (
        count(view.hand),
        count(view.staying),
        view.dirty,
        is_bidder,
        where(is_bidder, needed, 0),
        where(is_bidder, 0, needed),
        view.tricks[view.seat] == 0,
    )


def lead(view: View) -> Description:
    trump, trumps, hidden = view.trump, view.trumps, unseen(view)
    held, side = view.hand & trumps, view.hand & ~trumps
    masters, seconds = side_levels(side, hidden & ~trumps)
    long, losers = long_suits(side), side & ~masters
    ruffed, armed = voids_among(view, view.staying & ~seat_bit(view.seat))

    top = strongest(held, trump)
    rest = held ^ top
    master = highest(prefer(prefer(masters, ~ruffed), ~long))
    high_loser = highest(prefer(losers, ~ruffed))
    candidates = (
        offer(top),
        offer(weakest(rest, trump)),
        offer(strongest(rest, trump)),
        offer(master),
        offer(high_loser),
        offer(lowest(prefer(prefer(losers, long), ~suits_among(seconds)))),
        offer(lowest(losers & ~long)),
        offer(lowest(prefer(prefer(side, ruffed), long))),
    )
    first, second, third = top_trumps(view.hand, hidden, trump, trumps)
    cards = (
        count(held),
        count(hidden & trumps),
        armed,
        first,
        first == 0,
        second,
        third,
        count(masters),
        count(hidden & suit_with(master, trumps)),
        master & ruffed != 0,
        count(seconds),
        seconds & long != 0,
        high_loser & long != 0,
        count(long),
        side & ruffed != 0,
        view.shown_out[view.bidder] & trumps != 0,
        view.bidder == where(view.seat == 1, view.players, view.seat - 1),  # the bidder plays last
    )
    return cards + _stakes(view) + race(view), candidates


def follow(view: View) -> Description:
    trump, trumps, hidden, legal = view.trump, view.trumps, unseen(view), view.legal
    held, side = view.hand & trumps, view.hand & ~trumps
    masters, seconds = side_levels(side, hidden & ~trumps)
    long = long_suits(side)
    later = view.staying & seats_between(view.seat, view.leader, view.players)
    ruffed, armed = voids_among(view, later)

    winners, losers = legal & view.beating, legal & ~view.beating
    cheap, dear = weakest(winners, trump), strongest(winners, trump)
    spare = prefer(prefer(losers, side), ~masters)
    guards = below_any(seconds | masters)
    discard = weakest(prefer(prefer(spare, ~seconds), ~guards), trump)
    # The other way to discard: empty a suit, to trump it later, or else shorten a long one.
    other = weakest(prefer(spare, where(discard & long, ~long, long)), trump)
    candidates = offer(cheap), offer(dear & ~cheap), offer(discard), offer(other & ~discard)

    suit = where(cheap & trumps, trumps, view.led)
    top = threats(strongest(held, trump), trumps, hidden, trump, trumps)
    cards = (
        count(later),
        later == 0,
        armed,
        view.led == trumps,
        legal & view.led == 0,
        view.led & ruffed != 0,
        count(hidden & view.led),
        threats(cheap, suit, hidden, trump, trumps),
        threats(dear, suit, hidden, trump, trumps),
        count(held),
        count(hidden & trumps),
        top,
        count(masters),
        discard & long != 0,
        count(hidden & below_any(discard)),
        count(hidden & below_any(other)),
        other & (guards | seconds) != 0,
        view.winner == view.bidder,
        has_seat(later, view.bidder),
    )
    return cards + _stakes(view) + race(view), candidates
