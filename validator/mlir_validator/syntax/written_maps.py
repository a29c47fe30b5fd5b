"""Puts back the affine maps that the user wrote, where the normaliser simplified them.

The normaliser is under test, and its parser gets some simplifications wrong. It is shown each map
on its own, so we know what each turns into, and an op's own text says which one the op used.
"""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace

from mlir_encodings.errors import InvalidInput, LocatedError, Unsupported
from mlir_encodings.ir import (
    AffineBinary,
    AffineExpr,
    AffineMap,
    AffineSet,
    Attribute,
    Dictionary,
    FunctionType,
    MemRefType,
    Op,
)
from mlir_validator.syntax import limits
from mlir_validator.syntax.dialects.registry import has_ordered_maps, inline_maps
from mlir_validator.syntax.grammar.attributes import ALIAS_USE, AttributeSyntax
from mlir_validator.syntax.grammar.brackets import STRING
from mlir_validator.syntax.source import Source

Affine = AffineMap | AffineSet

_MENTION = re.compile(
    rf"{STRING}?|(?<![\w$.%@])(affine_(?:map|set))\s*+(?=<)|(?<!\w)([#!][\w$-]++)(?![.<])"
    r"(\s*+=(?!=))?"
)
_LONG_AFFINE_OP = re.compile(rf"affine\.(?=[^:{{}}]{{{limits.AFFINE_DEPTH}}})")
_LITERAL = re.compile(r"<[^<>]{0,1000}+>[^<>]{0,1000}+>")
_BEFORE_LAYOUT = re.compile(r"memref<[^<>,]*+(?:<[^<>]*+>)?\s*+,\s*+")


class WrittenMaps:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._syntax = AttributeSyntax(source.content, source.location)
        self._offsets: list[int] = []
        self._mentions: list[Affine | str] = []
        """Each literal and each use of an alias, in step with `_offsets`."""
        self._spellings: dict[Affine, str] = {}
        self._unreadable: LocatedError | None = None
        self._normal: dict[Affine, Affine] = {}
        self._origins: dict[Affine, list[Affine]] = defaultdict(list)
        self._scan()
        self._check_inline_depths()

    def _scan(self) -> None:
        syntax, total = self._syntax, len(self._source.content)
        sizes: dict[str, int] = {}
        depths: dict[str, int] = {}
        for match in _MENTION.finditer(syntax.text):
            if match[1]:
                self._literal(match)
            elif match[3]:
                syntax.position = match.start()
                # What is wrong with a definition is for the parser proper to say.
                with suppress(LocatedError):
                    alias = syntax.aliases[syntax.define_alias()]
                    uses = ALIAS_USE.findall(syntax.text, alias.start, alias.end)
                    sizes[match[2]] = alias.end - alias.start + sum(sizes.get(u, 0) for u in uses)
                    depths[match[2]] = 1 + max((depths.get(use, 0) for use in uses), default=0)
                if depths.get(match[2], 0) > limits.NESTING:
                    raise syntax.invalid(limits.TOO_DEEP, match.start())
            elif match[2] in sizes:
                self._offsets.append(match.start())
                self._mentions.append(match[2])
                total += sizes[match[2]]
                if total > limits.EXPANDED_BYTES:
                    problem = f"aliases expand to more than {limits.EXPANDED_BYTES >> 20} MiB"
                    raise syntax.invalid(problem, match.start())

    def _check_inline_depths(self) -> None:
        """Before a normaliser does, which takes quadratic time."""
        for match in _LONG_AFFINE_OP.finditer(self._syntax.text):
            with suppress(InvalidInput):
                self._inline_maps(match.start())

    def _literal(self, match: re.Match[str]) -> None:
        syntax = self._syntax
        syntax.position = match.end()
        try:
            written = syntax.cached(_LITERAL, lambda: syntax.affine_literal(match[1]))
        except InvalidInput as error:
            self._unreadable = Unsupported(error.message, error.location, match[1])
            return
        self._offsets.append(match.start())
        self._mentions.append(written)
        self._spellings.setdefault(written, syntax.text[match.start() : syntax.position])

    def _probed(self) -> list[Affine]:
        return [written for written in self._spellings if not _is_plain(written)]

    def probe(self) -> str | None:
        """A module that holds each map which the normaliser could change."""
        maps = ", ".join(self._spellings[written] for written in self._probed())
        return f"module attributes {{probe.maps = [{maps}]}} {{}}" if maps else None

    def restore(self, module: Op, printed_probe: str | None) -> None:
        if self._unreadable:
            raise self._unreadable
        self._learn(printed_probe or "[]")
        changed = any(written != normal for written, normal in self._normal.items())
        if changed:
            self._check_layouts()
        ops = [(op, self._offset(op)) for op in module.walk()]
        starts = sorted({offset for _, offset in ops if offset is not None})
        starts.append(len(self._source.content))
        for op, offset in ops:
            if changed:
                end = starts[bisect_right(starts, offset)] if offset is not None else 0
                self._restore_attributes(op, offset or 0, end)
            if offset is not None and inline_maps.of(op.name):
                for name, written in self._inline_maps(offset).items():
                    _replace_map(op, name, written)

    def _check_layouts(self) -> None:
        """A layout that simplifies to the identity vanishes from its type without a trace."""
        for layout in _BEFORE_LAYOUT.finditer(self._source.content):
            for written in self._written_between(layout.end(), layout.end() + 1):
                if _is_plain(self._normal[written]) and not _is_linear(written):
                    self._syntax.position = layout.end()
                    raise self._syntax.unsupported("a layout that mlir-opt simplifies away")

    def _offset(self, op: Op) -> int | None:
        return self._source.offset(op.location.line, op.location.column)

    def _learn(self, printed_probe: str) -> None:
        syntax = AttributeSyntax(printed_probe, lambda _: self._source.location(0))
        syntax.position = printed_probe.find("[")
        self._normal = {written: written for written in self._spellings}
        for written, normal in zip(
            self._probed(), syntax.listed("[]", syntax.attribute), strict=True
        ):
            assert isinstance(normal, Affine)
            self._normal[written] = normal
        for written, normal in self._normal.items():
            self._origins[normal].append(written)

    def _written_between(self, start: int, end: int) -> Iterator[Affine]:
        for mention in self._mentions[
            bisect_left(self._offsets, start) : bisect_left(self._offsets, end)
        ]:
            if not isinstance(mention, str):
                yield mention
                continue
            alias = self._syntax.aliases[mention]
            yield from self._written_between(alias.start, alias.end)

    def _restore_attributes(self, op: Op, start: int, end: int) -> None:
        is_custom = not self._source.content.startswith('"', start)
        held = [list(_maps_in(attribute)) for attribute in op.attributes.values()]
        found = [normal for maps in held for normal in maps]
        written = list(self._written_between(start, end)) if found else []
        # An op's maps are printed in the order of their names, which for these is the text's.
        ordered = sum(map(bool, held)) == 1 or (is_custom and has_ordered_maps.of(op.name))
        queues = {
            normal: [each for each in written if self._normal[each] == normal] for normal in found
        }

        def original(normal: Affine) -> Affine:
            queue = queues[normal]
            if len(queue) == found.count(normal) and (ordered or len(set(queue)) == 1):
                found.remove(normal)
                return queue.pop(0)
            # A custom form makes up maps of its own, such as the `0` of a loop's `%i = 0`.
            if is_custom and not queue and (_is_plain(normal) or inline_maps.of(op.name)):
                return normal
            return self._only_meaning(op, normal, queue or self._origins.get(normal, []))

        def layout(normal: Affine) -> Affine:
            return self._only_meaning(op, normal, self._origins.get(normal, []))

        for name, attribute in op.attributes.items():
            op.attributes[name] = _rewrite(attribute, original, layout)
        blocks = [block for region in op.regions for block in region]
        for value in [*op.results, *(each for block in blocks for each in block.arguments)]:
            if isinstance(value.type, MemRefType):
                value.type = _with_layout(value.type, layout)

    def _only_meaning(self, op: Op, normal: Affine, candidates: list[Affine]) -> Affine:
        """For a map that can't be traced to one spelling. Sums of multiples simplify soundly."""
        if all(each == normal or _is_linear(each) for each in candidates):
            return normal
        if len(set(candidates)) == 1 and not _is_plain(normal):
            return candidates[0]
        raise op.unsupported("with an affine map that mlir-opt rewrites beyond recovery")

    def _inline_maps(self, offset: int) -> dict[str, AffineMap]:
        """The maps that the op at `offset` spells over its operands, by their attributes' names."""
        self._syntax.position = offset
        read = inline_maps.of(self._syntax.next_word())
        return read(self._syntax) if read and self._syntax.word() else {}


def _replace_map(op: Op, name: str, written: AffineMap) -> None:
    normal = op.attribute(name, AffineMap)
    shapes = {(each.dims, each.symbols, len(each.results)) for each in (normal, written)}
    if len(shapes) != 1:
        raise op.unsupported("with subscripts that mlir-opt rewrites beyond recovery")
    op.attributes[name] = written


def _with_layout(type: MemRefType, layout: Callable[[Affine], Affine]) -> MemRefType:
    return replace(type, layout=layout(type.layout)) if isinstance(type.layout, AffineMap) else type


def _rewrite(
    attribute: Attribute, change: Callable[[Affine], Affine], layout: Callable[[Affine], Affine]
) -> Attribute:
    """`attribute` with `change` applied to its maps, and `layout` to those of its types."""
    match attribute:
        case AffineMap() | AffineSet():
            return change(attribute)
        case tuple():
            return tuple(_rewrite(entry, change, layout) for entry in attribute)
        case Dictionary(entries):
            return Dictionary(tuple((key, _rewrite(each, change, layout)) for key, each in entries))
        case MemRefType():
            return _with_layout(attribute, layout)
        case FunctionType(inputs, results):
            sides = (
                tuple(_with_layout(t, layout) if isinstance(t, MemRefType) else t for t in side)
                for side in (inputs, results)
            )
            return FunctionType(*sides)
    return attribute


def _maps_in(attribute: Attribute) -> Iterator[Affine]:
    if isinstance(attribute, Dictionary):
        attribute = tuple(entry for _, entry in attribute.entries)
    if isinstance(attribute, tuple):
        for entry in attribute:
            yield from _maps_in(entry)
    elif isinstance(attribute, Affine):
        yield attribute


def _expressions(written: Affine) -> list[AffineExpr]:
    if isinstance(written, AffineMap):
        return list(written.results)
    return [constraint.expression for constraint in written.constraints]


def _is_plain(written: Affine) -> bool:
    return not any(isinstance(each, AffineBinary) for each in _expressions(written))


def _is_linear(written: Affine) -> bool:
    def linear(tree: AffineExpr) -> bool:
        if not isinstance(tree, AffineBinary):
            return True
        scales = tree.operator == "*" and int in (type(tree.left), type(tree.right))
        return (scales or tree.operator in "+-") and linear(tree.left) and linear(tree.right)

    return all(map(linear, _expressions(written)))
