"""Rewrites a user's function, before numba types it, so that it computes what Python would."""

import inspect
import operator
from collections import Counter
from functools import cache
from types import FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba import types
from numba.extending import is_jitted

from clubs_sim.engine.compiler import arithmetic, conversions, scalars, stand_ins
from clubs_sim.engine.compiler.inference import CHECKED_CALLS, Inferer
from clubs_sim.engine.compiler.inlining import HELPERS, inlined
from clubs_sim.engine.compiler.internals import (
    definition_of,
    exception_check,
    ir,
    refusal,
    rewriting_pipeline,
)
from clubs_sim.engine.compiler.primitives import intrinsic_like
from clubs_sim.engine.compiler.unbound import check_variables_are_bound
from clubs_sim.inputs.errors import InputError

TRACE = "<trace>"  # the global under which a function has its `Trace`

_MAY_WRAP = (operator.add, operator.sub, operator.mul, operator.lshift)
_LEFT_ALONE = (operator.not_, operator.is_, operator.is_not)
_GO_THROUGH = (sum, enumerate, zip, set, sorted, iter, map, filter, any, all)
_CONVERSIONS = {  # of the arguments of each
    **dict.fromkeys(_GO_THROUGH, conversions.as_numbers),
    **dict.fromkeys((len, tuple), conversions.as_seats),
    **dict.fromkeys((np.std, np.var), conversions.as_filled),
    np.ndenumerate: conversions.as_elements,
}

_CARD_FUNCTIONS: dict[Any, FunctionType] = {}  # by what stands for each


class Trace:
    """Has compiled code note each line of the user's as it gets there."""

    def __init__(self) -> None:
        self.places: list[tuple[str, int]] = [("", 0)]
        self.latest = np.zeros(1, np.int64)

    def last_place(self) -> tuple[str, int]:
        return self.places[int(self.latest[0])]


class _Rewriter:
    """Rewrites one block of statements."""

    def __init__(self, function_ir: Any, block: Any, uses: Counter[str]) -> None:
        self.function_ir, self.scope = function_ir, block.scope
        self.trace: Trace | None = function_ir.func_id.func.__globals__.get(TRACE)
        self.body: list[Any] = []
        self.loc, self.uses = block.loc, uses
        self.masked = self._masked_results(block, uses)
        self.unchecked: dict[str, tuple[Any, list[Any]]] = {}

    @staticmethod
    def _masked_results(block: Any, uses: Counter[str]) -> set[str]:
        """The results that may overflow, but are only ever the left side of `&`."""
        sides = (each.lhs for each in block.find_exprs("binop") if each.fn is operator.and_)
        return {side.name for side in sides if side.is_temp and uses[side.name] == 2}

    def _assign(self, value: Any) -> Any:
        variable = self.scope.redefine("$checked", self.loc)
        self.body.append(ir.Assign(value, variable, self.loc))
        return variable

    def _global(self, function: Any) -> Any:
        return self._assign(ir.Global(function.__name__, function, self.loc))

    def _call(self, function: Any, *args: Any) -> Any:
        return ir.Expr.call(self._global(function), list(args), (), self.loc)

    def _through(self, conversion: Any, variable: Any) -> Any:
        source = definition_of(self.function_ir, variable)
        fixed = isinstance(source, ir.Const | ir.Global | ir.FreeVar)
        if fixed and not isinstance(source.value, tuple | np.ndarray):
            return variable
        return self._assign(self._call(conversion, variable))

    def _value_of(self, variable: Any) -> Any:
        """The global, or the member of a module, that a variable holds; else None."""
        source = definition_of(self.function_ir, variable)
        if isinstance(source, ir.Expr) and source.op == "getattr":
            owner = self._value_of(source.value)
            return getattr(owner, source.attr, None) if isinstance(owner, ModuleType) else None
        return source.value if isinstance(source, ir.Global | ir.FreeVar) else None

    def _as_dtype(self, variable: Any) -> Any:
        """numba does not take `dtype=int`."""
        value = self._value_of(variable)
        if value is int or value is float or value is bool:
            return self._assign(ir.Global("dtype", np.dtype(value).type, self.loc))
        return variable

    def _as_tuple(self, variable: Any) -> None:
        """In a tuple each item keeps its type, so the type of an array made from it is known."""
        source = variable
        while isinstance(source, ir.Var) and self.uses[source.name] == 2:  # made once, used once
            source = definition_of(self.function_ir, source, through_names=False)
        if isinstance(source, ir.Expr) and source.op == "build_list" and source.items:
            source.op = "build_tuple"

    def add(self, statement: Any) -> None:
        self.loc = statement.loc
        value = statement.value if isinstance(statement, ir.Assign) else None
        if self.trace and (value is None or isinstance(value, ir.Expr)):
            self._note_line(self.trace)
        if isinstance(value, ir.Expr):
            statement.value = self._expression(value, statement.target.name)
        elif isinstance(value, ir.Global) and is_jitted(value.value):  # a lambda, as for `key=`
            value.value = dispatched(value.value.py_func)
        elif isinstance(statement, ir.SetItem | ir.StaticSetItem):
            stored = self._call(conversions.as_stored, statement.target, statement.value)
            statement.value = self._assign(stored)
        self.body.append(statement)

    def _note_line(self, trace: Trace) -> None:
        numbers = trace.latest.ctypes.data, len(trace.places)
        trace.places.append((self.loc.filename, self.loc.line))
        constants = [self._assign(ir.Const(number, self.loc)) for number in numbers]
        self._assign(self._call(conversions.store_number, *constants))

    def _expression(self, expr: Any, target: str) -> Any:
        if expr.op == "unary" and expr.fn not in _LEFT_ALONE:
            return self._call(arithmetic.exact(expr.fn, 1), expr.value)
        if expr.op == "inplace_binop":
            return self._call(arithmetic.exact(expr.immutable_fn, 2, expr.fn), expr.lhs, expr.rhs)
        if expr.op == "binop":
            return self._binary(expr, target)
        if expr.op == "call":
            return self._function_call(expr)
        if expr.op == "getiter":
            expr.value = self._through(conversions.as_numbers, expr.value)
        elif expr.op == "getattr" and expr.attr == "flat":
            expr.value = self._through(conversions.as_elements, expr.value)
        elif expr.op == "exhaust_iter":
            expr.value = self._through(conversions.as_sequence, expr.value)
        elif expr.op == "static_getitem" and type(expr.index) is slice:
            expr.value = self._through(conversions.as_seats, expr.value)
        elif expr.op == "getitem":
            expr.index = self._assign(self._call(conversions.as_index, expr.value, expr.index))
        elif expr.op == "static_getitem" and isinstance(expr.index, int) and expr.index_var:
            index = self._call(conversions.as_index, expr.value, expr.index_var)
            expr.index_var = self._assign(index)
        elif expr.op in ("build_tuple", "build_list", "build_set"):
            expr.items = [self._through(conversions.widened, item) for item in expr.items]
        elif expr.op == "build_map":
            expr.items = [
                tuple(self._through(conversions.widened, side) for side in pair)
                for pair in expr.items
            ]
        return expr

    def _binary(self, expr: Any, target: str) -> Any:
        sides = [expr.lhs, expr.rhs]
        if expr.fn is operator.contains:
            values = self._through(conversions.as_numbers, expr.lhs)
            return self._call(_CONTAINS, values, self._through(conversions.widened, expr.rhs))
        if expr.fn in _LEFT_ALONE:
            return expr
        if expr.lhs.name in self.unchecked:
            operation, operands = self.unchecked.pop(expr.lhs.name)
            self._assign(self._call(arithmetic.masked(operation), *operands, expr.rhs))
        may_wrap = expr.fn in _MAY_WRAP and target in self.masked
        if may_wrap:
            self.unchecked[target] = expr.fn, [self._assign(side) for side in sides]
        return self._call(arithmetic.exact(expr.fn, 2, may_wrap=may_wrap), *sides)

    def _constant(self, variable: Any) -> Any:
        """Raises LookupError unless the value is known while compiling."""
        source = definition_of(self.function_ir, variable)
        if isinstance(source, ir.Const):
            return source.value
        if isinstance(source, ir.Expr) and source.op in ("build_list", "build_tuple"):
            if source.op == "build_tuple" or variable.is_temp:  # a named list may have changed
                return list(map(self._constant, source.items))
        elif isinstance(source, ir.Expr) and source.op == "static_getitem":
            return self._constant(source.value)[source.index]
        elif isinstance(value := self._value_of(variable), str | int | tuple | np.integer):
            return value
        raise LookupError(variable)

    def _worked_out(self, function: Any, expr: Any) -> Any:
        """One of `cs.cards` is called now. With other than constants, its stand-in refuses."""
        try:
            args = list(map(self._constant, expr.args))
            keywords = {name: self._constant(arg) for name, arg in expr.kws}
        except LookupError:
            return expr
        try:
            return ir.Global("constant", function(*args, **keywords), self.loc)
        except (InputError, TypeError) as error:
            raise refusal(str(error), self.loc) from None

    def _indirect_call(self, expr: Any) -> Any:
        """A method, or a function that is held by a variable."""
        source = definition_of(self.function_ir, expr.func)
        method = source.attr if isinstance(source, ir.Expr) and source.op == "getattr" else ""
        conversion = conversions.as_numbers if method == "extend" else conversions.widened
        self._convert_arguments(expr, conversion)
        if method in ("std", "var"):
            self._through(conversions.as_filled, source.value)
        elif method == "sort" and "key" in dict(expr.kws):
            expr.func, expr.args = self._global(_STAND_INS["sort"]), [source.value]
        elif not (method or expr.kws or expr.vararg):
            expr.func = self._assign(self._call(_as_checked(len(expr.args)), expr.func))
        return expr

    def _convert_arguments(self, expr: Any, conversion: Any) -> None:
        expr.args = [self._through(conversion, arg) for arg in expr.args]
        expr.kws = [(name, self._through(conversions.widened, arg)) for name, arg in expr.kws]

    def _function_call(self, expr: Any) -> Any:
        callee = self._value_of(expr.func)
        if not callable(callee):
            return self._indirect_call(expr)
        if callee in (min, max) and expr.vararg and not expr.args:
            expr.args, expr.vararg = [expr.vararg], None
        if callee in (min, max) and len(expr.args) > 2 and not expr.vararg:
            best, *others, last = expr.args
            for other in others:
                best = self._assign(self._call(arithmetic.exact(callee, 2), best, other))
            expr.args = [best, last]
        if not expr.kws and (checked := _checked(callee, 2 if expr.vararg else len(expr.args))):
            expr.func = self._global(checked)
            return expr
        if callee in _CARD_FUNCTIONS and not expr.vararg:
            return self._worked_out(_CARD_FUNCTIONS[callee], expr)
        if callee in HELPERS or callee in conversions.CHECKED_PRIMITIVES.values():
            return expr
        if callee is exception_check:  # numba's, after each step within `try`
            self._assign(self._call(conversions.unless_stopped))
        elif callee is map and expr.args:
            expr.args[0] = self._assign(self._call(_as_checked(len(expr.args) - 1), expr.args[0]))
        elif callee is sum:
            expr.func = self._global(_STAND_INS["total"])
        elif callee is sorted and "key" in dict(expr.kws):
            expr.func = self._global(_STAND_INS["in_order"])
        conversion = _CONVERSIONS.get(callee, conversions.widened)
        if getattr(callee, "__module__", None) == "numpy":
            conversion = _CONVERSIONS.get(callee, conversions.as_seats)
            if callee is np.array and expr.args:
                self._as_tuple(expr.args[0])
            expr.args = [self._as_dtype(arg) for arg in expr.args]
            expr.kws = [(name, self._as_dtype(arg)) for name, arg in expr.kws]
        self._convert_arguments(expr, conversion)
        return expr


def _checked(function: Any, arity: int) -> Any:
    """What is called in the place of a built-in function, if anything."""
    if function in CHECKED_CALLS and arity in (1, 2):
        return arithmetic.exact(CHECKED_CALLS[function], arity)
    if function is isinstance:
        return conversions.is_instance
    if function in (min, max) and arity == 2:
        return arithmetic.exact(function, 2)
    return _OF_A_SEQUENCE.get(function) if arity == 1 else None


@cache
def _as_checked(arity: int) -> Any:
    """Makes the same swap for a function that is a value, which only its type tells."""

    def planner(typing: Any, kind: Any) -> Any:
        checked = _checked(getattr(kind, "typing_key", None), arity)
        typing.refresh()  # it may be a new intrinsic
        return typing.resolve_value_type(checked) if checked else kind, lambda _code, value: value

    return arithmetic.intrinsic_for("as_checked", 1, planner)


def _check_arithmetic(function_ir: Any) -> None:
    check_variables_are_bound(function_ir)
    blocks = function_ir.blocks.values()
    uses = Counter(v.name for block in blocks for each in block.body for v in each.list_vars())
    for block in blocks:
        rewriter = _Rewriter(function_ir, block, uses)
        for statement in block.body:
            rewriter.add(statement)
        block.body = rewriter.body


def dispatched(function: FunctionType) -> Any:
    """A checked function that is a value, as in a tuple, which an inlined one cannot be."""
    return numba.njit(pipeline_class=CHECKING, boundscheck=True)(function)


@cache
def card_function(function: FunctionType) -> Any:
    """What stands for one of `cs.cards` in compiled code, until its value is worked out."""

    def refuse(*_kinds: Any) -> None:
        reason = "takes only constants in a strategy; use the kit's count and other helpers"
        raise refusal(f"cs.cards.{function.__name__} {reason}")

    stand_in = intrinsic_like(function, refuse, literals=False)
    _CARD_FUNCTIONS[stand_in] = function
    return stand_in


def _stand_ins() -> dict[str, Any]:
    scope = {"__name__": stand_ins.__name__}
    for name, function in inspect.getmembers(stand_ins, inspect.isfunction):
        copy = FunctionType(function.__code__, scope, name, function.__defaults__)
        scope[name] = inlined(copy, CHECKING)
    return scope


def _contains_plan(typing: Any, values: Any, wanted: Any) -> Any:
    """numba converts what is wanted to the type of the items."""
    is_sequence = isinstance(values, types.List | types.Set | types.UniTuple | types.Array)
    is_flat = is_sequence and getattr(values, "ndim", 1) == 1
    function, kinds = _STAND_INS["contains"] if is_flat else operator.contains, (values, wanted)
    return arithmetic.numbas_plan(typing, function, kinds, tuple(map(scalars.unliteral, kinds)))


CHECKING = rewriting_pipeline(_check_arithmetic, Inferer)
_STAND_INS = _stand_ins()
_CONTAINS = arithmetic.intrinsic_for("contains", 2, _contains_plan)
_OF_A_SEQUENCE: dict[Any, Any] = {
    sum: _STAND_INS["total"],
    list: _STAND_INS["listed"],
    min: _STAND_INS["smallest"],
    max: _STAND_INS["largest"],
}
