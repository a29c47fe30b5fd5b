"""The generated programs. All scalars of a pair have one type, and all buffers one size."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

SCALARS = ("x", "y")
ARGUMENTS = ("a", "b")
TENSOR = "t"
PUBLIC = "public"
GUARDED = "guarded"
"""A private global that has a public getter and setter."""
PRIVATE = "private"
"""A private global that only the function under test uses."""
GLOBALS = (PUBLIC, GUARDED, PRIVATE)
DYNAMIC = "n"
"""A trip count from 0 to 3, which an argument gives."""


@dataclass(frozen=True)
class Binary:
    op: str
    left: "Expression"
    right: "Expression"
    flag: str = ""


@dataclass(frozen=True)
class Select:
    """`then` if the low bit of `condition` is set."""

    condition: "Expression"
    then: "Expression"
    otherwise: "Expression"


Expression = Binary | Select | str | int | None
"""A string names a scalar, and None is poison."""


@dataclass(frozen=True)
class Counter:
    """The innermost loop's induction variable, or the last index less that."""

    mirrored: bool = False


Index = Counter | str | int
"""A string names a scalar, which is read as unsigned."""


@dataclass(frozen=True)
class Let:
    name: str
    value: Expression


@dataclass(frozen=True)
class Load:
    name: str
    buffer: str
    index: Index


@dataclass(frozen=True)
class Store:
    value: Expression
    buffer: str
    index: Index


@dataclass(frozen=True)
class Allocate:
    """It is filled at once, so that no contents are unspecified."""

    name: str
    value: Expression


@dataclass(frozen=True)
class Clone:
    name: str
    buffer: str


@dataclass(frozen=True)
class Free:
    buffer: str


@dataclass(frozen=True)
class Pick:
    """Branches to one of two buffers."""

    name: str
    condition: Expression
    buffer: str
    other_buffer: str


@dataclass(frozen=True)
class Either:
    """Two `tensor.parallel_insert_slice` ops of one thread write the same element."""

    name: str
    first: Expression
    second: Expression


@dataclass(frozen=True)
class Accumulator:
    name: str
    initial: Expression
    step: Expression
    """In terms of `acc` and `element`."""


SEQUENTIAL = ("for", "backwards")
STRUCTURED = ("reduce", "generic")
FOLD_KINDS = (*SEQUENTIAL, *STRUCTURED, "tree")
LOOP_KINDS = (*SEQUENTIAL, "parallel", "forall")


@dataclass(frozen=True)
class Fold:
    kind: str
    buffer: str
    count: int | str
    accumulators: tuple[Accumulator, ...]


@dataclass(frozen=True)
class Map:
    """A parallel `linalg.generic`. `value` may use `element`, and `acc` for the old output."""

    buffer: str
    other_buffer: str
    """The input."""
    index: Counter
    value: Expression


@dataclass(frozen=True)
class Loop:
    kind: str
    count: int | str
    body: "Block"


@dataclass(frozen=True)
class If:
    condition: Expression
    body: "Block"


@dataclass(frozen=True)
class Callee:
    """A function without a body. It takes and gives a "scalar", a "buffer" or nothing."""

    name: str
    takes: str = ""
    gives: str = ""
    other_memory: str = "readwrite"
    argument_memory: str = "readwrite"
    is_stateless: bool = False
    will_return: bool = False


@dataclass(frozen=True)
class Call:
    callee: Callee
    name: str = ""
    value: Expression = 0
    buffer: str = ""


Statement = (
    Let | Load | Store | Allocate | Clone | Free | Pick | Either | Fold | Map | Loop | If | Call
)
Block = tuple[Statement, ...]


@dataclass(frozen=True)
class Program:
    body: Block
    results: tuple[Expression, ...] = ()
    buffer: str = ""
    """The memref that it returns, if any."""
    noalias: tuple[str, ...] = ()
    private_initial: int = 0


@dataclass(frozen=True)
class Pair:
    source: Program
    target: Program
    width: int = 2
    size: int = 2
    may_alias: bool = True


def parts(node: object) -> Iterator[Any]:
    """The node and all that it contains, names and numbers included."""
    pending = [node]
    while pending:
        yield (part := pending.pop())
        if isinstance(part, tuple):
            pending += reversed(part)
        elif hasattr(part, "__dict__") and not isinstance(part, Callee):
            pending += reversed(vars(part).values())


def names_in(node: object) -> set[str]:
    return {part for part in parts(node) if isinstance(part, str)}


def as_loop(map: Map, kind: str, size: int) -> Loop:
    body = (
        Load("element", map.other_buffer, map.index),
        Load("acc", map.buffer, Counter()),
        Store(map.value, map.buffer, Counter()),
    )
    return Loop(kind, size, body)
