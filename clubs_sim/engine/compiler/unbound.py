"""Makes reading a variable that has no value raise, where numba would make one up."""

from typing import Any

from clubs_sim.engine.compiler.conversions import require_bound
from clubs_sim.engine.compiler.internals import ir


def _assigned(statement: Any) -> set[str]:
    return {statement.target.name} if isinstance(statement, ir.Assign) else set()


def _read(statement: Any) -> set[str]:
    variables = statement.list_vars()
    if isinstance(statement, ir.Assign):
        variables.remove(statement.target)
    return {each.name for each in variables if not each.is_temp}


def _maybe_unbound(blocks: dict[int, Any]) -> set[str]:
    """The variables that some path reads before it has assigned them."""
    bound_at: dict[int, set[str]] = {min(blocks): set()}
    doubtful, waiting = set(), [min(blocks)]
    while waiting:
        label = waiting.pop()
        bound = set(bound_at[label])
        for statement in blocks[label].body:
            doubtful |= _read(statement) - bound
            bound |= _assigned(statement)
        for target in blocks[label].terminator.get_targets():
            if target not in bound_at or not bound_at[target] <= bound:
                bound_at[target] = bound_at.get(target, bound) & bound
                waiting.append(target)
    return doubtful


def check_variables_are_bound(function_ir: Any) -> None:
    blocks = function_ir.blocks
    entry = blocks[min(blocks)]
    names = sorted(_maybe_unbound(blocks))
    flags = {name: entry.scope.redefine("is_bound", entry.loc) for name in names}
    for block in blocks.values():
        body = []
        for statement in block.body:
            loc = statement.loc
            for name in sorted(_read(statement) & flags.keys()):
                check, result = (entry.scope.redefine("$bound", loc) for _ in range(2))
                body.append(ir.Assign(ir.Global("require_bound", require_bound, loc), check, loc))
                body.append(ir.Assign(ir.Expr.call(check, [flags[name]], (), loc), result, loc))
            body.append(statement)
            for name in _assigned(statement) & flags.keys():
                body.append(ir.Assign(ir.Const(True, loc), flags[name], loc))
        block.body = body
    entry.body[:0] = [ir.Assign(ir.Const(False, entry.loc), f, entry.loc) for f in flags.values()]
