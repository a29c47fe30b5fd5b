"""Carrying out a schedule on a module: each step turns a handle to ops into new handles."""

import re
from collections.abc import Callable, Mapping
from itertools import takewhile

from xdsl.dialects.builtin import DenseArrayBase, ModuleOp, i64
from xdsl.ir import Attribute, Operation
from xdsl.utils.exceptions import PassFailedException

from mlir_encodings import ir
from mlir_encodings.errors import Location
from mlir_encodings.ir import Block, Dictionary, Op, Value
from mlir_encodings.ir.traits import Loop, traits_of
from mlir_validator.compilers.embedded.schedule import (
    MATCH,
    SPLIT_HANDLE,
    TILE,
    TILE_REDUCTION,
    YIELD,
)
from mlir_validator.compilers.embedded.structured import Structured, name_of
from mlir_validator.compilers.embedded.tile_reduction import tile_reduction
from mlir_validator.compilers.embedded.tiling import tile
from mlir_validator.syntax.printer import attribute_text
from mlir_validator.syntax.xdsl_bridge.printing import syntax_of

Handles = list[list[Operation]]
Rewrite = Callable[[Op, Operation], Handles]
"""Applies a step to one op, and gives what it adds to each of the step's results."""

_HANDLE = re.compile(r'!transform\.(?:any_op|op<\s*"(.*)"\s*>)')
_TILEABLE = {"linalg.pack", "linalg.softmax", "linalg.unpack", "tensor.pad"}
_NOT_STRUCTURED = {"linalg.index", "linalg.yield", *_TILEABLE}


def tiling_rewrites(overflow_flags: str) -> dict[str, Rewrite]:
    def plain(step: Op, op: Operation) -> Handles:
        tiled, loops = tile(op, step.integers("tile_sizes"), step.integers("interchange", ()))
        return [[each] for each in (tiled, *loops)]

    def partial(step: Op, op: Operation) -> Handles:
        made = tile_reduction(
            op, step.integers("tile_sizes"), overflow_flags, step.integers("reduction_dims", ())
        )
        return [[each] for each in (*made.fills, made.partial, *made.merges, made.loops[0])]

    return {TILE: plain, TILE_REDUCTION: partial}


def marking_rewrites() -> dict[str, Rewrite]:
    """Leave the tiling to xDSL's `test-linalg-tiling` pass, which can do one plain level."""

    def mark(step: Op, op: Operation) -> Handles:
        if (
            step.integers("interchange", ())
            or "test_tile_sizes" in op.attributes
            or not Structured.is_xdsls(op)
        ):
            raise PassFailedException(
                "xdsl-opt tiles only its own structured ops, once, with no interchange; "
                "use --tool builtin"
            )
        loops = Structured.of(op).tiles(step.integers("tile_sizes"))
        op.attributes["test_tile_sizes"] = DenseArrayBase.from_list(
            i64, step.integers("tile_sizes")
        )
        return [[op], *([] for _ in loops)]

    def refuse(step: Op, op: Operation) -> Handles:
        raise PassFailedException("xdsl-opt has no partial reductions; use --tool builtin")

    return {TILE: mark, TILE_REDUCTION: refuse}


def interpret(schedule: Block, module: ModuleOp, rewrites: Mapping[str, Rewrite]) -> None:
    handles: dict[Value, list[Operation]] = {schedule.arguments[0]: [module]}
    for step in takewhile(lambda op: op.name != YIELD, schedule.ops):
        try:
            results = _results(step, _targets(step, handles, module), rewrites)
            for handle, ops in zip(step.results, results, strict=True):
                _check_type(handle, ops)
                handles[handle] = ops
        except PassFailedException as refusal:
            raise step.invalid(f"failed: {refusal}") from None


def _check_type(handle: Value, ops: list[Operation]) -> None:
    if not (found := _HANDLE.fullmatch(str(handle.type))):
        raise PassFailedException("a handle is a '!transform.any_op' or a '!transform.op<...>'")
    if found[1] and (wrong := set(map(name_of, ops)) - {found[1]}):
        raise PassFailedException(f"a handle to '{found[1]}' would hold '{min(wrong)}'")


def _targets(step: Op, handles: dict[Value, list[Operation]], module: ModuleOp) -> list[Operation]:
    if not step.operands or (handle := step.operands[0]) not in handles:
        raise PassFailedException("it needs a handle that an earlier step defines")
    if not all(map(module.is_ancestor, handles[handle])):
        raise PassFailedException(f"an earlier step replaced the op that {handle.name} refers to")
    return handles[handle]


def _results(step: Op, targets: list[Operation], rewrites: Mapping[str, Rewrite]) -> Handles:
    if step.name == MATCH:
        if len(targets) != 1:
            raise PassFailedException(f"it searches one op, but its handle holds {len(targets)}")
        found = [op for op in targets[0].walk(region_first=True) if _matches(step, op)]
        return _counted(step, [found])
    results: Handles = [[] for _ in step.results]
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


def _counted(step: Op, results: Handles) -> Handles:
    if len(results) != len(step.results):
        raise PassFailedException(f"it gives {len(results)} handles, not {len(step.results)}")
    return results


def _matches(step: Op, op: Operation) -> bool:
    name, held, asked = name_of(op), op.attributes | op.properties, step.attributes
    types = [asked.get("filter_result_type")]
    return (
        name in step.array("ops", str, [name])
        and ("interface" not in asked or _implements(name, step.attribute("interface", str)))
        and all(
            key in held and _is_same(held[key], value)
            for key, value in step.attribute("op_attrs", Dictionary, Dictionary(())).entries
        )
        and (not types[0] or [_ours(type) for type in op.result_types] == types)
    )


def _ours(attribute: Attribute) -> ir.Attribute:
    return syntax_of(attribute, lambda _: Location()).attribute()


def _is_same(held: Attribute, asked: ir.Attribute) -> bool:
    """By their texts, since integers of different types are equal in our IR."""
    return attribute_text(_ours(held)) == attribute_text(asked)


def _implements(name: str, interface: str) -> bool:
    structured = name.startswith("linalg.") and name not in _NOT_STRUCTURED
    answers = {
        "LinalgOp": structured,
        "TilingInterface": structured or name in _TILEABLE,
        "LoopLikeInterface": any(isinstance(each, Loop) for each in traits_of(name)),
    }
    if interface not in answers:
        raise PassFailedException(f"the interface is one of {', '.join(answers)}")
    return answers[interface]
