"""Small changes to a program in generic form, where each op starts on a line of its own."""

import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from mlir_encodings.ir import DYNAMIC, FloatType, Op, Value
from mlir_encodings.typing_rules import scalar_type
from mlir_validator.reading import Program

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
        ("math", "exp absf sqrt rsqrt floor ceil"),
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
        (" {} ", "floordiv ceildiv mod"),
        (" {} ", "+ -"),
        ("{}", "true false"),
    ]
]
_OPERANDS = re.compile(r'"\(([^)]*)\)')
_MAP_RESULTS = re.compile(r"affine_(?:map|set)<[^>:]*(?:->|:) \((.*?)\)>")
_LISTS = re.compile(r"array<i64: [^>]*|dense<[^>]*> : \w+<\d+xi64|\[\[[\d, \[\]]*|= \d+ : i64")
_NUMBER = re.compile(r"(?<![\w.])-?\d+(?![\w.])")
_CONSTANT = re.compile(r"value = (?:dense<\[*)?(-?[\w.+-]+)")
_LOOPS = ("scf.for", "scf.forall", "scf.parallel", "affine.for", "affine.parallel")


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

    @property
    def row(self) -> int:
        return self.op.location.line - 1


def _sites(op: Op, visible: tuple[Value, ...] = ()) -> Iterator[_Site]:
    for block in (block for region in op.regions for block in region):
        known = visible + block.arguments
        for inner, following in zip(block.ops, [*block.ops[1:], None], strict=False):
            if inner.name not in ("func.func", "builtin.module"):
                yield _Site(inner, known, following)
            yield from _sites(inner, known)
            known += inner.results


def _spliced(line: str, span: tuple[int, int], new: object) -> str:
    return f"{line[: span[0]]}{new}{line[span[1] :]}"


def _near(number: int) -> list[int]:
    return sorted({number + 1, number - 1, number * 2, 0} - {number})


class _Mutator:
    def __init__(self, program: Program) -> None:
        self.lines = program.text.content.split("\n")
        self.sites = list(_sites(program.module))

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
            self.flags,
        ]  # fmt: skip


def mutants_of(program: Program, chance: random.Random) -> Iterator[Mutant]:
    """Each distinct mutant, in an order that is fair to every kind of change and of op."""
    mutator, seen = _Mutator(program), {program.text.content}
    groups: dict[tuple[str, str], list[tuple[_Site, Edit]]] = defaultdict(list)
    for site in mutator.sites:
        for kind in mutator.kinds:
            label = kind.__name__.replace("_", " ")
            label = "bounds and steps" if site.op.name in _LOOPS and "ops" not in label else label
            for edit in kind(site):
                groups[label, site.op.name].append((site, edit))
    while groups:
        for key in chance.sample(list(groups), len(groups)):
            site, edit = groups[key].pop(chance.randrange(len(groups[key])))
            if not groups[key]:
                del groups[key]
            text = "\n".join(edit.get(row, line) for row, line in enumerate(mutator.lines))
            if text not in seen:
                seen.add(text)
                yield Mutant(text, key[0], site.op.name, site.row + 1)
