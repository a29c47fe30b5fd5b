"""From dumps to a chain. A pass that ran on functions is one link, with all its dumps put in."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from mlir_validator.pipelines.chains import BEFORE, NO_SOURCE, Chain, Link
from mlir_validator.pipelines.dumps import NO_DUMP, Dump
from mlir_validator.syntax import Text, limits
from mlir_validator.syntax.dialects.builtin import MODULE
from mlir_validator.syntax.indentation import (
    REFERENCE,
    Key,
    Symbol,
    key_of,
    spliced,
    symbols,
    without_aliases,
)
from mlir_validator.syntax.tools import normalisers
from mlir_validator.system.processes import run_process
from mlir_validator.verdicts.report import Report, Verdict

_NO_INPUT = (
    "not checked, since no dump shows what it received: give the pipeline's input too, "
    "or add --mlir-print-ir-before-all"
)
_NO_OUTPUT = "not checked, since no dump shows what it made: add --mlir-print-ir-after-all"
_ELIDED = "its dump leaves out constants, which it may have changed: drop --mlir-elide-*"
_WHOLE_DUMPS = "add --mlir-print-ir-module-scope --mlir-disable-threading"

Unit = tuple[Key, tuple[str, ...] | None]
"""An op that passes run on, and its folders."""


@dataclass(frozen=True)
class _Change:
    """`dump` shows what a pass made of one op, or of the whole program."""

    dump: Dump
    key: Key | None = None
    is_blind: bool = False
    """Whether no dump shows the op before the pass."""
    is_optional: bool = False
    """Whether a pass ran at all shows only by a difference."""

    @property
    def unit(self) -> Unit | None:
        return self.key and (self.key, self.dump.folders)


class _Outline:
    def __init__(self, text: str) -> None:
        self.text, self.symbols = text, list(symbols(text))
        self._by_key: dict[Key, list[Symbol]] = {}
        has_root = bool(self.symbols) and self.symbols[0].key.op == MODULE
        for symbol in self.symbols[has_root:]:
            self._by_key.setdefault(symbol.key, []).append(symbol)

    def candidates(self, key: Key | None, dump: Dump) -> list[Symbol]:
        same = self._by_key.get(key, []) if key else []
        return same if len(same) == 1 else list(filter(dump.fits, same))

    def find(self, key: Key | None, dump: Dump) -> Symbol | None:
        found = self.candidates(key, dump)
        return found[0] if len(found) == 1 else None


def chain_of(
    dumps: Sequence[Dump], source: Text | None, reader: Sequence[str] | None = None
) -> Chain:
    """Without `source`, it starts at the first dump. `reader` is the tool to try first."""
    start = _as_printed(source, reader) if source else None
    keys = _keys(dumps, start)
    if any(keys):
        # Each dump numbers its aliases afresh.
        dumps = [replace(dump, text=without_aliases(dump.text)) for dump in dumps]
        start = start and without_aliases(start)
    starts_whole = not keys[0] or dumps[0].scope is not None
    changes = list(_after_each(_narrowed(dumps, keys, start)))
    if start is not None and source is not None:
        return Chain(source, tuple(_links(changes, start)))
    if starts_whole:
        start = dumps[0].text
        changes[0] = replace(changes[0], is_blind=not dumps[0].is_before)
        return Chain(Text(BEFORE, start), tuple(_links(changes, start)))
    known = next((at for at, change in enumerate(changes) if not change.key), len(changes))
    return _from_pieces(changes[:known], changes[known:])


def _as_printed(source: Text, reader: Sequence[str] | None) -> str:
    seconds = limits.NORMALISER_SECONDS + len(source.content) / limits.NORMALISER_BYTES_PER_SECOND
    for tool in normalisers(reader):
        argv = [*tool, "--allow-unregistered-dialect"]
        seconds = (
            limits.NORMALISER_SECONDS + len(source.content) / limits.NORMALISER_BYTES_PER_SECOND
        )
        if (finished := run_process(argv, source.content, seconds)).returncode == 0:
            return finished.stdout.rstrip("\n") + "\n"
    return source.content.rstrip("\n") + "\n"


def _keys(dumps: Sequence[Dump], start: str | None) -> list[Key | None]:
    """The op that each pass ran on, or None for the outermost."""
    own = [key_of(dump.text) for dump in dumps]
    modules = [(dump, key) for dump, key in zip(dumps, own, strict=True) if key.op == MODULE]
    marked = [key for dump, key in modules if dump.is_outermost]
    roots = [*marked, *([key_of(start)] if start else []), *(key for _, key in modules)]
    root = next((key for key in roots if key.op == MODULE), None)

    def key(dump: Dump, printed: Key) -> Key | None:
        if dump.trouble or not printed.op or len(dump.folders or "..") == 1:
            return None
        if dump.scope:
            return None if dump.scope == printed and not dump.folders else dump.scope
        is_inner = dump.folders or (marked and dump.is_outermost is False)
        return printed if is_inner or printed != root else None

    return list(map(key, dumps, own))


def _narrowed(
    dumps: Sequence[Dump], keys: Sequence[Key | None], start: str | None
) -> Iterator[_Change]:
    """A dump with module scope stands for its own op, unless more than that has changed."""
    previous = start
    for dump, key in zip(dumps, keys, strict=True):
        if key and dump.scope:
            symbol = _Outline(dump.text).find(key, dump)
            # The files of a tree are in order only for each op.
            if symbol and (dump.folders or _is_same_around(symbol, dump.text, previous)):
                yield _Change(replace(dump, text=symbol.text_in(dump.text)), key)
            else:
                yield _Change(dump)
        else:
            yield _Change(dump, key)
        previous = dump.text
    if dumps[-1].folders and dumps[-1].scope and keys[-1] and not dumps[-1].is_before:
        yield _Change(replace(dumps[-1], name="", is_before=True))


def _is_same_around(symbol: Symbol, text: str, previous: str | None) -> bool:
    if previous is None:
        return True
    old = next((each for each in symbols(previous) if each.start == symbol.start), None)
    return old is not None and spliced(previous, {old: symbol.text_in(text)}) == text


def _after_each(changes: Iterable[_Change]) -> Iterator[_Change]:
    """A dump before one pass shows what the passes before that made."""
    begun: dict[Unit | None, Dump] = {}
    for change in changes:
        dump, unit = change.dump, change.unit
        last = begun.pop(unit, None) if unit else next(reversed(begun.values()), None)
        if not unit:
            begun.clear()
        if not dump.is_before:
            yield change
            continue
        maker = last or begun.get(None)
        name, spelling = (maker.name, maker.spelling) if maker else (NO_DUMP, NO_DUMP)
        shown = replace(dump, name=name, spelling=spelling)
        yield replace(change, dump=shown, is_optional=last is None and not dump.trouble)
        if dump.name and not dump.trouble:
            begun[unit] = dump
    if begun:
        yield _Change(replace(next(reversed(begun.values())), text=""))


def _links(changes: Sequence[_Change], start: str) -> Iterator[Link]:
    state: str | None = start
    for op, run in groupby(changes, lambda change: change.key and change.key.op):
        # One module may be inside another, so their dumps keep their order.
        for part in [list(run)] if op and op != MODULE else [[change] for change in run]:
            for group in _passes(_real(part, state)):
                output = _output(group, state)
                state = output if isinstance(output, str) else None
                yield _link(group, output)


def _real(changes: Sequence[_Change], state: str | None) -> Iterator[_Change]:
    """Less the optional ones that show nothing new."""
    outline = _Outline(state or "") if any(each.is_optional for each in changes) else None
    texts: dict[Unit | None, str | None] = {None: state}
    for change in changes:
        if change.unit not in texts:
            symbol = outline and outline.find(change.key, change.dump)
            texts[change.unit] = symbol.text_in(state) if symbol and state else None
        if not change.is_optional or texts[change.unit] != change.dump.text:
            yield change
        texts[change.unit] = change.dump.text


def _passes(changes: Iterable[_Change]) -> list[list[_Change]]:
    """Each op goes through the passes by itself. This joins their dumps, in each op's order."""
    groups: list[list[_Change]] = []
    reached: dict[Unit | None, int] = {}
    for change in changes:
        later = range(reached.get(change.unit, 0), len(groups))
        spelling = change.dump.spelling
        at = next((at for at in later if groups[at][0].dump.spelling == spelling), len(groups))
        groups += [[]] * (at == len(groups))
        groups[at].append(change)
        reached[change.unit] = at + 1
    return groups


def _output(group: Sequence[_Change], state: str | None) -> str | Report:
    first = group[0].dump
    if first.trouble:
        return Report(verdict=Verdict.ERROR, reason=f"{first.place}: {first.trouble}")
    if not group[0].key:
        return first.text or Report(verdict=Verdict.UNKNOWN, reason=_NO_OUTPUT)
    if state is None:
        return Report(verdict=Verdict.UNKNOWN, reason=NO_SOURCE)
    outline, texts = _Outline(state), {}
    for change in group:
        found = outline.candidates(change.key, change.dump)
        if len(found) != 1:
            why = f"the program has {len(found) or 'no'} {change.key}"
            reason = f"{change.dump.place}: this dump has no sure place, as {why}: {_WHOLE_DUMPS}"
            return Report(verdict=Verdict.UNKNOWN, reason=reason)
        texts[found[0]] = change.dump.text
    return spliced(state, texts)


def _link(group: Sequence[_Change], output: str | Report) -> Link:
    dump, key = group[0].dump, group[0].key or group[0].dump.scope
    doubt = _ELIDED if isinstance(output, str) and "<__elided__>" in output else None
    return Link(
        name=dump.name,
        spelling=dump.spelling,
        anchor=key.op if key else None,
        output=output,
        place=dump.place,
        doubt=_NO_INPUT if any(change.is_blind for change in group) else doubt,
    )


def _from_pieces(pieces: Sequence[_Change], rest: Sequence[_Change]) -> Chain:
    """Up to the first dump of the whole, the program is known only by the dumps of its ops."""
    firsts = {change.unit: change for change in reversed(pieces)}
    seeds = [change for change in pieces if firsts[change.unit] is change]
    pieces = [
        replace(each, is_blind=firsts[each.unit] is each and not each.dump.is_before)
        for each in pieces
    ]
    start, borrowed = _assembled(seeds, rest[0].dump if rest else None)
    links = list(_links([*pieces, *rest], start))
    count = len(list(_links(pieces, start)))
    if rest and rest[0].dump.text and rest[0].dump.is_before:
        return Chain(Text(BEFORE, start), tuple(links))
    links[: count + 1] = [replace(link, is_partial=True) for link in links[: count + 1]]
    if borrowed:
        unseen = f"no dump shows {', '.join(map(str, borrowed))} before this pass"
        links[count] = replace(links[count], doubt=unseen, guess=unseen)
    return Chain(Text(BEFORE, start), tuple(links))


def _assembled(seeds: Sequence[_Change], whole: Dump | None) -> tuple[str, list[Key]]:
    """A module of `seeds`, with what `whole` has that uses them or that they use."""
    outline = _Outline(whole.text if whole and whole.text else "module {\n}\n")
    texts: dict[Symbol, str] = {}
    added = ""
    for seed in seeds:
        found = outline.candidates(seed.key, seed.dump)
        added += "" if found else textwrap.indent(seed.dump.text, "  ")
        if len(found) == 1 and not any(_is_nested(found[0], other) for other in texts):
            texts[found[0]] = seed.dump.text
    others = {
        symbol: set(REFERENCE.findall(symbol.text_in(outline.text)))
        for symbol in outline.symbols
        if len(symbol.parents) == 1 and symbol not in texts
    }
    borrowed = [each for each in others if any(_is_nested(each, seed) for seed in texts)]
    used = {name for seed in seeds for name in REFERENCE.findall(seed.dump.text)}
    while more := [each for each in others if each not in borrowed and others[each] & used]:
        borrowed += more
        used.update(*(others[each] for each in more))
    if not (whole and whole.is_before):
        texts |= {symbol: "" for symbol in others if symbol not in borrowed}
    first_line, _, body = spliced(outline.text, texts).partition("\n")
    return f"{first_line}\n{added}{body}", [symbol.key for symbol in borrowed]


def _is_nested(first: Symbol, second: Symbol) -> bool:
    return first.start < second.end and second.start < first.end
