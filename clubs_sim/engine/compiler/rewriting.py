"""Rewrites a user's function, before numba types it, so that it computes what Python would."""

import math
import operator
from collections import Counter
from types import FunctionType, ModuleType
from typing import Any, cast

import numba
import numpy as np
from numba.extending import is_jitted

from clubs_sim.cards import bits
from clubs_sim.engine.compiler import arithmetic, conversions
from clubs_sim.engine.compiler.inlining import HELPERS, inlined
from clubs_sim.engine.compiler.internals import definition_of, ir, rewriting_pipeline
from clubs_sim.engine.compiler.primitives import PRIMITIVES
from clubs_sim.engine.compiler.unbound import check_variables_are_bound

TRACE = "<trace>"  # the global under which a function has its `Trace`

_MAY_WRAP = (operator.add, operator.sub, operator.mul, operator.lshift)
_LEFT_ALONE = (operator.not_, operator.is_, operator.is_not, operator.contains)
_CHECKED_CALLS = {
    **{each: each for each in (abs, divmod, int, round)},
    **{each: each for each in vars(math).values() if callable(each)},
    **{
        each: each for name, each in vars(operator).items() if f"__{name.rstrip('_')}__" in dir(int)
    },
    pow: operator.pow,
    operator.abs: abs,
}
_TAKE_NUMBERS = (min, max, len, enumerate, zip, list, tuple, sorted, np.array)
_TAKE_CARD_SETS = [PRIMITIVES[each] for each in (bits.bit_count, bits.top_bit)]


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
        self.loc = block.loc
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
        if fixed and not (isinstance(source.value, int) and not 0 <= source.value < 2**63):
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
        if expr.op == "getiter" or (expr.op == "static_getitem" and type(expr.index) is slice):
            expr.value = self._through(conversions.as_numbers, expr.value)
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
            expr.lhs = self._through(conversions.as_numbers, expr.lhs)
            expr.rhs = self._through(conversions.widened, expr.rhs)
        if expr.fn in _LEFT_ALONE:
            return expr
        if expr.lhs.name in self.unchecked:
            operation, operands = self.unchecked.pop(expr.lhs.name)
            self._assign(self._call(arithmetic.masked(operation), *operands, expr.rhs))
        may_wrap = expr.fn in _MAY_WRAP and target in self.masked
        if may_wrap:
            self.unchecked[target] = expr.fn, [self._assign(side) for side in sides]
        return self._call(arithmetic.exact(expr.fn, 2, may_wrap=may_wrap), *sides)

    def _function_call(self, expr: Any) -> Any:
        callee = self._value_of(expr.func)
        callee = callee if callable(callee) else None
        if callee in _CHECKED_CALLS and len(expr.args) in (1, 2) and not (expr.kws or expr.vararg):
            return self._call(arithmetic.exact(_CHECKED_CALLS[callee], len(expr.args)), *expr.args)
        if callee in HELPERS:
            return expr
        if callee is sum:
            expr.func = self._assign(ir.Global("sum", _SUM, self.loc))
        if callee in _TAKE_CARD_SETS:
            conversion = conversions.as_card_set
        elif callee in PRIMITIVES.values():
            conversion = conversions.as_signed
        else:
            conversion = conversions.as_numbers if callee in _TAKE_NUMBERS else conversions.widened
        if callee is PRIMITIVES[bits.bottom_bit] and expr.args:  # it negates its argument
            self._assign(self._call(arithmetic.exact(operator.neg, 1), expr.args[0]))
        if getattr(callee, "__module__", None) == "numpy":
            expr.args = [self._as_dtype(arg) for arg in expr.args]
            expr.kws = [(name, self._as_dtype(arg)) for name, arg in expr.kws]
        expr.args = [self._through(conversion, arg) for arg in expr.args]
        expr.kws = [(name, self._through(conversion, arg)) for name, arg in expr.kws]
        return expr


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


def _sum(values: Any, start: Any = 0) -> Any:
    total = start
    for value in values:
        total = total + value
    return total


CHECKING = rewriting_pipeline(_check_arithmetic)
_SUM = inlined(cast(FunctionType, _sum), CHECKING)
