"""The meaning that all structured ops share: a body, run over a box, behind indexing maps."""

from collections.abc import Sequence
from itertools import product
from typing import cast

from mlir_encodings.dialects.linalg.extents import bare_dim, linear_form, loop_extents
from mlir_encodings.dialects.linalg.races import may_choose, parallel_loops, told_apart
from mlir_encodings.dialects.shared.affine_maps import apply_map
from mlir_encodings.dialects.shared.buffers import note_apart
from mlir_encodings.dialects.shared.layouts import has_elements
from mlir_encodings.ir import AffineExpr, AffineMap, Block, MemRefType, Op, Value, VectorType
from mlir_encodings.ir.traits import Pure
from mlir_encodings.machine import Machine, Order, Range
from mlir_encodings.machine.iteration import LoopBody
from mlir_encodings.terms import TRUE, ZERO, Term, all_of
from mlir_encodings.values import Buffer, Data, MemRef, Scalar, Tensor
from mlir_encodings.values.windows import Index, fresh_index, same_index

_READ_ONLY = ("memref.load", "memref.dim", "memref.get_global", "affine.load")
_COMMUTING = (
    "arith.addf", "arith.addi", "arith.andi", "arith.maximumf", "arith.maxnumf", "arith.maxsi",
    "arith.maxui", "arith.minimumf", "arith.minnumf", "arith.minsi", "arith.minui", "arith.mulf",
    "arith.muli", "arith.ori", "arith.xori",
)  # fmt: skip
_PURE_DIALECTS = ("affine", "arith", "index", "linalg", "math", "scf", "tensor", "ub", "vector")


def _has_effects(op: Op) -> bool:
    if op.name in _READ_ONLY or op.name == "cf.assert":
        return False
    touches_memory = any(isinstance(value.type, MemRefType) for value in op.operands + op.results)
    is_pure = op.name.partition(".")[0] in _PURE_DIALECTS and op.name != "vector.print"
    return touches_memory or not (is_pure or op.has(Pure))


def _forms(maps: Sequence[AffineMap]) -> list[list[object]]:
    def form(axis: AffineExpr) -> object:
        parts = linear_form(axis)
        return axis if parts is None else {key: n for key, n in parts.items() if n}

    return [list(map(form, each.results)) for each in maps]


def _loops_of(map: AffineMap) -> list[int] | None:
    """The loop that each axis follows. None unless that reaches every element just so."""
    loops = [loop for loop in [bare_dim(axis) for axis in map.results] if loop is not None]
    return loops if len(set(loops)) == len(map.results) else None


class Structured:
    """One run of a structured op.

    `maps` has one map for each input and each output. `body` takes one scalar for each, unless
    it ignores the outputs and takes only the inputs.
    """

    def __init__(
        self,
        m: Machine,
        inputs: Sequence[Data],
        outputs: Sequence[Data],
        maps: Sequence[AffineMap],
        body: Block,
    ) -> None:
        self.m, self.body, self.maps = m, body, maps
        if any(isinstance(operand.type, VectorType) for operand in m.op.operands):
            raise m.op.unsupported("with a vector operand")
        self.inputs = [data for data in inputs if isinstance(data, Scalar | Tensor | MemRef)]
        self.outputs = [data for data in outputs if isinstance(data, Tensor | MemRef)]
        if len(self.inputs) + len(self.outputs) != len(maps):
            raise m.op.invalid("needs one indexing map for each operand")
        if any(map.symbols or map.dims != maps[0].dims for map in maps):
            raise m.op.invalid("needs indexing maps over the same loops, without symbols")
        cached = m.op.array("linalg.memoized_indexing_maps", AffineMap, maps)
        if _forms(cached) != _forms(maps):
            raise m.op.unsupported("with cached indexing maps that are not its own")
        self.output_maps = maps[len(self.inputs) :]
        self.nested = [op for top in body.ops for op in top.walk()]
        operands = [*self.inputs, *self.outputs]
        shapes = [() if isinstance(data, Scalar) else data.shape for data in operands]
        self.extents = loop_extents(m, maps, shapes) if maps else ()

    def run(self) -> list[Tensor]:
        """Run the op, and give its tensor results."""
        groups: dict[AffineMap, list[int]] = {}
        for position, map in enumerate(self.output_maps):
            groups.setdefault(map, []).append(position)
        slices = self._slices(list(groups.values()))
        tied = sum(self._order_matters(each) for each in groups.values()) > 1
        if not groups or slices is None or tied or any(self._interferences()):
            return self._run_as_loops()
        results: dict[int, Tensor] = {}
        mark = len(self.m.memory.interference.log)
        for positions, ops in zip(groups.values(), slices, strict=True):
            results.update(zip(positions, self._compute(positions, ops), strict=True))
        for position, output in enumerate(self.outputs):
            if isinstance(output, MemRef):
                with self.m.under(has_elements(self.extents)):
                    self.m.memory.write(output, results[position])
        self._note_overlap(mark)
        return [results[at] for at, data in enumerate(self.outputs) if isinstance(data, Tensor)]

    def _order_matters(self, positions: list[int]) -> bool:
        """If it does to two groups of outputs, they cannot each take an order of their own."""
        map, ending = self.output_maps[positions[0]], self.body.ops[-1]
        if len(positions) == len(self.outputs) or len(_loops_of(map) or ()) == map.dims:
            return False
        accumulators = self.body.arguments[len(self.inputs) :]
        uses = [(value, op) for op in self.nested for value in op.operands]
        for position in positions if len(accumulators) == len(ending.operands) else ():
            ops = [op for value, op in uses if value is accumulators[position]]
            combines = len(ops) == 1 and ops[0].name in _COMMUTING
            if not (combines and [ending.operands[position]] == list(ops[0].results)):
                return True
            if [op for value, op in uses if value is ending.operands[position]] != [ending]:
                return True
        return False

    def _note_overlap(self, mark: int) -> None:
        """All was read before any was written. With overlap, that is right only if it is UB."""
        m, loops = self.m, set(range(self.maps[0].dims))
        operands = zip([*self.inputs, *self.outputs], self.maps, strict=True)
        memrefs = [(x, _loops_of(map)) for x, map in operands if isinstance(x, MemRef)]
        if not any(isinstance(output, MemRef) for output in self.outputs):
            return
        if not (m.is_source and m.semantics.any_order) or any(
            op.name in _READ_ONLY for op in self.nested
        ):
            m.memory.interference.in_any_order_since(mark)
            return
        parallel = parallel_loops(m.op, self.output_maps)
        is_filled = all(extent.low > 0 for extent in self.extents)
        for (output, kept), (other, followed) in product(memrefs, memrefs):
            if output not in self.outputs or other is output:
                continue
            is_covered = kept is not None and followed is not None
            rereads = any(self.extents[loop].low > 1 for loop in parallel - set(followed or ()))
            if is_covered and is_filled and rereads:
                note_apart(m, output, other, or_same=False)
            elif is_covered and parallel == loops:
                if kept == followed and set(kept or ()) == loops:
                    note_apart(m, output, other, or_same=True)
            elif parallel != loops:
                m.memory.interference.note(
                    *([at.buffer for at in x.places] for x in (output, other))
                )

    def _slices(self, groups: list[list[int]]) -> list[list[Op]] | None:
        """The body's ops that each group of outputs runs. None if one group reads another."""
        if len(groups) == 1:
            return [self.body.ops[:-1]]
        accumulators = self.body.arguments[len(self.inputs) :]
        group_of = {position: at for at, group in enumerate(groups) for position in group}
        owners: dict[Value, set[int]] = {
            value: {group_of[position]} for position, value in enumerate(accumulators)
        }
        slices: list[list[Op]] = [[] for _ in groups]
        for op in self.body.ops[:-1]:
            uses = [value for nested in op.walk() for value in nested.operands]
            owner = {group for value in uses for group in owners.get(value, ())}
            # An op that each group ran for itself would make its choices more than once.
            if len(owner) > 1 or (not owner and may_choose(op)):
                return None
            owners.update(dict.fromkeys(op.results, owner))
            for group in owner or range(len(groups)):
                slices[group].append(op)
        yielded = enumerate(self.body.ops[-1].operands)
        separate = all(owners.get(value, set()) <= {group_of[at]} for at, value in yielded)
        return slices if separate else None

    def _interferences(self) -> list[bool]:
        """Each way in which one point might see what another has done, outside a reduction."""
        found = [_has_effects(op) for op in self.nested]
        operands = list(zip([*self.inputs, *self.outputs], self.maps, strict=True))
        for position, (output, map) in list(enumerate(operands))[len(self.inputs) :]:
            if isinstance(output, MemRef):
                found += [self.m.memory.storage.is_shared(place.buffer) for place in output.places]
                found.append(not all(at.window.is_one_to_one for at in output.places))
                found.append(self._may_load({place.buffer for place in output.places}))
                # Where races count, an op that writes part of its output must not claim the rest.
                covers = len({bare_dim(axis) for axis in map.results} - {None}) == output.rank
                found.append(self.m.memory.accesses is not None and not covers)
                written = {place.buffer for place in output.places}
                found += [
                    at >= len(self.inputs) or not self._in_place(output, map, other, other_map)
                    for at, (other, other_map) in enumerate(operands)
                    if at != position and isinstance(other, MemRef)
                    if any(place.buffer in written for place in other.places)
                ]
        return found

    def _may_load(self, buffers: set[Buffer]) -> bool:
        """Whether the body may read one of `buffers` by itself."""
        inside = {value for op in self.nested for value in op.results}
        read = [x for op in self.nested for x in op.operands if isinstance(x.type, MemRefType)]
        memrefs = [self.m.values.get(value) if value not in inside else None for value in read]
        return any(
            not isinstance(x, MemRef) or any(at.buffer in buffers for at in x.places)
            for x in memrefs
        )

    def _in_place(self, output: MemRef, map: AffineMap, input: MemRef, by: AffineMap) -> bool:
        """Whether each point reads from `input` just the element that it alone writes."""
        loops = [bare_dim(expression) for expression in map.results]
        if map != by or set(loops) != set(range(map.dims)):
            return False
        index = fresh_index(output.shape, "i")
        places = (*output.places, *input.places)
        return len(places) == 2 and len({place.window.forward(index) for place in places}) == 1

    def _visit(self, point: Index, held: dict[int, Scalar], ops: Sequence[Op]) -> list[Scalar]:
        """Run `ops` at one point, and give the new values of the outputs in `held`."""
        m = self.m
        scalars = [
            data if isinstance(data, Scalar) else m.memory.element(data, apply_map(m, map, point))
            for data, map in zip(self.inputs, self.maps, strict=False)
        ]
        if len(self.body.arguments) != len(scalars):
            scalars += [
                held.get(position) or Scalar.poisoned(output.element_type)
                for position, output in enumerate(self.outputs)
            ]
        m.bind(self.body.arguments, scalars)
        m.points.append(point)
        try:
            for op in ops:
                m.run_op(op)
        finally:
            m.points.pop()
        ending = self.body.ops[-1]
        if ending.name != "linalg.yield" or len(ending.operands) != len(self.outputs):
            raise m.op.invalid("must yield one value for each output")
        yielded = [m.values[ending.operands[position]] for position in held]
        types = [self.outputs[position].element_type for position in held]
        results = [value for value in yielded if isinstance(value, Scalar)]
        if [result.type for result in results] != types:
            raise m.op.invalid("must yield the element types of its outputs")
        return results

    def _compute(self, positions: list[int], ops: Sequence[Op]) -> list[Tensor]:
        """The new contents of outputs that share a map: each element is a fold of its own."""
        m, map = self.m, self.output_maps[positions[0]]
        outputs = [self.outputs[position] for position in positions]
        for output in outputs[1:]:
            if output.shape != outputs[0].shape and None in (bare_dim(e) for e in map.results):
                raise m.op.unsupported("with outputs of different shapes behind one compound map")
        kept = [bare_dim(expression) for expression in map.results]
        fixed = {axis: at for axis, at in enumerate(map.results) if isinstance(at, int)}
        projects = len(set(kept) - {None}) + len(fixed) == len(kept)
        reduced = [loop for loop in range(map.dims) if not projects or loop not in kept]

        def element(index: Index) -> Sequence[Scalar]:
            def step(rest: Index, held: Sequence[Scalar]) -> list[Scalar]:
                parts = dict(zip(kept, index, strict=True)) | dict(zip(reduced, rest, strict=True))
                point = tuple([parts[loop] for loop in range(map.dims)])
                return self._visit(point, dict(zip(positions, held, strict=True)), ops)

            def reaches(point: Index) -> Term:
                return same_index(apply_map(m, map, point), index)

            def fold() -> list[Scalar]:
                if projects and not reduced:
                    return step((), initial)
                extents = [self.extents[loop] for loop in reduced]
                return m.reduce(extents, initial, step, mask=None if projects else reaches)

            initial = [m.memory.element(output, index) for output in outputs]
            written = all_of(index[axis].eq(at) for axis, at in fixed.items())
            if written is TRUE:
                return fold()
            return cast(list[Scalar], m.branch(written, fold, lambda: initial))

        return m.tabulate_many(outputs[0].shape, [data.element_type for data in outputs], element)

    def _run_as_loops(self) -> list[Tensor]:
        m = self.m
        buffers = [
            m.memory.allocate(data) if isinstance(data, Tensor) else data for data in self.outputs
        ]

        def visit(point: Index, _: Sequence[Data]) -> Sequence[Data]:
            indices = [apply_map(m, map, point) for map in self.output_maps]
            held = dict(enumerate(map(m.memory.element, buffers, indices)))
            results = self._visit(point, held, self.body.ops[:-1])
            for buffer, index, result in zip(buffers, indices, results, strict=True):
                m.store(buffer, index, result)
            return ()

        loops = range(len(self.extents))
        parallel = sorted(self._concurrent_loops()) if m.semantics.any_order else []
        others = [loop for loop in loops if loop not in parallel]

        def thread(outer: Index, _: Sequence[Data]) -> Sequence[Data]:
            def turn(inner: Index, values: Sequence[Data]) -> Sequence[Data]:
                parts = dict(zip([*parallel, *others], outer + inner, strict=True))
                return visit(tuple(parts[loop] for loop in loops), values)

            order = Order.ANY if m.semantics.any_order else Order.SEQUENTIAL
            return self._loop(others, turn, order)

        self._loop(parallel, thread, Order.PARALLEL)
        pairs = zip(buffers, self.outputs, strict=True)
        return [m.memory.read(buffer) for buffer, output in pairs if isinstance(output, Tensor)]

    def _concurrent_loops(self) -> set[int]:
        """The `parallel` loops, less those along which a tensor gets one value again and again."""
        loops = parallel_loops(self.m.op, self.output_maps)
        if self._only_repeats_a_store():
            return set()
        for output, map in zip(self.outputs, self.output_maps, strict=True):
            loops &= told_apart(map) if isinstance(output, Tensor) else loops
        return loops

    def _only_repeats_a_store(self) -> bool:
        """Whether all that the points do to memory is to put one value in one element."""
        inside = {*self.body.arguments, *(value for op in self.nested for value in op.results)}
        values = [*self.m.op.operands, *(value for op in self.nested for value in op.operands)]
        stores = [
            op
            for op in self.body.ops
            if op.name.endswith(".store") and inside.isdisjoint(op.operands)
        ]
        has_one_memref = sum(isinstance(value.type, MemRefType) for value in values) == 1
        return has_one_memref and stores == [op for op in self.nested if _has_effects(op)] != []

    def _loop(self, loops: list[int], body: LoopBody, order: Order) -> Sequence[Data]:
        ranges = [Range(ZERO, self.extents[loop]) for loop in loops]
        return self.m.loop(ranges, (), body, order) if ranges else body((), ())
