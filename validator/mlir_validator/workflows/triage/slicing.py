"""Cutting two long programs on tensors down to the ops that differ.

Both run on the same random arrays. Values that come out alike become arguments. A value of the
target is at fault if the run gets closer to the source's once a source's value takes its place.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import islice

import numpy as np

from mlir_encodings.errors import LocatedError
from mlir_encodings.ir import FloatType, MemRefType, Op, TensorType, Value
from mlir_encodings.ir.rewriting import Edit, with_signature
from mlir_encodings.ir.symbols import symbol_table
from mlir_encodings.ir.uses import captured
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine.inputs import Contents, Inputs
from mlir_encodings.terms.arrays import Array
from mlir_encodings.values.typing_rules import scalar_type
from mlir_validator.checking.arrays.replaying import usual_results
from mlir_validator.checking.isolation import run_isolated
from mlir_validator.checking.obligations.arguments import argument_shape, size_name
from mlir_validator.checking.obligations.problem import Function
from mlir_validator.checking.options import Options
from mlir_validator.checking.solving.budget import Deadline, TimedOut
from mlir_validator.checking.solving.solver import Solver
from mlir_validator.pipelines.functions import problem_of, sealed_pair
from mlir_validator.workflows.triage.trials import Clock, Failing, function_named

_WORK = 4_000_000
_MOST_PATCHES = 24
_TOLERANCE = 1e-4
_SCALAR = 2


@dataclass(frozen=True)
class _Graph:
    """A function of one block, whose ops only compute values."""

    module: Op
    function: Op

    @property
    def arguments(self) -> tuple[Value, ...]:
        return self.function.body().arguments

    @property
    def ops(self) -> list[Op]:
        return self.function.body().ops[:-1]

    def following(self, values: Collection[Value]) -> list[Value]:
        """The tensors that depend on `values`, in order."""
        reached, found = set(values), list[Value]()
        for op in (op for op in self.ops if not reached.isdisjoint(_inputs(op))):
            reached.update(op.results)
            found += (result for result in op.results if isinstance(result.type, TensorType))
        return found

    def cone(self, value: Value, stops: Collection[Value]) -> tuple[list[Op], set[Value]]:
        """The ops that give `value`, and the arguments and `stops` that they start from."""
        needed, ops = {value}, []
        for op in reversed(self.ops):
            if any(
                result in needed and (result is value or result not in stops)
                for result in op.results
            ):
                ops.append(op)
                needed = needed.difference(op.results).union(_inputs(op))
        return ops, needed

    def returning(
        self, results: Sequence[Value], given: Mapping[Value, Value], kept: Collection[Op]
    ) -> Edit:
        """`given` has the new arguments, by what they stand for."""
        signed = with_signature(self.function, [*dict.fromkeys(given.values())], results)
        erased = {op: () for op in self.ops if op not in kept}
        return Edit(
            {**erased, self.function: [signed]}, {a: b for a, b in given.items() if a is not b}
        )


def _inputs(op: Op) -> Sequence[Value]:
    return (*op.operands, *captured(op))


def _are_alike(first: Array, second: Array) -> bool:
    if first.shape != second.shape or first.dtype.kind != "f":
        return np.array_equal(first, second)
    with np.errstate(all="ignore"):
        slack = np.nan_to_num(np.quantile(abs(first), 0.25), posinf=0)
        return np.allclose(first, second, _TOLERANCE, _TOLERANCE * slack, equal_nan=True)


class _Slicer:
    def __init__(
        self, source: _Graph, target: _Graph, sizes: dict[str, int], solver: Solver
    ) -> None:
        self._source, self._target, self._solver = source, target, solver
        self._sizes, generator = Inputs(sizes, concrete=True), np.random.default_rng(0)
        self._arguments = [self._drawn(each, generator) for each in source.arguments]
        self._ours, self._theirs = self._values(source), self._values(target)
        self._twins = dict(zip(target.arguments, source.arguments, strict=True))
        self._twins |= self._matches(self._theirs)
        """The source's first value that is like each of the target's."""

    def _drawn(self, argument: Value, generator: np.random.Generator) -> Array:
        """Weights keep the size of what they multiply, and a vector may be a variance."""
        shape = [size.low for size in argument_shape(self._sizes, argument.name, argument.type)]
        if not isinstance(scalar_type(argument.type), FloatType):
            return np.asarray(generator.integers(0, 4, shape))
        if len(shape) < 2:
            return np.asarray(generator.uniform(0.5, 1.5, shape))
        return np.asarray(generator.normal(0, np.prod(shape[:-1]) ** -0.5, shape))

    def _values(
        self, graph: _Graph, patch: tuple[Value, Array] | None = None
    ) -> dict[Value, Array]:
        """Of its tensors, or of those that change if one of them is patched."""
        values = graph.following(patch[:1] if patch else graph.arguments)
        given = {argument: argument for argument in graph.arguments}
        given |= {patch[0]: Value("%patched", patch[0].type)} if patch else {}
        module = graph.returning(values, given, graph.ops).applied_to(graph.module)
        at = symbol_table(graph.module).symbol_users().index(graph.function)
        function = Function(module, symbol_table(module).symbol_users()[at])
        problem = problem_of(sealed_pair(function, function), Options(), self._solver)
        fixed, arrays = Inputs({}, {}, concrete=True), dict[str, Array]()
        for parameter, array in zip(
            problem.parameters, [*self._arguments, *(patch or ())[1:]], strict=True
        ):
            arrays[parameter.name], fixed.contents[parameter.name] = array, Contents(_SCALAR)
            fixed.sizes |= {
                size_name(parameter.name, n): size for n, size in enumerate(array.shape)
            }
        return dict(
            zip(values, usual_results(problem, fixed, arrays, self._solver, _WORK), strict=False)
        )

    def _matches(self, theirs: Mapping[Value, Array]) -> dict[Value, Value]:
        def twins(value: Value) -> Iterator[Value]:
            alike = (each for each in self._ours if each.type == value.type)
            return (each for each in alike if _are_alike(self._ours[each], theirs[value]))

        return {value: twin for value in theirs for twin in islice(twins(value), 1)}

    def _suspects(self) -> Iterator[tuple[Value, list[Value]]]:
        """Each value after which nothing is right, with the source's that need the same inputs."""
        for value in (each for each in self._theirs if each not in self._twins):
            if self._twins.keys().isdisjoint(self._target.following([value])):
                starts = {self._twins[x] for x in self._target.cone(value, self._twins)[1]}
                alike = (x for x in self._ours if x.type == value.type and x not in starts)
                yield value, [x for x in alike if self._source.cone(x, starts)[1] == starts]

    def fault(self) -> tuple[Value, Value] | None:
        """The source's value, and the target's that should have been like it."""
        results = dict(
            zip(
                *(x.function.body().ops[-1].operands for x in (self._target, self._source)),
                strict=True,
            )
        )
        left = _MOST_PATCHES
        for value, candidates in self._suspects():
            if value in results:
                return results[value], value
            gains = {
                each: len(
                    self._matches(self._values(self._target, (value, self._ours[each]))).keys()
                    - self._twins
                )
                for each in candidates[:left]
            }
            # One alone may be a mere reshape of the patch.
            if max(gains.values(), default=0) > 1:
                return max(gains, key=gains.__getitem__), value
            left = max(left - len(gains), 0)
        return None

    def slices(self, ours: Value, theirs: Value) -> tuple[Edit, Edit]:
        their_ops, their_starts = self._target.cone(theirs, self._twins)
        our_ops, starts = self._source.cone(ours, {self._twins[x] for x in their_starts})
        starts |= {self._twins[x] for x in their_starts}
        order = [x for x in (*self._source.arguments, *self._ours) if x in starts]
        new = {x: Value(f"%input{at}", x.type) for at, x in enumerate(order)}
        given = new | {x: new[self._twins[x]] for x in their_starts}
        return self._source.returning([ours], new, our_ops), self._target.returning(
            [theirs], given, their_ops
        )


def differing_ops(failing: Failing, clock: Clock) -> tuple[Edit, Edit] | None:
    """What cuts the source and the target down. The pair that they give need not fail."""
    graphs = []
    for module in failing.source.module, failing.target.module:
        function = function_named(module, failing.report.name)
        if function is None or len(function.regions[0]) > 1:
            return None
        values = (x for op in function.body().ops for x in (*op.results, *_inputs(op)))
        if any(isinstance(value.type, MemRefType) for value in values):
            return None
        graphs.append(_Graph(module, function))
    assert failing.report.counterexample
    sizes, solver = failing.report.counterexample.witness["sizes"], Solver(Deadline(clock.ends))

    def search() -> tuple[Edit, Edit] | None:
        slicer = _Slicer(graphs[0], graphs[1], sizes, solver)
        return slicer.slices(*found) if (found := slicer.fault()) else None

    with suppress(LocatedError, TimedOut):
        return run_isolated(search, solver)
    return None
