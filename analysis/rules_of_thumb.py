"""Plain ways to play Clubs, with a parameter for each habit, so that they can be compared."""

from clubs_sim.clubs import kit
from clubs_sim.clubs.kit import JOKERS, NATURALS, WILDS, Cards, Params, View

NEVER, FOR_A_FOUR, FOR_A_THREE, ALWAYS = range(4)  # when to try for a trick
HUNT, KEEP, SPEND = range(3)  # what to do with a joker


def _wanted(view: View, least: int) -> Cards:
    """The cards of ranks that have so many natural cards in the hand, or laid down."""
    melds = view.melds[view.seat]
    return kit.of_a_kind(view.hand, least, melds) & ~view.hand & ~kit.clubs_laid(melds)


def _spare(view: View, cards: Cards) -> Cards:
    """Those that melds need least."""
    melds = view.melds[view.seat]
    cards = kit.prefer(kit.prefer(cards, ~JOKERS), ~kit.of_a_kind(view.hand, 3, melds))
    return kit.prefer(kit.prefer(cards, NATURALS), ~kit.of_a_kind(view.hand, 2, melds))


def play(view: View, params: Params) -> int:
    """`params` say when to try for a trick, and what to do with a joker."""
    fights, jokers = int(params[0]), int(params[1])
    joker, fourth = kit.highest(view.legal & JOKERS), _wanted(view, 3) & ~view.melded
    if view.trick == 0:
        hunts = jokers == HUNT and fourth != 0
        card = (
            joker if joker and (hunts or jokers == SPEND) else kit.lowest(_spare(view, view.legal))
        )
        suit = kit.suit_of(kit.highest(fourth)) if hunts else kit.SPADES
        return kit.naming(card, suit) if card & JOKERS else card
    has_fourth, has_third = view.trick & fourth != 0, view.trick & _wanted(view, 2) != 0
    tries = fights == ALWAYS or (fights >= FOR_A_FOUR and has_fourth)
    tries = tries or (fights == FOR_A_THREE and has_third)
    if joker & view.beating and (jokers == SPEND or (jokers == HUNT and has_fourth)):
        return joker
    if tries and view.legal & view.beating & ~JOKERS:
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
