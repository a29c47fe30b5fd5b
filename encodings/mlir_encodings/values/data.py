"""The kinds of run-time value, and choosing between two of one kind."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import field, replace
from enum import Enum, auto
from typing import Any, TypeVar, cast

from mlir_encodings.errors import Malformed, Unsupported
from mlir_encodings.ir import I1, INDEX, ComplexType, FloatType, IntegerType, ScalarType
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.terms import (
    FALSE,
    INT,
    TRUE,
    ZERO,
    Term,
    any_of,
    complexes,
    elements,
    floats,
    ite,
    lift,
    maximum,
    minimum,
    total,
    wrap,
)
from mlir_encodings.values.windows import Index, Window, linearize, same_index, whole


class Scalar:
    """A value and its poison. An integer's `value` is always its reading as signed."""

    __slots__ = ("_element", "origin", "poison", "type", "value")

    def __init__(self, type: ScalarType, value: Term, poison: Term = FALSE) -> None:
        self.type, self.value, self.poison = type, value, poison
        self.origin: Any = None
        """Where a replay saw this value come from."""
        self._element: Term | None = None

    @staticmethod
    def of(element: Term) -> Scalar:
        type = elements.type_of(element)
        scalar = Scalar(type, elements.value_of(element), elements.poison_of(element))
        scalar._element = element
        return scalar

    @staticmethod
    def wrapping(type: ScalarType, exact: Term | int, poison: Term = FALSE) -> Scalar:
        """The low bits of the mathematical integer `exact`."""
        if not isinstance(type, IntegerType):
            raise Malformed(f"expected an integer type, not {type}")
        bits = wrap(lift(exact), type.width)
        if isinstance(type, ComplexType):
            bits = complexes.joined(*complexes.parts(bits, type))
        return Scalar(type, bits, poison)

    @staticmethod
    def complex(real: Scalar, imaginary: Scalar) -> Scalar:
        if not isinstance(real.type, FloatType) or imaginary.type != real.type:
            raise Malformed(f"expected two floats alike, not {real.type} and {imaginary.type}")
        value = complexes.joined(real.value, imaginary.value)
        return Scalar(ComplexType.of(real.type), value, real.poison | imaginary.poison)

    @staticmethod
    def index(exact: Term | int, poison: Term = FALSE) -> Scalar:
        return Scalar.wrapping(INDEX, exact, poison)

    @staticmethod
    def boolean(condition: Term, poison: Term = FALSE) -> Scalar:
        return Scalar(I1, ite(condition, -1, 0), poison)

    @staticmethod
    def constant(type: ScalarType, value: int | float) -> Scalar:
        if isinstance(type, FloatType):
            return Scalar(type, floats.floating(type, value))
        return Scalar.wrapping(type, int(value))

    @staticmethod
    def poisoned(type: ScalarType) -> Scalar:
        return Scalar(type, Scalar.constant(type, 0).value, TRUE)

    @property
    def element(self) -> Term:
        """Value and poison as one term."""
        if self._element is None:
            self._element = elements.pack(self.type, self.value, self.poison)
        return self._element

    @property
    def is_accumulator(self) -> bool:
        return self._element is not None and self._element.kind == "state"

    @property
    def width(self) -> int:
        return self.type.width

    @property
    def signed(self) -> Term:
        if self.value.sort is not INT:
            raise Malformed(f"expected an integer, not {self.type}")
        return self.value

    @property
    def unsigned(self) -> Term:
        return wrap(self.signed, self.width, signed=False)

    @property
    def parts(self) -> list[Scalar]:
        """The real part and the imaginary one."""
        if not isinstance(self.type, ComplexType):
            raise Malformed(f"expected a complex number, not {self.type}")
        values = complexes.parts(self.value, self.type)
        return [Scalar(self.type.part, value, self.poison) for value in values]

    @property
    def truth(self) -> Term:
        return self.signed.ne(0)


class AnyBound(Scalar):
    """A source's integer for which the target may show any that is greater, or any that is less."""

    __slots__ = ("is_upper",)

    def __init__(self, tightest: Scalar, is_upper: bool) -> None:
        super().__init__(tightest.type, tightest.value, tightest.poison)
        self.is_upper = is_upper

    def allows(self, other: Scalar) -> Term:
        beyond = other.signed >= self.signed if self.is_upper else other.signed <= self.signed
        return self.poison | (~other.poison & beyond)


class Tensor:
    """A shape, and a function from index to scalar. Vectors are tensors too.

    The function may be called late, often, and outside the shape, where its result is ignored.
    So it must only rearrange values: ops that compute go through `Machine.tabulate`.
    """

    __slots__ = ("_base", "_cells", "_function", "element_type", "poison", "shape")

    def __init__(
        self, shape: Sequence[Term], element_type: ScalarType, function: Callable[[Index], Scalar]
    ) -> None:
        self.shape, self.element_type, self._function = tuple(shape), element_type, function
        self._cells: dict[Index, Scalar] = {}
        self._base: Tensor | None = None
        self.poison = FALSE
        """When its dynamic sizes are poison, since a poison condition picked it."""

    @staticmethod
    def splat(shape: Sequence[Term], value: Scalar) -> Tensor:
        return Tensor(shape, value.type, lambda _: value)

    @staticmethod
    def listing(shape: Sequence[Term], type: ScalarType, cells: dict[Index, Scalar]) -> Tensor:
        """The tensor whose elements are all listed, under literal indices."""
        return Tensor.splat(shape, next(iter(cells.values()), Scalar.poisoned(type))).patched(cells)

    @property
    def rank(self) -> int:
        return len(self.shape)

    def at(self, index: Sequence[Term]) -> Scalar:
        index = tuple(index)
        found = self._cells.get(index)
        if found is not None:
            return found
        if len(index) != len(self.shape):
            raise Malformed(f"{len(index)} indices for rank {len(self.shape)}")
        if self._base is None:
            found = self._cells[index] = self._function(index)
            return found
        found = self._base.at(index)
        if any(part.kind != "int" for part in index):
            for position, cell in self._cells.items():
                found = choose(same_index(index, position), cell, found)
        return found

    def patched(self, cells: dict[Index, Scalar]) -> Tensor:
        """A copy with new elements at some literal indices."""
        copy = Tensor(self.shape, self.element_type, self._function)
        copy._base = self._base or self
        copy._cells = cells if self._base is None else self._cells | cells
        return copy

    def changes_since(self, original: Tensor) -> list[Index] | None:
        """Literal indices outside which this tensor is `original`. None if that is not known."""
        if self is original:
            return []
        return list(self._cells) if self._base is (original._base or original) else None

    def with_shape(self, shape: Sequence[Term]) -> Tensor:
        """The same elements, under a shape that the caller has required to be equal."""
        return self if tuple(shape) == self.shape else Tensor(shape, self.element_type, self.at)

    def through(self, window: Window) -> Tensor:
        return Tensor(window.shape, self.element_type, lambda point: self.at(window.forward(point)))


class Origin(Enum):
    """Where a buffer comes from, which decides who owns it and what may overlap it."""

    FRESH = auto()
    ARGUMENT = auto()
    GLOBAL = auto()
    HIDDEN_GLOBAL = auto()
    """One that only the module's own functions can reach."""
    RETURNED = auto()
    """By a function without a body."""
    BORROWED = auto()
    """It holds a tensor that the function was given, and is the caller's."""
    COPY_OR_ALIAS = auto()
    """It is modelled as a copy of something, which lowering may make an alias."""


@dataclass(eq=False)
class Buffer:
    """One allocation. Its current contents are in the machine's heap."""

    name: str
    initial: Tensor
    observed: Callable[[Index], Term] | None = None
    """Which elements the caller sees afterwards. None for a buffer that is private to the run."""
    writable: bool = True
    freeable: bool = False
    depth: int = 0
    """How many summarised loops were open when it was allocated."""
    alignment: int = 1
    """In bytes, as far as the program itself has asked for one."""
    iteration: Index = ()
    """Where those loops were. Each of their iterations has a buffer of its own."""
    is_poison: bool = False
    """Whether it only stands for what a poison memref points at."""
    origin: Origin = field(default=Origin.FRESH, kw_only=True)
    known_as: str | None = field(default=None, kw_only=True)
    """Its name in both programs, once code outside can have its address."""
    is_lent: bool = field(default=False, kw_only=True)
    """Whether it belongs to a tensor, rather than to the op that gave it."""
    is_spaced: Term = field(default=TRUE, kw_only=True)
    """When its elements are known to lie apart, as the model has them."""
    is_private: bool = field(default=False, kw_only=True)
    """Whether it is a global that each program may give its own initial value."""
    is_exposed: bool = field(default=False, kw_only=True)
    """Whether it is a constant whose address code outside can have."""
    allocator: str = field(default="", kw_only=True)
    """The op that made it, if it is not from the host's heap and so is freed in another way."""
    byte_count: Term | None = field(default=None, kw_only=True)
    """How many bytes were asked for, once a pointer into them goes out."""
    is_distinct: bool = field(default=False, kw_only=True)
    """Whether it is promised to overlap nothing that was there before, as by `llvm.noalias`."""
    is_all_there_is: bool = field(default=False, kw_only=True)
    """Whether it is a whole allocation in one axis. A view may leave it, and an access is UB."""

    @property
    def whole(self) -> Window:
        return whole(self.initial.shape)


@dataclass(frozen=True)
class Place:
    """Where a memref points, whenever `guard` holds."""

    buffer: Buffer
    window: Window
    guard: Term = TRUE
    base: MemRef | None = None
    """The allocation or argument that this is a view of. None if it is that itself."""
    is_part: bool = False
    """Whether a subview led here, which bars freeing the buffer through it."""
    is_only_address: bool = False
    """Whether it is never accessed, and its window need not agree with its offset and strides."""


@dataclass(frozen=True, eq=False)
class MemRef:
    """A view of a buffer.

    Accesses go through the window and never through addresses, which keeps them linear when
    shapes are dynamic. `offset` and `strides` are what the descriptor would report.
    """

    shape: Index
    element_type: ScalarType
    places: tuple[Place, ...]
    offset: Term
    strides: Index

    @property
    def rank(self) -> int:
        return len(self.shape)

    @property
    def poison(self) -> Term:
        """When it points at nothing."""
        return any_of(place.guard for place in self.places if place.buffer.is_poison)

    @property
    def is_only_address(self) -> Term:
        return any_of(place.guard for place in self.places if place.is_only_address)

    @property
    def span(self) -> tuple[Term, Term]:
        """How far from the base pointer its elements start, and where they end."""
        reaches = [(n - 1) * step for n, step in zip(self.shape, self.strides, strict=True)]
        low, high = (total(pick(reach, 0) for reach in reaches) for pick in (minimum, maximum))
        is_empty = any_of(size <= 0 for size in self.shape)
        return self.offset + low, self.offset + ite(is_empty, low, high + 1)

    def through(self, window: Window, offset: Term, strides: Sequence[Term]) -> MemRef:
        places = tuple(
            replace(place, window=window.inside(place.window), base=self.base_at(place))
            for place in self.places
        )
        return MemRef(window.shape, self.element_type, places, offset, tuple(strides))

    def start_at(self, place: Place) -> Term:
        """Its offset from the base pointer of the buffer, which a `memref.view` does not share."""
        [base] = self.base_at(place).places
        if not base.is_part:
            return self.offset
        index = base.window.forward((ZERO,) * len(base.window.shape))
        return self.offset + linearize(index, place.buffer.initial.shape)

    def base_at(self, place: Place) -> MemRef:
        """The allocation or argument behind one of the places, with its own layout."""
        return place.base or replace(self, places=(replace(place, guard=TRUE),))


class Opaque(ABC):
    """A value of a type that a dialect defines."""

    @abstractmethod
    def chosen(self, condition: Term, otherwise: Opaque) -> Opaque:
        """This value where `condition` holds, else `otherwise`."""


Data = Scalar | Tensor | MemRef | Opaque
D = TypeVar("D", bound=Data)


def _choose_each(condition: Term, first: Sequence[Term], second: Sequence[Term]) -> Index:
    return tuple(ite(condition, a, b) for a, b in zip(first, second, strict=True))


def choose(condition: Term, then: D, otherwise: D) -> D:
    """`then` where `condition` holds, else `otherwise`."""
    if condition is TRUE or then is otherwise:
        return then
    if condition is FALSE:
        return otherwise
    return cast(D, _merged(condition, then, otherwise))


def _merged(condition: Term, then: Data, otherwise: Data) -> Data:
    if isinstance(then, Scalar) and isinstance(otherwise, Scalar):
        return Scalar.of(ite(condition, then.element, otherwise.element))
    if isinstance(then, Tensor) and isinstance(otherwise, Tensor):
        shape = _choose_each(condition, then.shape, otherwise.shape)
        merged = Tensor(
            shape, then.element_type, lambda at: choose(condition, then.at(at), otherwise.at(at))
        )
        merged.poison = ite(condition, then.poison, otherwise.poison)
        return merged
    if isinstance(then, MemRef) and isinstance(otherwise, MemRef):
        places = [replace(place, guard=place.guard & condition) for place in then.places]
        places += [replace(place, guard=place.guard & ~condition) for place in otherwise.places]
        return MemRef(
            _choose_each(condition, then.shape, otherwise.shape),
            then.element_type,
            tuple(place for place in places if place.guard is not FALSE),
            ite(condition, then.offset, otherwise.offset),
            _choose_each(condition, then.strides, otherwise.strides),
        )
    if isinstance(then, Opaque) and isinstance(otherwise, Opaque):
        return then.chosen(condition, otherwise)
    raise Unsupported("a choice between values of different kinds is not supported")
