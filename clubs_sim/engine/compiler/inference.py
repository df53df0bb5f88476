"""numba's type inference, made to keep track of the classes of numbers; see `scalars`.

numba's library is shown plain types, and what comes back from numpy is marked as numpy's.
"""

import math
import operator
from functools import partial
from typing import Any

import numpy as np
from numba import types

from clubs_sim.engine.compiler import numpy_rules, scalars
from clubs_sim.engine.compiler.inlining import HELPERS
from clubs_sim.engine.compiler.internals import (
    TypeInferer,
    TypingContext,
    ir,
    is_intrinsic,
    overriding,
    refusal,
)
from clubs_sim.engine.compiler.scalars import (
    Tracked,
    classes_of,
    element_of,
    fitting,
    is_number,
    plain,
)

# `rewriting` turns a call of each into a checked operation.
CHECKED_CALLS = {
    **{each: each for each in (abs, divmod, float, int, round)},
    **{each: each for each in vars(math).values() if callable(each)},
    **{
        each: each for name, each in vars(operator).items() if f"__{name.rstrip('_')}__" in dir(int)
    },
    pow: operator.pow,
    operator.abs: abs,
}

# The methods of lists and sets that convert an argument to the type of their items, and its place.
_ITEM_AT = {"add": 0, "append": 0, "count": 0, "discard": 0, "index": 0, "insert": 1, "remove": 0}
_OF_A_CLASS = (type, str, repr, operator.is_, operator.is_not)


def _as_plain(kind: Any) -> Any:
    return plain(kind) if is_number(kind) or isinstance(kind, types.Optional) else kind


def _for_numpy(kind: Any) -> Any:
    if isinstance(kind, types.BaseAnonymousTuple):
        return types.BaseTuple.from_types(list(map(_for_numpy, kind)))
    is_tracked_list = isinstance(kind, types.List) and plain(kind) != kind
    return scalars.PlainList(kind) if is_tracked_list else plain(kind)


def _leaf(kind: Any) -> Any:
    """The innermost list, if it is a list or a method of one."""
    kind = kind.this if isinstance(kind, types.BoundFunction) else kind
    return (_leaf(kind.dtype) or kind) if isinstance(kind, types.List) else None


def _with_items(kind: Any, items: Any) -> Any:
    if isinstance(kind, types.BoundFunction):
        return kind.copy(this=_with_items(kind.this, items))
    return kind.copy(dtype=_with_items(kind.dtype, items) if _leaf(kind.dtype) else items)


class Context:
    """Takes the place of numba's typing context, for one function."""

    unify_types = TypingContext.unify_types

    def __init__(self, context: Any) -> None:
        self.numbas = context
        self.method_names: dict[Any, str] = {}

    def __getattr__(self, name: str) -> Any:
        return getattr(self.numbas, name)

    def unify_pairs(self, first: Any, second: Any) -> Any:
        if first != second and is_number(first) and is_number(second):
            return scalars.either(scalars.unliteral(first), scalars.unliteral(second))
        if first != second and scalars.MixedArray in (type(first), type(second)):
            stored = self.unify_pairs(plain(first), plain(second))
            if not isinstance(stored, types.Array):
                return None
            return scalars.MixedArray(stored, scalars.either(*map(element_of, (first, second))))
        named = {getattr(kind, "instance_class", None) for kind in (first, second)}
        if first != second and isinstance(first, types.BaseNamedTuple) and len(named) == 1:
            items = list(map(self.unify_pairs, first, second))
            return None if None in items else types.BaseTuple.from_types(items, *named)
        return TypingContext.unify_pairs(self, first, second)

    def resolve_value_type(self, value: Any) -> Any:
        return scalars.of_value(value, self.numbas.resolve_value_type(value))

    def resolve_getattr(self, owner: Any, name: str) -> Any:
        kind = self.numbas.resolve_getattr(owner, name)
        if kind and isinstance(owner, types.Module):
            return scalars.of_value(getattr(owner.pymod, name, None), kind)
        if isinstance(kind, types.BoundFunction):
            self.method_names[kind.typing_key] = name
        return kind

    def resolve_static_setitem(self, target: Any, index: Any, value: Any) -> Any:
        is_record = isinstance(target, types.Record)
        return self.numbas.resolve_static_setitem(target, index, value) if is_record else None

    def resolve_setitem(self, target: Any, index: Any, value: Any) -> Any:
        check_index(target, index)
        if isinstance(target, types.DictType) and target.is_precise():
            self.check_entry(target, index, value)
            index, value = target.key_type, target.value_type
        elif isinstance(target, types.List) and is_number(index):
            index, value = plain(index), target.dtype  # which `_SharedItems` has made to hold it
        elif isinstance(target, types.Array):
            index, value = plain(index), _as_plain(value)
        signature = self.numbas.resolve_setitem(target, index, value)
        if signature and isinstance(target, types.Array) and is_number(value):
            return signature.replace(args=(*signature.args[:2], fitting(target.dtype, value)))
        return signature

    def check_entry(self, table: Any, key: Any, value: Any = None, loc: Any = None) -> None:
        """numba converts whatever goes into a dict to the types of its first entry."""
        wrong_key = plain(self.unify_pairs(table.key_type, key)) != plain(table.key_type)
        if wrong_key or (value and self.unify_pairs(table.value_type, value) != table.value_type):
            raise refusal("a dict holds one class of number; put int() or float() around each", loc)


def check_index(owner: Any, index: Any) -> None:
    if is_number(index) and not isinstance(owner, types.DictType):
        is_array = isinstance(owner, types.Array)
        if classes_of(index) & ({bool, np.bool} if is_array else {np.bool}):
            raise refusal("with numpy, a truth value is no index; put int() around it")


class _SharedItems:
    """A constraint: lists that meet in a statement may be the same list, so their items agree."""

    def __init__(self, statement: Any) -> None:
        self.statement, self.loc = statement, statement.loc
        self.names = [each.name for each in statement.list_vars()]

    def __call__(self, inferer: Any) -> None:
        kinds = {name: inferer.typevars[name].type for name in self.names}
        lists = {
            name: kind for name, kind in kinds.items() if _leaf(kind) and _leaf(kind).is_precise()
        }
        if not lists or any(map(_keeps_lists_apart, kinds.values())):
            return
        items = [_leaf(kind).dtype for kind in lists.values()]
        if not isinstance(self.statement, ir.Assign):
            stored = kinds[self.statement.value.name]
            items += [stored] if stored and not _leaf(stored) else []
        if (shared := inferer.context.unify_types(*items)) and shared.is_precise():
            for name, kind in lists.items():
                if _leaf(kind).dtype != shared:
                    inferer.add_type(name, _with_items(kind, shared), self.loc, unless_locked=True)


def _keeps_lists_apart(kind: Any) -> bool:
    function = kind.typing_key if isinstance(kind, types.Function) else None
    apart = isinstance(kind, types.BaseTuple | types.Dispatcher)
    return apart or _is_numpys(function) or function in HELPERS or function in (zip, print)


@overriding
class Inferer(TypeInferer):
    def __init__(self, context: Any, function_ir: Any, warnings: Any) -> None:
        super().__init__(Context(context), function_ir, warnings)
        self.unmarked: dict[int, tuple[Any, Any]] = {}  # holds each signature, whose id is the key

    def constrain_statement(self, statement: Any) -> None:
        super().constrain_statement(statement)
        assigns = isinstance(statement, ir.Assign) and isinstance(statement.value, ir.Expr | ir.Var)
        if assigns or isinstance(statement, ir.SetItem | ir.StaticSetItem):
            self.constraints.append(_SharedItems(statement))

    def resolve_call(self, function: Any, args: Any, keywords: Any) -> Any:
        resolve = super().resolve_call
        signature, result = _typed_call(self.context, resolve, function, args, keywords)
        if signature is None or result in (None, signature.return_type):
            return signature
        marked = signature.replace(return_type=result)
        self.unmarked[id(marked)] = marked, signature
        return marked

    def get_function_types(self, typemap: Any) -> Any:
        """numba's library gets its own signatures back. Its results are then cast."""
        marked = super().get_function_types(typemap)
        calls = {call: self.unmarked.get(id(each), [each])[-1] for call, each in marked.items()}
        for block in self.blocks.values():
            for statement in block.find_insts(ir.Assign):
                _check_container(self.context, statement, typemap, calls)
        return calls


def _check_container(context: Any, statement: Any, typemap: Any, calls: Any) -> None:
    """The items of a list can be widened only where it is made."""
    kind, value = typemap[statement.target.name], statement.value
    operation = value.op if isinstance(value, ir.Expr) else ""
    if isinstance(kind, types.DictType) and operation == "build_map":
        for entry in value.items:
            context.check_entry(kind, *(typemap[each.name] for each in entry), loc=statement.loc)
    if not isinstance(kind, types.List):
        return
    if isinstance(value, ir.Arg):
        given = typemap[f"arg.{value.name}"]
    elif signature := operation and calls.get(value):
        given = signature.return_type
        callee = operation == "call" and getattr(typemap[value.func.name], "typing_key", None)
        may_be_old = any(isinstance(k, types.List | types.BaseTuple) for k in signature.args)
        if is_intrinsic(callee) and not may_be_old and plain(given.dtype) == plain(kind.dtype):
            given, calls[value] = kind, signature.replace(return_type=kind)
    elif operation == "static_getitem":
        given = typemap[value.value.name][value.index]
    elif operation == "pair_first":
        given = typemap[value.value.name].first_type
    elif operation == "getattr":
        given = context.resolve_getattr(typemap[value.value.name], value.attr)
    else:
        return
    if _leaf(given) and _leaf(given).dtype != _leaf(kind).dtype:
        raise refusal(
            "a list that is made elsewhere cannot take another class of number; "
            "put int() or float() around all that goes into it",
            statement.loc,
        )


def _is_numpys(function: Any) -> bool:
    home = str(getattr(function, "__module__", ""))
    return isinstance(function, np.ufunc) or (home.startswith("numpy") and "random" not in home)


def _check_use(callee: Any, args: Any) -> None:
    if callee in (min, max, sum, *CHECKED_CALLS) and callee.__module__ != "math":
        raise refusal(f"{callee.__name__} is not checked with these arguments; write them out")
    is_tracked = any(isinstance(kind, Tracked) for kind in args)
    if callee in _OF_A_CLASS and is_tracked and types.none not in args:
        raise refusal("compiled code cannot tell this number's class; convert it, or use ==")


def _typed_call(context: Any, resolve: Any, function: Any, args: Any, keywords: Any) -> Any:
    """The signature for numba's library, and the type of the result if that is not the same."""
    callee = getattr(function, "typing_key", function)
    if is_intrinsic(callee) or isinstance(function, types.Dispatcher | types.NamedTupleClass):
        return resolve(function, args, keywords), None
    owner = function.this if isinstance(function, types.BoundFunction) else None
    name = context.method_names.get(callee, "") if owner else getattr(callee, "__name__", "")
    if isinstance(owner, types.List | types.Set | types.DictType):
        method, args = _container_method(context, function, name, list(args))
        return resolve(method, tuple(args), keywords), None
    _check_use(callee, args)
    resolve = partial(resolve, function)
    if callee is operator.getitem:
        return _item(context, resolve, *args)
    if isinstance(function, types.NumberClass):
        return _numpy_scalar(resolve, function.dtype, args)
    if _is_numpys(callee) or isinstance(owner, types.Array):
        in_python, operands = (
            (getattr(np.ndarray, name), (owner, *args)) if owner else (callee, args)
        )
        named = {key: _for_numpy(kind) for key, kind in keywords.items()}
        signature = resolve(tuple(map(_for_numpy, args)), named)
        if not signature or name == "iinfo":
            return signature, None
        examples = numpy_rules.results(in_python, operands, keywords)
        return signature, numpy_rules.result_type(name, signature.return_type, examples)
    if callee is operator.contains and isinstance(args[0], types.DictType):
        context.check_entry(*args)
    signature = resolve(tuple(map(_as_plain, args)), keywords)
    if signature and is_number(owner) and name == "item":
        return signature, scalars.type_for(type(np.array(0, c).item()) for c in classes_of(owner))
    is_compiled_ufunc = signature and hasattr(callee, "ufunc")  # from `numba.vectorize`
    return signature, scalars.from_numpy(signature.return_type) if is_compiled_ufunc else None


def _numpy_scalar(resolve: Any, dtype: Any, args: Any) -> Any:
    signature = resolve(tuple(map(plain, args)), {})
    if signature and is_number(args[0]):
        signature = signature.replace(args=(fitting(dtype, plain(args[0])),))
    return signature, signature and scalars.from_numpy(signature.return_type)


def _item(context: Any, resolve: Any, owner: Any, index: Any) -> Any:
    check_index(owner, index)
    if isinstance(owner, types.DictType) and owner.is_precise():
        context.check_entry(owner, index)
    is_fixed = isinstance(index, types.Literal | types.SliceType)
    if isinstance(owner, types.BaseTuple) and len(owner) and not is_fixed:
        shared = context.unify_types(*owner)
        owner = types.UniTuple(shared, len(owner)) if shared else owner
    signature = resolve(
        (plain(owner) if isinstance(owner, types.Array) else owner, plain(index)), {}
    )
    if not (signature and isinstance(owner, types.Array | types.Record)):
        return signature, None
    item = signature.return_type
    if isinstance(owner, scalars.MixedArray):
        return signature, owner.items if is_number(item) else type(owner)(item, owner.items)
    return signature, scalars.from_numpy(item)


def _container_method(context: Any, method: Any, name: str, args: list[Any]) -> tuple[Any, Any]:
    """The method of a container whose items have been widened to take the arguments."""
    owner = method.this
    if isinstance(owner, types.DictType):
        if owner.is_precise() and name in ("get", "pop", "setdefault"):
            context.check_entry(owner, *(kind for kind in args if kind != types.none))
        return method, args
    shared, place = None, _ITEM_AT.get(name, len(args))
    if name in ("extend", "update") and isinstance(args[0], types.IterableType):
        shared = context.unify_pairs(owner.dtype, args[0].iterator_type.yield_type)
    elif place < len(args) and (shared := context.unify_pairs(owner.dtype, args[place])):
        args[place] = shared = types.unliteral(shared)
    return context.resolve_getattr(owner.copy(dtype=shared), name) if shared else method, args
