"""The menus of `strong` in the tricks: leading and following."""

from clubs_sim.cards.seats import all_seats, seat_bit, seats_between
from clubs_sim.cards.sets import above, rank_counts, ranks_reaching
from clubs_sim.clubs.kit import (
    JOKERS,
    NATURALS,
    WILDS,
    Cards,
    View,
    count,
    first_nonempty,
    highest,
    lowest,
    naming,
    natural_clubs,
    partner_of,
    prefer,
    suit_cards,
    suit_of,
    unseen,
    where,
    whole_ranks,
)
from clubs_sim.clubs.play.melds import meld_sizes
from clubs_sim.clubs.play.scoring import WORTH_5
from clubs_sim.clubs.players.strong_features import (
    Holding,
    holding,
    is_dragging,
    known_among,
    prospects,
    race,
    rivals,
)
from clubs_sim.model.state import INVALID
from clubs_sim.players.network import Description, offer


def _least_needed(cards: Cards, mine: Holding) -> Cards:
    cards = prefer(prefer(cards, ~JOKERS), ~(mine.four_times & mine.live))
    cards = prefer(prefer(cards, ~(mine.thrice & mine.live)), NATURALS)
    return prefer(prefer(cards, ~mine.thrice), ~mine.twice)


def _discard(cards: Cards, mine: Holding, feeds: Cards, completes: Cards) -> Cards:
    """The least needed card; of those, one that helps no rival and leads to no club."""
    cards = prefer(prefer(_least_needed(cards, mine), ~completes), ~(mine.twice & mine.live))
    return lowest(prefer(prefer(prefer(cards, ~feeds), WORTH_5), ~mine.live))


def _partner_wants(view: View) -> tuple[Cards, Cards, bool, int]:
    """The ranks that the partner has two of, and three of; its natural club; its hand's size."""
    partner = partner_of(view, view.seat)
    melds = view.melds[partner]
    counts = rank_counts(view.known[partner] & NATURALS) + meld_sizes(melds)
    twice, thrice = ranks_reaching(counts, 2), ranks_reaching(counts, 3)
    return twice, thrice, natural_clubs(melds) != 0, min(view.sizes[partner], 8)


def _outstanding(view: View, seats: int) -> Cards:
    """The cards that `seats` hold or may hold."""
    return where(seats, unseen(view), 0) | known_among(view, seats)


def _when(condition: bool, move: int) -> int:
    return where(condition, offer(move), INVALID)


def lead(view: View) -> Description:
    hand, patient = view.hand, not is_dragging(view)
    mine = holding(view, hand, view.melds[view.seat])
    feeds, completes, fewest, clubs = rivals(view)
    helps, helps_most, partner_has_club, partner_size = _partner_wants(view)
    others = _outstanding(view, all_seats(view.players) & ~seat_bit(view.seat))

    # The card that this seat hopes to draw out, best of all the fourth of a rank.
    sought = highest(prefer(prefer(others & mine.live & mine.twice, mine.thrice), unseen(view)))
    plain = hand & ~JOKERS
    low = _discard(plain, mine, feeds, completes)
    high_spare = highest(prefer(_least_needed(plain, mine), ~completes))
    top, fishing = highest(plain), highest(plain & suit_cards(suit_of(sought)))
    gift = lowest(prefer(plain & helps, helps_most))
    from_pair = _discard(plain & mine.twice & ~mine.thrice, mine, feeds, completes)
    joker = where(hand & JOKERS, naming(highest(hand & JOKERS), suit_of(sought)), 0)
    candidates = (
        offer(first_nonempty(low, joker)),
        _when(patient, high_spare),
        _when(patient, top),
        _when(patient, fishing),
        _when(patient, joker),
        _when(patient, from_pair),
        _when(patient, gift),
        _when(patient, lowest(prefer(_least_needed(plain, mine), completes))),
    )
    cards = (
        count(others & above(top) & suit_cards(suit_of(top))),
        count(others & above(high_spare) & suit_cards(suit_of(high_spare))),
        count(others & above(fishing) & suit_cards(suit_of(fishing))),
        count(others & JOKERS),
        top & mine.twice != 0,
        top & mine.thrice != 0,
        top & completes != 0,
        fishing & mine.twice != 0,
        low & mine.twice != 0,
        low & feeds != 0,
        low & completes != 0,
        from_pair & mine.live != 0,
        sought & mine.thrice != 0,
        sought & view.seen != 0,
        clubs,
        gift & helps_most != 0,
        partner_has_club,
        partner_size,
    )
    return cards + prospects(view, mine, fewest) + race(view), candidates


def follow(view: View) -> Description:
    hand, legal, trick, patient = view.hand, view.legal, view.trick, not is_dragging(view)
    mine = holding(view, hand, view.melds[view.seat])
    feeds, completes, fewest, clubs = rivals(view)
    helps, helps_most, partner_has_club, partner_size = _partner_wants(view)
    later = seats_between(view.seat, view.leader, view.players)
    others = _outstanding(view, later)

    winners, losers = legal & view.beating & ~JOKERS, legal & ~view.beating
    duck = _discard(first_nonempty(losers, legal), mine, feeds, completes)
    top, cheap = highest(winners), highest(prefer(_least_needed(winners, mine), ~completes))
    gift = lowest(prefer(losers & helps, helps_most))
    # Where the plain discard is unwelcome, the other kind: a single for a pair, and so on.
    other = _discard(losers & ~whole_ranks(duck) & (mine.twice | completes | WILDS), mine, feeds, 0)
    candidates = (
        offer(duck),
        _when(patient, top),
        _when(patient, cheap & ~top),
        _when(patient, highest(legal & view.beating & JOKERS)),
        _when(patient, other),
        _when(patient, gift),
        _when(patient, highest(losers & NATURALS & ~mine.twice & ~completes) & ~duck),
    )
    after = mine.counts + rank_counts(trick & NATURALS)
    makes_three, makes_four = trick & ranks_reaching(after, 3), trick & ranks_reaching(after, 4)
    gains = (
        makes_four & mine.live != 0,
        makes_three & mine.live != 0,
        count(makes_three),
        count(trick & ranks_reaching(after, 2)),
        count(trick & ranks_reaching(after, 2) & ~WORTH_5),
        count(trick & WILDS),
        trick & completes != 0,
    )
    cards = (
        count(later),
        later == 0,
        count(others & above(top) & view.led),
        count(others & above(cheap) & view.led),
        count(others & JOKERS),
        top & mine.twice != 0,
        top & (mine.thrice | completes) != 0,
        duck & mine.twice != 0,
        duck & (mine.thrice | WILDS) != 0,
        duck & completes != 0,
        other & (mine.thrice | WILDS) != 0,
        clubs,
        view.winner == partner_of(view, view.seat),
        (gift | trick) & helps_most != 0,
        partner_has_club,
        partner_size,
    )
    return gains + cards + prospects(view, mine, fewest) + race(view), candidates
