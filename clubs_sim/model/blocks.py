"""Operations on blocks of hands. `engine.compiler` gives them their meaning in compiled code."""

from collections.abc import Callable
from typing import NoReturn, Protocol, TypeVar, cast

from clubs_sim.model.arrays import Hands, Params
from clubs_sim.model.state import HandState, S, SeatView

READ_AHEAD = 64  # `floats_at` may read this many before it knows that they are needed

State_co = TypeVar("State_co", bound=HandState, covariant=True)


class Block(Protocol[State_co]):
    """A block of hands. `block[lane]` is one of them, to read and write in place."""

    def __getitem__(self, lane: int) -> State_co: ...


def compiled_only() -> NoReturn:
    raise TypeError("this runs only inside a compiled kernel")


def block_at(batch: Hands, number: int) -> Block[S]:
    """One block of a batch."""
    compiled_only()


def block_like(block: Block[S], address: int) -> Hands:
    """The batch at an address, which has the same layout."""
    compiled_only()


def only_if(state: S, condition: bool) -> S:
    """The same hand, but writes to it take effect only under `condition`. Costs no branch."""
    return state if condition else cast(S, _Ignoring(state))


class _Ignoring:
    """Reads like a state, and drops all writes."""

    def __init__(self, state: HandState) -> None:
        vars(self)["_state"] = state

    def __getattr__(self, name: str) -> object:
        value = getattr(self._state, name)
        return value.copy() if isinstance(value, list) else value

    def __setattr__(self, name: str, value: int) -> None:
        pass


def view_of(state: S) -> S:
    """The same hand, read-only, and with no field that its mover may not know."""
    compiled_only()


def call(address: int, *arguments: object) -> int:
    """Call a function that was compiled by itself, such as a block function."""
    compiled_only()


def floats_at(address: int, length: int) -> Params:
    compiled_only()


def attempt(choose: Callable[..., int], view: SeatView, params: Params) -> int:
    """A strategy's move, or INVALID if it raises. Python then runs it again to find out why."""
    compiled_only()
