"""`Position`: one hand, move by move."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from clubs_sim.cards.notation import card_names
from clubs_sim.display.page import Row
from clubs_sim.engine.dealing import Dealer
from clubs_sim.engine.engine import Engine
from clubs_sim.games import game_and_rules, game_of
from clubs_sim.inputs.errors import IllegalMoveError, InputError
from clubs_sim.inputs.numbers import parse_count, parse_seed
from clubs_sim.model.deal_text import DealLike, parse_deal, set_totals
from clubs_sim.model.hand import Hand, Record
from clubs_sim.model.options import Rules, describe_rules
from clubs_sim.model.views import view_from
from clubs_sim.model.written_moves import MovesLike, checked_moves, play, play_all
from clubs_sim.records.reading import open_record, verdict
from clubs_sim.strategies.lookup import player_for
from clubs_sim.strategies.seating import warn_of_other_rules
from clubs_sim.strategies.strategy import DEFAULT, StrategyLike


class Position:
    """One hand with all its cards known, to play through move by move.

    Moves are text, as `legal_moves` lists them. For a position with random cards, see `cs.deal`.

    Parameters
    ----------
    rules : DirtyClubs, BuckEuchre or Clubs
        The game and its options.
    deal : str or list
        Every seat's cards as dealt, from seat 1: one text with / between the seats, or a list.
    upcard : str, optional
        The card turned up. It is needed, except in Clubs, which has none.
    moves : str or list of str, optional
        The moves made so far, such as "pass, bid 2".
    totals : list of int, optional
        Each seat's total on the score pad, if this hand is part of a game.

    Examples
    --------
    >>> cards = "JH JD AH KH QH / AS KS QS TS TC / AC KC QC TD QD"
    >>> position = cs.Position(cs.DirtyClubs(players=3), cards, upcard="AD",
    ...                        moves="bid 2, pass, pass")
    >>> position.seat, position.legal_moves()
    (1, ['trump C', 'trump D', 'trump H', 'trump S'])
    """

    def __init__(
        self,
        rules: Rules,
        deal: DealLike,
        *,
        upcard: str | None = None,
        moves: MovesLike = (),
        totals: Sequence[int] | None = None,
    ) -> None:
        self._hand = hand = parse_deal(game_of(rules), rules, deal, upcard)
        hand.require_all_cards()
        set_totals(hand, totals)
        hand.begin()
        play_all(hand, checked_moves(moves))

    @classmethod
    def _of(cls, hand: Hand) -> "Position":
        position = cls.__new__(cls)
        position._hand = hand
        return position

    @classmethod
    def from_record(cls, record: Record) -> "Position":
        """Set up the position that a recorded hand reached.

        Parameters
        ----------
        record : dict
            What `record` gives, or one line of a records file as `json.loads` reads it.

        Returns
        -------
        Position
            The hand after the record's moves.

        Raises
        ------
        IllegalMoveError
            If the record breaks a rule.

        Examples
        --------
        >>> position = cs.deal(cs.DirtyClubs(players=3), seed=1)
        >>> cs.Position.from_record(position.record()).hands == position.hands
        True
        """
        hand, moves, claims = open_record(record, game_and_rules)
        if foul := verdict(hand, moves, claims)["foul"]:
            raise IllegalMoveError(foul)
        return cls._of(hand)

    @property
    def rules(self) -> Rules:
        """The rules of this hand.

        Returns
        -------
        DirtyClubs, BuckEuchre or Clubs
            The game and its options.

        Examples
        --------
        >>> cs.deal(cs.Clubs(players=5)).rules.players
        5
        """
        return self._hand.rules

    @property
    def over(self) -> bool:
        """Whether the hand has ended.

        Returns
        -------
        bool
            True once no move is left, and `score` is known.

        Examples
        --------
        >>> cs.deal(cs.Clubs()).over
        False
        """
        return self._hand.over

    @property
    def seat(self) -> int | None:
        """Whose turn it is.

        Returns
        -------
        int or None
            The seat, from 1 on the dealer's left; None once the hand is over.

        Examples
        --------
        >>> cs.deal(cs.Clubs()).seat
        1
        """
        return None if self.over else int(self._hand.state.seat)

    @property
    def hands(self) -> list[list[str]]:
        """The cards that each seat holds at this moment.

        Returns
        -------
        list of list of str
            A list of cards for each seat. Seat 1 comes first, at index 0.

        Examples
        --------
        >>> position = cs.deal(cs.DirtyClubs(players=3), seed=1)
        >>> position.hands[0]
        ['AH', 'QC', 'QD', 'TH', 'TS']
        """
        return [card_names(self._hand.held_by(seat)) for seat in range(1, self.rules.players + 1)]

    @property
    def tricks(self) -> list[int]:
        """How many tricks each seat has won so far.

        Returns
        -------
        list of int
            Seat 1 comes first, at index 0.

        Examples
        --------
        >>> cards = "JH JD AH KH QH / AS KS QS TS TC / AC KC QC TD QD"
        >>> position = cs.Position(cs.DirtyClubs(players=3), cards, upcard="AD",
        ...                        moves="bid 2, pass, pass, trump H, stay, stay")
        >>> for move in ["play JH", "play TC", "play TD"]:
        ...     position.apply(move)
        >>> position.tricks
        [1, 0, 0]
        """
        return self._hand.per_seat("tricks")

    @property
    def score(self) -> list[int] | None:
        """What each seat writes on the score pad for this hand.

        Returns
        -------
        list of int or None
            Seat 1 comes first; None until the hand is over. Low is good in Dirty Clubs, and high in
            Clubs.

        Examples
        --------
        >>> cards = "JH JD AH KH QH / AS KS QS TS TC / AC KC QC TD QD"
        >>> position = cs.Position(cs.DirtyClubs(players=3), cards, upcard="AD",
        ...                        moves="bid 2, pass, pass, trump H, drop, drop")
        >>> position.score
        [-5, 0, 0]
        """
        return self._hand.per_seat("score") if self.over else None

    def legal_moves(self) -> list[str]:
        """List the moves that the seat to move may make.

        Returns
        -------
        list of str
            Each as `apply` takes it. The list is empty once the hand is over.

        Examples
        --------
        >>> cards = "JH JD AH KH QH / AS KS QS TS TC / AC KC QC TD QD"
        >>> position = cs.Position(cs.DirtyClubs(players=3), cards, upcard="AD",
        ...                        moves="bid 3")
        >>> position.legal_moves()
        ['pass', 'bid 4', 'bid 5']
        """
        return [self._hand.phase.text(move) for move in self._hand.legal_moves()]

    def apply(self, move: str) -> None:
        """Make a move for the seat whose turn it is. This changes the position.

        Parameters
        ----------
        move : str
            In Dirty Clubs, such as "pass", "bid 3", "trump H", "stay", "drop" or "play JH". In
            Clubs, such as "bid 2P1T1C", "play JH", "meld 8S 8H 2C" or "skip".

        Raises
        ------
        IllegalMoveError
            If the rules forbid the move. The position then stays as it was.

        Examples
        --------
        >>> position = cs.deal(cs.Clubs(), seed=1)
        >>> position.apply("bid 2P1T1C")
        >>> position.seat
        2
        """
        play(self._hand, move)

    def suggest(self, strategy: StrategyLike = DEFAULT) -> str:
        """Ask which move a strategy would make, without making it.

        Parameters
        ----------
        strategy : strategy, default "strong"
            A name such as "basic", a `Strategy`, a `BidTable` or a file. It sees only what the seat
            to move may know.

        Returns
        -------
        str
            The move, as `apply` takes it.

        Examples
        --------
        >>> cards = "JH JD AH KH QH / AS KS QS TS TC / AC KC QC TD QD"
        >>> position = cs.Position(cs.DirtyClubs(players=3), cards, upcard="AD",
        ...                        moves="bid 2, pass, pass")
        >>> position.suggest("basic")
        'trump H'
        """
        hand = self._in_play()
        if isinstance(strategy, str) and strategy in hand.game.players:
            engine = _kept_engine(hand.rules, strategy)
        else:
            engine = _engine(hand.rules, strategy)
        return hand.phase.text(engine.usual_move(hand.state))

    def view(self) -> Any:
        """Show what the seat to move may know, as a strategy's functions get it.

        Returns
        -------
        View
            The `View` of the game's kit. Use it to try a function of yours in plain Python.

        Examples
        --------
        >>> cards = "JH JD AH KH QH / AS KS QS TS TC / AC KC QC TD QD"
        >>> position = cs.Position(cs.DirtyClubs(players=3), cards, upcard="AD",
        ...                        moves="bid 2")
        >>> view = position.view()
        >>> view.seat, view.high_bid, cs.cards.text(view.hand)
        (2, 2, 'AS KS QS TC TS')
        """
        return view_from(self._hand.game, self._in_play().state)

    def record(self) -> Row:
        """Write down the hand so far, as plain data.

        Returns
        -------
        dict
            The game, rules, deal and moves, and once the hand is over its tricks and score.
            `from_record` and `cs.replay` read it.

        Examples
        --------
        >>> cards = "JH JD AH KH QH / AS KS QS TS TC / AC KC QC TD QD"
        >>> position = cs.Position(cs.DirtyClubs(players=3), cards, upcard="AD",
        ...                        moves="bid 2, pass")
        >>> position.record()["moves"]
        [[1, 'bid 2'], [2, 'pass']]
        """
        return self._hand.record()

    def copy(self) -> "Position":
        """Copy the position, to try a move and keep the original.

        Returns
        -------
        Position
            The same cards and moves. A move in one does not change the other.

        Examples
        --------
        >>> position = cs.deal(cs.Clubs(), seed=1)
        >>> trial = position.copy()
        >>> trial.apply("bid 0P0T1C")
        >>> position.seat, trial.seat
        (1, 2)
        """
        return Position._of(self._hand.copy())

    __copy__ = copy

    def __deepcopy__(self, _memo: object) -> "Position":
        return self.copy()

    def _in_play(self) -> Hand:
        if self.over:
            raise InputError("the hand is over, so no seat is to move")
        return self._hand

    def __repr__(self) -> str:
        seats = " / ".join(" ".join(cards) or "-" for cards in self.hands)
        status = (
            f"over, score {self.score}"
            if self.over
            else f"seat {self.seat} to {self._hand.phase.decision}"
        )
        return f"<Position: {describe_rules(self.rules)}; {seats}; {status}>"


def _engine(rules: Rules, strategy: StrategyLike) -> Engine:
    game = game_of(rules)
    players = [player_for(game, rules, strategy)] * rules.players
    warn_of_other_rules(players, rules)
    return Engine(game, rules, players)


_kept_engine = lru_cache(maxsize=16)(_engine)  # a user's code may change between two calls


def deal(rules: Rules, seed: int | None = None, index: int = 0) -> Position:
    """Shuffle and deal one hand.

    Parameters
    ----------
    rules : DirtyClubs, BuckEuchre or Clubs
        The game and its options.
    seed : int, optional
        The same seed and `index` give the same cards. Without one, the cards are new each time.
    index : int, default 0
        Which of the seed's deals to take. It is the one with this number in `sample` and
        `simulate`.

    Returns
    -------
    Position
        The hand before its first move.

    Examples
    --------
    >>> position = cs.deal(cs.DirtyClubs(), seed=1)
    >>> while not position.over:
    ...     position.apply(position.suggest("basic"))
    >>> position.score
    [-1, -2, 0, -2]
    """
    game = game_of(rules)
    dealer = Dealer.fresh(game, rules, parse_seed(seed))
    hand = Hand(game, rules, dealer.deal(parse_count(index, "index", low=0), 1).state(0))
    hand.begin()
    return Position._of(hand)
