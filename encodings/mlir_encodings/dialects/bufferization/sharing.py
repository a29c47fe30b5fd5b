"""Which values of a function may share a buffer once it is bufferized, and when that shows.

It goes by the text alone, and in doubt says that they do.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from itertools import product

from mlir_encodings.dialects.shared.pointers import POINTER
from mlir_encodings.ir import MemRefType, Op, TensorType, Value
from mlir_encodings.ir.run_order import RunOrder
from mlir_encodings.ir.traits import (
    Accesses,
    Allocates,
    Call,
    CallsOut,
    Destinations,
    Forwards,
    Frees,
    GetsGlobal,
    Returns,
    Terminator,
    View,
)
from mlir_encodings.ir.uses import users
from mlir_encodings.machine import Machine

_CLONE = "bufferization.clone"
_TO_TENSOR = "bufferization.to_tensor"
_MATERIALIZE = "bufferization.materialize_in_destination"


def _is_tensor_view(op: Op) -> bool:
    return op.has(View) and bool(_of_kind((*op.operands, *op.results), TensorType))


def _goes_outside(op: Op) -> bool:
    return op.has(Call) or op.has(CallsOut)


def _reads(op: Op) -> bool:
    return not (op.has(Frees) or op.trait(Accesses) == Accesses() or op.name == POINTER)


def _of_kind(values: Sequence[Value], *kinds: type) -> list[Value]:
    return [value for value in values if isinstance(value.type, kinds)]


def _passed_on(op: Op) -> Iterator[tuple[Value, Value]]:
    """Pairs of which `op` may give the second the buffer of the first, without writing to it."""
    if _is_tensor_view(op):
        yield op.operands[0], op.results[0]
    elif not op.has(Allocates):
        yield from product(_of_kind(op.operands, MemRefType), _of_kind(op.results, MemRefType))
    if (access := op.trait(Accesses)) and access.stored is not None:
        stored = _of_kind(op.operands[access.stored :][:1], MemRefType)
        yield from product(stored, _of_kind(op.operands[access.stored + 1 :], MemRefType))
    if op.has(Forwards):
        inner = [block for region in op.regions for block in region if block.ops]
        given = [*op.operands, *(value for block in inner for value in block.ops[-1].operands)]
        named = [*op.results, *(value for x in (*inner, *op.successors) for value in x.arguments)]
        pairs = product(_of_kind(given, TensorType, MemRefType), named)
        yield from ((old, new) for old, new in pairs if old.type == new.type)


def _destinations(op: Op) -> Sequence[Value]:
    """The memrefs that `op` may write or free, and the tensors that it may update in place."""
    access = op.trait(Accesses)
    if op.has(View) or op.has(Terminator) or op.name == POINTER or (access and not access.writes):
        return ()
    if destinations := op.trait(Destinations):
        return destinations.of(op)
    hands_on = not op.has(Call) and (op.has(Forwards) or any(_passed_on(op)))
    memrefs = [] if hands_on else _of_kind(op.operands, MemRefType)
    updates = op.has(Call) or _of_kind(op.results, TensorType)
    return memrefs + (_of_kind(op.operands, TensorType) if updates else [])


def _closure(values: set[Value], step: Callable[[Value], Iterable[Value]]) -> set[Value]:
    found, pending = set(values), list(values)
    while pending:
        others = set(step(pending.pop())) - found
        found |= others
        pending += others
    return found


class Sharing:
    def __init__(self, function: Op, may_alias: bool, is_called: bool) -> None:
        """A function that `is_called` by another shares with it all that it takes and gives."""
        self._function, self._is_called = function, is_called
        kinds = (MemRefType, TensorType) if is_called else (MemRefType,)
        self._arguments = _of_kind(function.regions[0][0].arguments, *kinds)
        self._calls = [op for op in function.walk() if _goes_outside(op)]
        self._makers = {value: op for op in function.walk() for value in op.results}
        self._sources: dict[Value, list[Value]] = defaultdict(list)
        self._heirs: dict[Value, list[Value]] = defaultdict(list)
        self._differs: dict[Op, bool] = {}
        globals = [op for op in function.walk() if op.has(GetsGlobal)]
        first = {op.attributes.get("name"): op.results[0] for op in globals}
        pairs = [(first[op.attributes.get("name")], op.results[0]) for op in globals]
        if may_alias or is_called:
            memrefs = _of_kind(self._arguments, MemRefType)
            memrefs += [op.results[0] for op in globals] if memrefs else []
            pairs += [(memrefs[0], other) for other in memrefs[1:]]
        outside = [*_of_kind(self._arguments, MemRefType), *first.values()]
        for result in _of_kind([value for op in self._calls for value in op.results], MemRefType):
            pairs += [(other, result) for other in outside]
            outside.append(result)
        for old, new in (*pairs, *(pair for op in function.walk() for pair in _passed_on(op))):
            self._sources[new].append(old)
            self._heirs[old].append(new)

    @cached_property
    def _order(self) -> RunOrder:
        return RunOrder(self._function)

    def _origins(self, value: Value) -> set[Value]:
        return _closure({value}, self._sources.__getitem__)

    def _derived(self, values: set[Value], in_place: bool, apart: Op | None = None) -> set[Value]:
        """With `in_place`, also the results of the tensor ops that may update one of them."""

        def step(value: Value) -> list[Value]:
            heirs = [x for x in self._heirs[value] if apart is None or x not in apart.results]
            updates = self._writers(value, True) if in_place else []
            return heirs + [x for op in updates for x in _of_kind(op.results, TensorType)]

        return _closure(values, step)

    def _writers(self, value: Value, in_place: bool) -> list[Op]:
        if not in_place and isinstance(value.type, TensorType):
            return []
        return [op for op in users(self._function, value) if value in _destinations(op)]

    def _readers(self, values: set[Value]) -> set[Op]:
        ops = {op for value in values for op in users(self._function, value)}
        return set(filter(_reads, ops))

    def _renewal(self, values: set[Value]) -> Op | None:
        """The op whose every run gives all of `values` a new meaning, if there is one."""
        if not values <= self._makers.keys():
            return None
        makers = {self._makers[value] for value in values}
        first = [op for op in makers if values.isdisjoint(op.operands)]
        return first[0] if len(first) == 1 and not first[0].has(GetsGlobal) else None

    def _outlive_the_call(self, values: set[Value]) -> bool:
        is_global = any(op.has(GetsGlobal) for op in self._makers_of(values))
        return is_global or not values.isdisjoint(self._arguments)

    def _makers_of(self, values: set[Value]) -> list[Op]:
        return [self._makers[value] for value in values if value in self._makers]

    def _distant_writers(self, values: set[Value]) -> list[Op]:
        """The calls, if they can reach one of the buffers without being handed it."""
        memrefs = set(_of_kind(list(values), MemRefType))
        handed = any(not memrefs.isdisjoint(call.operands) for call in self._calls)
        outside = self._outlive_the_call(memrefs) or any(
            map(_goes_outside, self._makers_of(memrefs))
        )
        return self._calls if handed or outside else []

    def is_written_in_place(self, op: Op) -> bool:
        """Whether bufferization may put some op's result in the operand of this `to_tensor`."""
        views = self._derived(set(op.results), False) if op.attributes.get("writable") else ()
        return any(self._writers(view, True) for view in _of_kind(list(views), TensorType))

    def has_rival(self, op: Op) -> bool:
        """Whether it is `restrict`, and another op may tie a tensor to an alias of its memref."""
        if op.name not in (_TO_TENSOR, _MATERIALIZE) or not op.attributes.get("restrict"):
            return False
        aliases = self._derived(self._origins(op.operands[-1]), False)
        others = [x for x in self._readers(aliases) if x is not op]
        restricted = [
            x for x in others if x.attributes.get("restrict") and x.operands[-1] in aliases
        ]
        return bool(restricted) or any(x.name == op.name == _TO_TENSOR for x in others)

    def lenders(self, tensor: Value) -> list[Value]:
        """The arguments and constants whose buffer `tensor` may be in."""
        given = _of_kind(self._function.regions[0][0].arguments, TensorType)
        constants = [x for x, op in self._makers.items() if op.name == "arith.constant"]
        origins = self._origins(tensor)
        return [value for value in (*given, *constants) if value in origins]

    def is_only_a_view(self, tensor: Value) -> bool:
        """Whether `tensor` certainly has no buffer but that of one of its `lenders`."""
        makers = self._makers_of(self._origins(tensor))
        plain = all(_is_tensor_view(op) or op.name == "arith.constant" for op in makers)
        return plain and not self._is_called

    def is_written(self, memref: Value) -> bool:
        writers = [op for x in self._derived({memref}, False) for op in self._writers(x, False)]
        return any(not op.has(Frees) and not _goes_outside(op) for op in writers)

    def is_used_after(self, op: Op, tensor: Value) -> bool:
        values = self._derived(self._origins(tensor), in_place=True)
        return not self._order.after([op], self._renewal(values)).isdisjoint(self._readers(values))

    def copy_differs_from_alias(self, op: Op) -> bool:
        """Whether the operand or the result of `op` may change while the other is still read."""
        if op not in self._differs:
            in_place = bool(op.attributes.get("writable"))
            old = self._derived(self._origins(op.operands[0]), False, apart=op)
            new = self._derived(set(op.results), in_place)
            directions = (old, new, False), (new, old, in_place)
            shows = any(self._shows(op, *each) for each in directions)
            self._differs[op] = shows or (op.name != _CLONE and self._is_left_exposed(old, new))
        return self._differs[op]

    def _is_left_exposed(self, old: set[Value], new: set[Value]) -> bool:
        """Whether a caller gets both sides, of which it can change one, or one that is dead."""

        def is_returned(values: set[Value]) -> bool:
            return any(reader.has(Returns) for reader in self._readers(values))

        def is_callers(values: set[Value]) -> bool:
            return self._outlive_the_call(values) or is_returned(values)

        if self._is_called and is_callers(old) and is_callers(new):
            return is_callers(set(_of_kind([*old, *new], MemRefType)))
        return is_returned(new) and any(
            op.name.startswith("memref.alloca") for op in self._makers_of(old)
        )

    def _shows(self, op: Op, changed: set[Value], read: set[Value], in_place: bool) -> bool:
        def puts_back(other: Op) -> bool:
            return other.name == _MATERIALIZE and other.operands[1] is op.operands[0]

        def matters(writer: Op) -> bool:
            """A clone is there to be freed on its own, and a tensor that is put back is equal."""
            frees_clone = op.name == _CLONE and writer.has(Frees)
            return not frees_clone and not (puts_back(writer) and writer.operands[0] in read)

        later = cache(lambda renewal: self._order.after([op], renewal))
        writers = [
            writer
            for value in changed
            for writer in self._writers(value, in_place)
            if matters(writer) and writer in later(self._renewal(self._origins(value)))
        ]
        writers += [call for call in self._distant_writers(changed) if call in later(None)]
        if not writers:
            return False
        # What the caller sees of a buffer that was lent to a tensor is modelled as poison.
        if not in_place and self._outlive_the_call(read):
            return True
        readers = {each for each in self._readers(read) if not (in_place and puts_back(each))}
        if any(writer.name == _MATERIALIZE and writer in readers for writer in writers):
            return True
        return not readers.isdisjoint(self._order.after(writers, self._renewal(read)))


_sharing = lru_cache(maxsize=16)(Sharing)


def sharing_in(m: Machine, function: Op | None = None) -> Sharing:
    """By default, that of the running function."""
    return _sharing(function or m.calls[-1], m.semantics.may_alias, len(m.calls) > 1)
