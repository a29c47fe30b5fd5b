"""From dumps to a chain. A pass that ran on functions is one link, with all its dumps put in."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import groupby

from mlir_encodings.lazy_dataclasses import dataclass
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

_GIVE_INPUT = "give the pipeline's input too"
_NO_INPUT = f"not checked, since no dump shows what it received: {_GIVE_INPUT}"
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
    is_glimpse: bool = False
    """Whether the pass ran on the whole program, of which no dump shows the rest."""

    @property
    def name(self) -> str:
        return self.key.name if self.key else ""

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
    changes = list(_after_each(list(_narrowed(dumps, keys, start))))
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
    if previous is None or previous == text:
        return True
    old = next((each for each in symbols(previous) if each.start == symbol.start), None)
    return old is not None and spliced(previous, {old: symbol.text_in(text)}) == text


def _after_each(changes: Sequence[_Change]) -> Iterator[_Change]:
    """A dump before one pass shows what the passes before that made."""
    begun: dict[Unit | None, Dump] = {}
    for at, change in enumerate(changes):
        dump, unit = change.dump, change.unit
        makers = [begun.pop(unit)] if unit in begun else []
        if not unit:
            makers, begun = [*makers, *begun.values()], {}
        if not dump.is_before:
            yield change
            continue
        change = replace(change, is_optional=not makers and not dump.trouble)
        if not makers and None in begun:
            makers = [begun[None]]
            whole = next((each.dump for each in changes[at:] if not each.key), dump)
            change = replace(change, is_glimpse=whole.is_before)
        name = " + ".join(dict.fromkeys(each.name for each in makers)) or NO_DUMP
        spelling = " + ".join(dict.fromkeys(each.spelling for each in makers)) or NO_DUMP
        yield replace(change, dump=replace(dump, name=name, spelling=spelling))
        if dump.name and not dump.trouble:
            begun[unit] = dump
    if begun:
        yield _Change(replace(next(reversed(begun.values())), text=""))


def _links(changes: Sequence[_Change], start: str) -> list[Link]:
    state: str | None = start
    links: list[Link] = []
    pieces: list[Sequence[_Change]] = []
    for op, run in groupby(changes, lambda change: change.key and change.key.op):
        # One module may be inside another, so their dumps keep their order.
        for part in [list(run)] if op and op != MODULE else [[change] for change in run]:
            for group in _passes(_real(part, state)):
                output = _output(group, state)
                links.append(_link(group, output))
                if not group[0].key and _changes_unseen(pieces, state, output):
                    shared = range(len(links) - len(pieces) - 1, len(links))
                    links[shared.start :] = [replace(links[at], shared=shared) for at in shared]
                if not group[0].key and not isinstance(output, str):
                    links[-len(pieces) - 1 : -1] = _unconfirmed(links[:-1], pieces)
                pieces = [*pieces, group] if group[0].key else []
                state = output if isinstance(output, str) else None
    links[len(links) - len(pieces) :] = _unconfirmed(links, pieces)
    return links


def _unconfirmed(links: Sequence[Link], pieces: Sequence[Sequence[_Change]]) -> Iterator[Link]:
    """The last `links`, which `pieces` made, where no dump of the whole follows them."""
    dumped = {change.name for group in pieces for change in group}
    unsure = frozenset[str]()
    for link, group in zip(links[len(links) - len(pieces) :], pieces, strict=True):
        if isinstance(link.output, str) and not group[0].dump.scope:
            unsure |= _users_of_globals(link.output, dumped)
        yield replace(link, unsure=unsure, is_partial=bool(unsure))


def _users_of_globals(program: str, dumped: set[str]) -> set[str]:
    """The functions that name, even through others, what is no function and was never dumped."""
    uses: dict[str, set[str]] = {}
    seen = set(dumped)
    for symbol in symbols(program):
        if symbol.key.op.endswith(("func", "module")):
            seen.add(symbol.key.name)
        if symbol.key.op.endswith("func"):
            uses.setdefault(symbol.key.name, set()).update(_names_in(symbol.text_in(program)))
    return _needing_more(uses, seen)


def _needing_more(uses: Mapping[str, set[str]], present: set[str]) -> set[str]:
    """The names that use, directly or not, one that is not `present`."""
    found = set[str]()
    while more := {name for name in uses.keys() - found if uses[name] - (present - found)}:
        found |= more
    return found


def _changes_unseen(
    pieces: Sequence[Sequence[_Change]], old: str | None, new: str | Report
) -> bool:
    """Whether a symbol that their ops use, and no dump of theirs shows, is another in `new`."""
    dumped = [change for group in pieces for change in group if not change.dump.scope]
    unseen = {name for change in dumped for name in _names_in(change.dump.text)}
    unseen -= {change.name for change in dumped}
    if not unseen or old is None or not isinstance(new, str):
        return False
    ours, theirs = (
        {each.key: each.text_in(text) for each in symbols(text) if each.key.name in unseen}
        for text in (old, new)
    )
    return any(theirs.get(key, text) != text for key, text in ours.items())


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
    units: dict[Unit | None, list[_Change]] = {}
    for change in changes:
        units.setdefault(change.unit, []).append(change)
    groups: list[list[_Change]] = []
    for own in units.values():
        known, new = (
            [each.dump.spelling for each in side] for side in ([g[0] for g in groups], own)
        )
        edits = SequenceMatcher(None, known, new, autojunk=False).get_opcodes()
        for edit, start, end, first, last in reversed(edits):
            if edit == "equal":
                for group, change in zip(groups[start:end], own[first:last], strict=True):
                    group.append(change)
            else:
                groups[end:end] = [[change] for change in own[first:last]]
    return groups


def _output(group: Sequence[_Change], state: str | None) -> str | Report:
    first = group[0].dump
    if first.trouble:
        return Report(verdict=Verdict.ERROR, reason=f"{first.place}: {first.trouble}")
    if not group[0].key:
        return first.text or Report(verdict=Verdict.UNKNOWN, reason=_NO_OUTPUT)
    if any(change.is_glimpse for change in group):
        return Report(verdict=Verdict.UNKNOWN, reason=_NO_OUTPUT)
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
        anchor=key.op if key and dump.name != NO_DUMP else None,
        output=output,
        place=dump.place,
        doubt=_NO_INPUT if any(change.is_blind for change in group) else doubt,
    )


def _from_pieces(pieces: Sequence[_Change], rest: Sequence[_Change]) -> Chain:
    """Up to the first dump of the whole, the program is known only by the dumps of its ops."""
    firsts = {change.unit: change for change in reversed(pieces)}
    seeds = [change for change in pieces if firsts[change.unit] is change]
    whole = rest[0].dump if rest and rest[0].dump.text else None
    lacking = _lacking(seeds, _assembled(seeds, whole)[0])
    pieces = [
        replace(each, is_blind=firsts[each.unit] is each and not each.dump.is_before)
        for each in pieces
        if each.name not in lacking
    ]
    start, borrowed = _assembled([each for each in seeds if each.name not in lacking], whole)
    links = _links([*pieces, *rest], start)
    count = len(_links(pieces, start))
    if lacking:
        names = ", ".join(f"@{name}" for name in sorted(lacking))
        doubt = f"not checked for {names}, since no dump shows all they use: {_GIVE_INPUT}"
        links[: count + 1] = [replace(link, doubt=doubt) for link in links[: count + 1]]
    if not (whole and whole.is_before):
        links[: count + 1] = [replace(link, is_partial=True) for link in links[: count + 1]]
        if borrowed:
            unseen = f"no dump shows {', '.join(map(str, borrowed))} before this pass"
            links[count] = replace(links[count], doubt=unseen, guess=unseen)
        elif whole and not any(link.doubt for link in links[:count]):
            links[count] = replace(links[count], doubt=_NO_INPUT)
    return Chain(Text(BEFORE, start), tuple(links))


def _lacking(seeds: Sequence[_Change], program: str) -> set[str]:
    """The names of the seeds that use what `program` lacks, unless that leaves none."""
    present = {symbol.key.name for symbol in symbols(program)}
    uses = {seed.name: _names_in(seed.dump.text) for seed in seeds}
    lacking = _needing_more(uses, present)
    return lacking if lacking != uses.keys() else set()


def _names_in(text: str) -> set[str]:
    return {name.strip('"') for name in REFERENCE.findall(text)}


def _assembled(seeds: Sequence[_Change], whole: Dump | None) -> tuple[str, list[Key]]:
    """A module of `seeds`, with what `whole` has that uses them or that they use."""
    outline = _Outline(whole.text if whole else "module {\n}\n")
    texts: dict[Symbol, str] = {}
    added = ""
    for seed in seeds:
        found = outline.candidates(seed.key, seed.dump)
        added += "" if found else textwrap.indent(seed.dump.text, "  ")
        if len(found) == 1 and not any(_is_nested(found[0], other) for other in texts):
            texts[found[0]] = seed.dump.text
    others = {
        symbol: {symbol.key.name, *_names_in(symbol.text_in(outline.text))}
        for symbol in outline.symbols
        if len(symbol.parents) == 1 and symbol not in texts
    }
    borrowed = [each for each in others if any(_is_nested(each, seed) for seed in texts)]
    used = {name for seed in seeds for name in (seed.name, *_names_in(seed.dump.text))}
    while more := [each for each in others if each not in borrowed and others[each] & used]:
        borrowed += more
        used.update(*(others[each] for each in more))
    if not (whole and whole.is_before):
        texts |= {symbol: "" for symbol in others if symbol not in borrowed}
    first_line, _, body = spliced(outline.text, texts).partition("\n")
    return f"{first_line}\n{added}{body}", [symbol.key for symbol in borrowed]


def _is_nested(first: Symbol, second: Symbol) -> bool:
    return first.start < second.end and second.start < first.end
