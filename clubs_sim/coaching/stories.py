"""A past hand laid out round by round, and a position in the few words that recall it."""

from clubs_sim.cards.notation import cards_text
from clubs_sim.cards.sets import Cards
from clubs_sim.coaching.past_hands import PastHand
from clubs_sim.display.story import Entry, Round, Story
from clubs_sim.model.hand import Hand


def held(hand: Hand, cards: Cards) -> list[str]:
    """In groups, as a player holds them."""
    groups = hand.game.telling.arranged(hand.state, cards)
    return [" ".join(map(cards_text, group)) for group in groups]


def is_in_trick(hand: Hand) -> bool:
    """Whether the next move is a card for a trick."""
    return hand.phase.decision not in hand.game.telling.titles


def round_title(hand: Hand) -> str:
    """Of the round that the next move belongs to."""
    trick = f"Trick {sum(hand.per_seat('tricks')) + 1}"
    return hand.game.telling.titles.get(hand.phase.decision, trick)


def trick_so_far(hand: Hand) -> list[tuple[int, str]]:
    """The seats that have played to this trick, with their cards."""
    count, brief = hand.state.trick.bit_count(), hand.game.telling.brief
    made = hand.history[len(hand.history) - count :]
    return [(seat, brief(hand.game.phase_by_flag[flag], move)) for flag, seat, move in made]


def story_of(past: PastHand, player: int | None) -> Story:
    """With a player, it shows no cards but theirs and those that were played."""
    rounds: list[Round] = []
    end, telling = past.played, past.played.game.telling
    for number, before, after in past.turns():
        _, seat, move = after.history[-1]
        if not rounds or rounds[-1].title != round_title(before):
            title, tricks = round_title(before), sum(before.per_seat("tricks"))
            when = f" after trick {tricks}" * bool(tricks and not is_in_trick(before))
            rounds.append(Round(title, title.lower() + when, {}))
        rounds[-1].entries[seat] = Entry(
            number,
            telling.brief(before.phase, move),
            held(before, before.state.hand) if seat in past.seats_of(player) else [],
            [cards for _, cards in trick_so_far(before)],
            telling.headline(before.state),
        )
        if is_in_trick(before) and not before.state.trick:
            rounds[-1].leader = seat
        if before.state.trick and not after.state.trick:
            rounds[-1].winner = int(after.state.leader)
    seats = range(1, end.rules.players + 1)
    return Story(
        line=past.line,
        game_number=past.game_number,
        player_at=past.player_at,
        headline=telling.headline(end.state),
        totals=end.per_seat("totals") if end.state.in_game else [],
        dealt={seat: held(end, past.dealt.state.dealt[seat]) for seat in past.seats_of(player)},
        rounds=rounds,
        scores=end.per_seat("score") if end.over else [],
        outcomes=[telling.outcome(end.state, seat) for seat in seats if end.over],
    )
