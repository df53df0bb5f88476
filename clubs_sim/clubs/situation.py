"""Clubs from the table as it stands."""

import random
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import combinations_with_replacement

from clubs_sim.cards.notation import cards_text, each_card, parse_rank, rank_text
from clubs_sim.cards.seats import all_seats, seat_bit, seats_between
from clubs_sim.cards.sets import JOKERS, Cards, count, rank_cards
from clubs_sim.cards.words import RANK_LETTERS, RANKS
from clubs_sim.clubs.play.bids import hand_size
from clubs_sim.clubs.play.melds import meld_foul, melds_after, new_meld
from clubs_sim.clubs.play.state import BID, MELD, WILDS, State
from clubs_sim.clubs.presentation import melds_of
from clubs_sim.clubs.rules import DECK_SIZE, MAX_TRICKS
from clubs_sim.inputs.errors import InputError, argument, quoted
from clubs_sim.model.phase import Made
from clubs_sim.model.situation import Facts, Layouts, Situating, Told, clash

_WAYS = 16  # of giving suits to melds that were named by rank
_EVERY_MELD = [
    " ".join([rank, rank, *more])
    for rank in RANK_LETTERS
    for size in range(3)
    for more in combinations_with_replacement(dict.fromkeys([rank, "2", "JO"]), size)
]  # and some that the rules refuse
_Meld = tuple[str, Cards, list[int]]  # as typed, its cards, and the ranks that lack a suit


def _read_melds(facts: Facts) -> list[list[_Meld]]:
    """By seat, from 1."""
    if not facts.given.get("melds"):
        return [[] for _ in range(facts.players)]
    found = []
    for entry in facts.by_seat("melds", r"[/|]"):
        texts = entry.split(",") if isinstance(entry, str) else entry
        if not isinstance(texts, list | tuple) or not all(isinstance(t, str) for t in texts):
            raise InputError(f"{argument('melds')} are written like '- / K K, 8 8 2 / Q Q / -'")
        found.append([_read_meld(facts, text) for text in texts if text.strip(" -")])
    return found


def _read_meld(facts: Facts, text: str) -> _Meld:
    if re.fullmatch(r"(?i)\s*[AKQJT2-9]{2,4}\s*", text):  # as in KK or 882
        text = " ".join(text.strip())
    words = text.replace("-", " ").split()
    named = " ".join(word for word in words if word.upper() not in RANKS)
    ranks = [parse_rank(word) for word in words if word.upper() in RANKS]
    return text.strip(), facts.cards("melds", named), ranks


def _with_melds(
    state: State, facts: Facts, melds: list[list[_Meld]], rng: random.Random
) -> tuple[State, list[Cards]]:
    """A copy in which every melded card has a suit, and each seat's melded cards."""
    state, free, by_seat = State().copied_from(state), facts.unplaced, []
    for state.seat, own in enumerate(melds, 1):
        laid = []
        for text, cards, ranks in own:
            for rank in ranks:
                if not (choices := list(each_card(free & rank_cards(rank)))):
                    others = [n for c, n in facts.named_in.items() if c & rank_cards(rank)]
                    how = f"they have more than four cards of the rank {rank_text(rank)}"
                    raise clash("melds", next((n for n in others if n != "melds"), "melds"), how)
                cards |= (card := rng.choice(choices))
                free ^= card
            laid.append((cards & WILDS, cards, text))
        for _, state.hand, text in sorted(laid):  # the natural ones first, for rule C13
            if reason := meld_foul(state, new_meld(state.hand)):
                raise InputError(f"{argument('melds')}: {quoted(text)} cannot be laid: {reason}")
            state.melds[state.seat] = melds_after(state.melds[state.seat], new_meld(state.hand))
        by_seat.append(sum(cards for _, cards, _ in laid))
    state.melded = sum(by_seat)
    return state, by_seat


def _more_melds(state: State, facts: Facts, seat: int) -> list[str]:
    laid, possible = _read_melds(facts), []
    for text in _EVERY_MELD:
        trial = replace(facts, named_in=facts.named_in.copy())
        with suppress(InputError):
            melds = [
                own + [_read_meld(trial, text)] if n == seat else own
                for n, own in enumerate(laid, 1)
            ]
            _with_melds(state, trial, melds, random.Random(0))
            possible.append(text)
    return possible


def _read_known(facts: Facts, holding: Cards) -> list[Cards]:
    known = [0] * (facts.players + 1)
    for seat, cards in enumerate(facts.by_seat("known", r"[/|]") if "known" in facts else [], 1):
        named = re.sub(r"\?|^\s*-\s*$", " ", cards) if isinstance(cards, str) else cards
        if seat != facts.seat:
            known[seat] = facts.cards("known", named)
            continue
        known[seat] = Facts(facts.players, facts.deck, seat, {}).cards("known", named)
        if known[seat] & JOKERS & ~holding:  # the other one
            known[seat] ^= JOKERS
        if known[seat] & ~holding:
            raise clash("known", "holding", "your own known cards are among those that you hold")
    return known


def _read_sizes(state: State, facts: Facts, told: Told, played: list[int], melded: int) -> None:
    """As they were when this trick began."""
    if "sizes" in facts:
        for seat, size in enumerate(facts.numbers("sizes", DECK_SIZE)):
            state.sizes[seat] = size + (seat in played)
    elif melded or told.turn == "meld" or count(told.holding) != state.sizes[facts.seat]:
        raise InputError(f"say how many cards each seat holds now, with {argument('sizes')}")
    if state.sizes[facts.seat] != count(told.holding):
        how = f"you hold {count(told.holding)} cards, not {state.sizes[facts.seat]}"
        raise clash("sizes", "holding", how)
    if (total := sum(state.sizes) + melded) != DECK_SIZE:
        how = f"the hands, the melds and the trick have {total} cards in all, not {DECK_SIZE}"
        raise clash("sizes", "melds", how)
    for seat in range(1, facts.players + 1):
        if count(state.known[seat]) > state.sizes[seat] - (seat in played):
            raise clash("known", "sizes", f"seat {seat} does not hold so many cards")
        if not state.sizes[seat] and told.turn != "meld":
            raise clash("sizes", "turn", f"seat {seat} has gone out, so no trick follows")


def _set_tricks(state: State, facts: Facts, melded: list[Cards], is_begun: bool) -> None:
    """If they are not given, the fewest that explain the sizes of the hands."""
    seats, players = range(1, facts.players + 1), facts.players
    if "tricks" in facts:
        state.tricks[: players + 1] = facts.numbers("tricks", MAX_TRICKS)
    elif is_begun:
        gains = [state.sizes[s] + count(melded[s - 1]) - hand_size(players, s) for s in seats]
        played = -min(gains) or players
        state.tricks[1 : players + 1] = [round((gain + played) / players) for gain in gains]
    state.tricks_played = min(sum(state.tricks), state.max_tricks - (state.phase != MELD))


def _begin_melding(state: State, facts: Facts) -> None:
    """The seats from the winner's left to this one have had their turns."""
    others = [seat for seat in range(1, facts.players + 1) if seat != facts.seat]
    if "winner" in facts:
        winner = facts.seat_in("winner", facts.given["winner"])
    else:
        winner = max(others, key=state.sizes.__getitem__)
        facts.notes.append(
            f"Seat {winner} is taken to have won the last trick. If not, give {argument('winner')}."
        )
    if winner == facts.seat:
        raise clash("winner", "turn", "the winner of a trick may not meld after it")
    if state.sizes[winner] < facts.players:
        raise clash("winner", "sizes", f"seat {winner} holds fewer cards than a trick has")
    empty = [seat for seat in others if not state.sizes[seat]]
    later = seats_between(facts.seat, winner, facts.players) | seat_bit(facts.seat)
    state.may_meld = later & all_seats(facts.players) & ~sum(map(seat_bit, empty))
    state.phase, state.leader, state.out = MELD, winner, next(iter(empty), 0)


def _lay_out(state: State, facts: Facts, told: Told) -> Layouts:
    seat, players = facts.seat, facts.players
    melds, state.known[: players + 1] = _read_melds(facts), _read_known(facts, told.holding)
    if len(told.trick) >= players:
        raise clash("trick", "seat", f"you play after {players - 1} cards at most")
    played = [(seat - back - 1) % players + 1 for back in range(len(told.trick), 0, -1)]
    melded = sum(count(cards) + len(ranks) for own in melds for _, cards, ranks in own)
    as_dealt = state.sizes.copy()
    _read_sizes(state, facts, told, played, melded)
    is_begun = bool(melded or any(state.known) or state.sizes != as_dealt)
    if state.phase == BID:
        if is_begun:
            raise clash("bids", "sizes", "no card is played before all have bid")
    elif told.turn == "meld" and not told.trick:
        _begin_melding(state, facts)
    elif told.trick or told.turn or (not is_begun and seat == 1):
        state.leader = played[0] if played else seat
        if (is_begun or state.leader != 1) and state.sizes[state.leader] < players:
            how = f"seat {state.leader} leads, so it took the last trick, but has fewer cards"
            raise clash("sizes", "trick" if played else "turn", how)
    else:
        raise InputError(
            f"say whether you are to lead or to meld, with {argument('turn')}; or give the "
            f"{argument('trick')} so far"
        )
    mover = state.leader if played else state.seat if state.phase == BID else seat
    state.shown_out[: players + 1] = facts.voids()
    state.dealt[seat] = told.holding & ~state.known[seat]
    rng, states, also_dealt = random.Random(0), [], []
    for _ in range(_WAYS if any(ranks for own in melds for *_, ranks in own) else 1):
        way, own = _with_melds(state, facts, melds, rng)
        way.seat, way.seen = mover, way.melded | sum(way.known)
        _set_tricks(way, facts, own, is_begun or state.leader > 1)
        states.append(way)
        # A joker wins its trick, and so comes back to the seat that was dealt it.
        also_dealt.append([cards | way.known[n] & JOKERS for n, cards in enumerate(own, 1)])
    sizes = [state.sizes[n] - count(state.known[n]) for n in range(1, players + 1)]
    return Layouts(states, sizes, also_dealt=also_dealt)


def _facts_of(state: State, history: Sequence[Made]) -> dict[str, str]:
    seats = range(1, state.players + 1)
    melds = (", ".join(map(cards_text, melds_of(state, history, seat))) or "-" for seat in seats)
    return {
        "melds": " / ".join(melds) if state.melded else "",
        "sizes": ",".join(str(state.sizes[seat]) for seat in seats),
        "tricks": ",".join(str(state.tricks[seat]) for seat in seats),
        "known": " / ".join(cards_text(state.known[seat]) or "?" for seat in seats),
        "winner": str(state.leader) if state.phase == MELD else "",
    }


SITUATING: Situating[State] = Situating(
    facts=("melds", "sizes", "known", "winner", "tricks"),
    lay_out=_lay_out,
    facts_of=_facts_of,
    more_melds=_more_melds,
    open_bids=True,
)
