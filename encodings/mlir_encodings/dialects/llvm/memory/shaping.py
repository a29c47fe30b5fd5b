"""Choosing an element type and a shape for an allocation of bytes.

Any choice is sound, since each access checks that it fits. One that follows the program's own
strides gives its accesses the plain indices that the prover needs.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from mlir_encodings.dialects.llvm.memory.data_layout import I64, WORD, size_of
from mlir_encodings.dialects.llvm.memory.flow import (
    Carrier,
    Path,
    definitions,
    derived,
    origin_of,
    summands_of,
)
from mlir_encodings.dialects.llvm.memory.offsets import strides_in
from mlir_encodings.dialects.shared.descriptor_types import ALIGNED, SIZES, rank_of
from mlir_encodings.dialects.shared.even_steps import unwrapped
from mlir_encodings.dialects.shared.layouts import guess_index, outermost_first
from mlir_encodings.ir import (
    AggregateType,
    IntegerType,
    MemRefType,
    Op,
    PointerType,
    ScalarType,
    ShapedType,
    Type,
    Value,
)
from mlir_encodings.ir.traits import Accesses, Constant, Converts, Pure
from mlir_encodings.ir.uses import users
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import Machine
from mlir_encodings.terms import ONE, ZERO, Term, integer, product
from mlir_encodings.values import Scalar
from mlir_encodings.values.typing_rules import signless
from mlir_encodings.values.windows import Index

_BYTE = IntegerType(8)
_OFFSETS = "llvm.getelementptr"


def _scalars(type: Type) -> Iterator[Type]:
    if isinstance(type, AggregateType):
        for field in dict.fromkeys(type.fields):
            yield from _scalars(field)
    elif isinstance(type, ShapedType):
        yield from _scalars(type.element)
    else:
        yield signless(type)


def _common(types: Iterable[Type]) -> ScalarType | None:
    kinds = {scalar for type in types for scalar in _scalars(type)}
    if any(isinstance(kind, PointerType) for kind in kinds):
        return WORD
    numbers = [kind for kind in kinds if isinstance(kind, ScalarType)]
    if len(numbers) > 1:
        return IntegerType(8 * min(map(size_of, numbers)))
    return numbers[0] if numbers else None


def _uses(carriers: list[Carrier]) -> Iterator[tuple[Op, Value, Op]]:
    return ((function, x, op) for function, x, path in carriers for op in users(function, x))


def accessed_types(carriers: list[Carrier]) -> Iterator[tuple[Type, Op]]:
    """What is loaded or stored through them."""
    for _, value, op in _uses([each for each in carriers if not each[2]]):
        if (access := op.trait(Accesses)) is None:
            continue
        if access.stored is None:
            yield from ((result.type, op) for result in op.results)
        elif op.operands[access.stored] is not value:
            yield op.operands[access.stored].type, op


def cell_for(carriers: list[Carrier], declared: Type | None = None) -> ScalarType:
    """The element type for a buffer that these point into."""
    results = (x.type for _, _, op in _uses(carriers) for x in op.results)
    viewed = _common(type for type in results if isinstance(type, MemRefType))
    accessed = _common(type for type, _ in accessed_types(carriers))
    stepped = (op.attributes["elem_type"] for _, _, op in _uses(carriers) if op.name == _OFFSETS)
    hinted = _common([declared] if declared else (x for x in stepped if isinstance(x, Type)))
    return viewed or accessed or hinted or _BYTE


@dataclass(frozen=True)
class _Survey:
    cell: ScalarType
    carriers: list[Carrier]
    known: dict[tuple[Value, Path], Value]
    """The values that its size comes from, and which so exist when it is made, by their origins."""
    element: Type | None
    """What its size is counted in."""


@lru_cache(maxsize=1024)
def _survey(module: Op, function: Op, op: Op) -> _Survey:
    known, element = dict[tuple[Value, Path], Value](), op.attributes.get("elem_type")
    for value in (pending := list(op.operands)):  # It grows.
        if (origin := origin_of(function, value)) not in known:
            known[origin], maker = value, definitions(function).get(origin[0])
            if maker is not None and maker.has(Pure) and not origin[1]:
                element = element or maker.attributes.get("elem_type")
                pending += maker.operands
    carriers = derived(module, [(function, op.results[0], ())])
    declared = element if isinstance(element, Type) else None
    return _Survey(cell_for(carriers, declared), carriers, known, declared)


def cell_of_allocation(module: Op, function: Op, op: Op) -> ScalarType:
    return _survey(module, function, op).cell


Evaluate = Callable[[tuple[Value, Path], Op], Term | None]


def _described(survey: _Survey, evaluate: Evaluate) -> Index | None:
    """The sizes in the first whole descriptor that it is put in."""
    for function, value, path in survey.carriers:
        if path == (ALIGNED,) and (rank := rank_of(value.type)) is not None:
            fields = (origin_of(function, value, (SIZES, axis)) for axis in range(rank))
            sizes = [size for field in fields if (size := evaluate(field, function)) is not None]
            if len(sizes) == rank:
                cells = size_of(survey.element or survey.cell) // size_of(survey.cell)
                return (*sizes, *[integer(cells)] * (cells > 1))
    return None


def _strides(survey: _Survey, evaluate: Evaluate) -> Iterator[Term]:
    """The steps, in elements, that offsets into it take."""
    size = size_of(survey.cell)
    for function, value, op in _uses(survey.carriers):
        if op.name != _OFFSETS or value is not op.operands[0]:
            continue
        for index, scale in strides_in(op):
            if not isinstance(index, Value) or scale % size or not scale:
                continue
            for factors in summands_of(function, index):
                given = (evaluate(origin_of(function, x), function) for x in factors[:0:-1])
                yield next((x for x in given if x is not None), ONE) * (scale // size)


def _divided(whole: Term, strides: Iterable[Term]) -> Index:
    """A shape of about `whole` elements, with those of `strides` that divide one another."""
    steps = [step for step in dict.fromkeys(map(unwrapped, strides)) if step.high > 1]
    inner, shape = ONE, list[Term]()
    for axis in reversed(outermost_first([ZERO] * len(steps), steps)):
        [size] = guess_index(steps[axis], [ZERO], [inner])
        if size * inner is steps[axis] and (size.low > 1 or not size.is_literal):
            inner, shape = steps[axis], [size, *shape]
    [count] = guess_index(whole, [ZERO], [inner])
    return (count, *shape) if shape and count is not ZERO else (whole,)


def shaped(m: Machine, size: Term) -> tuple[ScalarType, Index]:
    """For the `size` bytes that the running op allocates."""
    survey = _survey(m.module, m.calls[-1], m.op)

    def evaluate(origin: tuple[Value, Path], function: Op) -> Term | None:
        maker = definitions(function).get(origin[0])
        if maker and maker.has(Converts) and len(maker.operands) == 1 and not origin[1]:
            maker = definitions(function).get(maker.operands[0])
        if maker and maker.has(Constant) and isinstance(n := maker.attributes.get("value"), int):
            return integer(n)
        found = m.values.get(survey.known[origin]) if origin in survey.known else None
        return found.value if isinstance(found, Scalar) and found.type.width <= I64.width else None

    cell, shape = survey.cell, _described(survey, evaluate)
    if shape is not None:
        spare = unwrapped(size) - product(shape) * size_of(cell)
        if not (spare.is_literal and spare.low > 4096) and all(n.high >= 0 for n in shape):
            return cell, shape
    return cell, _divided(size // size_of(cell), _strides(survey, evaluate))
