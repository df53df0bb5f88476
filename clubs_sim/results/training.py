"""The result of `train`."""

from dataclasses import dataclass, replace

from clubs_sim.display.page import Page
from clubs_sim.inputs.files import FILE_FORMATS, WEIGHTS_KIND, PathLike, file_kind
from clubs_sim.players.weights import Weights
from clubs_sim.players.weights_file import save_weights
from clubs_sim.results.match import Match


@dataclass(eq=False, repr=False, kw_only=True)
class Training(Match):
    """The new player's match, which also holds that player."""

    _weights: Weights
    _practice: str  # how it was trained, in a sentence

    def save(self, path: PathLike, table: str | None = None) -> None:
        """A `.npz` is the player, and any other kind of file is its match."""
        if file_kind(path, [WEIGHTS_KIND, *FILE_FORMATS]) == WEIGHTS_KIND:
            save_weights(path, self._game, self.rules, self._weights)
        else:
            super().save(path, table)

    def _page(self) -> Page:
        page = super()._page()
        return replace(
            page, title=self._title("training"), findings=[self._practice, *page.findings]
        )
