"""The result of `train`."""

from dataclasses import dataclass, replace

from clubs_sim.display.page import Page
from clubs_sim.inputs.files import FILE_FORMATS, WEIGHTS_KIND
from clubs_sim.players.weights import Weights
from clubs_sim.players.weights_file import weights_content
from clubs_sim.results.match import Match


@dataclass(eq=False, repr=False, kw_only=True)
class Training(Match):
    """The new player's match, which also holds that player."""

    _weights: Weights
    _practice: str  # how it was trained, in a sentence

    _file_kinds = (WEIGHTS_KIND, *FILE_FORMATS)  # the first is the player, and the rest its match

    def _own_file(self, kind: str) -> bytes:
        return weights_content(self._game.learning, self._weights)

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
