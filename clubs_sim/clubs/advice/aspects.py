"""What may make one move of Clubs better than another."""

from clubs_sim.clubs.play.melds import natural_clubs
from clubs_sim.model.arrays import Flags, Hands, elementwise
from clubs_sim.model.parts import Aspect


def has_natural_club(hands: Hands, seat: int) -> Flags:
    return elementwise(natural_clubs)(hands["melds", seat]) > 0


ASPECTS = {
    "natural club": Aspect(has_natural_club, more="gets you a natural club more often"),
    "out": Aspect(lambda hands, seat: hands["out"] == seat, more="lets you go out more often"),
}
