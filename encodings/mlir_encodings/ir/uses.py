"""Which ops use a value."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from mlir_encodings.ir import Block, Op, Value


@lru_cache(maxsize=16)
def _all_users(function: Op) -> dict[Value, list[Op]]:
    found = defaultdict(list)
    for op in function.walk():
        for operand in op.operands:
            found[operand].append(op)
    return found


def users(function: Op, value: Value) -> Sequence[Op]:
    """The ops of `function` that have `value` as an operand, in the order of the text."""
    return _all_users(function).get(value, ())


@lru_cache(maxsize=16)
def _all_blocks(function: Op) -> dict[Op, Block]:
    regions = (region for each in function.walk() for region in each.regions)
    return {op: block for region in regions for block in region for op in block.ops}


def block_of(function: Op, op: Op) -> Block:
    """The block of `function` that holds `op`."""
    return _all_blocks(function)[op]


def captured(op: Op) -> list[Value]:
    """The values from outside that its regions use."""
    ops = list(op.walk())[1:]
    blocks = (block for each in (op, *ops) for region in each.regions for block in region)
    own = {value for block in blocks for value in block.arguments}
    own.update(result for each in ops for result in each.results)
    return list(dict.fromkeys(x for each in ops for x in each.operands if x not in own))
