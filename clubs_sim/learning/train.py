"""`train`: a new player, by self-play or against a given one."""

import os
from contextlib import ExitStack
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from clubs_sim.display.page import Page
from clubs_sim.games import game_of
from clubs_sim.inputs.errors import InputError, Interrupted, argument, quoted
from clubs_sim.inputs.files import FILE_FORMATS, WEIGHTS_KIND, PathLike, file_kind, parse_path
from clubs_sim.inputs.numbers import parse_count, parse_seed, parse_switch, whole_number
from clubs_sim.jobs.chunks import Workers
from clubs_sim.jobs.progress import ProgressLike, reporting
from clubs_sim.learning.trainer import Trained, TrainingConfig, run_training
from clubs_sim.matches.match import match
from clubs_sim.matches.result import Match, MatchHeading
from clubs_sim.model.game import Game
from clubs_sim.model.options import Rules
from clubs_sim.model.player import Player
from clubs_sim.players.trained import NetworkPlayer, Rater
from clubs_sim.players.weights import WIDTHS, Weights, weights_content
from clubs_sim.storage.autosave import Autosave, Unsaved, finish, warn_unsaved
from clubs_sim.storage.claims import claimed
from clubs_sim.storage.played import lineup_of
from clubs_sim.strategies.lookup import player_for
from clubs_sim.strategies.seating import quick_players_for
from clubs_sim.strategies.strategy import DEFAULT, StrategyLike, as_strategy


@dataclass(eq=False, repr=False, kw_only=True)
class Training(Match):
    """The new player's match, which also holds that player."""

    _weights: Weights
    _practice: str  # how it was trained, in a sentence

    _file_kinds = (WEIGHTS_KIND, *FILE_FORMATS)  # the first is the player, and the rest its match

    def _as_player(self, game: Game, rules: Rules, name: str | None) -> Player:
        if self.rules.game != rules.game:
            raise InputError(f"this player was trained for {self.rules.title}, not {rules.title}")
        return NetworkPlayer(self.strategies[0], game.learning, self._weights)

    def _own_file(self, kind: str) -> bytes:
        return weights_content(self._weights)

    def _stopped(self) -> str:
        return "during practice" if self._weights.is_partial else super()._stopped()

    def _to_finish_games(self) -> str:
        return "A match of single hands can still compare the new player with others."

    def _page(self) -> Page:
        if not self._done:
            return Page(self._title("training"), findings=[self._practice])
        page = super()._page()
        return replace(
            page, title=self._title("training"), findings=[self._practice, *page.findings]
        )


_GAMES_AFTER_CTRL_C = 500


def train(
    rules: Rules,
    *,
    against: StrategyLike | None = None,
    hands: int | float | str | None = None,
    start: StrategyLike | None = None,
    width: int | str | None = None,
    variety: int | str = 0,
    games: int | float | str = 20_000,
    seed: int | str | None = None,
    threads: int | str | None = None,
    out: PathLike | None = None,
    overwrite: bool = False,
    progress: ProgressLike = None,
) -> Match:
    """Train a player to win whole games under these rules, and try it on fresh ones.

    By default it practises against itself, which makes it hard to beat. Against another strategy
    it learns to beat just that one, and its share of the games then shows how beatable that is.

    Parameters
    ----------
    rules : DirtyClubs, BuckEuchre or Clubs
        The game and its options.
    against : strategy, optional
        How the other seats play, in practice and in the match. Without it, the player practises
        against itself, and the match is against "strong".
    hands : int, float or str, optional
        How many hands to practise. Without it, practice lasts four and a half minutes, so that
        the seed alone does not repeat it.
    start : str, path or result of `train`, optional
        The player to go on from, or "nothing". By default, "strong".
    width : {16, 32, 64, 128}, optional
        The units in each layer of its networks; by default, as many as `start` has. Wider ones can
        learn more, and play more slowly.
    variety : int, default 0
        The percentage of practice under other options for the same table, for a player that is
        to be good under many.
    games : int, float or str, default 20000
        How many games the match has.
    seed : int, optional
        With `hands`, the same seed gives the same player on the same machine.
    threads : int, optional
        How many processor cores to use; by default, all. It does not change the result.
    out : str or path, optional
        A .npz file to which the player is saved every few seconds, and at the end. Its name can
        then be given as a strategy.
    overwrite : bool, default False
        Allow that file to be replaced.
    progress : bool or function, optional
        True shows a progress bar. A function is called as `progress(done, total)` from time to
        time.

    Returns
    -------
    Match
        The match, in which the new player is player 1. This result can itself be given as a
        strategy, and `save` writes the player if the file's name ends in .npz.

    Raises
    ------
    Interrupted
        On Ctrl-C. Its `partial` is the player so far with a short match, and `out` is written.

    Examples
    --------
    >>> rival = cs.train(cs.DirtyClubs(), against="basic", hands=100, games=400, seed=1)
    >>> bool(rival.tables["standings"].p_win[0] > 0.25)
    True
    >>> rival.save("rival.npz")
    """
    how = against, hands, start, width, variety, games, seed, threads
    return training(rules, *how, out, overwrite, progress, warn_unsaved)


def training(
    rules: Rules,
    against: StrategyLike | None,
    hands: object,
    start: StrategyLike | None,
    width: object,
    variety: object,
    games: object,
    seed: object,
    threads: object,
    out: PathLike | None,
    overwrite: object,
    progress: ProgressLike,
    unsaved: Unsaved,
) -> Training:
    game, seed, workers = game_of(rules), parse_seed(seed), Workers.of(threads)
    if not game.learning:
        raise InputError(f"{rules.title} has no features for a network to learn from")
    weights, games = _starting_weights(game, rules, start), parse_count(games, "games")
    config = TrainingConfig(
        game=game,
        rules=rules,
        seed=seed,
        start=weights,
        width=_width(width, weights),
        against=None
        if against is None
        else quick_players_for(game, rules, [as_strategy(against)])[0],
        variety=whole_number(variety, "variety", 0, 100) / 100,
        hands=None if hands is None else parse_count(hands, "hands"),
    )
    path = None if out is None else parse_path(out, "out")
    force = overwrite is not None and parse_switch(overwrite, "overwrite")
    with ExitStack() as stack:
        report = stack.enter_context(reporting(progress, "training"))
        file = None
        if path:
            file_kind(path, [WEIGHTS_KIND])
            (claim := stack.enter_context(claimed(path, force))).require_new()
            file = Autosave(claim)
            stack.callback(finish, file.save, unsaved)

        def keep(latest: Trained) -> None:
            if file:
                file.update(partial(weights_content, latest.weights))
                file.save_if_due()

        trained = run_training(config, workers.threads, report, keep)
        player = _without_match(config, trained, path.name if path else "trained")
    others = DEFAULT if against is None else against
    seats: list[StrategyLike] = game.one_side(rules, player, others)
    games = min(games, _GAMES_AFTER_CTRL_C) if trained.weights.is_partial else games
    try:
        played = match(
            rules, seats, games=games, seed=seed, threads=workers.threads, progress=progress
        )
    except Interrupted as stop:
        raise Interrupted(_with_match(player, stop.partial) if stop.partial else player) from None
    if trained.weights.is_partial:
        raise Interrupted(_with_match(player, played))
    return _with_match(player, played)


def _starting_weights(game: Game, rules: Rules, start: StrategyLike | None) -> Weights | None:
    name = start.strip().lower() if isinstance(start, str) else None
    if name == "nothing":
        return None
    is_file = isinstance(start, str | os.PathLike) and Path(start).suffix.lower() == WEIGHTS_KIND
    is_trained = start is None or name == DEFAULT or is_file or isinstance(start, Training)
    player = player_for(game, rules, start or DEFAULT) if is_trained else None
    if not isinstance(player, Rater):
        raise InputError(
            f"{argument('start')} must be strong, a trained player's .npz, or nothing, "
            f"not {quoted(start)}"
        )
    return player.weights_for(game.layout, rules)


def _width(width: object, start: Weights | None) -> int:
    allowed = [each for each in WIDTHS if start is None or each >= start.width]
    number = allowed[0] if width is None else whole_number(width, "width", WIDTHS[0], WIDTHS[-1])
    if number not in allowed:
        choices = " or ".join(map(str, allowed))
        raise InputError(f"{argument('width')} must be {choices} from this start, not {number}")
    return number


def _without_match(config: TrainingConfig, trained: Trained, name: str) -> Training:
    rival = config.against.name if config.against else "itself"
    players = [NetworkPlayer(name, config.game.learning, trained.weights)] * config.rules.players
    lineup = lineup_of(config.rules, players, None)
    return Training(
        MatchHeading(**lineup, seed=config.seed, deals=[], max_hands=1),
        _asked=[],
        _weights=trained.weights,
        _practice=f"Player 1 practised for {trained.hands:,} hands against {rival}.",
    )


def _with_match(player: Training, played: Match) -> Training:
    return replace(player, _heading=played._heading, _asked=played._asked, _tallies=played._tallies)
