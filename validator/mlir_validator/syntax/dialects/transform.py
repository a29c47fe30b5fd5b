"""Finds the schedules in a text, whose other ops may be in a syntax that only a compiler knows."""

import re
from collections.abc import Iterator
from contextlib import suppress

from mlir_encodings.errors import InvalidInput, Location
from mlir_validator.syntax.grammar.brackets import LOOSE_STRING, STRING
from mlir_validator.syntax.grammar.scanner import VALUE, Scanner
from mlir_validator.syntax.texts import Span, blanked

ENTRY_POINT = "__transform_main"
SEQUENCE = "transform.named_sequence"

_NAMES = r"transform\.(?:named_sequence|sequence|with_pdl_patterns)"
_SCHEDULE = re.compile(rf'"{_NAMES}"(?=\s*+\()|{_NAMES}(?![\w$.]|\s*+[=,}}])')
_MODULE = r'"builtin\.module"(?=\s*+\()|(?:builtin\.)?module(?![\w$.])'
_START = re.compile(
    rf"(?<![\w$.%@^#!-])(?:(?P<schedule>{_SCHEDULE.pattern})|(?P<module>{_MODULE}))"
    rf"|{LOOSE_STRING}|//[^\n]*+"
)
_HEADER = re.compile(
    rf"->|[,:]|@{STRING}|[@!][\w$.-]++(?!\s*+=)|(?:private|public|nested|failures)\b"
)
_MARK = re.compile(r"(?<=module) attributes \{transform\.with_named_sequence\}")


class _Skipper(Scanner):
    """Passes over modules and schedules. `end` is just past the last token."""

    def seek(self, position: int) -> None:
        self.end = position
        super().seek(position)

    def schedule(self) -> bool:
        if not _SCHEDULE.match(self.text, self.position):
            return False
        is_generic = self.sees('"')
        if self._reaches_region():
            self.bracketed_text()
        self._trailer(is_generic)
        return True

    def module_of_schedules(self) -> bool:
        """If the module holds anything else, this stops at the start of its body."""
        is_generic = self.sees('"')
        if not self._reaches_region():
            return False
        self.expect("{")
        body = self.position
        while self.schedule():
            pass
        if self.position == body or not self.accept("}"):
            self.position = body
            return False
        self._trailer(is_generic)
        return True

    def _reaches_region(self) -> bool:
        if self.sees('"'):
            self.string()
            self.bracketed_text()
            self._optional("<")
            self.expect("(")
        else:
            # A value after a declaration belongs to the next op.
            has_operands = self.word() != SEQUENCE
            while self.match(_HEADER) or (has_operands and self.match(VALUE)):
                self._optional("<", "(")
            if self.keyword("attributes"):
                self.bracketed_text()
        return self.sees("{") and not self.sees("{-#")

    def _trailer(self, is_generic: bool) -> None:
        if is_generic:
            self.expect(")")
            self._optional("{")
            self.expect(":")
            self.bracketed_text()
            self.expect("->")
            self.bracketed_text()
        if self.keyword("loc"):
            self.bracketed_text()

    def _optional(self, *brackets: str) -> None:
        while self.sees(brackets):
            self.bracketed_text()


def _spans(content: str, with_modules: bool) -> Iterator[Span]:
    if "transform." not in content:
        return
    skipper = _Skipper(content, lambda _: Location())
    # What is wrong with a schedule is for a parser or a compiler to say.
    with suppress(InvalidInput):
        while found := _START.search(content, skipper.position):
            skipper.position = found.start()
            if (found["schedule"] and skipper.schedule()) or (
                found["module"] and with_modules and skipper.module_of_schedules()
            ):
                yield found.start(), skipper.end
            skipper.position = max(skipper.position, found.end())


def sequence_starts(content: str) -> list[int]:
    """Where each named sequence begins, well formed or not."""
    starts = _START.finditer(content) if SEQUENCE in content else ()
    return [found.start() for found in starts if SEQUENCE in (found["schedule"] or "")]


def has_schedule(content: str) -> bool:
    """Whether there is a named sequence, for a compiler's interpreter to run."""
    return bool(sequence_starts(content))


def sequence_spans(content: str) -> list[Span]:
    return list(_spans(content, with_modules=False))


def only_schedule(content: str) -> str:
    """The sequences of `content` as a module of their own; nothing if none of them is named."""
    if not has_schedule(content):
        return ""
    sequences = "".join(f"  {content[start:end]}\n" for start, end in sequence_spans(content))
    return f"module attributes {{transform.with_named_sequence}} {{\n{sequences}}}\n"


def without_schedule(content: str, keep_lines: bool) -> str:
    """`content` less its sequences, and the modules that hold nothing else."""
    spans = list(_spans(content, with_modules=True))
    if keep_lines or not spans:
        return blanked(content, spans)
    starts, ends = zip(*spans, strict=True)
    kept = (content[a:b].rstrip() for a, b in zip((0, *ends), starts, strict=False))
    return _MARK.sub("", "".join(kept) + content[ends[-1] :])
