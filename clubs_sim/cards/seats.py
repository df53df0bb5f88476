"""Sets of seats, one bit for each, and the order of play around the table."""

from clubs_sim.cards.bits import bit_count32, bottom_bit32, narrow, prefer, where


def seat_bit(seat: int) -> int:
    return narrow(1 << (seat & 7))


def all_seats(players: int) -> int:
    return narrow(seat_bit(players + 1) - seat_bit(1))


def has_seat(seats: int, seat: int) -> bool:
    return seats & seat_bit(seat) != 0


def left_of(seat: int, players: int) -> int:
    return where(seat == players, 1, seat + 1)


def first_from(seats: int, seat: int) -> int:
    """The first of `seats`, going clockwise from `seat` itself; 0 if there is none."""
    first = bottom_bit32(prefer(seats, -seat_bit(seat)))
    return where(seats != 0, bit_count32(first - 1), 0)


def seats_between(seat: int, leader: int, players: int) -> int:
    """The seats after `seat` and before `leader`, clockwise: those yet to play to a trick."""
    later, before_leader = narrow(-seat_bit(seat + 1)), narrow(seat_bit(leader) - 1)
    return all_seats(players) & where(seat < leader, later & before_leader, later | before_leader)


def seat_name(seat: int, players: int) -> str:
    return "dealer" if seat == players else f"seat {seat}"
