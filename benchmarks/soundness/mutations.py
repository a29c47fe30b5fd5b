"""Small changes to a program's IR. The verifier may refuse some."""

import itertools
import random
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

from soundness.building import Builder, attribute
from soundness.variants import ops_like, variants_of

from mlir_encodings.ir import (
    I1,
    INDEX,
    AffineBinary,
    AffineMap,
    AffineSet,
    Attribute,
    Block,
    Dim,
    FloatType,
    IntegerType,
    MemRefType,
    Op,
    SymbolRef,
    TensorType,
    Value,
    VectorType,
    traits,
)
from mlir_encodings.ir.attributes import UNIT, Unit, nested
from mlir_encodings.ir.rewriting import Edit, with_attributes
from mlir_encodings.ir.symbols import name_of, symbol_table
from mlir_validator.checking.obligations.problem import Function
from mlir_validator.syntax import Program
from mlir_validator.syntax.printer import print_op

_STRUCTURAL = {"operandSegmentSizes", "resultSegmentSizes", "function_type", "op_bundle_sizes"}
_STRUCTURAL |= {"case_operand_segments", "alignment", "addr_space", "visibility_", "ordering"}
_STRUCTURAL |= {"lowerBoundsGroups", "upperBoundsGroups", "position_type", "unnamed_addr"}
_FLAGS = ("overflowFlags", "fastmath", "fastmathFlags", "isExact", "nan_mode")
_FURTHEST_MOVE = 3


@dataclass(frozen=True)
class Mutant:
    text: str
    kind: str
    subject: str
    op: str
    line: int
    as_run: str | None = None
    """The same program with one of its choices made, if it takes that to show the change."""


@dataclass(frozen=True)
class _Site:
    op: Op
    visible: tuple[Value, ...] = ()
    block: Block | None = None
    around: tuple[Op, ...] = ()
    """The ops that it is inside, from its function inwards."""


@dataclass(frozen=True)
class _Reordering(Edit):
    as_run: Edit | None = None


def dialect_of(op: str) -> str:
    return op.partition(".")[0].removesuffix("_lowering")


def _sites(around: tuple[Op, ...], visible: tuple[Value, ...] = ()) -> Iterator[_Site]:
    for region in around[-1].regions:
        from_entry = visible
        for block in region:
            known = from_entry + block.arguments
            for inner in block.ops:
                yield _Site(inner, known, block, around)
                yield from _sites((*around, inner), known)
                known += inner.results
            from_entry = known if block is region[0] else from_entry


def _builder(before: Op) -> Builder:
    return Builder(is_llvm=dialect_of(before.name) == "llvm")


def _narrowed(p: Builder, x: Value) -> Value:
    element = getattr(x.type, "element", x.type)
    if isinstance(element, FloatType):
        narrow, down, up = attribute("f16"), "truncf fptrunc", "extf fpext"
    elif element == INDEX:
        narrow, down, up = IntegerType(2), "index_cast", "index_castui"
    else:
        narrow, down, up = IntegerType(element.width // 2), "trunci trunc", "extsi sext"
    narrow = narrow if element is x.type else replace(x.type, element=narrow)
    return p.op(up, [p.op(down, [x], narrow)], x.type)


def _unless_equal(number: int) -> Callable[[Builder, Value], Value]:
    """It changes one value alone."""

    def changed(p: Builder, x: Value) -> Value:
        truth = replace(x.type, element=I1) if isinstance(x.type, VectorType) else I1
        is_it = p.op("cmpi icmp", [x, p.constant(number, x.type)], truth, predicate=0)
        return p.op("select", [is_it, p.constant(number - 1, x.type), x], x.type)

    return changed


_OF_INTEGERS = (
    lambda p, x: p.binary("addi add", x, 1), lambda p, x: p.binary("addi add", x, -1),
    lambda p, x: p.binary("maxsi llvm.intr.smax", x, 0), lambda p, x: p.binary("andi and", x, -2),
    lambda p, x: p.binary("minsi llvm.intr.smin", x, 2), _narrowed,
    _unless_equal(1), _unless_equal(3),
)  # fmt: skip
_OF_FLOATS = (
    lambda p, x: p.op("negf fneg", [x], x.type), lambda p, x: p.binary("addf fadd", x, 0.0),
    lambda p, x: p.binary("minnumf llvm.intr.minnum", x, 3.0), _narrowed,
)  # fmt: skip


def _with_operand(op: Op, at: int, value: Value, before: Sequence[Op] = ()) -> Edit:
    operands = (*op.operands[:at], value, *op.operands[at + 1 :])
    return Edit({op: [*before, replace(op, operands=operands)]})


def _touches_memory(op: Op) -> bool:
    types = (value.type for inner in op.walk() for value in inner.operands)
    return any(isinstance(type, MemRefType) or str(type) == "!llvm.ptr" for type in types)


def _has_effects(op: Op) -> bool:
    if op.has(traits.Terminator) or op.has(traits.Pure) or op.has(traits.View):
        return False
    return op.has(traits.Call) or not op.results or _touches_memory(op)


class _Mutator:
    """Each public method is a kind of change."""

    def __init__(self, program: Program, function: Op) -> None:
        self._reachable = symbol_table(program.module).reachable
        self._symbols = [op for op in program.module.body().ops if "sym_name" in op.attributes]
        self._sites = [site for each in self._reachable(function) for site in _sites((each,))]
        named = Function(program.module, function).symbols
        self._sites += [_Site(op) for op in named if op.has(traits.Global)]

    def operands(self, site: _Site) -> Iterator[Edit]:
        for at, operand in enumerate(site.op.operands):
            for other in site.visible:
                if other.type == operand.type and other is not operand:
                    yield _with_operand(site.op, at, other)

    def swapped_operands(self, site: _Site) -> Iterator[Edit]:
        for first, second in itertools.combinations(range(len(site.op.operands)), 2):
            new = list(site.op.operands)
            new[first], new[second] = new[second], new[first]
            if new[first].type == new[second].type and second - first <= _FURTHEST_MOVE:
                yield Edit({site.op: [replace(site.op, operands=tuple(new))]})

    def nudged_operands(self, site: _Site) -> Iterator[Edit]:
        """One use of a number is off by one, clamped, rounded, or wrong for one value."""
        for at, operand in enumerate(site.op.operands):
            type = operand.type.element if isinstance(operand.type, VectorType) else operand.type
            if type == INDEX and dialect_of(site.op.name) == "affine":
                maps = (AffineMap(1, 0, (AffineBinary("+", Dim(0), n),)) for n in (1, -1))
                ways = [lambda p, x, m=m: p.op("affine.apply", [x], INDEX, map=m) for m in maps]
            elif isinstance(type, FloatType):
                ways = _OF_FLOATS
            else:
                ways = _OF_INTEGERS if type.__class__ is IntegerType and type.width > 2 else ()
            for way in ways:
                prelude = _builder(site.op)
                yield _with_operand(site.op, at, way(prelude, operand), prelude.ops)

    def poisoned_operands(self, site: _Site) -> Iterator[Edit]:
        for at, operand in enumerate(site.op.operands):
            if isinstance(operand.type, IntegerType | FloatType | VectorType):
                prelude = _builder(site.op)
                poison = prelude.op("ub.poison llvm.mlir.poison", [], operand.type)
                yield _with_operand(site.op, at, poison, prelude.ops)

    def copied_buffers(self, site: _Site) -> Iterator[Edit]:
        """One use of a buffer gets a copy of it."""
        for at, operand in enumerate(site.op.operands):
            if isinstance(operand.type, MemRefType) and operand.type.layout is None:
                prelude = _builder(site.op)
                copy = prelude.op("bufferization.clone", [operand], operand.type)
                yield _with_operand(site.op, at, copy, prelude.ops)

    def merged_buffers(self, site: _Site) -> Iterator[Edit]:
        """An allocation or a global gives way to a buffer that is already there."""
        if site.op.has(traits.Allocates) or site.op.has(traits.GetsGlobal):
            for result, other in itertools.product(site.op.results, site.visible):
                if result.type == other.type and not isinstance(other.type, TensorType):
                    yield Edit({site.op: []}, {result: other})

    def forwarded_values(self, site: _Site) -> Iterator[Edit]:
        """What was stored, loaded or returned earlier stands in for a load or a call."""
        earlier = itertools.takewhile(lambda each: each is not site, self._sites)
        for op in (each.op for each in earlier) if _has_effects(site.op) else ():
            for result, old in itertools.product(site.op.results, (*op.operands, *op.results)):
                if old.type == result.type and old in site.visible and _has_effects(op):
                    yield Edit({site.op: []} if len(site.op.results) == 1 else {}, {result: old})

    def symbols(self, site: _Site) -> Iterator[Edit]:
        """Another callee, or another global."""
        for name, value in site.op.attributes.items():
            for other in self._symbols if isinstance(value, SymbolRef) else ():
                if not site.around or site.around[0] not in self._reachable(other):
                    new = with_attributes(site.op, {name: SymbolRef((name_of(other),))})
                    yield Edit({site.op: [new]})

    def branches(self, site: _Site) -> Iterator[Edit]:
        op = site.op
        if len(op.regions) > 1 and not op.has(traits.Loop):
            yield Edit({op: [replace(op, regions=op.regions[::-1])]})
        if op.successors:
            yield Edit({op: [replace(op, successors=op.successors[::-1])]})
            region = next(each for each in site.around[-1].regions if site.block in each)
            for (at, old), new in itertools.product(enumerate(op.successors), region[1:]):
                if len(new.arguments) == len(old.arguments):
                    successors = (*op.successors[:at], new, *op.successors[at + 1 :])
                    yield Edit({op: [replace(op, successors=successors)]})

    def swapped_ops(self, site: _Site) -> Iterator[Edit]:
        plain = with_attributes(site.op, dict.fromkeys(_FLAGS))
        yield from (Edit({site.op: [replace(plain, name=x)]}) for x in ops_like(site.op.name))

    def dropped_ops(self, site: _Site) -> Iterator[Edit]:
        if site.around and not site.op.results and not site.op.has(traits.Terminator):
            yield Edit({site.op: []})
        for result, operand in itertools.product(site.op.results, site.op.operands):
            if operand.type == result.type:
                yield Edit({site.op: []} if len(site.op.results) == 1 else {}, {result: operand})

    def repeated_ops(self, site: _Site) -> Iterator[Edit]:
        """An op with effects runs again, at once or at the end of its block."""
        only_reads = (accesses := site.op.trait(traits.Accesses)) and not accesses.writes
        if (
            site.around
            and _has_effects(site.op)
            and not (only_reads or site.op.has(traits.Allocates))
        ):
            twin, end = Edit().applied_to(site.op), site.block.ops[-1]
            inside = {x for op in site.op.walk() for x in op.results}
            inside |= {
                x for op in site.op.walk() for r in op.regions for b in r for x in b.arguments
            }
            for old, new in zip(site.op.walk(), twin.walk(), strict=True):
                pairs = zip(old.operands, new.operands, strict=True)
                new.operands = tuple(b if a in inside else a for a, b in pairs)
            yield from (Edit({before: [twin, before]}) for before in (site.op, end))

    def moved_ops(self, site: _Site) -> Iterator[Edit]:
        """An op with effects goes past others, or out of the op that it is in."""
        op = site.op
        if not (site.around and _has_effects(op)):
            return
        at, passed = site.block.ops.index(op), 0
        for later in site.block.ops[at + 1 : -1]:
            if passed == _FURTHEST_MOVE or any(x in op.results for x in later.operands):
                break
            if _has_effects(later):
                passed += 1
                yield Edit({op: [], later: [later, replace(op)]})
        passed = 0
        for earlier in reversed(site.block.ops[:at]):
            if passed == _FURTHEST_MOVE or any(x in op.operands for x in earlier.results):
                break
            if _has_effects(earlier):
                passed += 1
                yield Edit({op: [], earlier: [replace(op), earlier]})
        parent = next((each for each in self._sites if each.op is site.around[-1]), None)
        if parent and all(operand in parent.visible for operand in op.operands):
            yield Edit({op: [], parent.op: [replace(op), parent.op]})

    def parallelised_loops(self, site: _Site) -> Iterator[Edit]:
        """A loop loses its order. It is run backwards, as a parallel loop may be."""
        op = site.op
        if op.name != "scf.for" or op.results or op.operands[0].type != INDEX:
            return
        (low, high, step), body, p = op.operands, op.body(), _builder(op)
        segments = {"operandSegmentSizes": attribute("array<i32: 1, 1, 1, 0>")}
        end = Op("scf.reduce", location=op.location)
        loop = replace(op, name="scf.parallel", attributes=segments)
        span, trip = p.binary("subi", p.binary("subi", high, 1), low), Value("%trip", INDEX)
        last = p.binary("addi", low, p.binary("subi", span, p.binary("remsi", span, step)))
        index = p.binary("subi", last, p.binary("subi", trip, low))
        backwards = replace(op, regions=((Block((trip,), [*p.ops, *body.ops]),),))
        as_run = Edit({op: [backwards]}, {body.arguments[0]: index})
        yield _Reordering({op: [loop], body.ops[-1]: [end]}, as_run=as_run)

    def _attributes(self, op: Op, is_wanted: Callable[[Attribute], bool]) -> Iterator[Edit]:
        for name, old in op.attributes.items():
            if name not in _STRUCTURAL and name not in op.discardable and is_wanted(old):
                for new in [None] if isinstance(old, Unit) else variants_of(old):
                    yield Edit({op: [with_attributes(op, {name: new})]})

    def constants(self, site: _Site) -> Iterator[Edit]:
        yield from self._attributes(site.op, lambda _: _is_constant(site.op))

    def maps(self, site: _Site) -> Iterator[Edit]:
        yield from self._attributes(site.op, _has_map)

    def attributes(self, site: _Site) -> Iterator[Edit]:
        if not _is_constant(site.op):
            yield from self._attributes(site.op, lambda old: not _has_map(old))
        if site.op.name == "scf.for":
            yield Edit({site.op: [with_attributes(site.op, {"unsignedCmp": UNIT})]})


def _is_constant(op: Op) -> bool:
    return op.has(traits.Constant) or op.has(traits.Global)


def _has_map(value: Attribute) -> bool:
    return any(isinstance(each, AffineMap | AffineSet) for each in nested([value]))


KINDS = [name for name in vars(_Mutator) if not name.startswith("_")]
_OF_MEMORY = {"copied_buffers", "merged_buffers", "forwarded_values", "moved_ops"}
_MOST_POISONED = 1
"""Any op can be given poison, so that would otherwise take much of the campaign."""


def _subject(site: _Site, kind: str, globals: set[Value]) -> str:
    op = site.op
    if op.has(traits.Call):
        return "calls"
    if op.has(traits.Global) or not globals.isdisjoint((*op.operands, *op.results)):
        return "globals"
    if any(dialect_of(each.name) == "gpu" for each in (op, *site.around)):
        return "gpu kernels"
    if kind == "parallelised_loops" or any(x.has(traits.ParallelLoop) for x in (op, *site.around)):
        return "parallel loops"
    if kind in _OF_MEMORY and (_touches_memory(op) or op.has(traits.Allocates)):
        return "aliasing"
    return "attributes" if kind in ("attributes", "maps") else "values and control"


def _in_turns(streams: list[Iterator[Mutant]], chance: random.Random) -> Iterator[Mutant]:
    """One from each stream, in a new order each round, until all have ended."""
    while streams:
        waiting, streams = chance.sample(streams, len(streams)), []
        for stream in waiting:
            if (mutant := next(stream, None)) is not None:
                streams.append(stream)
                yield mutant


def mutants_of(program: Program, function: Op, chance: random.Random) -> Iterator[Mutant]:
    """Each distinct mutant of `function`, its callees or its globals.

    Each kind of change to each kind of op takes its turn, so that rare ops get their share.
    """
    mutator, seen = _Mutator(program, function), {print_op(program.module)}
    sites = defaultdict(list)
    for site in mutator._sites:
        sites[site.op.name].append(site)
    globals = {x for s in mutator._sites if s.op.has(traits.GetsGlobal) for x in s.op.results}

    def text_of(edit: Edit) -> str:
        return print_op(edit.applied_to(program.module))

    def at(site: _Site, kind: str) -> Iterator[Mutant]:
        edits = list(getattr(mutator, kind)(site))
        op = "ub.poison" if kind == "poisoned_operands" else site.op.name
        for edit in chance.sample(edits, len(edits)):
            if (text := text_of(edit)) not in seen:
                seen.add(text)
                as_run = text_of(edit.as_run) if isinstance(edit, _Reordering) else None
                label, subject = kind.replace("_", " "), _subject(site, kind, globals)
                yield Mutant(text, label, subject, op, site.op.location.line, as_run)

    def among(own: Sequence[_Site], kind: str) -> Iterator[Mutant]:
        return _in_turns([at(site, kind) for site in own], chance)

    kinds = [kind for kind in KINDS if kind != "poisoned_operands"]
    streams = [among(own, kind) for own in sites.values() for kind in kinds]
    streams.append(itertools.islice(among(mutator._sites, "poisoned_operands"), _MOST_POISONED))
    return _in_turns(streams, chance)
