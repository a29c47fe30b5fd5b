"""Asynchronous ops, where their tokens leave them no other order than that of the text."""

from dataclasses import replace

from mlir_encodings.ir import Block, Op, Value
from mlir_encodings.ir.rewriting import with_attributes
from mlir_encodings.ir.traits import Pure, Queued, View
from mlir_encodings.ir.uses import users

_WAIT = "gpu.wait"


def _is_token(value: Value) -> bool:
    return str(value.type) == "!gpu.async.token"


def _is_serial(function: Op, block: Block) -> bool:
    """Whether each op waits for the one before, and the host is idle until the last is done."""
    after: dict[Value, set[Op]] = {}
    running: set[Op] = set()
    for op in block.ops:
        given, made = ([*filter(_is_token, side)] for side in (op.operands, op.results))
        if not op.has(Queued):
            is_idle = (op.has(Pure) or op.has(View) or op.name == "memref.dim") and not op.regions
            if given or made or (running and not is_idle):
                return False
            continue
        if not all(token in after for token in given):
            return False
        awaited = {earlier for token in given for earlier in after[token]}
        if op.name != _WAIT and not running <= awaited:
            return False
        if made:
            running |= {op} if op.name != _WAIT else set()
            after[made[0]] = awaited | {op}
        else:
            running -= awaited
    return not running and all(x in block.ops for token in after for x in users(function, token))


def _without_tokens(op: Op) -> Op:
    operands, results = (
        tuple(x for x in xs if not _is_token(x)) for xs in (op.operands, op.results)
    )
    segments = (0, *op.integers("operandSegmentSizes", ())[1:])
    op = replace(op, operands=operands, results=results)
    return with_attributes(op, {"operandSegmentSizes": segments}) if segments[1:] else op


def synchronous(function: Op) -> dict[Op, list[Op]]:
    """The ops to use in place of those with tokens. The rest have no model."""
    return {
        op: [_without_tokens(op)]
        for parent in function.walk()
        for region in parent.regions
        for block in region
        if (ops := [op for op in block.ops if any(map(_is_token, (*op.operands, *op.results)))])
        if _is_serial(function, block)
        for op in ops
    }
