"""Scans for plain blunders. They judge by the rules alone, and share no code with the players."""

from collections import Counter
from collections.abc import Callable, Iterator

import numpy as np

import clubs_sim as cs
from benchmarks.play import SEED
from benchmarks.report import Row
from benchmarks.rivals import released_strong
from clubs_sim.cards.notation import each_card
from clubs_sim.cards.seats import has_seat, seats_between
from clubs_sim.clubs.play import state as clubs
from clubs_sim.clubs.play.melds import SKIP, melds_after, natural_clubs
from clubs_sim.clubs.play.scoring import score_with
from clubs_sim.dirty_clubs.kit import JACKS, count, suit_with, unseen
from clubs_sim.dirty_clubs.play import state as dirty
from clubs_sim.dirty_clubs.play.ranking import cards_beating
from clubs_sim.engine.batch import Batch
from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.engine import Engine
from clubs_sim.games import game_of
from clubs_sim.model.options import Rules
from clubs_sim.model.phase import Phase
from clubs_sim.model.player import Player
from clubs_sim.model.state import UNDECIDED
from clubs_sim.simulation.games import deal_round, random_pads, seating

# Given hands in which a move has just been chosen: each chance of some kind, and if it was blown.
Scan = Callable[[Phase, Batch], Iterator[tuple[str, bool]]]


def _wins_game(state: dirty.State, card: int) -> bool:
    """Whether the card is sure to take a trick after which nobody can end as low as its player."""
    seat, seats = state.seat, range(1, state.players + 1)
    later = state.staying & seats_between(seat, state.leader, state.players)
    led = state.led or suit_with(card, state.trumps)
    threats = cards_beating(card, led, state.trump, state.trumps) & unseen(state) if later else 0
    if threats or (state.trick and not card & state.beating):
        return False
    own, left = state.totals[seat] - state.tricks[seat] - 1, count(state.hand) - 1
    lowest = [state.totals[s] - state.tricks[s] - left * has_seat(state.staying, s) for s in seats]
    is_made = seat != state.bidder or state.tricks[seat] + 1 >= state.high_bid
    return is_made and own <= 0 and all(own < lowest[s - 1] for s in seats if s != seat)


def in_tricks(phase: Phase, hands: Batch) -> Iterator[tuple[str, bool]]:
    if not phase.is_play:
        return
    legal, trumps, losers = hands["legal"], hands["trumps"], hands["legal"] & ~hands["beating"]
    can_waste = (hands["trick"] != 0) & (losers & trumps != 0) & (legal & ~trumps != 0)
    for is_wasted in (hands["move"] & losers & trumps)[can_waste]:
        yield "plays a trump under a higher one, with a side card to spare", bool(is_wasted)
    movers = np.arange(hands.size), hands["seat"] - 1
    for lane in np.flatnonzero((hands["totals"] - hands["tricks"])[movers] <= 1).tolist():
        state = hands.state(lane)
        assert isinstance(state, dirty.State)
        sure = [card for card in each_card(state.legal) if _wins_game(state, card)]
        if sure and sum(sure) != state.legal:
            yield "passes up a sure trick that wins the game", state.move not in sure


def in_last_melds(phase: Phase, hands: Batch) -> Iterator[tuple[str, bool]]:
    for lane in np.flatnonzero(hands["out"]).tolist() if phase.flag == clubs.MELD else ():
        state = hands.state(lane)
        assert isinstance(state, clubs.State)
        before = state.melds[state.seat]
        after = {move: melds_after(before, move) for move in phase.legal_moves(state)}
        scores = {move: score_with(state, state.seat, melds) for move, melds in after.items()}
        made, best = scores[state.move], max(scores.values())
        if best > min(scores.values()):
            yield "lays a last meld that is not the one that scores most", made < best
        if best >= (with_contract := scores[SKIP] + state.contract_bonus):
            yield "misses a last meld that makes its contract", made < with_contract
        if not natural_clubs(before) and any(map(natural_clubs, after.values())):
            has_club = natural_clubs(after[state.move])
            yield "misses a last meld that is its first natural club", not has_club


def scanned(rules: Rules, player: Player, scan: Scan, hands: int) -> Counter[tuple[str, bool]]:
    """With the player in all seats, from score pads of any stage of a game."""
    game, indexes, found = game_of(rules), np.arange(hands), Counter[tuple[str, bool]]()
    engine = Engine(game, rules, [player] * rules.players)
    pads = random_pads(game, rules, hands, np.random.default_rng(SEED))
    dealer, seats = Dealer.fresh(game, rules, SEED), seating(rules.players, indexes)
    batch = deal_round(engine, dealer, indexes, 0, seats, pads)
    for phase in engine.turns(batch):
        lanes = np.flatnonzero((batch["phase"] == phase.flag) & (batch["move"] == UNDECIDED))
        engine.ask(batch, phase)
        found.update(scan(phase, batch.take(lanes)))
    return found


def wild_bids(player: Player, hands: int) -> Counter[tuple[str, bool]]:
    """The dealer's, in a game's first hand, after auctions that the player would seldom meet."""
    rules, found = cs.DirtyClubs(), Counter[tuple[str, bool]]()
    game = game_of(rules)
    engine = Engine(game, rules, [player] * rules.players)
    for auction in ((2, 3, 4), (4, 0, 0), (0, 0, 4), (1, 4, 0)):
        batch = Dealer.fresh(game, rules, SEED).deal(0, hands)
        for bid, phase in zip((*auction, None), engine.turns(batch), strict=False):
            if bid is None:
                engine.ask(batch, phase)
                break
            batch["move"] = np.where(batch["phase"] == phase.flag, bid, batch["move"])
        bids = batch["move"][(batch["phase"] == dirty.BID) & (batch["hand"] & JACKS == 0)]
        found.update(("bids 5 over a 4, with no jack", bid == 5) for bid in bids.tolist())
    return found


def _found_in(rules: Rules, player: Player) -> Counter[tuple[str, bool]]:
    if isinstance(rules, cs.Clubs):
        return scanned(rules, player, in_last_melds, 10_000)
    return scanned(rules, player, in_tricks, 300_000) + wild_bids(player, 100_000)


def blunders() -> Iterator[Row]:
    """How often each is made, of the chances for it. `random` shows that the scans find them."""
    for rules in (cs.DirtyClubs(), cs.Clubs()):
        players = game_of(rules).players
        found = {name: _found_in(rules, players[name]) for name in ("strong", "casual", "random")}
        found["released strong"] = _found_in(rules, released_strong(rules))
        for kind in sorted({kind for kind, _ in found["strong"]}):
            counts = {name: (each[kind, True], each[kind, False]) for name, each in found.items()}
            cells = {name: f"{bad:,} of {bad + good:,}" for name, (bad, good) in counts.items()}
            yield {"game": rules.title, "it": kind, **cells}
