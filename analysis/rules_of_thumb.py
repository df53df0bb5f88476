"""Plain ways to play Clubs, with a parameter for each habit, so that they can be compared."""

from clubs_sim.clubs import kit
from clubs_sim.clubs.kit import JOKERS, NATURALS, WILDS, Cards, Params, View

# When to try for a trick with an ordinary card; or with a joker, for which FISH is until a four.
NEVER, FOR_A_FOUR, FOR_A_THREE, ALWAYS, FISH = range(5)


def _wanted(view: View, least: int) -> Cards:
    """The cards of ranks that have so many natural cards in the hand, or laid down."""
    melds = view.melds[view.seat]
    return kit.of_a_kind(view.hand, least, melds) & ~view.hand & ~kit.clubs_laid(melds)


def _spare(view: View, cards: Cards) -> Cards:
    """Those that melds need least."""
    melds = view.melds[view.seat]
    cards = kit.prefer(kit.prefer(cards, ~JOKERS), ~kit.of_a_kind(view.hand, 3, melds))
    return kit.prefer(kit.prefer(cards, NATURALS), ~kit.of_a_kind(view.hand, 2, melds))


def _plays_joker(view: View, jokers: int, has_four: bool) -> bool:
    bid = view.bids[view.seat]
    is_exact = kit.pairs_bid(bid) + kit.tresses_bid(bid) + kit.clubs_bid(bid) <= 4
    fishes = jokers == FISH and not has_four and (view.trick == 0 or is_exact)
    return fishes or jokers == ALWAYS


def play(view: View, params: Params) -> int:
    """`params` say when to try for a trick, when to play a joker, and whether to spare twos."""
    fights, jokers, spares_twos = int(params[0]), int(params[1]), params[2] != 0
    fourth, third = _wanted(view, 3) & ~view.melded, _wanted(view, 2) & ~view.melded
    fours, joker = kit.of_a_kind(view.hand, 4), kit.highest(view.legal & JOKERS)
    has_four = fours | kit.natural_clubs(view.melds[view.seat]) != 0
    if not _plays_joker(view, jokers, has_four):
        joker = 0
    if view.trick == 0:
        lowest = kit.lowest(kit.prefer(kit.prefer(view.legal, ~JOKERS), ~fours))
        usual = lowest if has_four and not spares_twos else kit.lowest(_spare(view, view.legal))
        card, missing = joker or usual, fourth or third or NATURALS
        return kit.naming(card, kit.suit_of(kit.highest(missing))) if card & JOKERS else card
    if joker & view.beating:
        return joker
    prizes = fourth if fights == FOR_A_FOUR else third if fights == FOR_A_THREE else 0
    if (fights == ALWAYS or view.trick & prizes) and view.legal & view.beating & ~JOKERS:
        return kit.highest(_spare(view, view.legal & view.beating & ~JOKERS))
    return kit.highest(_spare(view, kit.prefer(view.legal, ~view.beating)))


def meld(view: View, params: Params) -> int:
    """`params` give the fewest natural cards for a new meld, and whether wild cards may join it."""
    fewest, uses_wilds, melds = int(params[0]), params[1] != 0, view.melds[view.seat]
    fresh = view.hand & NATURALS & ~kit.ranks_laid(melds)
    best = kit.prefer(
        kit.prefer(kit.of_a_kind(fresh, fewest), kit.of_a_kind(fresh, 3)), kit.of_a_kind(fresh, 4)
    )
    new = fresh & kit.whole_ranks(kit.most_valuable(best))
    growing = kit.ranks_laid(melds) & ~kit.clubs_laid(melds)
    more = kit.highest(kit.prefer(view.hand & NATURALS & growing, kit.tresses_laid(melds)))
    if more and kit.count(new) < 4:
        return kit.add_to(kit.rank_of(more), more)
    wild = kit.highest(view.hand & WILDS) if uses_wilds else 0
    if new:
        return kit.new_meld(new | wild if kit.count(new) == 2 else new)
    return kit.add_to(kit.rank_of(kit.most_valuable(growing)), wild) if growing else kit.SKIP
