"""Small changes to a program in generic form, where each op starts on a line of its own."""

import itertools
import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from mlir_encodings.ir import DYNAMIC, FloatType, MemRefType, Op, TensorType, Value
from mlir_encodings.ir.symbols import name_of, symbol_table
from mlir_encodings.values.typing_rules import scalar_type
from mlir_validator.syntax import Program

Edit = dict[int, str]
"""New text for some lines, counted from 0."""

_ALIKE_OPS = [
    [f"{dialect}.{name}" for name in names.split()]
    for dialect, names in [
        ("arith", "addi subi muli andi ori xori maxsi minsi maxui minui shli shrsi shrui"),
        ("arith", "divsi divui remsi remui ceildivsi ceildivui floordivsi"),
        ("arith", "addf subf mulf divf maximumf minimumf maxnumf minnumf"),
        ("arith", "extsi extui"),
        ("arith", "sitofp uitofp"),
        ("arith", "fptosi fptoui"),
        ("arith", "index_cast index_castui"),
        ("math", "exp expm1 exp2 log log1p tanh sin cos absf sqrt rsqrt"),
        ("math", "floor ceil round roundeven trunc absf"),
        ("math", "absi ctlz cttz ctpop"),
        ("math", "copysign powf atan2"),
        ("index", "add sub mul mins maxs minu maxu divs divu rems remu ceildivs floordivs"),
        ("affine", "min max"),
    ]
]
_ALIKE_WORDS = [
    [pattern.format(word) for word in words.split()]
    for pattern, words in [
        ("overflow<{}>", "none nsw nuw"),
        ("fastmath<{}>", "none nnan ninf"),
        ("iterator_type<{}>", "parallel reduction"),
        ("kind<{}>", "add mul minsi maxsi minui maxui and or xor"),
        ("kind<{}>", "add mul minimumf maximumf minnumf maxnumf"),
        ("type_fn<cast_{}>", "signed unsigned"),
        ("cmp_predicate {}>", "eq ne slt sle sgt ult"),
        (" {} ", "floordiv ceildiv mod"),
        (" {} ", "+ -"),
        ("{}", "true false"),
    ]
]
_OPERANDS = re.compile(r'"\(([^)]*)\)')
_MAP_RESULTS = re.compile(r"affine_(?:map|set)<[^>:]*(?:->|:) \((.*?)\)>")
_LISTS = re.compile(
    r"array<i64: [^>]*|(?<=positions = )array<[^>]*|dense<[^>]*> : \w+<\d+xi64|\[\[[\d, \[\]]*"
    r"|(?<=case_values = )dense<[^>]*|= \[\d[\d, ]*\]|= \d+ : i64"
)
_BLOCK = re.compile(r"\^\w+")
_NUMBER = re.compile(r"(?<![\w.])-?\d+(?![\w.])")
_CONSTANT = re.compile(r"value = (?:dense<\[*)?(-?[\w.+-]+)")
_LOOPS = ("scf.for", "scf.forall", "scf.parallel", "affine.for", "affine.parallel")
TURNS = {
    "bufferization": 6,
    "cf": 4,
    "func.call": 5,
    "index": 5,
    "ktdp": 10,
    "math": 4,
    "vector": 5,
}
"""Few targets have these dialects, so each gets more than one turn where it is found."""


def dialect_of(op: str) -> str:
    """Calls count apart from `func.return`, which every program has."""
    return op if op == "func.call" else op.partition(".")[0].removesuffix("_lowering")


@dataclass(frozen=True)
class Mutant:
    text: str
    kind: str
    op: str
    line: int


@dataclass(frozen=True)
class _Site:
    op: Op
    visible: tuple[Value, ...]
    following: Op | None
    function: Op

    @property
    def row(self) -> int:
        return self.op.location.line - 1


def _sites(op: Op, function: Op, visible: tuple[Value, ...] = ()) -> Iterator[_Site]:
    for region in op.regions:
        from_entry = visible
        for block in region:
            known = from_entry + block.arguments
            for inner, following in zip(block.ops, [*block.ops[1:], None], strict=False):
                yield _Site(inner, known, following, function)
                yield from _sites(inner, function, known)
                known += inner.results
            from_entry = known if block is region[0] else from_entry


def _spliced(line: str, span: tuple[int, int], new: object) -> str:
    return f"{line[: span[0]]}{new}{line[span[1] :]}"


def _near(number: int) -> list[int]:
    return sorted({number + 1, number - 1, number * 2, 0} - {number})


class _Mutator:
    def __init__(self, program: Program, function: Op) -> None:
        self.lines = program.text.content.split("\n")
        self._reachable = symbol_table(program.module).reachable
        self._functions = self._reachable(function)
        self.sites = [site for each in self._functions for site in _sites(each, each)]

    def _with_operands(self, site: _Site, operands: list[Value]) -> Edit:
        line = self.lines[site.row]
        names = ", ".join(value.name for value in operands)
        return {site.row: _spliced(line, _OPERANDS.search(line).span(1), names)}

    def constants(self, site: _Site) -> Iterator[Edit]:
        line = self.lines[site.row]
        if site.op.name == "arith.constant" and (found := _CONSTANT.search(line)):
            if isinstance(scalar_type(site.op.results[0].type), FloatType):
                others = ["0.0", "-0.0", "1.0", "-1.0", "0.5"]
            else:
                others = _near(int(found[1])) if _NUMBER.fullmatch(found[1]) else []
            yield from ({site.row: _spliced(line, found.span(1), new)} for new in others)

    def operands(self, site: _Site) -> Iterator[Edit]:
        old = list(site.op.operands)
        for at, operand in enumerate(old):
            for other in site.visible:
                if other.type == operand.type and other is not operand:
                    yield self._with_operands(site, [*old[:at], other, *old[at + 1 :]])

    def swapped_operands(self, site: _Site) -> Iterator[Edit]:
        old = list(site.op.operands)
        for at in range(len(old) - 1):
            if old[at].type == old[at + 1].type:
                yield self._with_operands(site, [*old[:at], old[at + 1], old[at], *old[at + 2 :]])

    def nudged_indices(self, site: _Site) -> Iterator[Edit]:
        """One use of an index, off by one: a bound, a step, an offset, or the size of a mask."""
        old = list(site.op.operands)
        for at, operand in enumerate(old):
            for step in ("+ 1", "- 1") if str(operand.type) == "index" else ():
                nudged = Value("%nudged", operand.type)
                line = self._with_operands(site, [*old[:at], nudged, *old[at + 1 :]])[site.row]
                map = f"affine_map<(d0) -> (d0 {step})>"
                apply = f'"affine.apply"({operand.name}) <{{map = {map}}}> : (index) -> index'
                yield {site.row: f"%nudged = {apply}\n{line}"}

    def poisoned_operands(self, site: _Site) -> Iterator[Edit]:
        old = list(site.op.operands)
        for at, operand in enumerate(old):
            if not isinstance(operand.type, TensorType | MemRefType):
                new = [*old[:at], Value("%poison", operand.type), *old[at + 1 :]]
                poison = f'%poison = "ub.poison"() <{{value = #ub.poison}}> : () -> {operand.type}'
                yield {site.row: f"{poison}\n{self._with_operands(site, new)[site.row]}"}

    def successors(self, site: _Site) -> Iterator[Edit]:
        line = self.lines[site.row]
        if not site.op.successors:
            return
        rows = [other.row for other in self.sites if other.function is site.function]
        labels = sorted({label for row in rows for label in _BLOCK.findall(self.lines[row])})
        for found in _BLOCK.finditer(line):
            yield from ({site.row: _spliced(line, found.span(), new)} for new in labels)
        backwards = reversed(_BLOCK.findall(line))
        yield {site.row: _BLOCK.sub(lambda _: next(backwards), line)}

    def callees(self, site: _Site) -> Iterator[Edit]:
        for other in self._functions if site.op.name == "func.call" else ():
            if site.function not in self._reachable(other):
                yield {site.row: re.sub(r"@[\w$.]+", f"@{name_of(other)}", self.lines[site.row])}

    def swapped_ops(self, site: _Site) -> Iterator[Edit]:
        for group in (group for group in _ALIKE_OPS if site.op.name in group):
            for name in group:
                line = self.lines[site.row].replace(site.op.name, name)
                yield {site.row: line.replace(" <{overflowFlags = #arith.overflow<none>}>", "")}

    def dropped_ops(self, site: _Site) -> Iterator[Edit]:
        if not site.op.results and not site.op.regions:
            yield {site.row: ""}
        for result in site.op.results:
            for operand in (value for value in site.op.operands if value.type == result.type):
                edit: Edit = {}
                for user in (user for user in self.sites if result in user.op.operands):
                    new = [operand if value is result else value for value in user.op.operands]
                    edit |= self._with_operands(user, new)
                yield edit

    def moved_ops(self, site: _Site) -> Iterator[Edit]:
        """An op with effects changes places with the next one."""
        after = next((other for other in self.sites if other.op is site.following), None)
        if after and after.following and not (site.op.results and after.op.results):
            start, middle, end = site.row, after.row, after.following.location.line - 1
            moved = self.lines[middle:end] + self.lines[start:middle]
            yield dict(zip(range(start, end), moved, strict=True))

    def _numbers(self, site: _Site, spans: list[tuple[int, int]]) -> Iterator[Edit]:
        line = self.lines[site.row]
        for found in (found for span in spans for found in _NUMBER.finditer(line, *span)):
            for new in _near(int(found[0])) if int(found[0]) != DYNAMIC else ():
                yield {site.row: _spliced(line, found.span(), new)}

    def maps(self, site: _Site) -> Iterator[Edit]:
        line = self.lines[site.row]
        for results in _MAP_RESULTS.finditer(line):
            yield from self._numbers(site, [results.span(1)])
            names = sorted(set(re.findall(r"\b[ds]\d+", results[0])))
            for use in re.compile(r"\b[ds]\d+").finditer(line, *results.span(1)):
                for new in (*names, "0", f"({use[0]} + 1)", f"({use[0]} floordiv 2)"):
                    yield {site.row: _spliced(line, use.span(), new)}
            backwards = ", ".join(reversed(results[1].split(", ")))
            yield {site.row: _spliced(line, results.span(1), backwards)}

    def attributes(self, site: _Site) -> Iterator[Edit]:
        line = self.lines[site.row]
        lists = list(_LISTS.finditer(line))
        yield from self._numbers(site, [found.span() for found in lists])
        for found in (found for found in lists if found[0].startswith("array")):
            backwards = ", ".join(reversed(_NUMBER.findall(found[0])))
            yield {site.row: _spliced(line, found.span(), f"array<i64: {backwards}")}

    def flags(self, site: _Site) -> Iterator[Edit]:
        line = self.lines[site.row]
        for group in _ALIKE_WORDS:
            for found in re.finditer("|".join(map(re.escape, group)), line):
                yield from ({site.row: _spliced(line, found.span(), new)} for new in group)

    @property
    def kinds(self) -> list[Callable[[_Site], Iterator[Edit]]]:
        return [
            self.constants, self.operands, self.swapped_operands, self.nudged_indices,
            self.swapped_ops, self.dropped_ops, self.moved_ops, self.maps, self.attributes,
            self.flags, self.poisoned_operands, self.successors, self.callees,
        ]  # fmt: skip


def _in_turns(streams: list[Iterator[Mutant]], chance: random.Random) -> Iterator[Mutant]:
    """One from each stream, in a new order each round, until all have ended."""
    while streams:
        waiting, streams = chance.sample(streams, len(streams)), []
        for stream in waiting:
            if (mutant := next(stream, None)) is not None:
                streams.append(stream)
                yield mutant


def mutants_of(program: Program, function: Op, chance: random.Random) -> Iterator[Mutant]:
    """Each distinct mutant of `function` or its callees.

    The dialects take turns, and within one, each kind of change to each kind of op.
    """
    mutator, seen = _Mutator(program, function), {program.text.content}
    groups: dict[str, dict[tuple[str, str], list]] = defaultdict(lambda: defaultdict(list))
    for site in mutator.sites:
        for kind in mutator.kinds:
            label, op = kind.__name__.replace("_", " "), site.op.name
            if kind == mutator.poisoned_operands:
                op = "ub.poison"
            elif op in _LOOPS and "ops" not in label:
                label = "bounds and steps"
            groups[dialect_of(op)][label, op].append((site, partial(kind, site)))

    def group(label: str, op: str, places: list) -> Iterator[Mutant]:
        edits = [(site, edit) for site, edits_at in places for edit in edits_at()]
        for site, edit in chance.sample(edits, len(edits)):
            text = "\n".join(edit.get(row, line) for row, line in enumerate(mutator.lines))
            if text not in seen:
                seen.add(text)
                yield Mutant(text, label, op, site.row + 1)

    streams = []
    for dialect, own in groups.items():
        stream = _in_turns([group(*key, places) for key, places in own.items()], chance)
        turns = TURNS.get(dialect, 1)
        # Any op can be given poison, so that would otherwise take a fifth of the campaign.
        streams += [itertools.islice(stream, 1)] if dialect == "ub" else [stream] * turns
    return _in_turns(streams, chance)
