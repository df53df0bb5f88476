"""Whether what advice expects comes true: of score pads, of hidden cards, and of moves."""

from collections.abc import Iterator
from itertools import count, product

import numpy as np

import clubs_sim as cs
from benchmarks.play import heading
from benchmarks.rates import FOUR_PLAYERS
from benchmarks.report import Row
from clubs_sim.advice.trials import HAS_BID, MADE, WIN, Trial
from clubs_sim.engine.batch import Batch
from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.engine import Engine
from clubs_sim.games import game_of
from clubs_sim.hidden_cards.likely_deals import LikelyDeals, held
from clubs_sim.jobs.chunks import Workers
from clubs_sim.matches.win_chances import win_chances
from clubs_sim.model.arrays import Ints
from clubs_sim.model.chance import seeded
from clubs_sim.model.hand import Hand
from clubs_sim.model.options import Rules
from clubs_sim.model.parts import ForcedMoves
from clubs_sim.players.rollouts import forced_columns, play_out
from clubs_sim.simulation.games import DEFAULT_MAX_HANDS, play_games, random_pads, seating
from clubs_sim.simulation.start import Start
from clubs_sim.stats.intervals import Doubles, Z

_OPPONENTS = "strong", "casual"
_SAMPLES, _REAL_GAMES = 400, 128


def _engine(rules: Rules, seat: int, others: str) -> Engine:
    game, seats = game_of(rules), range(1, rules.players + 1)
    return Engine(game, rules, [game.players["strong" if n == seat else others] for n in seats])


def _pads_of_all_kinds(rules: Rules) -> Ints:
    """As in play; with any totals at all; and with all far behind where a game starts."""
    game, rng = game_of(rules), np.random.default_rng(5)
    goal = game.scoring.goal(rules) * len(game.scoring.sides(rules)) // rules.players
    anywhere = rng.integers(-goal // 3, goal, (15, rules.players))
    behind = rng.integers(-3 * goal, 0, (5, 1)) + rng.integers(goal, size=(5, rules.players))
    found = np.vstack([random_pads(game, rules, 30, rng), anywhere, behind])
    return np.asarray(found[~game.winners(rules, found).any(axis=1)])


def pads() -> Iterator[Row]:
    """The fitted chance of winning against games played out, for each seat of 50 score pads."""
    shipped = [*FOUR_PLAYERS, cs.load_rules("euchre-deck"), cs.Clubs(partners=True)]
    house = [cs.DirtyClubs(start_score=21, set_penalty=3, min_bid=2), cs.Clubs(target=1000)]
    for rules in shipped + house:
        game, errors, margins = game_of(rules), [], []
        fit = win_chances(game, rules, Workers.of())
        for number, progress in enumerate(_pads_of_all_kinds(rules)):
            played = cs.odds(rules, game.totals_at(rules, progress), games=6000, seed=number)
            promised = fit.before_hand(progress[None])[0]
            errors += [*abs(promised - played.tables["odds"]["p_win"])]
            margins += [*fit.margin(promised)]
        yield {
            "table": heading(rules)["table"],
            "mean error": f"{np.mean(errors):.1%}",
            "largest": f"{max(errors):.1%}",
            "within margin + 0.5%": f"{np.mean(np.less_equal(errors, np.add(margins, 0.005))):.0%}",
        }


def turns_of(rules: Rules, others: str, at_bid: bool) -> Iterator[tuple[Engine, Hand]]:
    """Whole hands on score pads of all kinds, each at one turn of a `strong` seat."""
    game, rng = game_of(rules), np.random.default_rng(7)
    engines = [_engine(rules, seat, others) for seat in range(1, rules.players + 1)]
    for index in count():
        seat, hand = index % rules.players + 1, cs.deal(rules, seed=7, index=index)._hand
        hand.set_totals(game.totals_at(rules, random_pads(game, rules, 1, rng)[0]).tolist())
        cards_before = 0 if at_bid else rng.integers(game.advice.moves_per_seat // 2 + 1)
        while not hand.over:
            if hand.state.seat == seat and hand.phase.shows_cards != at_bid:
                if not cards_before:
                    yield engines[seat - 1], hand
                    break
                cards_before -= 1
            hand.make(engines[seat - 1].usual_move(hand.state))


def _truth_in(guessed: Batch, whole: Hand, known: Hand) -> Doubles:
    """For each card that is hidden in a seat's hand: how often the guesses put it there."""
    shares = []
    for seat in range(1, whole.rules.players + 1):
        hidden = held(np.array([whole.state.dealt[seat] & ~known.placed]))[0] > 0
        hidden[52:] = False  # which joker is which cannot be told
        shares += [*held(guessed["dealt", seat]).mean(axis=0)[hidden]]
    return np.array(shares)


def guesses(positions: str = "100") -> Iterator[Row]:
    """In mid-hand: the chance that guesses give a hidden card's true holder (geometric mean)."""
    lineups = ("strong", "strong"), ("casual", "casual"), ("casual", "strong")
    for rules, (others, assumed) in product(FOUR_PLAYERS, lineups):
        game, logs, turns = game_of(rules), [], turns_of(rules, others, at_bid=False)
        for number, (_, whole) in zip(range(int(positions)), turns, strict=False):
            known = Start.known_to_mover(whole).hand
            engine = _engine(rules, whole.state.seat, assumed)
            deals = LikelyDeals(engine, known, number, Workers.of())
            blind = known.copy()
            blind.history = [
                m for m in known.history if not game.phase_by_flag[m.phase].shows_cards
            ]
            by_bids = LikelyDeals(engine, blind, number, Workers.of())
            both = [each.hands(*each.take(200)) for each in (by_bids, deals)]
            shares = np.array([_truth_in(guessed, whole, known) for guessed in both])
            if shares.size:
                logs.append(np.log(shares + 1 / 200).mean(axis=1))
        bids, moves = np.transpose(logs)
        margin = Z * np.std(moves - bids) / len(logs) ** 0.5
        yield {
            "game": rules.title,
            "others": others,
            "taken for": assumed,
            "from the bidding": f"{np.exp(bids.mean()):.1%}",
            "from all moves": f"{np.exp(moves.mean()):.1%}",
            "times as likely": f"{np.exp((moves - bids).mean()):.2f} ±{margin:.2f}",
        }


def _advised(engine: Engine, hand: Hand) -> ForcedMoves:
    """A move that is picked without a look at its forecast, which would flatter that."""
    bidder = "strong" if hand.phase.shows_cards else "casual"  # whose bids vary most in their odds
    own = Engine(hand.game, hand.rules, [hand.game.players[bidder]] * hand.rules.players)
    move = own.usual_move(hand.state)
    if hand.game.bid_card.auction and hand.phase.decision == "bid":
        move = next((bid for bid in hand.legal_moves() if bid > move), move)  # so that many fail
    return {hand.phase.flag: move}


def _forecast(engine: Engine, whole: Hand, seed: int) -> list[float]:
    """What advice promises for one move, and what the real cards bring: wins, and bids made."""
    game, rules, seat, workers = whole.game, whole.rules, whole.state.seat, Workers.of()
    deals = LikelyDeals(engine, Start.known_to_mover(whole).hand, seed, workers)
    trial = Trial(engine, deals, win_chances(game, rules, workers), seat, workers)
    [promised] = trial.run([forced := _advised(engine, whole)], deals.take(_SAMPLES))
    real = Batch.of(game.layout, seeded(whole.state, seed), _REAL_GAMES)
    engine.refresh(real)
    moves = {flag: move.repeat(real.size) for flag, move in forced_columns([forced]).items()}
    play_out(engine, real, seat, moves)
    progress, indexes = game.progress_at(rules, real["totals"] + real["score"]), real.indexes
    dealer, later = Dealer.fresh(game, rules, seed), range(1, DEFAULT_MAX_HANDS)
    equals, seats = _engine(rules, seat, "strong"), seating(rules.players, 0 * indexes)
    won = play_games(equals, dealer, indexes, seats, progress, later).won[:, seat - 1]
    has_bid, made = game.advice.contract(real, seat)
    to_make = promised.mean(MADE) / max(promised.mean(HAS_BID), 1e-9)
    really_made = made.sum() / max(has_bid.sum(), 1)
    return [promised.mean(WIN), won.mean(), 1, to_make, really_made, has_bid.mean()]


def _bands(promised: Doubles, real: Doubles, weights: Doubles) -> Row:
    cells = {}
    for name, low, high in ("under 20%", 1e-9, 0.2), ("to 60%", 0.2, 0.6), ("over 60%", 0.6, 1.1):
        share = weights * (low <= promised) * (promised < high)
        if np.count_nonzero(share) >= 10:
            share = share / share.sum()
            gaps = real - promised - share @ (real - promised)
            margin = Z * np.linalg.norm(share * gaps)
            cells[name] = f"{share @ promised:.0%}: {share @ real:.0%} ±{100 * margin:.0f}"
    return cells


def calibration(positions: str = "240") -> Iterator[Row]:
    """By the advised chance: its mean, and what came of the move on the real cards."""
    for rules, others, at_bid in product(FOUR_PLAYERS, _OPPONENTS, (True, False)):
        # Few bids of Dirty Clubs win the auction, so it takes more to see how many are made.
        count = int(positions) * (8 if at_bid and game_of(rules).bid_card.auction else 1)
        turns = zip(range(count), turns_of(rules, others, at_bid), strict=False)
        found = np.transpose([_forecast(*turn, seed) for seed, turn in turns])
        row = {"game": rules.title, "others": others, "turn": "bid" if at_bid else "mid-hand"}
        yield row | {"chance to": "win"} | _bands(*found[:3])
        yield row | {"chance to": "make the bid"} | _bands(*found[3:])
