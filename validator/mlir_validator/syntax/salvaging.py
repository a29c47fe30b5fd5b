"""Reading what is left of a text once the functions that cannot be read are set aside."""

import re
from collections.abc import Sequence
from hashlib import sha256

from mlir_encodings.errors import LocatedError, Unsupported
from mlir_validator.syntax.dialects.stubs import WrittenFunction, stubs_in, written_functions
from mlir_validator.syntax.programs import Program, read_programs
from mlir_validator.syntax.source import without_comments
from mlir_validator.syntax.texts import Text, as_plain_lines

_UNKNOWN_SYNTAX = re.compile(
    r"not found for custom op|custom op '.*' is unknown|custom form of .* cannot be read"
)
_MOST_REREAD_BYTES = 16 << 20


def salvaged(
    text: Text, error: LocatedError, reader: Sequence[str] | None = None
) -> Program | LocatedError:
    """`text` with stubs for such functions and their callers, or `error` if nothing is gained.

    A text that is known to be invalid stays an error as a whole.
    """
    if not _may_be_valid(error):
        return error
    code, _ = without_comments(as_plain_lines(text.content))
    readable, unread = list(written_functions(code)), dict[WrittenFunction, LocatedError]()
    failure, offset = error, _offset(code, error)
    for _round in range(2 + _MOST_REREAD_BYTES // (len(code) + 1)):
        lost = [each for each in readable if each.start <= offset < each.end]
        for callee in lost:
            lost += [each for each in readable if each not in lost and each.names(callee)]
        unread |= dict.fromkeys(lost, failure)
        readable = [each for each in readable if each not in unread]
        if not (lost and readable):
            break
        [outcome] = read_programs([Text(text.name, _with_stubs(code, [*unread]))], reader)
        if isinstance(outcome, Program):
            errors = {function.start: why for function, why in unread.items()}
            stubs = {stub: errors.get(start, error) for start, stub in stubs_in(outcome.module)}
            return Program(text, outcome.module, stubs)
        if not _may_be_valid(outcome):
            break
        failure, offset = outcome, _offset(code, outcome)
    return error


def _may_be_valid(error: LocatedError) -> bool:
    return isinstance(error, Unsupported) or bool(_UNKNOWN_SYNTAX.search(error.message))


def _offset(code: str, error: LocatedError) -> int:
    if not (place := error.location) or not place.line:
        return -1
    before = code.split("\n", place.line - 1)[: place.line - 1]
    return sum(map(len, before)) + len(before) + max(place.column - 1, 0)


def _with_stubs(code: str, functions: Sequence[WrittenFunction]) -> str:
    """All else stays on its line."""
    digest, pieces, position = sha256(code.encode(errors="replace")).hexdigest(), [], 0
    for function in sorted(functions, key=lambda each: each.start):
        lines = "\n" * code.count("\n", function.start, function.end)
        pieces += [code[position : function.start], function.stub(digest), lines]
        position = function.end
    return "".join([*pieces, code[position:]])
