"""The rules of MLIR's verifier that matter most, for texts that no mlir-opt has verified."""

from collections.abc import Sequence

from mlir_encodings.errors import InvalidInput
from mlir_encodings.ir import Block, Op, Region, Value
from mlir_validator.syntax.type_checks import check_types

_ISOLATED = ("builtin.module", "func.func")
_TERMINATORS = {
    "func.return", "cf.br", "cf.cond_br", "cf.switch", "scf.yield", "scf.condition", "scf.reduce",
    "scf.reduce.return", "scf.forall.in_parallel", "affine.yield", "linalg.yield", "tensor.yield",
    "vector.yield", "ub.unreachable",
}  # fmt: skip
_TERMINATED = ("func.", "scf.", "affine.", "linalg.", "tensor.")


def check(module: Op) -> None:
    _check_op(module, set(), {})


def _check_op(op: Op, visible: set[Value], symbols: dict[str, Op]) -> None:
    for operand in op.operands:
        if operand not in visible:
            raise op.invalid(f"uses '{operand.name}' where its definition does not reach")
    check_types(op, symbols)
    if op.name in _ISOLATED:
        visible = set()
    if op.name == "builtin.module":
        symbols = _symbols(op)
        # A module's body is a graph, in which order does not matter.
        visible.update(result for inner in op.body().ops for result in inner.results)
    for region in op.regions:
        children = _dominator_tree(region)
        pending: list[Block | list[Value]] = list(children.get(None, ()))
        while pending:
            block = pending.pop()
            if isinstance(block, list):
                visible.difference_update(block)
            else:
                pending += [_check_block(op, block, visible, symbols), *children.get(block, ())]


def _check_block(op: Op, block: Block, visible: set[Value], symbols: dict[str, Op]) -> list[Value]:
    """Adds the values that `block` defines to `visible`, and returns them."""
    defined = list(block.arguments)
    visible.update(defined)
    for inner in block.ops:
        if inner.name in _TERMINATORS and inner is not block.ops[-1]:
            raise inner.invalid("must be the last op of its block")
        _check_op(inner, visible, symbols)
        visible.update(inner.results)
        defined += inner.results
    needs_terminator = op.name.startswith(_TERMINATED) and op.name != "scf.forall.in_parallel"
    if needs_terminator and not (block.ops and _may_terminate(block.ops[-1])):
        raise op.invalid("has a block with no terminator")
    return defined


def _may_terminate(op: Op) -> bool:
    dialect = op.name.partition(".")[0] + "."
    return op.name in _TERMINATORS or dialect not in (*_TERMINATED, "arith.", "math.", "memref.")


def _symbols(module: Op) -> dict[str, Op]:
    symbols: dict[str, Op] = {}
    for op in module.body().ops:
        name = op.attributes.get("sym_name")
        if isinstance(name, str) and symbols.setdefault(name, op) is not op:
            raise InvalidInput(f"the symbol '{name}' is defined twice", op.location)
    return symbols


def _successors(block: Block) -> Sequence[Block]:
    return block.ops[-1].successors if block.ops else ()


def _dominator_tree(region: Region) -> dict[Block | None, list[Block]]:
    """The blocks that each block immediately dominates. Unreachable ones are left out."""
    if len(region) < 2:
        return {None: list(region)}
    order = _postorder(region[0])
    rank = {block: at for at, block in enumerate(order)}
    dominator = {region[0]: region[0]}

    def common(first: Block, second: Block) -> Block:
        while first is not second:
            if rank[first] < rank[second]:
                first = dominator[first]
            else:
                second = dominator[second]
        return first

    changed = True
    while changed:
        changed = False
        for block in reversed(order):
            for successor in _successors(block):
                known = dominator.get(successor)
                dominator[successor] = block if known is None else common(known, block)
                changed |= dominator[successor] is not known
    tree: dict[Block | None, list[Block]] = {None: [region[0]]}
    for block in order[:-1]:
        tree.setdefault(dominator[block], []).append(block)
    return tree


def _postorder(entry: Block) -> list[Block]:
    order, seen, path = [], {entry}, [(entry, iter(_successors(entry)))]
    while path:
        block = next((each for each in path[-1][1] if each not in seen), None)
        if block is None:
            order.append(path.pop()[0])
        else:
            seen.add(block)
            path.append((block, iter(_successors(block))))
    return order
