"""`search`: plays as `strong` does, unless playing out guessed cards shows a likelier win."""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from clubs_sim.advice.race import TINY, Gaps, Look, paired_gaps, race
from clubs_sim.engine.batch import Batch, batches
from clubs_sim.engine.engine import Engine
from clubs_sim.engine.pausing import bulk_policy
from clubs_sim.hidden_cards.evidence import Evidence, Line
from clubs_sim.hidden_cards.guessing import Guesser, tolerance_for
from clubs_sim.hidden_cards.likelihood import misfits
from clubs_sim.jobs.chunks import Workers
from clubs_sim.matches.duels import Worth
from clubs_sim.matches.win_chances import win_chances
from clubs_sim.model.arrays import Flags, Ints
from clubs_sim.model.chance import Purpose, decision_bits, seeded
from clubs_sim.model.game import Game
from clubs_sim.model.layout import LANES, Layout
from clubs_sim.model.options import Rules
from clubs_sim.model.phase import Made, Phase
from clubs_sim.model.player import Player, Policy, digest
from clubs_sim.model.state import UNDECIDED, HandState
from clubs_sim.model.views import as_known_to_mover
from clubs_sim.players.rollouts import play_out
from clubs_sim.players.trained import Rater
from clubs_sim.stats.intervals import Doubles

_LEAST_KEPT = 0.25  # of the samples that are wanted
_PROMISING, _CONVINCING = 0.6, 1.3  # standard errors ahead of strong's move, at each look
_SCHEDULE = Look(0, _PROMISING, places=2), Look(1, _CONVINCING)
_SCALES = 1, 6  # of the game's usual samples, at each look

Case = tuple[HandState, list[int], int]  # a rebuilt state, the moves to try, and how many samples


def rebuilt(state: HandState) -> HandState:
    """The position as its mover knows it, with the view's random bits in place of the seed."""
    known = seeded(as_known_to_mover(state), 0, Purpose.SEARCH)
    known.index_high, known.index_low, known.round = decision_bits(state), 0, 0
    known.player_at, known.move = list(range(len(known.player_at))), UNDECIDED
    return known


def _fitting_guesses(
    engine: Engine, states: list[HandState], samples: Ints, guesses: Ints, look: int
) -> tuple[Batch, list[Ints]]:
    """From a quarter to all of `samples`, by the bidding; and each state's lanes.

    A view does not hold the order of past tricks, so the cards played tell only who lacks a suit.
    """
    guesser, lines = Guesser(engine, states), []
    for state, missing in zip(states, guesser.missing, strict=True):
        moves = list(map(Made._make, engine.game.inference.said(state)))
        lines.append(Line(moves, [missing[made.seat - 1] > 0 for made in moves]))
    evidence = Evidence(lines)
    guesses = np.where(evidence.turns, guesses, samples)
    which, starts = np.repeat(np.arange(len(states)), guesses), np.cumsum(guesses) - guesses
    streams = np.array([state.index_high for state in states]) << 31
    indexes, parts = (streams - starts)[which] + np.arange(len(which)), []
    for first, size in batches(0, len(which)):
        some = slice(first, first + size)
        hands, luck = guesser.proposed(which[some], indexes[some], np.full(size, look))
        cards = guesser.cards_in(hands)
        parts.append((cards, misfits(engine, hands, which[some], [evidence]).sum(axis=1), luck))
    cards, misfit, luck = (np.concatenate(columns) for columns in zip(*parts, strict=True))
    kept = []
    for start, count, wanted in zip(starts, guesses, samples, strict=True):
        own = slice(start, start + count)
        tolerance, _ = tolerance_for(misfit[own], _LEAST_KEPT * wanted / count)
        # Rounded, so that no last bit, which may differ by machine, changes a move.
        keys = (misfit[own] + luck[own]).round(9)
        enough = np.clip(np.count_nonzero(keys <= tolerance), int(_LEAST_KEPT * wanted) + 1, wanted)
        kept.append(start + np.argsort(keys, kind="stable")[:enough])
    lanes = np.concatenate(kept)
    groups = np.split(
        np.arange(len(lanes)), np.cumsum([len(each) for each in kept[:-1]], dtype=int)
    )
    return guesser.completed(which[lanes], cards[lanes], indexes[lanes]), groups


def _values_of(
    engine: Engine,
    phase: Phase,
    cases: list[Case],
    worth_of: Worth,
    look: int,
    guesses_per_sample: int,
) -> list[Doubles]:
    """For each case, [move, sample]: what the hand brings its mover. Each `look` guesses afresh."""
    states, options, samples = (list(column) for column in zip(*cases, strict=True))
    counts = np.array(samples)
    hands, groups = _fitting_guesses(engine, states, counts, counts * guesses_per_sample, look)
    pairs = list(zip(groups, options, strict=True))
    lanes = np.concatenate([np.tile(group, len(moves)) for group, moves in pairs])
    tried = np.concatenate([np.repeat(moves, len(group)) for group, moves in pairs])
    worth = []
    for first, size in batches(0, len(lanes)):
        batch = hands.take(lanes[first : first + size])
        seats = batch["seat"]
        play_out(engine, batch, seats, {phase.flag: tried[first : first + size]})
        worth.append(worth_of(batch)[np.arange(size), seats - 1])
    ends = np.cumsum([len(group) * len(moves) for group, moves in pairs])
    parts = np.split(np.concatenate(worth), ends[:-1])
    return [part.reshape(len(moves), -1) for part, moves in zip(parts, options, strict=True)]


@dataclass(frozen=True, eq=False)
class SearchPlayer(Player):
    name: str
    game: Game

    @property
    def version(self) -> str:
        return digest("search 3", _strong_of(self.game).version)

    @property
    def slowness(self) -> int:
        return 2048

    def made_for_others(self, rules: Rules) -> str:
        return _strong_of(self.game).made_for_others(rules)

    def expect(self, layout: Layout, rules: Rules, phase: Phase) -> None:
        _strong_of(self.game).expect(layout, rules, phase)

    def policy(self, layout: Layout, rules: Rules, phase: Phase) -> Policy:
        engine = Engine(self.game, rules, [_strong_of(self.game)] * rules.players)
        worth = win_chances(self.game, rules, Workers(1)).worth

        def decide(hands: Batch) -> Ints:
            moves = []
            for first, size in batches(0, hands.size, LANES):  # or the guesses would fill memory
                states = [rebuilt(hands.state(lane)) for lane in range(first, first + size)]
                moves.append(_best_moves(engine, phase, states, worth))
            return np.concatenate(moves)

        return bulk_policy(layout, decide)


def _strong_of(game: Game) -> Rater:
    strong = game.strong
    assert isinstance(strong, Rater)
    return strong


def _likely_moves(engine: Engine, state: HandState, own: int) -> list[int]:
    """`own`, and the other moves that are worth playing out."""
    game = engine.game
    ranked = dict.fromkeys([own, *_strong_of(game).ranked_moves(game.layout, engine.rules, state)])
    return game.advice.search_moves(game.phase_by_flag[state.phase], state, list(ranked))


def _best_moves(engine: Engine, phase: Phase, states: list[HandState], worth: Worth) -> Ints:
    """Look briefly at every candidate, then again, on fresh guesses, at the most promising."""
    choices = engine.game.advice
    usual = Batch.of_each(engine.game.layout, states)
    engine.ask(usual, phase)
    moves = usual["move"]
    options = [
        _likely_moves(engine, state, move)
        for state, move in zip(states, moves.tolist(), strict=True)
    ]
    most = max(map(len, options), default=0)
    # Each state is a contest, in which the other moves are set against the usual one.
    rivals = np.arange(1, most) < np.array([len(each) for each in options])[:, None]
    if not rivals.any():
        return moves

    def sample(running: Flags, look: int) -> Gaps:
        samples = _SCALES[look] * choices.search_samples(phase)
        cases = [
            (state, [own, *compress(others, stays)], samples)
            for state, (own, *others), stays in zip(states, options, running.tolist(), strict=True)
            if any(stays)
        ]
        values = _values_of(engine, phase, cases, worth, look, choices.guesses_per_sample)
        gaps = paired_gaps((each[1:] - each[0] for each in values), running)
        return gaps._replace(spreads=gaps.spreads + TINY)

    running, seen = race(rivals, _SCHEDULE, sample, until=lambda left, _: not left.any())
    # The last look decides, and the one before settles a tie.
    best = np.lexsort([np.where(running, -gaps.leads, np.inf) for gaps in seen])[:, 0]
    for number in np.flatnonzero(running.any(axis=1)):
        moves[number] = options[number][1 + best[number]]
    return moves
