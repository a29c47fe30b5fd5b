"""Writing a `linalg.generic`."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

from mlir_validator.workflows.hunt.kernels.writing import (
    ANCHOR,
    Value,
    Writer,
    affine_map,
    listed,
    typed,
)


@dataclass(frozen=True)
class Operand:
    value: Value
    element: str
    subscripts: Sequence[str]


def write_generic(
    writer: Writer,
    inputs: Sequence[Operand],
    outputs: Sequence[Operand],
    body: Callable[[list[Value], list[Value]], Sequence[Value]],
    *,
    rank: int,
    reductions: Collection[int] = (),
    anchored: bool = False,
) -> list[Value]:
    """`body` takes the elements of the inputs and outputs, and gives what to yield."""
    maps = listed(affine_map(rank, operand.subscripts) for operand in (*inputs, *outputs))
    kinds = listed('"reduction"' if dim in reductions else '"parallel"' for dim in range(rank))
    ins, outs = ([operand.value for operand in side] for side in (inputs, outputs))
    results = [writer.fresh(out.type) for out in outs if out.type.startswith("tensor")]
    head = (
        f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}} "
        f"ins({typed(ins)}) outs({typed(outs)})" + f" attrs = {{{ANCHOR}}}" * anchored
    )
    types = listed(result.type for result in results)
    tail = f"-> ({types})" if len(results) > 1 else f"-> {types}" * len(results)
    elements = [writer.fresh(operand.element, "in") for operand in inputs]
    carried = [writer.fresh(operand.element, "out") for operand in outputs]
    with writer.region(head, results, tail):
        writer.line(f"^bb0({listed(f'{each}: {each.type}' for each in elements + carried)}):")
        writer.line(f"linalg.yield {typed(body(elements, carried))}")
    return results
