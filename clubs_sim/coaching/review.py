"""`review`: which moves were mistakes, and what did they cost?"""

from collections.abc import Iterable, Sequence
from functools import cache

from clubs_sim.advice.adviser import parse_objective
from clubs_sim.coaching.judging import Judge
from clubs_sim.coaching.past_hands import PERSON, PastHand, past_hands
from clubs_sim.coaching.result import Review, ReviewHeading
from clubs_sim.coaching.reviewing import Reviewed, Reviewer, Verdicts
from clubs_sim.games import built_in_players, game_and_rules, game_of
from clubs_sim.inputs.errors import InputError, argument, keeping, quoted
from clubs_sim.inputs.numbers import parse_seed
from clubs_sim.jobs.chunks import Workers
from clubs_sim.jobs.progress import Progress, ProgressLike, reporting
from clubs_sim.model.deal_text import seat_number
from clubs_sim.model.hand import Record
from clubs_sim.model.options import Rules
from clubs_sim.model.player import Player, with_seat
from clubs_sim.records.position import Position
from clubs_sim.records.reading import Records
from clubs_sim.records.replay import without_positions
from clubs_sim.storage.result import Result
from clubs_sim.strategies.seating import around, opponents_for, require_quick
from clubs_sim.strategies.strategy import DEFAULT, Strategies


def review(
    records: Records | Position | Iterable[Record | Position],
    *,
    seat: int | str | None = None,
    opponents: Strategies | None = None,
    objective: str = "win",
    seed: int | str | None = None,
    threads: int | str | None = None,
    progress: ProgressLike = None,
) -> Result:
    """Find the mistakes in hands that were played, and what each of them cost.

    Every real choice is judged by what its seat knew then, and never by hindsight. A hand need not
    be finished. Hands whose `totals` follow on from each other are taken as one game. In the
    records of `clubs-sim play`, the person is followed from seat to seat.

    Parameters
    ----------
    records : path, dict, Position, or a list of dicts and Positions
        A file of records in JSON Lines, one hand, or several, as for `replay`.
    seat : int or "dealer", optional
        Judge only the player who has this seat in a game's first hand. The other seats' cards may
        then be unknown, and written as ?.
    opponents : strategy or list of them, optional
        How the other seats are assumed to play: one for all, or one each, clockwise from the left
        of the seat that is judged. By default they are those that a record names, or else
        "strong". If it names one that is not built in, you must give them. The judged seat is
        assumed to play on as "strong" does.
    objective : "win" or "points", default "win"
        What the best move is best at: winning the game, or scoring in this hand.
    seed : int, optional
        The same seed gives the same result. Without one, a fresh seed is drawn and reported.
    threads : int, optional
        How many processor cores to use; by default, all. It does not change the result.
    progress : bool or function, optional
        True shows a progress bar. A function is called as `progress(done, total)` from time to
        time.

    Returns
    -------
    Result
        Its table `decisions` has a row for each real choice, with the `move`, the `best` one, the
        `loss` in chance of winning, and a `mark` if that is large. `players` has each player's
        `error_rate` and `luck`, and `hands` the chances of winning before and after each hand.
        Saved as .html, it is a page with the cards drawn.

    Raises
    ------
    Interrupted
        On Ctrl-C. Its `partial` is the review of the hands that were finished.

    Examples
    --------
    >>> hand = {"game": "dirty-clubs", "deal": "JH JD AH KH QH / ? / ? / ?", "upcard": "9D",
    ...         "moves": "pass, pass, pass, pass"}
    >>> decisions = cs.review(hand, seat=1, seed=1).tables["decisions"]
    >>> decisions.loc[0, ["move", "mark"]].tolist()
    ['pass', 'blunder']
    """
    judge = Judge(parse_objective(objective), parse_seed(seed), Workers.of(threads))
    hands = past_hands(without_positions(records), game_and_rules)
    player = _judged_player(hands, seat)

    @cache
    def others(rules: Rules) -> list[Player]:
        return require_quick(
            opponents_for(game_of(rules), rules, DEFAULT if opponents is None else opponents)
        )

    def assumed(hand: PastHand, seat: int) -> list[Player]:
        game, rules = hand.dealt.game, hand.dealt.rules
        if opponents is None and hand.strategies:  # a record must not be able to name a file to run
            named = [game.players.get(name, game.strong) for name in hand.strategies]
            return with_seat(named, seat, game.strong)
        return around(game.strong, others(rules), seat)

    for hand in hands:  # so that a strategy which suits only some of them is refused at once
        others(hand.dealt.rules)
        known = {*built_in_players(hand.dealt.game), PERSON}
        if opponents is None and (files := [n for n in hand.strategies if n not in known]):
            raise InputError(
                f"hand {hand.line} was played against {quoted(files[0])}, and a record is never "
                f"trusted to name a file; say how the others played with {argument('opponents')}"
            )
    with reporting(progress, "reviewing") as report:
        return reviewed(Reviewer(judge, assumed, player), hands, {}, report)


def reviewed(
    reviewer: Reviewer, hands: list[PastHand], known: Verdicts, progress: Progress
) -> Review:
    done: list[Reviewed] = []

    def so_far() -> Review:
        finished = hands[: len(done)]
        heading = ReviewHeading(
            seed=reviewer.judge.seed,
            seat=reviewer.player,
            objective=reviewer.judge.objective,
            opponents=reviewer.opponents(finished),
            notes=reviewer.caveats(finished),
            lines=[hand.line for hand in finished],
            game_numbers=[hand.game_number for hand in finished],
            records=[hand.record() for hand in finished],
            partial=len(done) < len(hands),
        )
        return Review(heading, reviewer.tables(done))

    with keeping(lambda: so_far() if done else None):
        done.extend(reviewer.each(hands, known, progress))
        return so_far()


def _judged_player(hands: Sequence[PastHand], seat: object) -> int | None:
    players = {None if seat is None else seat_number(hand.dealt.rules, seat) for hand in hands}
    if len(players) > 1:
        raise InputError("these tables differ in size, so give the seat by its number")
    player = players.pop()
    for hand in hands:
        if player and hand.gap and not hand.person:
            raise InputError(
                f"hand {hand.line} does not follow from the last, so there is no telling who sat "
                f"where: {hand.gap}. Mend the totals, or review the two parts apart"
            )
        for judged in hand.seats_of(player):
            if lacking := hand.dealt.unknown_in(judged):
                where = f"hand {hand.line}: " if len(hands) > 1 else ""
                other_way = (
                    f", or review one seat with {argument('seat')}" if player is None else ""
                )
                raise InputError(
                    f"{where}seat {judged} lacks {lacking} of its cards; name all that it was "
                    f"dealt{other_way}"
                )
    return player
