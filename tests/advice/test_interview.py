"""The questions behind the web page's advice offer whatever really happened, and lead to it."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import clubs_sim as cs
from clubs_sim.advice.interview import Interview
from clubs_sim.advice.questions import choices, told
from clubs_sim.advice.situation import facts_of
from clubs_sim.cards.notation import card_names

DIRTY = cs.DirtyClubs()
OF_FIVE_CARDS = [DIRTY, cs.DirtyClubs(players=6), cs.BuckEuchre(), cs.BuckEuchre(players=3)]
BIDDING = {"seat": "3", "upcard": "9D", "holding": "JH 9H 8H AS 7C", "moves": "bid 1,bid 2"}


def offered(asked, name=None):
    found = choices(asked, name or asked.open_question)
    every = [*(o for _, row in found.groups for o in row), *(o for r in found.cards for o in r)]
    return {o.label: o.answers for o in [*every, *found.ends] if o.answers is not None}


def tapped(asked, *labels):
    for label in labels:
        asked = Interview(asked.rules, offered(asked)[label])
    return asked


def at_seat(asked, seat):
    return list(offered(asked))[asked.staying.index(seat)]


def tapped_in(hand):
    """By the seat to move, with only what is offered."""
    rules = hand.rules
    facts, seat = facts_of(hand), int(hand.state.seat)
    holding, [upcard] = card_names(hand.held_by(seat)), card_names(hand.state.upcard)
    if hand.phase.is_secret:  # the dealer has not been asked to lay one away yet
        holding.remove(upcard)
    asked = Interview(rules, {})
    asked = tapped(asked, list(offered(asked))[seat - 1], upcard, *holding)
    asked = tapped(asked, "Done") if len(holding) < 5 else asked
    for made in hand.history:
        phase = hand.game.phase_by_flag[made.phase]
        if not phase.is_play and not (phase.is_secret and made.seat != seat):
            is_past = phase.is_secret and "discard" in asked.questions()
            asked = Interview(rules, asked.changed(ask="discard" if is_past else "moves"))
            asked = tapped(asked, hand.game.presentation.brief(phase, made.move))
    for winner, tricks in enumerate(hand.per_seat("tricks"), 1):
        for _ in range(tricks):
            asked = tapped(asked, at_seat(asked, winner))
    if asked.open_question == "trick" and asked.before_you is None:
        asked = tapped(asked, list(offered(asked))[asked.leaders.index(hand.state.leader)])
    return tapped(asked, *str(facts.get("trick") or "").replace(",", " ").split())


@settings(max_examples=80)
@given(st.sampled_from(OF_FIVE_CARDS), st.integers(0, 999), st.floats(0, 1))
def test_any_real_turn_can_be_tapped_in(rules, index, share):
    position, stops = cs.deal(rules, seed=1, index=index), []
    while not position.over:
        stops.append(position._hand.copy())
        position.apply(position.suggest("casual"))
    asked = tapped_in(hand := stops[int(share * (len(stops) - 1))])
    assert not asked.errors and not asked.open_question
    assert set(asked.situation.legal_moves()) == set(map(hand.phase.text, hand.legal_moves()))


def test_only_what_is_possible_is_offered():
    asked = Interview(DIRTY, BIDDING)
    assert list(offered(asked, "moves")) == ["pass", "bid 3", "bid 4", "bid 5", "Undo"]
    assert set(offered(asked, "holding")) == {*BIDDING["holding"].split(), "Done"}
    assert not set(offered(asked, "upcard")) & set(BIDDING["holding"].split())


def test_a_meld_needs_cards_that_are_not_seen_elsewhere():
    answers = {"seat": "1", "holding": "KS KH KD QS QH JO JO 4C", "moves": "bid 0P0T1C,?,?,?"}
    asked = tapped(Interview(cs.Clubs(), answers), "Seat 2")
    assert "K" not in offered(asked)
    asked = tapped(asked, "Q")
    assert [label for label in offered(asked) if label.startswith("Q ")] == [
        "Q Q",
        "Q Q 2",
        "Q Q 2 2",
    ]
    asked = tapped(asked, "Q Q 2", "Done", "You")
    assert told(asked, "melds") == "Seat 2: Q Q 2"
    sizes = ",".join(size for _, size in choices(asked, asked.open_question).numbers)
    assert "play KS" in Interview(asked.rules, asked.changed(sizes=sizes)).situation.legal_moves()


def test_a_move_that_is_made_leads_on_to_the_next_question():
    asked = Interview(DIRTY, Interview(DIRTY, BIDDING).after("bid 3"))
    assert choices(asked, asked.open_question).prompt == "What did the dealer say?"
    asked = tapped(asked, "pass")
    assert "trump H" in asked.situation.legal_moves()


@settings(max_examples=25)
@given(st.sampled_from(OF_FIVE_CARDS), st.integers(0, 999))
def test_a_whole_hand_can_be_followed_card_by_card(rules, index):
    position, asked = cs.deal(rules, seed=1, index=index), None
    while not position.over and not (asked and len(asked.cards["holding"]) == 1):
        hand, move = position._hand, position.suggest("casual")
        if not asked and hand.phase.is_play and hand.state.trick:
            asked = tapped_in(hand)
        if asked and asked.situation:
            assert position.seat == asked.seat and asked.tricks == hand.per_seat("tricks")
            assert set(asked.situation.legal_moves()) == set(position.legal_moves())
            assert set(asked.cards["gone"]) == set(card_names(hand.state.seen & ~hand.state.trick))
            asked = Interview(rules, asked.after(move))
        elif asked:
            asked = tapped(asked, move.removeprefix("play "))
        position.apply(move)


def test_the_score_pad_moves_round_with_the_deal():
    asked = Interview(DIRTY, BIDDING | {"seat": "1", "totals": "9,12,7,14"})
    assert told(Interview(DIRTY, asked.next_hand()), "totals").endswith("Seat 3: 14; You: 9")


def test_cards_are_told_in_their_usual_form_even_before_the_upcard():
    assert told(Interview(DIRTY, {"seat": "1", "holding": "jack of hearts,"}), "holding") == "JH"


def test_with_a_card_too_few_it_says_why_there_is_no_advice():
    asked = Interview(DIRTY, BIDDING | {"holding": "JH 9H 8H AS"})
    assert not asked.situation and "all 5 cards" in choices(asked, asked.open_question).prompt


@pytest.mark.parametrize(
    "changes, question, message",
    [
        ({"seat": "9"}, "seat", "from 1 to 4"),
        ({"holding": "JH ZZ"}, "holding", "'ZZ' is not a card"),
        ({"moves": "bid 2,bid 1"}, "moves", "2"),
        ({"totals": "1,2"}, "totals", "4"),
    ],
)
def test_a_bad_answer_opens_its_question_and_is_kept(changes, question, message):
    asked = Interview(DIRTY, BIDDING | changes)
    assert asked.open_question == question and message in asked.errors[question]
    assert asked.answers == BIDDING | changes and not asked.situation
