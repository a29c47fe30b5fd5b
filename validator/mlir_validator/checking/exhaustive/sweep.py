"""Two elements that depend on one float, compared on a run of its bit patterns at a time."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import field
from itertools import product

import numpy as np

from mlir_encodings.ir import ComplexType, FloatType
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import OutOfReach
from mlir_encodings.terms import FALSE, TRUE, Term, all_of, arrays, boolean, floats, ieee
from mlir_encodings.terms.arrays import Array
from mlir_encodings.terms.choices import is_sources
from mlir_encodings.terms.elements import is_unspecified, poison_of, type_of, value_of
from mlir_encodings.terms.rewriting import replace_terms, subterms, transform
from mlir_validator.checking.exhaustive.candidates import WIDEST

_RUN_BITS = 16
"""So many floats fit the processor's cache, and take far longer than a call of NumPy."""
_MOST_CHOICES = 3
_SAMPLE_STRIDE = 65521
_NO_LANES = np.zeros((), bool)


@dataclass(frozen=True, order=True)
class Error:
    """How far the target is from the source on one input."""

    ulps: float = 0
    """Infinite if just one of the two is NaN or poison, or if they are other than floats."""
    is_finite_input: bool = False
    input: float = field(default=0, compare=False)


class _Run:
    """The values of terms on one run. One that is the same throughout is kept just once."""

    def __init__(self, read: Term, bits: Array) -> None:
        self.inputs = arrays.decoded(type_of(read), bits)
        self._done: dict[Term, Array] = {value_of(read): self.inputs}
        self._bits, self._own_bits = bits, floats.float_bits(value_of(read))
        self._open: dict[Term, Array] = {}

    def __call__(self, term: Term) -> Array:
        if (found := self._done.get(term)) is None:
            found = self._evaluate(term)
            if found.ndim and found[:1].tobytes() == found[-1:].tobytes():
                is_level = (
                    (found == found[0]).all()
                    if found[0]
                    else arrays.same_bits(found, found[:1]).all()
                )
                is_level = is_level or (found[0] != found[0] and (found != found).all())
                found = np.asarray(found[0], found.dtype) if is_level else found
            self._done[term] = found
        return found

    def is_open(self, term: Term) -> Array:
        """Where it rests on the bits of a NaN that was computed, which are not fixed."""
        return self._open.get(term, _NO_LANES)

    def _evaluate(self, term: Term) -> Array:
        if term is self._own_bits:
            width = floats.format_of(term.args[0]).width
            return self._bits.astype(np.int64) << 64 - width >> 64 - width
        given = arrays.operands(term)
        if term.kind == "ite" and not (test := self(given[0])).ndim and given[0] not in self._open:
            given = [given[0], given[1 if test else 2]]
            parts, found = [], self(given[1])
        else:
            parts = [self(part) for part in given]
            found = _level(term, parts)
        lanes = [self._open[part] for part in given if part in self._open]
        if term.kind == "ite" and parts and lanes:
            first, second = map(self.is_open, given[1:])
            steers = self.is_open(given[0]) & (first | second | ~arrays.same_bits(*parts[1:]))
            lanes = [steers, np.where(parts[0], first, second)]
        lanes += [np.isnan(parts[0])] if term.kind == "to_bits" else []
        if any(each.any() for each in lanes):
            self._open[term] = np.logical_or.reduce(np.broadcast_arrays(*lanes))
        return found


def _level(term: Term, parts: Sequence[Array]) -> Array:
    """A monotone function that is the same at both ends of a run is so throughout.

    That goes for NaN too, since no such function is defined on just a stretch to one side of 0.
    """
    if term.kind == "function" and term.data.is_monotone and parts[0].ndim:
        ends = np.array([parts[0].min(), parts[0].max()])
        found = arrays.evaluate(term, [ends])
        if (ends[0] > 0 or ends[1] < 0) and arrays.same_bits(found[:1], found[1:]).all():
            return np.asarray(found[0], found.dtype)
    return arrays.evaluate(term, parts)


def _places(format: FloatType, values: Array) -> Array:
    """How many floats lie between 0 and each of `values`."""
    if values.itemsize * 8 == format.width:
        return np.asarray(abs(values).view(f"i{values.itemsize}"))
    kinds, which = np.unique(abs(values), return_inverse=True)
    return np.array([ieee.to_bits(format, each) for each in kinds.tolist()])[which]


def _distances(type: object, ours: Array, theirs: Array) -> Array:
    if not isinstance(type, FloatType):
        return np.where(ours == theirs, 0, np.inf)
    a, b = _places(type, ours), _places(type, theirs)
    apart = abs(a - b)
    if (opposed := np.signbit(ours) != np.signbit(theirs)).any():
        apart = np.where(opposed, a.astype(np.float64) + b, apart)
    nans = np.isnan(ours), np.isnan(theirs)
    if nans[0].any() or nans[1].any():
        apart = np.where(nans[0] | nans[1], np.where(nans[0] == nans[1], 0, np.inf), apart)
    return np.asarray(apart)


def _spelled_out(term: Term, is_source: bool) -> Term:
    """Without reduction steps. A source may do what is usual."""
    if term.kind == "combine":
        found: Term = term.data.apply(*term.args)
        return found
    return term.args[0] if is_source and term.kind in ("relaxed", "open") else term


@dataclass(frozen=True)
class Sweep:
    """One way for the source to choose, against every way for the target."""

    read: Term
    matters: Term
    """Where the source is defined and not poison."""
    source: Term
    targets: tuple[tuple[Term, Term], ...]
    """Each is a value, and when it is poison."""

    @staticmethod
    def of(source: Term, target: Term, known: Sequence[Term], is_usual: bool) -> Sweep | None:
        """None unless both elements depend on one float alone. `known` are facts."""
        [source] = transform([source], lambda term: _spelled_out(term, True))
        [target] = transform([target], lambda term: _spelled_out(term, False))
        nodes = list(subterms([source, target], lambda term: term.kind not in ("read", "choice")))
        reads = [term for term in nodes if term.kind == "read"]
        if (
            len(reads) != 1
            or is_unspecified(reads[0].args[0])
            or isinstance(type_of(source), ComplexType)
        ):
            return None
        [read], choices = reads, [term for term in nodes if term.kind == "choice"]
        theirs = [each for each in choices if not is_sources(each)]
        is_small = isinstance(type_of(read), FloatType) and type_of(read).width <= WIDEST
        is_closed = not any(
            x.kind in ("variable", "state", "result", "relaxed", "open") for x in nodes
        )
        if not is_small or not is_closed or len(theirs) > _MOST_CHOICES:
            return None
        ours = {each: boolean(not is_usual) for each in choices if is_sources(each)}
        fixed = ours | {poison_of(read): FALSE}

        def is_about_it(fact: Term) -> bool:
            leaves = subterms([fact], lambda term: term is not read)
            return all(x.args or x.is_literal for x in leaves)

        matters = all_of([~poison_of(source), *filter(is_about_it, known)])
        [if_poison] = replace_terms([matters], ours | {poison_of(read): TRUE})
        if if_poison is not FALSE:
            return None
        ways = (
            dict(zip(theirs, way, strict=True))
            for way in product((FALSE, TRUE), repeat=len(theirs))
        )
        runs = (replace_terms([value_of(target), poison_of(target)], fixed | way) for way in ways)
        targets = dict.fromkeys((value, poison) for value, poison in runs)
        matters, value = replace_terms([matters, value_of(source)], fixed)
        return Sweep(read, matters, value, tuple(targets))

    @property
    def count(self) -> int:
        return 1 << type_of(self.read).width

    @property
    def has_estimates(self) -> bool:
        """Whether it applies a function whose rounding is a library's to choose."""
        terms = [self.matters, self.source, *(part for each in self.targets for part in each)]
        return any(term.kind == "function" for term in subterms(terms))

    def _patterns(self, *span: int) -> Array:
        return np.arange(*span, dtype=f"u{-(-type_of(self.read).width // 8)}")

    def sample(self) -> Array:
        """Some of each size, and all whose last bits are 0. Of a narrow float, that is all."""
        if self.count <= 1 << _RUN_BITS:
            return self._patterns(self.count)
        return np.concatenate(
            [self._patterns(0, self.count, n) for n in (1 << _RUN_BITS, _SAMPLE_STRIDE)]
        )

    def runs(self) -> Iterator[Array]:
        """All patterns, in an order in which any first few runs are typical."""
        first, count = (
            self._patterns(min(self.count, 1 << _RUN_BITS)),
            max(self.count >> _RUN_BITS, 1),
        )
        return (first + (n * _SAMPLE_STRIDE % count << _RUN_BITS) for n in range(count))

    def worst(self, bits: Array, tells_zeros_apart: bool) -> Error:
        """The greatest error among these inputs."""
        run, found = _Run(self.read, bits), Error()
        with np.errstate(all="ignore"):
            if not (matters := run(self.matters) | run.is_open(self.matters)).any():
                return found
            for value, poison in self.targets:
                ours, theirs = run(self.source), run(value)
                apart = _distances(self.source.sort, ours, theirs)
                if tells_zeros_apart and not (same := arrays.same_bits(ours, theirs)).all():
                    apart = np.where(same, 0, np.maximum(apart, 1))
                apart = np.where(run(poison), np.inf, apart) if run(poison).any() else apart
                is_open = matters & (run.is_open(poison) | run.is_open(value))
                if is_open.any() and not (is_open & np.isinf(apart)).any():
                    raise OutOfReach("a result may rest on the bits of a NaN")
                apart = apart if matters.all() else np.where(matters, apart, 0)
                if (most := float(apart.max())) > 0:
                    inputs = run.inputs[np.broadcast_to(apart == most, bits.shape)]
                    input = float(inputs[np.isfinite(inputs).argmax()])
                    found = max(found, Error(most, bool(np.isfinite(input)), input))
        return found
