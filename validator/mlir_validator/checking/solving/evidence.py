"""What a function's check rests on, kept for `--cross-check` and `--emit-smt`."""

from collections.abc import Callable
from dataclasses import field
from enum import Enum, StrEnum

from mlir_encodings.lazy_dataclasses import dataclass


class Status(Enum):
    """Whether a formula can hold."""

    IMPOSSIBLE = "unsat"
    POSSIBLE = "sat"
    UNKNOWN = "unknown"


class Unasked(StrEnum):
    """A step of a proof that rests on no query, so that no solver can check it again."""

    IDENTITY = "the two programs are the same, op for op"
    COMMON_PARTS = "the code that both programs have was matched op for op"
    ISL = "isl compared the iterations and the dependences of loop nests"
    SWEEP = "NumPy tried every value of a float"
    REALS = "floats were compared by their normal forms as reals"
    CONSTANTS = "Python worked out math functions of constants, or looked into constant tables"


@dataclass(frozen=True)
class Query:
    purpose: str
    script: str
    """Its declarations and assertions."""
    status: Status


@dataclass
class Evidence:
    on_query: Callable[[Query], None] | None = None
    queries: list[Query] = field(default_factory=list)
    """With those of the attempts that failed, since a later one may build on them."""
    unasked: set[Unasked] = field(default_factory=set)

    def add(self, query: Query) -> None:
        self.queries.append(query)
        if self.on_query is not None:
            self.on_query(query)
