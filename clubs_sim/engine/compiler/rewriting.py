"""Rewrites a user's function, before numba types it, so that it computes what Python would."""

import inspect
import operator
import sys
from collections import Counter
from collections.abc import Callable
from functools import cache
from types import FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba import types
from numba.extending import is_jitted

from clubs_sim.engine.compiler import arithmetic, conversions, scalars, stand_ins
from clubs_sim.engine.compiler.code_scan import handler_lines
from clubs_sim.engine.compiler.inference import CHECKED_CALLS, Inferer
from clubs_sim.engine.compiler.inlining import HELPERS, inlined
from clubs_sim.engine.compiler.internals import definition_of, ir, refusal, rewriting_pipeline
from clubs_sim.engine.compiler.primitives import intrinsic_like
from clubs_sim.engine.compiler.unbound import check_variables_are_bound
from clubs_sim.inputs.errors import InputError

TRACE = "<trace>"  # the global under which a function has its `Trace`

_SUM_COMPENSATES = sys.version_info >= (3, 12)
_MAY_WRAP = (operator.add, operator.sub, operator.mul, operator.lshift)
_LEFT_ALONE = (operator.not_, operator.is_, operator.is_not)
_GO_THROUGH = (min, max, sum, enumerate, zip, list, set, sorted, iter, map, filter, any, all)
_INSTEAD = {
    "count": "use the kit's count",
    "holds": "write `cards & wanted == wanted`",
    "parse": "give it the text itself, or a global, and pass the set around",
    "rank": "use the kit's rank_cards",
    "suit": "use the kit's suit_cards",
    "text": "to see cards, call your function in plain Python",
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

    def _call(self, function: Any, *args: Any) -> Any:
        callee = self._assign(ir.Global(function.__name__, function, self.loc))
        return ir.Expr.call(callee, list(args), (), self.loc)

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
            statement.value = self._through(conversions.widened, statement.value)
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

    def _method_call(self, expr: Any) -> Any:
        source = definition_of(self.function_ir, expr.func)
        if not isinstance(source, ir.Expr) or source.op != "getattr" or self._value_of(expr.func):
            return None
        if source.attr in ("sum", "mean") and not (expr.args or expr.kws):
            return self._call(_OF_A_SEQUENCE[getattr(np, source.attr)], source.value)
        if source.attr == "dot" and len(expr.args) == 1:
            return self._call(arithmetic.exact(operator.matmul, 2), source.value, *expr.args)
        if source.attr == "sort" and "key" in dict(expr.kws):
            call = self._call(_STAND_INS["sort"], source.value)
            call.kws = expr.kws
            return call
        if source.attr == "extend":
            expr.args = [self._through(conversions.as_numbers, arg) for arg in expr.args]
            return expr
        return None

    def _function_call(self, expr: Any) -> Any:
        callee = self._value_of(expr.func)
        callee = callee if callable(callee) else None
        is_simple = not (expr.kws or expr.vararg)
        if callee in CHECKED_CALLS and len(expr.args) in (1, 2) and is_simple:
            return self._call(arithmetic.exact(CHECKED_CALLS[callee], len(expr.args)), *expr.args)
        if callee in (min, max) and len(expr.args) > 1 and is_simple:
            best, *others, last = expr.args
            for other in others:
                best = self._assign(self._call(arithmetic.exact(callee, 2), best, other))
            return self._call(arithmetic.exact(callee, 2), best, last)
        if callee is isinstance:
            raise refusal("compiled code cannot tell the class of a value", self.loc)
        if callee in _CARD_FUNCTIONS and not expr.vararg:
            return self._worked_out(_CARD_FUNCTIONS[callee], expr)
        if callee in HELPERS or callee in conversions.CHECKED_PRIMITIVES.values():
            return expr
        if call := self._method_call(expr):
            return call
        home = getattr(callee, "__module__", None)
        conversion = conversions.widened
        if home == "numpy":
            conversion = conversions.as_seats
            if callee is np.array and expr.args:
                self._as_tuple(expr.args[0])
            expr.args = [self._as_dtype(arg) for arg in expr.args]
            expr.kws = [(name, self._as_dtype(arg)) for name, arg in expr.kws]
        elif callee in _GO_THROUGH:
            conversion = conversions.as_numbers
        elif callee in (len, tuple):
            conversion = conversions.as_seats
        if callee in (min, max) and expr.vararg and not expr.args:
            expr.args, expr.vararg, is_simple = [expr.vararg], None, not expr.kws
        expr.args = [self._through(conversion, arg) for arg in expr.args]
        expr.kws = [(name, self._through(conversions.widened, arg)) for name, arg in expr.kws]
        if callee is sum or (callee in _OF_A_SEQUENCE and is_simple and len(expr.args) == 1):
            expr.func = self._assign(ir.Global(callee.__name__, _OF_A_SEQUENCE[callee], self.loc))
        elif callee is sorted and "key" in dict(expr.kws):
            expr.func = self._assign(ir.Global("sorted", _STAND_INS["in_order"], self.loc))
        return expr


def _check_arithmetic(function_ir: Any) -> None:
    if line := next(handler_lines(function_ir.func_id.func), None):
        reason = "it has `try`, which would also catch where compiled code must stop; use `if`"
        raise refusal(reason, ir.Loc(function_ir.loc.filename, line))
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
        name = function.__name__
        raise refusal(f"cs.cards.{name} takes only constants in a strategy; {_INSTEAD[name]}")

    stand_in = intrinsic_like(function, refuse, literals=False)
    _CARD_FUNCTIONS[stand_in] = function
    return stand_in


def _stand_ins() -> dict[str, Any]:
    scope = {"__name__": stand_ins.__name__, "np": np}
    for name, function in inspect.getmembers(stand_ins, inspect.isfunction):
        copy = FunctionType(function.__code__, scope, name, function.__defaults__)
        scope[name] = inlined(copy, CHECKING)
    return scope


def _chosen(model: Any, choose: Callable[..., Any]) -> Any:
    """Calls the function that `choose` gives for the types of the arguments."""

    def planner(typing: Any, *kinds: Any) -> Any:
        operands = tuple(map(scalars.unliteral, kinds))
        return arithmetic.numbas_plan(typing, choose(*operands), kinds, operands)

    return arithmetic.planned_like(model, planner)


def _sum_for(values: Any, _start: Any) -> Any:
    items = values.iterator_type.yield_type if isinstance(values, types.IterableType) else None
    classes = scalars.classes_of(items) if scalars.is_number(items) else frozenset()
    if not _SUM_COMPENSATES or float not in classes:
        return _STAND_INS["total"]
    if classes == {float}:
        return _STAND_INS["total_of_floats"]
    return _STAND_INS["total_with_numpys" if scalars.may_be_numpys(items) else "total_with_ints"]


def _numpys_reduction(name: str) -> Any:
    def choose(array: Any) -> Any:
        is_row = isinstance(array, types.Array) and (array.dtype, array.ndim) == (types.float64, 1)
        return _STAND_INS[f"row_{name}" if is_row else f"array_{name}"]

    return _chosen(stand_ins.array_sum, choose)


def _contains_for(values: Any, _wanted: Any) -> Any:
    """numba converts what is wanted to the type of the items."""
    is_sequence = isinstance(values, types.List | types.Set | types.UniTuple | types.Array)
    is_flat = is_sequence and getattr(values, "ndim", 1) == 1
    return _STAND_INS["contains"] if is_flat else operator.contains


CHECKING = rewriting_pipeline(_check_arithmetic, Inferer)
_STAND_INS = _stand_ins()
_CONTAINS = _chosen(stand_ins.contains, _contains_for)
_OF_A_SEQUENCE: dict[Any, Any] = {
    sum: _chosen(stand_ins.total, _sum_for),
    list: _chosen(stand_ins.listed, lambda _: _STAND_INS["listed"]),
    min: _STAND_INS["smallest"],
    max: _STAND_INS["largest"],
    np.sum: _numpys_reduction("sum"),
    np.mean: _numpys_reduction("mean"),
}
