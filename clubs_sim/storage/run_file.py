"""The file of a run, or of two games' runs, which is saved again as they go."""

from functools import partial

from clubs_sim.display.page import Row
from clubs_sim.inputs.errors import InputError, argument
from clubs_sim.storage.autosave import Autosave
from clubs_sim.storage.claims import Claim
from clubs_sim.storage.file import read_saved, saved_content
from clubs_sim.storage.tallied import Kind, Tallied, changed_player, difference, spans_text


class RunFile(Autosave):
    def __init__(self, claim: Claim, resume: bool) -> None:
        super().__init__(claim)
        self._path, self._resume = claim.path, resume
        self._entries: list[Row] = []
        self._results: list[Tallied] = []
        if self._path.exists() and (resume or not claim.overwrite):
            try:
                self._entries = read_saved(self._path)
            except InputError:
                raise self._refusal("it is not a saved result") from None

    @property
    def seed(self) -> object:
        """That of the run to resume, if there is one."""
        return self._entries[0].get("seed") if self._resume and self._entries else None

    def adopt(self, planned: list[Kind]) -> list[Kind]:
        """The runs to go on with. A file that is not theirs is left alone."""
        if self._entries:
            held = [(entry.get("kind"), entry.get("game")) for entry in self._entries]
            if held != [(run._kind, run.rules.game) for run in planned]:
                what = " and ".join(f"a {kind} of {game or 'hands'}" for kind, game in held)
                raise self._refusal(f"it holds {what}")
            planned = list(map(self._continued, planned, self._entries))
        self._results = list(planned)
        return planned

    def _continued(self, new: Kind, entry: Row) -> Kind:
        old = new._opened(entry, self._path)
        if cause := difference(old, new):
            if changed := changed_player(old, new):
                has = "has" if new._heading.repeats else "may have"
                raise InputError(
                    f"{self._path} cannot be carried on, for the player {changed} {has} changed "
                    f"since it was saved. It still opens as it is; choose another name for a new "
                    f"run, or start over with {argument('overwrite', True)}"
                )
            if cause.startswith("fit"):
                raise InputError(
                    f"{self._path} cannot be carried on, for its deals only nearly fit its moves. "
                    "It still opens as it is; choose another name for a new run"
                )
            if cause.startswith("seating: given"):
                cause += f" (give {argument('seating', 'given')})"
            raise self._refusal(f"they differ in {cause}")
        [(first, stop)] = new._asked
        # A run may be lengthened. A shorter one is more likely a forgotten --hands than a wish.
        if any(a != first or b > stop for a, b in old._asked + old._covered):
            raise self._refusal(f"it is of {spans_text(old._asked)}, not {spans_text(new._asked)}")
        return new._with(old._covered, old._tallies)

    def _refusal(self, cause: str) -> InputError:
        resume, overwrite = argument("resume", True), argument("overwrite", True)
        advice = (
            f"{resume} needs the options that began the run"
            if self._resume
            else f"choose another name, carry it on with {resume}, or overwrite it with {overwrite}"
        )
        return InputError(f"{self._path} is not this run's: {cause}; {advice}")

    def keep(self, number: int, result: Tallied) -> None:
        if result._done > self._results[number]._done:  # or it plays again, for its records
            self._results[number] = result
            self.update(partial(_content, tuple(self._results)))
        if result.partial:
            self.save_if_due()


def _content(results: tuple[Tallied, ...]) -> bytes:
    return saved_content([each._saved() for each in results])
