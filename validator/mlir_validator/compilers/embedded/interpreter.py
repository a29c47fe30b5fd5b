"""Carrying out a schedule on a module: each step turns a handle to ops into new handles."""

from collections.abc import Callable, Mapping

from xdsl.dialects.builtin import DenseArrayBase, ModuleOp, i64
from xdsl.ir import Operation
from xdsl.utils.exceptions import PassFailedException

from mlir_encodings.errors import InvalidInput
from mlir_validator.compilers.embedded.schedule import (
    MATCH,
    SPLIT_HANDLE,
    TILE,
    TILE_REDUCTION,
    Schedule,
    Step,
)
from mlir_validator.compilers.embedded.structured import Structured, name_of
from mlir_validator.compilers.embedded.tile_reduction import tile_reduction
from mlir_validator.compilers.embedded.tiling import tile

Handles = list[list[Operation]]
Rewrite = Callable[[Step, Operation], Handles]
"""Applies a step to one op, and gives what it adds to each of the step's results."""

_LOOPS = {"scf.for", "scf.forall", "scf.parallel", "scf.while", "affine.for", "affine.parallel"}
_TILEABLE = {"linalg.pack", "linalg.softmax", "linalg.unpack", "tensor.pad"}
_NOT_STRUCTURED = {"linalg.index", "linalg.yield", *_TILEABLE}


def tiling_rewrites(overflow_flags: str) -> dict[str, Rewrite]:
    def plain(step: Step, op: Operation) -> Handles:
        tiled, loops = tile(op, step.tile_sizes, step.interchange)
        return [[each] for each in (tiled, *loops)]

    def partial(step: Step, op: Operation) -> Handles:
        made = tile_reduction(op, step.tile_sizes, overflow_flags, step.reduction_dims)
        return [[each] for each in (*made.fills, made.partial, *made.merges, made.loops[0])]

    return {TILE: plain, TILE_REDUCTION: partial}


def marking_rewrites() -> dict[str, Rewrite]:
    """Leave the tiling to xDSL's `test-linalg-tiling` pass, which can do one plain level."""

    def mark(step: Step, op: Operation) -> Handles:
        if step.interchange or "test_tile_sizes" in op.attributes or not Structured.is_xdsls(op):
            raise PassFailedException(
                "xdsl-opt tiles only its own structured ops, once, with no interchange; "
                "use --tool builtin"
            )
        loops = Structured.of(op).tiles(step.tile_sizes)
        op.attributes["test_tile_sizes"] = DenseArrayBase.from_list(i64, step.tile_sizes)
        return [[op], *([] for _ in loops)]

    def refuse(step: Step, op: Operation) -> Handles:
        raise PassFailedException("xdsl-opt has no partial reductions; use --tool builtin")

    return {TILE: mark, TILE_REDUCTION: refuse}


def interpret(schedule: Schedule, module: ModuleOp, rewrites: Mapping[str, Rewrite]) -> None:
    handles: dict[str, list[Operation]] = {schedule.root: [module]}
    for step in schedule.steps:
        try:
            results = _results(step, _targets(step, handles, module), rewrites)
            for ops, demanded in zip(results, step.result_ops, strict=True):
                if wrong := {name_of(op) for op in ops if demanded} - {demanded}:
                    raise PassFailedException(f"a handle to '{demanded}' would hold '{min(wrong)}'")
        except PassFailedException as refusal:
            raise InvalidInput(f"'{step.name}' failed: {refusal}", step.location) from None
        handles.update(zip(step.results, results, strict=False))


def _targets(step: Step, handles: dict[str, list[Operation]], module: ModuleOp) -> list[Operation]:
    shown = step.target.removesuffix("#0")
    if step.target not in handles:
        raise PassFailedException(f"the handle {shown} is not defined")
    if not all(map(module.is_ancestor, handles[step.target])):
        raise PassFailedException(f"an earlier step replaced the op that {shown} refers to")
    return handles[step.target]


def _results(step: Step, targets: list[Operation], rewrites: Mapping[str, Rewrite]) -> Handles:
    if step.name == MATCH:
        if len(targets) != 1:
            raise PassFailedException(f"it searches one op, but its handle holds {len(targets)}")
        found = [op for op in targets[0].walk(region_first=True) if _matches(step, op)]
        return _counted(step, [found])
    results: Handles = [[] for _ in step.result_ops]
    if step.name == SPLIT_HANDLE:
        return _counted(step, [[op] for op in targets]) if targets else results
    for op in targets:
        name = name_of(op)
        try:
            made = rewrites[step.name](step, op)
        except PassFailedException as refusal:
            raise PassFailedException(f"cannot tile '{name}': {refusal}") from None
        for handle, ops in zip(results, _counted(step, made), strict=True):
            handle += ops
    return results


def _counted(step: Step, results: Handles) -> Handles:
    if len(results) != len(step.result_ops):
        raise PassFailedException(f"it gives {len(results)} handles, not {len(step.result_ops)}")
    return results


def _matches(step: Step, op: Operation) -> bool:
    name = name_of(op)
    attributes = op.attributes | op.properties
    return (
        (step.ops is None or name in step.ops)
        and (step.interface is None or _implements(name, step.interface))
        and all(attributes.get(key) == value for key, value in step.attributes.items())
        and (step.result_type is None or list(op.result_types) == [step.result_type])
    )


def _implements(name: str, interface: str) -> bool:
    structured = name.startswith("linalg.") and name not in _NOT_STRUCTURED
    answers = {
        "LinalgOp": structured,
        "TilingInterface": structured or name in _TILEABLE,
        "LoopLikeInterface": name in _LOOPS,
    }
    if interface not in answers:
        raise PassFailedException(f"the interface is one of {', '.join(answers)}")
    return answers[interface]
