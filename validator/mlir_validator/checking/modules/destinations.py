"""The arguments that a function's results are updates of, as far as its text tells."""

from collections.abc import Iterator, Sequence

from mlir_encodings.ir import FunctionType, Op, ScalarType, TensorType, Value
from mlir_encodings.ir.traits import Allocates, CountedLoop, Destinations, Returns, View


def _steps(op: Op) -> Iterator[tuple[Value, Sequence[Value]]]:
    """Each value that `op` defines, with those whose place it may take."""
    blocks = [block for region in op.regions for block in region]
    ends = [end.operands for block in blocks for end in block.ops[-1:]]
    own = [*op.results, *(x for block in (*blocks, *op.successors) for x in block.arguments)]
    written = trait.of(op) if (trait := op.trait(Destinations)) else ()
    if op.has(CountedLoop) and blocks:
        for at in range(-len(op.results), 0):
            lists = (op.operands, *(end for end in ends if len(end) == len(op.results)))
            given = [value for values in lists for value in values[at:][:1]]
            yield from ((x, given) for x in (op.results[at], *blocks[0].arguments[at:][:1]))
    elif written and len(written) == len(op.results):
        yield from ((new, [old]) for new, old in zip(op.results, written, strict=True))
    elif not op.has(Allocates):
        given = [*op.operands[: 1 if op.has(View) else None], *(x for end in ends for x in end)]
        yield from ((value, given) for value in own)


def destinations_of_results(function: Op) -> list[list[int]]:
    """By position. A memref may be any argument, since its identity is compared."""
    sources: dict[Value, list[Value]] = {}
    for op in list(function.walk())[1:]:
        for value, given in _steps(op):
            sources.setdefault(value, []).extend(given)
    arguments = function.regions[0][0].arguments
    exits = [op.operands for x in function.regions[0] for op in x.ops[-1:] if op.has(Returns)]

    def homes(returned: Sequence[Value]) -> list[int]:
        found, pending = set(returned), list(returned)
        while pending:
            new = {x for x in sources.get(pending.pop(), ()) if not isinstance(x.type, ScalarType)}
            pending += new - found
            found |= new
        is_tensor = isinstance(returned[0].type, TensorType)
        return [at for at, value in enumerate(arguments) if value in found or not is_tensor]

    count = len(function.attribute("function_type", FunctionType).results)
    return [homes([each[at] for each in exits]) if exits else [] for at in range(count)]
