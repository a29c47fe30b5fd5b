"""Which values of a function may share a buffer once it is bufferized, and when that shows.

It goes by the text alone, and in doubt says that they do.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from itertools import product

from mlir_encodings.ir import MemRefType, Op, TensorType, Value
from mlir_encodings.machine import Machine
from mlir_encodings.run_order import RunOrder
from mlir_encodings.uses import users

_ALLOCATIONS = ("memref.alloc", "memref.alloca", "memref.realloc")
_VIEWS = (
    "bufferization.to_buffer", "bufferization.to_memref", "bufferization.to_tensor", "tensor.cast",
    "tensor.collapse_shape", "tensor.expand_shape", "tensor.extract_slice", "tensor.reshape",
)  # fmt: skip
_CONTROL = ("affine.for", "affine.if", "arith.select", "cf.", "func.call", "memref.alloca_", "scf.")
_FREES = ("bufferization.dealloc", "memref.dealloc")
_IGNORE_CONTENTS = (
    "affine.prefetch", "memref.dim", "memref.extract_aligned_pointer_as_index", "memref.prefetch",
    "memref.rank", "tensor.dim", "tensor.rank",
)  # fmt: skip
_ONLY_READ = (
    *_IGNORE_CONTENTS, "affine.load", "affine.vector_load", "affine.yield", "func.return",
    "memref.load", "vector.expandload", "vector.gather", "vector.load", "vector.maskedload",
    "vector.transfer_read",
)  # fmt: skip
_OUTSIDE = ("func.call", "test.")
_CLONE = "bufferization.clone"
_GLOBAL = "memref.get_global"
_MATERIALIZE = "bufferization.materialize_in_destination"
_INTO_SECOND_OPERAND = (
    _MATERIALIZE, "linalg.pack", "linalg.unpack", "memref.copy", "tensor.insert_slice",
)  # fmt: skip


def _of_kind(values: Sequence[Value], *kinds: type) -> list[Value]:
    return [value for value in values if isinstance(value.type, kinds)]


def _passed_on(op: Op) -> Iterator[tuple[Value, Value]]:
    """Pairs of which `op` may give the second the buffer of the first, without writing to it."""
    if op.name in _VIEWS:
        yield op.operands[0], op.results[0]
    elif op.name not in _ALLOCATIONS:
        yield from product(_of_kind(op.operands, MemRefType), _of_kind(op.results, MemRefType))
    if op.name.startswith(_CONTROL):
        inner = [block for region in op.regions for block in region if block.ops]
        given = [*op.operands, *(value for block in inner for value in block.ops[-1].operands)]
        named = [*op.results, *(value for x in (*inner, *op.successors) for value in x.arguments)]
        pairs = product(_of_kind(given, TensorType, MemRefType), named)
        yield from ((old, new) for old, new in pairs if old.type == new.type)


def _destinations(op: Op) -> Sequence[Value]:
    """The memrefs that `op` may write or free, and the tensors that it may update in place."""
    if op.name in _INTO_SECOND_OPERAND:
        return op.operands[1:2]
    if op.name.startswith("linalg."):
        count = len(op.operands) // 2 if op.name == "linalg.reduce" else 1
        count = op.integers("operandSegmentSizes", [count])[-1]
        return op.operands[len(op.operands) - count :]
    if op.name in _ONLY_READ or op.name in _VIEWS:
        return ()
    if op.name == "func.call" or not (op.name.startswith(_CONTROL) or any(_passed_on(op))):
        memrefs = _of_kind(op.operands, MemRefType)
    else:
        memrefs = []
    updates = op.name == "func.call" or _of_kind(op.results, TensorType)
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
        self._calls = [op for op in function.walk() if op.name.startswith(_OUTSIDE)]
        self._makers = {value: op for op in function.walk() for value in op.results}
        self._sources: dict[Value, list[Value]] = defaultdict(list)
        self._heirs: dict[Value, list[Value]] = defaultdict(list)
        self._differs: dict[Op, bool] = {}
        globals = [op for op in function.walk() if op.name == _GLOBAL]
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
        return {op for op in ops if op.name not in (*_FREES, *_IGNORE_CONTENTS)}

    def _renewal(self, values: set[Value]) -> Op | None:
        """The op whose every run gives all of `values` a new meaning, if there is one."""
        if not values <= self._makers.keys():
            return None
        makers = {self._makers[value] for value in values}
        first = [op for op in makers if values.isdisjoint(op.operands)]
        return first[0] if len(first) == 1 and first[0].name != _GLOBAL else None

    def _outlive_the_call(self, values: set[Value]) -> bool:
        return not values.isdisjoint(self._arguments) or self._is_made_by(_GLOBAL, values)

    def _is_made_by(self, name: str | tuple[str, ...], values: set[Value]) -> bool:
        return any(self._makers[x].name.startswith(name) for x in values if x in self._makers)

    def _distant_writers(self, values: set[Value]) -> list[Op]:
        """The calls, if they can reach one of the buffers without being handed it."""
        memrefs = set(_of_kind(list(values), MemRefType))
        handed = any(not memrefs.isdisjoint(call.operands) for call in self._calls)
        outside = self._outlive_the_call(memrefs) or self._is_made_by(_OUTSIDE, memrefs)
        return self._calls if handed or outside else []

    def is_written_in_place(self, op: Op) -> bool:
        """Whether bufferization may put some op's result in the operand of this `to_tensor`."""
        views = self._derived(set(op.results), False) if op.attributes.get("writable") else ()
        return any(self._writers(view, True) for view in _of_kind(list(views), TensorType))

    def has_rival(self, op: Op) -> bool:
        """Whether another op of its kind may be given an alias of its operand."""
        aliases = self._derived(self._origins(op.operands[0]), False)
        return any(x.name == op.name and x is not op for x in self._readers(aliases))

    def lenders(self, tensor: Value) -> list[Value]:
        """The arguments and constants whose buffer `tensor` may be in."""
        given = _of_kind(self._function.regions[0][0].arguments, TensorType)
        constants = [x for x, op in self._makers.items() if op.name == "arith.constant"]
        origins = self._origins(tensor)
        return [value for value in (*given, *constants) if value in origins]

    def is_only_a_view(self, tensor: Value) -> bool:
        """Whether `tensor` certainly has no buffer but that of one of its `lenders`."""
        makers = [self._makers[x] for x in self._origins(tensor) if x in self._makers]
        plain = all(op.name in _VIEWS or op.name == "arith.constant" for op in makers)
        return plain and not self._is_called

    def is_written(self, memref: Value) -> bool:
        writers = [op for x in self._derived({memref}, False) for op in self._writers(x, False)]
        return any(op.name not in _FREES and not op.name.startswith(_OUTSIDE) for op in writers)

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
            return any(reader.name == "func.return" for reader in self._readers(values))

        def is_callers(values: set[Value]) -> bool:
            return self._outlive_the_call(values) or is_returned(values)

        if self._is_called and is_callers(old) and is_callers(new):
            return is_callers(set(_of_kind([*old, *new], MemRefType)))
        return is_returned(new) and self._is_made_by("memref.alloca", old)

    def _shows(self, op: Op, changed: set[Value], read: set[Value], in_place: bool) -> bool:
        def puts_back(other: Op) -> bool:
            return other.name == _MATERIALIZE and other.operands[1] is op.operands[0]

        def matters(writer: Op) -> bool:
            """A clone is there to be freed on its own, and a tensor that is put back is equal."""
            frees_clone = op.name == _CLONE and writer.name in _FREES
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


def sharing_in(m: Machine) -> Sharing:
    """That of the running function."""
    return _sharing(m.calls[-1], m.rules.may_alias, len(m.calls) > 1)
