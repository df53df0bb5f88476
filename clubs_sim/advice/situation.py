"""`Situation`: the table as it stands."""

from collections.abc import Iterable, Mapping, Sequence

from clubs_sim.cards.notation import CardsLike, as_list, as_text, cards_text
from clubs_sim.cards.words import SUIT_LETTERS
from clubs_sim.games import game_of
from clubs_sim.hidden_cards.recalled import RecalledHand
from clubs_sim.inputs.errors import InputError, argument
from clubs_sim.model.deal_text import TotalsLike, seat_number
from clubs_sim.model.hand import Hand
from clubs_sim.model.options import Rules, describe_rules
from clubs_sim.model.situation import Facts

_IN_EVERY_GAME = ("holding", "bids", "trick", "turn", "void")
Numbers = str | Iterable[int]


class Situation:
    """The table as it stands at your turn, for `advise`. Tell what you remember.

    The rest is guessed, in ways that fit all that you tell. Facts that cannot go together are
    refused at once. Lists go by seat, from 1 on the dealer's left. What is said here of Dirty Clubs
    holds for Buck Euchre too, whose `bids` are the calls of both rounds: "pass, order".

    Parameters
    ----------
    rules : DirtyClubs, BuckEuchre or Clubs
        The game and its options.
    seat : int or "dealer"
        Yours.
    holding : str or list of str
        The cards that you hold now.
    bids : str or list of str, optional
        The bids so far, from seat 1, with ? for one that you have forgotten: "pass, 3, ?, pass".
    trump : str, optional
        In Dirty Clubs, the suit that was named. Clubs with no `bids` is a dirty hand.
    dropped : list of int, optional
        In Dirty Clubs, the seats that have dropped out.
    tricks : list of int, optional
        How many each seat has won. Dirty Clubs needs them from the third trick on.
    gone : str or list of str, optional
        In Dirty Clubs, as many cards of the earlier tricks as you remember, in any order.
    trick : str or list of str, optional
        The cards in this trick so far, in order. A led joker has its suit: "JO H, 7H".
    melds : str or list, optional
        In Clubs, each seat's melds, with / between seats and - for none: "- / K K, 8 8 2 / - / -".
    sizes : list of int, optional
        In Clubs, how many cards each seat holds now. It is needed after the first trick.
    known : str or list, optional
        In Clubs, cards that each seat has picked up and still holds: "? / 6H 6S / ? / ?".
    turn : str, optional
        What you are to do, where the rest leaves that open: "lead", "meld", "stay" or "discard".
    winner : int, optional
        At a turn to meld, the seat that has just won the trick; by default, the biggest hand.
    upcard : str, optional
        The card that was turned up. Buck Euchre needs it.
    discard : str, optional
        In Buck Euchre, the card that you laid away as the dealer.
    void : str, optional
        Who has shown out of which suits: "2:S, 4:H D". In Clubs that seat is taken to hold none of
        the suit, except for its `known` cards.
    totals : list of int, optional
        Each seat's total on the score pad before this hand.

    Attributes
    ----------
    rules : DirtyClubs, BuckEuchre or Clubs
        As given.
    seat : int
        Yours, as a number.

    Examples
    --------
    >>> now = cs.Situation(cs.DirtyClubs(), seat=3, holding="JH 9H AS", bids="pass, 3, pass, pass",
    ...                    trump="H", dropped=[4], tricks=[1, 1, 0, 0], gone="JD AH", trick="KS 7S")
    >>> cs.advise(now, seed=1).tables["moves"].move.tolist()
    ['play AS']
    """

    def __init__(
        self,
        rules: Rules,
        seat: int | str,
        holding: CardsLike,
        *,
        bids: str | Iterable[str | int] | None = None,
        trump: str | None = None,
        dropped: Numbers | None = None,
        tricks: Numbers | None = None,
        gone: CardsLike | None = None,
        trick: str | Sequence[str] | None = None,
        melds: str | Sequence[str | Sequence[str]] | None = None,
        sizes: Numbers | None = None,
        known: str | Sequence[CardsLike] | None = None,
        turn: str | None = None,
        winner: int | str | None = None,
        upcard: str | None = None,
        discard: str | None = None,
        void: str | Mapping[int, str] | None = None,
        totals: TotalsLike | None = None,
    ) -> None:
        arguments = dict(locals())
        game, self.rules, self.seat = game_of(rules), rules, seat_number(rules, seat)
        given = {
            name: value
            for name, value in arguments.items()
            if value is not None and name not in ("self", "rules", "seat", "totals")
        }
        for name in given.keys() - {*_IN_EVERY_GAME, *game.situation.facts}:
            raise InputError(f"{rules.title} has no use for {argument(name)}; leave it out")
        facts = Facts(rules.players, game.deck.size(rules), self.seat, given)
        self._hand, self._notes = RecalledHand.of(game, rules, facts, totals), facts.notes
        self._facts = {name: _typed(name, value) for name, value in given.items()}

    def legal_moves(self) -> list[str]:
        """List the moves that you may make.

        Returns
        -------
        list of str
            Each as `advise` writes it.

        Examples
        --------
        >>> cs.Situation(cs.DirtyClubs(), 2, "JH JD AH 9C 7S", bids="4").legal_moves()
        ['pass', 'bid 5']
        """
        return list(map(self._hand.phase.text, self._hand.legal_moves()))

    def __repr__(self) -> str:
        hand = self._hand
        turn = f"seat {self.seat} holds {cards_text(hand.state.hand)}, to {hand.phase.decision}"
        return f"<Situation in {describe_rules(self.rules)}: {turn}>"


def voids_in(hand: Hand) -> list[str]:
    """Each seat with a suit that it has shown out of, such as `2:S`."""
    return [
        f"{seat}:{letter}"
        for seat, suits in enumerate(hand.per_seat("shown_out"), 1)
        for number, letter in enumerate(SUIT_LETTERS)
        if suits >> number & 1
    ]


def facts_of(hand: Hand) -> dict[str, str]:
    """The arguments of `Situation`, with all that the seat to move has seen."""
    game, state = hand.game, hand.state
    texts = [(game.phase_by_flag[made.phase], made.move) for made in hand.history]
    bids = [phase.text(move) for phase, move in texts if phase.decision == "bid"]
    trick = texts[len(texts) - state.trick.bit_count() :]
    facts = {
        "seat": str(state.seat),
        "holding": cards_text(state.hand),
        "bids": ", ".join(bid.removeprefix("bid ") for bid in bids),
        **game.situation.facts_of(state, hand.history),
        "trick": ", ".join(phase.text(move).removeprefix("play ") for phase, move in trick),
        "void": ", ".join(voids_in(hand)),
        "turn": hand.phase.decision,
        "totals": ",".join(map(str, hand.per_seat("totals"))) if state.in_game else "",
    }
    return {name: text for name, text in facts.items() if text}


def _typed(name: str, value: object) -> str:
    """As the command line takes it."""
    if name in ("holding", "gone", "upcard", "discard"):
        return as_text(value)
    if isinstance(value, Mapping):
        return ", ".join(f"{seat}:{suits}" for seat, suits in value.items())
    if (items := as_list(value)) is None:
        return str(value)
    if name in ("melds", "known"):
        return " / ".join(_typed("gone" if name == "known" else "", each) or "-" for each in items)
    return ", ".join(map(str, items))
