"""The rules of MLIR's verifier that matter most, for texts that no mlir-opt has verified."""

from mlir_encodings.errors import InvalidInput
from mlir_encodings.ir import Block, FunctionType, Op, Region, SymbolRef, Value, traits
from mlir_encodings.ir.block_graphs import successors
from mlir_validator.syntax.dialects.registry import form, has_no_terminator, verifier
from mlir_validator.syntax.dialects.rules import check_same, check_yields, gives_results, types_of

_CONTROL = (traits.Call, traits.Loop, traits.RunsOnce, traits.StructuredOp)


def check(module: Op) -> None:
    _check_op(module, set(), {})


def _check_op(op: Op, visible: set[Value], symbols: dict[str, Op]) -> None:
    for operand in op.operands:
        if operand not in visible:
            raise op.invalid(f"uses '{operand.name}' where its definition does not reach")
    if verify := verifier.of(op.name):
        verify(op)
    elif call := op.trait(traits.Call):
        _check_call(op, op.attribute(call.callee, SymbolRef), symbols)
    elif op.has(traits.FunctionLike):
        _check_function(op)
        visible = set()
    elif op.has(traits.CountedLoop) and not op.has(traits.ParallelLoop):
        gives_results(op)
    elif op.has(traits.Module):
        visible = set()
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


def _check_function(op: Op) -> None:
    op.attribute("sym_name", str)
    signature = op.attribute("function_type", FunctionType)
    if op.regions and op.regions[0]:
        check_same(op, "takes", types_of(op.regions[0][0].arguments), signature.inputs)
    check_yields(op, signature.results, traits.Returns)


def _check_call(op: Op, callee: SymbolRef, symbols: dict[str, Op]) -> None:
    for name in callee.path:
        if name not in symbols:
            raise op.invalid(f"calls '{callee}', which is not defined")
        found = symbols[name]
        symbols = _symbols(found) if found.has(traits.Module) else {}
    signature = found.attribute("function_type", FunctionType)
    check_same(op, "passes", types_of(op.operands), signature.inputs)
    check_same(op, "gives", types_of(op.results), signature.results)


def _check_block(op: Op, block: Block, visible: set[Value], symbols: dict[str, Op]) -> list[Value]:
    """Adds the values that `block` defines to `visible`, and returns them."""
    defined = list(block.arguments)
    visible.update(defined)
    is_terminated = not has_no_terminator.of(op.name)
    for inner in block.ops:
        if is_terminated and inner is not block.ops[-1] and inner.has(traits.Terminator):
            raise inner.invalid("must be the last op of its block")
        _check_op(inner, visible, symbols)
        visible.update(inner.results)
        defined += inner.results
    needs_terminator = is_terminated and _is_known(op) and not op.has(traits.Module)
    if needs_terminator and not (block.ops and _may_terminate(block.ops[-1])):
        raise op.invalid("has a block with no terminator")
    return defined


def _is_known(op: Op) -> bool:
    """Any other op may be a terminator, or have regions that need none."""
    return bool(form.of(op.name)) or any(map(op.has, _CONTROL))


def _may_terminate(op: Op) -> bool:
    return op.has(traits.Terminator) or not (_is_known(op) or op.has(traits.Pure))


def _symbols(module: Op) -> dict[str, Op]:
    symbols: dict[str, Op] = {}
    for op in module.body().ops:
        name = op.attributes.get("sym_name")
        if isinstance(name, str) and symbols.setdefault(name, op) is not op:
            raise InvalidInput(f"the symbol '{name}' is defined twice", op.location)
    return symbols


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
            for successor in successors(block):
                known = dominator.get(successor)
                dominator[successor] = block if known is None else common(known, block)
                changed |= dominator[successor] is not known
    tree: dict[Block | None, list[Block]] = {None: [region[0]]}
    for block in order[:-1]:
        tree.setdefault(dominator[block], []).append(block)
    return tree


def _postorder(entry: Block) -> list[Block]:
    order, seen, path = [], {entry}, [(entry, iter(successors(entry)))]
    while path:
        block = next((each for each in path[-1][1] if each not in seen), None)
        if block is None:
            order.append(path.pop()[0])
        else:
            seen.add(block)
            path.append((block, iter(successors(block))))
    return order
