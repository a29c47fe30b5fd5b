"""Numbers, lists and places, as a story writes them."""

import math
import re
from collections.abc import Iterable, Sequence

from mlir_encodings.ir import ComplexType, FloatType, Op, ScalarType
from mlir_encodings.ir.traits import CountedLoop, FunctionLike, Launches
from mlir_encodings.terms import TRUE, Term, complexes, ieee
from mlir_encodings.terms.floats import literal_value
from mlir_encodings.terms.printing import show
from mlir_encodings.values import Scalar
from mlir_validator.checking.replay.judging import alternatives
from mlir_validator.checking.replay.machine import Iterations
from mlir_validator.verdicts.report import Number

_LONGEST_LIST = 12
_WIDEST_QUOTE = 140
_ANSWER = re.compile(r"^result \d+ of | after .*\(")


def as_users_read(type: ScalarType, value: int | float) -> Number:
    """The value that `type` holds. Integers are signed, but for `i1` and the `ui` types."""
    if isinstance(type, FloatType):
        return ieee.round_to(type, float(value))
    if isinstance(type, ComplexType):
        parts = complexes.from_bits(type.part, int(value))
        return f"({', '.join(number_text(part, type.part) for part in parts)})"
    low = 0 if type.prefix == "ui" or (type.prefix, type.width) == ("i", 1) else type.minimum
    return (int(value) - low) % (1 << type.width) + low


def number_text(value: Number, type: ScalarType | None = None) -> str:
    """A float gets the fewest digits that name it in its type."""
    if isinstance(value, float) and isinstance(type, FloatType) and not value.is_integer():
        shorter = (float(f"{value:.{digits}g}") for digits in range(1, 18))
        value = next((each for each in shorter if ieee.round_to(type, each) == value), value)
    return str(value)


def term_text(term: Term, type: ScalarType | None = None) -> str:
    if not term.is_literal or term.kind == "bool":
        return show(term)
    type = term.sort if isinstance(term.sort, FloatType) else type
    value = literal_value(term)
    return number_text(value if type is None else as_users_read(type, value), type)


def scalar_text(scalar: Scalar) -> str:
    if scalar.poison is TRUE:
        return "poison"
    values = alternatives(scalar.value)
    return "?" if values is None else either([term_text(value, scalar.type) for value in values])


def either(texts: Sequence[str]) -> str:
    return " or ".join([*texts[:4], *[f"{len(texts) - 4} more"] * (len(texts) > 4)])


def listed(texts: Iterable[str], separator: str = ", ", most: int = _LONGEST_LIST) -> str:
    parts = list(texts)
    if len(parts) > most:
        parts = [*parts[: most - 3], f"... ({len(parts) - most + 1} more)", *parts[-2:]]
    return separator.join(parts)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def detail_text(detail: object) -> str:
    if isinstance(detail, tuple | list):
        return f"[{', '.join(map(detail_text, detail))}]"
    return term_text(detail) if isinstance(detail, Term) else str(detail)


def filled(reason: str, details: Sequence[object]) -> str:
    """`reason` with each `{}` filled. Other braces are text, as in a quoted name."""
    first, *rest = reason.split("{}", len(details))
    return first + "".join(detail_text(d) + part for d, part in zip(details, rest, strict=False))


def element_name(name: str, index: Sequence[object]) -> str:
    return name + (detail_text(tuple(index)) if index else "")


def is_answer(name: str) -> bool:
    """Whether a call or an opaque op gives that input. Its first index then numbers the effect."""
    return _ANSWER.search(name) is not None


def input_element_name(name: str, index: Sequence[object]) -> str:
    if not index or not is_answer(name):
        return element_name(name, index)
    place = f" at {detail_text(tuple(index[1:]))}" if index[1:] else ""
    return f"{name} (effect {detail_text(index[0])}){place}"


def nested(texts: Sequence[str], shape: Sequence[int]) -> str:
    """Row-major `texts` in brackets, as MLIR writes a dense constant."""
    if not shape:
        return texts[0]
    step = math.prod(shape[1:])
    rows = (nested(texts[row * step : (row + 1) * step], shape[1:]) for row in range(shape[0]))
    return f"[{', '.join(rows)}]" if texts else "[]"


def op_text(op: Op) -> str:
    return f"{op.name} (line {op.location.line})" if op.location.line else op.name


def quoted(op: Op, lines: Sequence[str]) -> str:
    """The op's line of the program. An op that is implied by another is named as well."""
    number = op.location.line
    line = " ".join(lines[number - 1].split()) if 0 < number <= len(lines) else ""
    if not line:
        return op_text(op)
    line = line if len(line) <= _WIDEST_QUOTE else f"{line[: _WIDEST_QUOTE - 4]} ..."
    return f"line {number}: {line}" if op.name in line else f"{op.name} in line {number}: {line}"


def iteration_texts(iterations: Iterations) -> list[str]:
    texts, kernels = [], set()
    for loop, point in iterations:
        if loop.has(Launches) or loop.has(FunctionLike):
            level = "thread" if loop in kernels else "block"
            texts.append(f"in {level} {detail_text(point)} of {op_text(loop)}")
            kernels.add(loop)
            continue
        names = loop.body().arguments if loop.has(CountedLoop) else ()
        named = ", ".join(
            f"{n.name} = {term_text(at)}" for n, at in zip(names, point, strict=False)
        )
        where = f"in iteration {named}" if named else f"at point {detail_text(point)}"
        texts.append(f"{where} of {op_text(loop)}")
    return texts
