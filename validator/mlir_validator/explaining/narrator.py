"""What one program did to arrive at a value, in sentences."""

from collections.abc import Iterator, Mapping, Sequence

from mlir_encodings.ir import Op
from mlir_encodings.ir.traits import Operator, traits_of
from mlir_encodings.machine.inputs import InputElement
from mlir_encodings.origins import Moved
from mlir_encodings.registry import ANY_ORDER
from mlir_encodings.terms import TRUE
from mlir_encodings.terms.elements import UNSPECIFIED
from mlir_encodings.values import Scalar
from mlir_validator.checking.replay.choices import Reduced
from mlir_validator.checking.replay.fast_loops import Skipped
from mlir_validator.checking.replay.machine import Computed, Iterations
from mlir_validator.explaining import tracing
from mlir_validator.explaining.wording import (
    counted,
    detail_text,
    filled,
    input_element_name,
    iteration_texts,
    listed,
    op_text,
    quoted,
    scalar_text,
    term_text,
)

_NEUTRAL = {"+": ("0", "0.0"), "-": ("0", "0.0"), "*": ("1", "1.0"), "|": ("0",), "^": ("0",)}
_SHORT_SUM = 9
_EARLIER = "an earlier trip of a long loop"


def _formula(name: str, texts: Sequence[str], result: str) -> str:
    """`name` applied to `texts` from left to right. A long one leaves out neutral terms."""
    sign = next((each.symbol for each in traits_of(name) if isinstance(each, Operator)), None)
    if sign is None:
        return f"{name.partition('.')[2]}({listed(texts)}) = {result}"
    first, *rest = texts
    kept = [text for text in rest if len(rest) < _SHORT_SUM or text not in _NEUTRAL.get(sign, ())]
    terms = [first, *(f"({text})" if text.startswith("-") else text for text in kept)]
    dropped = len(rest) - len(kept)
    note = f" (with {counted(dropped, 'term')} of {_NEUTRAL[sign][0]} left out)" if dropped else ""
    return f"{listed(terms, f' {sign} ')} = {result}{note}"


class Narrator:
    def __init__(self, lines: Sequence[str], sites: Mapping[str, Op]) -> None:
        """`lines` is the program's text, and `sites` has the op behind unspecified contents."""
        self._lines, self._sites = lines, sites
        self.blamed: Op | None = None
        """The first op that was quoted."""

    def place(self, op: Op, iterations: Iterations = ()) -> Iterator[str]:
        self.blamed = self.blamed or op
        yield quoted(op, self._lines)
        yield from (f"  {text}" for text in iteration_texts(iterations))

    def _place_of(self, step: Computed) -> Iterator[str]:
        yield from self.place(step.op, step.iterations)
        if step.point and step.point[1] and step.point not in step.iterations:
            yield f"  at point {detail_text(step.point[1])} of {op_text(step.point[0])}"

    def input_name(self, origin: InputElement) -> str:
        if not origin.name.startswith(UNSPECIFIED):
            return input_element_name(origin.name, origin.index)
        site = op_text(self._sites[origin.name]) if origin.name in self._sites else "an allocation"
        return f"the unspecified contents of {site}"

    def _provenance(self, scalar: Scalar) -> str:
        origin = tracing.unmoved(scalar).origin
        if isinstance(origin, InputElement):
            return self.input_name(origin)
        if isinstance(origin, Computed):
            return op_text(origin.op)
        if isinstance(origin, Reduced) and origin.visits.op:
            return op_text(origin.visits.op)
        return _EARLIER if isinstance(origin, Skipped) else "a constant or a loop index"

    def moves(self, scalar: Scalar) -> Iterator[str]:
        found = [each.origin for each in tracing.ancestors(scalar)]
        for move in [origin for origin in found if isinstance(origin, Moved)][:3]:
            yield from self.move(move)

    def move(self, move: Moved) -> Iterator[str]:
        yield from self.place(move.op)
        yield f"  {filled(move.story, move.details)}"

    def value(self, scalar: Scalar) -> Iterator[str]:
        """Where a value that is not poison came from."""
        yield from self.moves(scalar)
        origin = tracing.unmoved(scalar).origin
        if isinstance(origin, Computed):
            yield from self._computed(origin, scalar)
        elif isinstance(origin, InputElement):
            yield f"It is a copy of {self.input_name(origin)}."
        elif isinstance(origin, Skipped):
            yield f"It comes from {_EARLIER}."
        elif not isinstance(origin, Reduced):
            yield "No op computed it: it is a constant or a loop index."
        reduced = (each for each in tracing.ancestors(scalar) if isinstance(each.origin, Reduced))
        if (nearest := next(reduced, None)) is not None:
            yield from self._reduction(nearest.origin, nearest)

    def _computed(self, step: Computed, result: Scalar) -> Iterator[str]:
        yield from self._place_of(step)
        chain = tracing.chain_behind(step)
        parts = [chain.start, *chain.terms] if chain else step.operands
        if parts:
            yield f"  {_formula(step.op.name, list(map(scalar_text, parts)), scalar_text(result))}"
        if chain:
            start = self._provenance(chain.start)
            yield f"  in {counted(len(chain.terms), 'step')}, starting from {start}"
        elif parts:
            sources = (f"{scalar_text(part)} from {self._provenance(part)}" for part in parts)
            yield f"  with {listed(dict.fromkeys(sources))}"
        direct = {tracing.unmoved(part).origin for part in (parts[:1] if chain else parts)}
        if not direct.issuperset(behind := tracing.inputs_behind(result)):
            yield f"It depends on {listed(dict.fromkeys(map(self.input_name, behind)), most=8)}."

    def _reduction(self, reduced: Reduced, result: Scalar) -> Iterator[str]:
        visits = reduced.visits
        if visits.op is not None:
            yield from self.place(visits.op)
        combiner = visits.combiner
        if combiner is None:
            yield f"  reduces {counted(len(visits.steps), 'point')} to {scalar_text(result)}"
        else:
            start, terms = Scalar.of(visits.initial[0]), list(map(Scalar.of, visits.terms))
            texts = list(map(scalar_text, [start, *terms]))
            yield f"  {_formula(combiner.name, texts, scalar_text(result))}"
            explain = ANY_ORDER[combiner.name].explain
            known = all(part.value.is_literal for part in (start, *terms))
            if explain and combiner.flags and visits.any_order and known:
                yield f"In every visit order, {explain(combiner.flags, start, terms)}."
                return
        if visits.any_order and reduced.results == 1:
            yield "Every visit order gives that."
        elif reduced.results > 1:
            yield f"Its orders and groupings give {reduced.results} results, all of them allowed."

    def poison(self, scalar: Scalar, poison_ops: Sequence[Op]) -> Iterator[str]:
        """How a value became poison. `poison_ops` make poison out of nothing."""
        first, *later = tracing.poison_trail(scalar)
        origin = first.origin
        if isinstance(origin, Computed):
            yield from self._place_of(origin)
            reasons = [_poison_reason(origin, *reason) for reason in origin.reasons]
            yield from (f"  {reason}" for reason in reasons or ["gives poison"])
        elif isinstance(origin, InputElement):
            yield f"The poison comes from the input {self.input_name(origin)}."
        elif len(poison_ops) == 1:
            yield "No arithmetic made the poison. The only op that makes some from nothing is at"
            yield from self.place(poison_ops[0])
        else:
            yield "No arithmetic made the poison: it stands for a value that nothing defined."
        passed = dict.fromkeys(each.origin.op for each in later if each.origin is not None)
        self.blamed = self.blamed or next(iter(passed), None)
        if others := [op_text(op) for op in passed if op is not getattr(origin, "op", None)]:
            yield f"The poison then passes through {listed(dict.fromkeys(others), most=6)}."
        yield from self.moves(scalar)


def keeps_its_bits(scalar: Scalar) -> bool:
    """Whether the poison is only a broken flag's, so that hardware computes `scalar.value`."""
    origin = tracing.poison_trail(scalar)[0].origin
    reasons = origin.reasons if isinstance(origin, Computed) else ()
    return scalar.poison is TRUE and any("broken" in reason for reason, _ in reasons)


def _poison_reason(step: Computed, reason: str, details: Sequence[object]) -> str:
    """An overflow at the end of an accumulation shows all the terms that led to it."""
    text, chain = filled(reason, details), tracing.chain_behind(step)
    if chain is None or not chain.op.has(Operator) or " = " not in text:
        return text
    parts = [chain.start, *chain.terms]
    texts = [term_text(part.unsigned if "nuw" in details else part.signed) for part in parts]
    return _formula(chain.op.name, texts, text.partition(" = ")[2])
