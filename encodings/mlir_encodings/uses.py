"""Which ops use a value."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from mlir_encodings.ir import Op, Value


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
