"""`Env` plays by the rules: each row is followed move by move with a `Position`."""

import copy
import hashlib
import pickle
import re
from types import SimpleNamespace

import numpy as np
import pytest
from models import any_legal, first_legal

import clubs_sim as cs
from clubs_sim.cards.notation import CARD_NAMES
from clubs_sim.games import game_of
from clubs_sim.model.views import view_from

DIRTY, CLUBS = cs.DirtyClubs(), cs.Clubs()


def action_name(move):
    """A meld's action leaves out the suits."""
    is_meld = move.startswith(("meld", "add", "give"))
    return re.sub(r"\b(\w)[CDHS]\b", r"\1", move) if is_meld else move


def suit_order(move):
    return [CARD_NAMES.index(word) for word in move.split() if word in CARD_NAMES]


class Shadow:
    """One row's games, kept by the rules alone. It takes only the deals from the `Env`."""

    def __init__(self, env, row, opponents, max_hands):
        self.env, self.row, self.opponents, self.max_hands = env, row, opponents, max_hands
        self.game, self.games, self.number = game_of(env.rules), 0, 0
        self.progress = np.zeros(env.rules.players, int)
        self.deal()

    def deal(self):
        rules, state = self.env.rules, self.env._standing.hands.state(self.row)
        shift = self.row + self.games if self.opponents else 0
        self.player_at = (np.arange(rules.players) + self.number - shift) % rules.players
        self.position = cs.Position(
            rules,
            [cs.cards.text(cards) for cards in state.dealt[1 : rules.players + 1]],
            upcard=cs.cards.text(state.upcard) if hasattr(state, "upcard") else None,
            totals=self.game.totals_at(rules, self.progress[self.player_at]).tolist(),
        )
        self.play_on(skips_forced=False)

    def play_on(self, skips_forced):
        position = self.position
        while not position.over:
            if self.opponents and self.player_at[position.seat - 1]:
                position.apply(position.suggest(self.opponents))
                continue
            moves = position.legal_moves()
            is_forced = len(moves) == 1 and "play" in moves[0] and self.env.rules.game != "clubs"
            if not (is_forced and skips_forced):
                return
            position.apply(moves[0])

    def check_decision(self, step):
        row, position, names = self.row, self.position, self.env.action_names
        assert step.seat[row] == position.seat
        assert step.player[row] == self.player_at[position.seat - 1] + 1
        allowed = {names[action] for action in np.flatnonzero(step.mask[row])}
        assert allowed == set(map(action_name, position.legal_moves()))
        for name, value in vars(position.view()).items():
            ours = np.atleast_1d(step.view[name][row]).tolist()
            theirs = np.atleast_1d(value).tolist()[: len(ours)]
            if name in ("hand", "legal", "seen", "trick", "melded", "known", "dealt"):
                ours, theirs = (list(map(cs.cards.text, each)) for each in (ours, theirs))
            assert ours == theirs or name == "random", name

    def follow(self, action, step):
        name, rules, row = self.env.action_names[action], self.env.rules, self.row
        moves = [move for move in self.position.legal_moves() if action_name(move) == name]
        mover = self.position.seat
        self.position.apply(min(moves, key=suit_order))
        self.play_on(skips_forced=True)
        own, won, ends = np.zeros_like(self.progress), np.zeros(rules.players, bool), False
        assert step.hand_over[row] == self.position.over
        if self.position.over:
            own[self.player_at] = self.game.scoring.sign * np.array(self.position.score)
            self.progress, self.number = self.progress + own, self.number + 1
            [won] = self.game.winners(rules, self.progress[None])
            if ends := won.any() or self.number == self.max_hands:
                self.check_final(step, mover)
                self.progress, self.games, self.number = 0 * own, self.games + 1, 0
            self.deal()
        sides = self.game.side_matrix(rules)
        assert step.points[row].tolist() == (own @ sides @ sides.T).tolist()
        assert (step.game_over[row], step.won[row].tolist()) == (ends, won.tolist())
        assert (step.terminated[row], step.truncated[row]) == (won.any(), ends and not won.any())
        assert step.final_observation[row].any() == ends

    def check_final(self, step, seat):
        rules, state = self.env.rules, self.position._hand.copy().state
        totals = self.game.totals_at(rules, self.progress[self.player_at])
        state.seat, state.totals[1 : rules.players + 1] = seat, totals.tolist()
        self.game.begin_turn(state)
        view = {
            name: np.array([value]) for name, value in vars(view_from(self.game, state)).items()
        }
        theirs = SimpleNamespace(view=view, seat=view["seat"])
        for name, value in zip(self.env.features, step.final_observation[self.row], strict=True):
            assert value == column(name, theirs, "none"), name


@pytest.mark.parametrize(
    ("rules", "opponents", "steps"),
    [
        (cs.DirtyClubs(start_score=3, no_trick_penalty=1), "basic", 50),
        (cs.DirtyClubs(players=6, start_score=2, stick_the_dealer=True), None, 150),
        (cs.BuckEuchre(start_score=3, no_trick_penalty=1, set_penalty=1), None, 150),
        (cs.Clubs(players=3, target=50, max_tricks=10), "basic", 45),
        (cs.Clubs(partners=True, natural_club_first=True, target=20, max_tricks=12), None, 200),
    ],
)
def test_masks_views_and_results_follow_the_rules(rules, opponents, steps):
    env = cs.Env(rules, 300, seed=1, opponents=opponents, max_hands=2)
    step = env.reset()
    shadows = [Shadow(env, row, opponents, 2) for row in (0, 255, 257)]
    for _ in range(steps):
        for shadow in shadows:
            shadow.check_decision(step)
        actions = any_legal(step)
        step = env.step(actions)
        for shadow in shadows:
            shadow.follow(actions[shadow.row], step)
    assert sum(shadow.games for shadow in shadows) >= 3


def test_a_game_that_is_cut_off_gives_its_final_totals():
    env = cs.Env(DIRTY, 300, seed=2, opponents="basic", max_hands=1)
    step, own, ends = env.reset(), env.features.index("totals[+0]/16"), 0
    for _ in range(8):
        step = env.step(any_legal(step))
        assert (step.truncated == step.hand_over).all() and not step.terminated.any()
        assert (
            16 * step.final_observation[:, own] == step.truncated * (15 - step.points[:, 0])
        ).all()
        ends += step.truncated.sum()
    assert ends >= env.size


def test_every_meld_that_the_rules_allow_is_in_the_mask():
    rules, reached = cs.Clubs(partners=True), set()
    env = cs.Env(rules, 2000, seed=2, opponents=None)
    step, melding = env.reset(), env.action_names.index("skip")
    for _ in range(70):
        for action in set(np.flatnonzero(step.mask.any(axis=0))) - reached:
            reached.add(action)
            if action > melding:
                state = env._standing.hands.state(step.mask[:, action].argmax())
                phase = game_of(rules).phase_by_flag[state.phase]
                legal = {action_name(phase.text(move)) for move in phase.legal_moves(state)}
                row = step.mask[step.mask[:, action].argmax()]
                assert legal == {env.action_names[each] for each in np.flatnonzero(row)}
        step = env.step(any_legal(step))
    assert len(reached) == env.actions == len(set(env.action_names))


def test_a_forced_card_is_asked_for_only_as_your_first_move_in_a_hand():
    env, asked = cs.Env(DIRTY, 500, seed=1, opponents="basic"), 0
    step = env.reset()
    for _ in range(10):
        step = env.step(any_legal(step))
        forced = step.mask[:, :32].sum(axis=1) == 1
        assert step.hand_over[forced].all()
        asked += forced.sum()
    assert asked


def column(name, step, decisions):
    """What a feature's name says that it is, worked out from the view."""
    field, offset, label, unit = re.fullmatch(
        r"(\w+)(?:\[\+(\d)\])?(?::([^/]+))?(?:/(\d+))?", name
    ).groups()
    if field == "decision":
        return decisions == label

    def seat_at(offset):
        return (step.seat - 1 + int(offset)) % step.view["players"] + 1

    value = step.view[field]
    if offset:
        value = value[np.arange(len(value)), seat_at(offset)]
    if label is None:
        pass
    elif label.startswith("+"):
        value = value >> seat_at(label) & 1 if field == "staying" else value == seat_at(label)
    elif field == "melds":
        digit = value >> 4 * "AKQJT98765432".index(label[0])
        value = digit >> 3 & 1 if "wild" in label else digit & 7
    elif field == "bids":
        value = value >> {"pairs": 8, "tresses": 4, "clubs": 0}[label] & 15
    elif field in ("seat", "trump"):
        value = value == (int(label) if field == "seat" else "CDHS".index(label))
    else:
        card = label if len(label) == 2 else f"A{label}"
        value = sum(value >> bit & 1 for bit, each in enumerate(CARD_NAMES) if each == card)
    return value / int(unit or 1)


@pytest.mark.parametrize("rules", [cs.DirtyClubs(players=6), cs.Clubs(players=5, max_tricks=6)])
def test_each_column_is_what_its_name_says_and_no_field_is_left_out(rules):
    env = cs.Env(rules, 300, seed=1, opponents=None)
    step = env.reset()
    for _ in range(90):
        step = env.step(any_legal(step))
    verbs = np.array([name.split()[0] for name in env.action_names])[first_legal(step)]
    decisions = np.array([{"pass": "bid", "drop": "stay", "skip": "meld"}.get(v, v) for v in verbs])
    assert step.observation.dtype == np.float32
    for name, values in zip(env.features, step.observation.T, strict=True):
        assert (values == column(name, step, decisions)).all(), name
    implied = {"legal", "seen", "trumps", "in_game", "random"}
    assert step.view.keys() - {re.match(r"\w+", name)[0] for name in env.features} <= implied


@pytest.mark.parametrize(
    ("rules", "signature"),
    [(DIRTY, "fd195e94f60f"), (CLUBS, "b1804de4a648"), (cs.BuckEuchre(), "ffc27d0c6ab4")],
)
def test_the_columns_and_actions_never_change(rules, signature):
    env = cs.Env(rules, 1, opponents=None)
    text = "\n".join(env.features + env.action_names)
    assert hashlib.sha256(text.encode()).hexdigest()[:12] == signature


def played(env, step, steps=12):
    for _ in range(steps):
        step = env.step(any_legal(step))
    return step.observation.tobytes()


def test_the_seed_settles_the_games_and_each_reset_deals_new_ones():
    one, same, other = (cs.Env(DIRTY, 50, seed=seed, opponents="random") for seed in (1, 1, 2))
    first = played(one, one.reset())
    assert first == played(same, same.reset()) != played(other, other.reset())
    assert played(one, one.reset()) == played(same, same.reset()) != first
    assert played(other, other.reset(seed=1)) == first


@pytest.mark.parametrize("copied", [copy.deepcopy, lambda each: pickle.loads(pickle.dumps(each))])
def test_a_copy_plays_on_by_itself(copied):
    env = cs.Env(DIRTY, 50, seed=1, opponents="basic")
    step = env.reset()
    twin = copied((env, step))
    assert played(env, step) == played(*twin)


@pytest.mark.parametrize("rules", [DIRTY, CLUBS])
def test_an_illegal_action_changes_nothing(rules):
    env, twin = (cs.Env(rules, 8, seed=1, opponents="basic") for _ in range(2))
    step = env.reset()
    twin.reset()
    for _ in range(6):
        actions = any_legal(step)
        for wrong in np.flatnonzero(~step.mask[5])[::7]:
            with pytest.raises(cs.IllegalMoveError, match=f"action {wrong} .* illegal in row 5"):
                env.step(np.where(np.arange(8) == 5, wrong, actions))
        step.mask[:] = step.seat[:] = 0  # the step is the user's to change
        step = env.step(actions)
        assert (step.observation == twin.step(actions).observation).all()


def test_the_messages_say_how_to_mend_it():
    env = cs.Env(DIRTY, 2, seed=1, opponents="basic")
    with pytest.raises(cs.InputError, match=r"call reset\(\)"):
        env.step([0, 0])
    env.reset()
    with pytest.raises(cs.InputError, match=r"2 integers.* float64 of shape \(2,\)"):
        env.step([1.0, 2.0])
    with pytest.raises(cs.IllegalMoveError, match=r"row 1 has action -1, but .* 0 to 43"):
        env.step([0, -1])
    with pytest.raises(cs.InputError, match="each of the 3 opponents, not 4"):
        cs.Env(DIRTY, opponents=["basic"] * 4)
