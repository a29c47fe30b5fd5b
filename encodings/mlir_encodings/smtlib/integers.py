"""Terms as integer arithmetic, with floats and bitwise operators left uninterpreted."""

from collections.abc import Callable

from mlir_encodings.ir import FloatType
from mlir_encodings.smtlib.script import Probe, Script
from mlir_encodings.terms import BOOL, INT, Term, ieee, ties
from mlir_encodings.terms.core import name_of
from mlir_encodings.terms.floats import literal_value

_COMMUTATIVE = (
    "fadd", "fmul", "fequal", "product", "bit_and", "bit_or", "bit_xor", "fmax", "fmin",
    ties.MAXIMUM, ties.MINIMUM,
)  # fmt: skip
_FEW_PERIODS = 3
_MOST_MULTIPLES = 6
_LARGEST_TABLE = 512


def _number(value: int) -> str:
    return str(value) if value >= 0 else f"(- {-value})"


class IntegerScript(Script):
    def __init__(self, formula: Term, interprets: Callable[[Term], bool]) -> None:
        """`interprets` says which nonlinear terms the solver is to reason about."""
        self._interprets = interprets
        self._values: dict[Term, str] = {}
        self._multiples: dict[Term, list[str]] = {}
        self.hides_arithmetic = self.is_nonlinear = False
        super().__init__(formula)

    def index(self, read: Term) -> list[tuple[str, str]]:
        return [(self.value(part), "Int") for part in read.args[1:]]

    def predicate(self, term: Term) -> str:
        parts = [self.value(part) for part in term.args]
        match term.kind:
            case "le":
                return f"(<= {parts[0]} 0)"
            case "zero":
                return f"(= {parts[0]} 0)"
            case "same":
                return f"(= {parts[0]} {parts[1]})"
            case "multiple":
                return f"(= {self.value(term.args[0] % term.args[1])} 0)"
        return self._uninterpreted(term)

    def value(self, term: Term) -> str:
        text = self._values.get(term)
        if text is None:
            text = self._values[term] = self.define("Int", self._value(term))
            if term.kind == "mod" and term.args[1].kind != "int":
                self._set_apart(f"(- {self.value(term.args[0])} {text})", term.args[1])
        return text

    def _set_apart(self, multiple: str, step: Term) -> None:
        """Two multiples of `step` are equal, or a step apart: all that most tiled loops need."""
        others, size = self._multiples.setdefault(step, ["0"]), self.value(step)
        for other in others[:_MOST_MULTIPLES]:
            gap = f"(- {multiple} {other})"
            self.lines.append(
                f"(assert (or (= {gap} 0) (>= {gap} {size}) (<= (+ {gap} {size}) 0)))"
            )
        others.append(multiple)

    def _bounded(self, term: Term, text: str) -> str:
        if term.sort is INT:
            self.lines.append(f"(assert (<= {_number(term.low)} {text} {_number(term.high)}))")
        else:
            self.exact = False
        return text

    def _uninterpreted(self, term: Term) -> str:
        self.exact = False
        key = (term.kind, term.sort, term.data, tuple(part.sort for part in term.args))
        sort = "Bool" if term.sort is BOOL else "Int"
        arguments = [(self.value(part), "Int") for part in term.args if part.sort is not BOOL]
        choices = [(self.boolean(part), "Bool") for part in term.args if part.sort is BOOL]
        text = self.unknown(key, term.kind, sort, arguments + choices)
        if term.kind in _COMMUTATIVE and len(arguments) == 2:
            swapped = self.unknown(key, "", sort, arguments[::-1] + choices)
            self.lines.append(f"(assert (= {text} {swapped}))")
        return self._bounded(term, text)

    def _value(self, term: Term) -> str:
        match term.kind:
            case "int":
                return _number(term.low)
            case "float":
                assert isinstance(term.sort, FloatType)
                return str(ieee.to_bits(term.sort, literal_value(term)))
            case "variable":
                self.probes.append(Probe(term, name := self.unknown(term, name_of(term), "Int")))
                return self._bounded(term, name)
            case "value":
                return self._bounded(term, self.half(term, "Int"))
            case "relaxed":
                return self._bounded(term, self.unknown(term, "relaxed", "Int"))
            case "ite":
                condition, then, otherwise = term.args
                return f"(ite {self.boolean(condition)} {self.value(then)} {self.value(otherwise)})"
        nonlinear = term.kind == "product" or (
            term.kind in ("div", "mod", "quot", "rem") and term.args[1].kind != "int"
        )
        if nonlinear and not self._interprets(term):
            self.hides_arithmetic = True
            return self._uninterpreted(term) if term.kind == "product" else self._by_signs(term)
        self.is_nonlinear |= nonlinear
        return self._arithmetic(term) or self._uninterpreted(term)

    def _by_signs(self, term: Term) -> str:
        """Any kind of division, from an unknown quotient and remainder of the magnitudes."""
        self.exact = False
        a, b = map(self.value, term.args)
        sizes = [(f"(abs {a})", "Int"), (f"(abs {b})", "Int")]
        whole, rest = (self.unknown(name, name, "Int", sizes) for name in ("quotient", "remainder"))
        self.lines.append(
            f"(assert (and (<= 0 {whole}) (<= 0 {rest}) (<= (+ {whole} {rest}) (abs {a})) "
            f"(= (= {whole} 0) (or (= {b} 0) (< (abs {a}) (abs {b})))) "
            f"(= (= {whole} 0) (= {rest} (abs {a}))) (or (= {b} 0) (< {rest} (abs {b}))) "
            f"(ite (= (abs {b}) 1) (= {whole} (abs {a})) (<= (* 2 {whole}) (abs {a})))))"
        )
        opposed = f"(distinct (< {a} 0) (< {b} 0))"
        text = f"(ite {opposed} (- {whole}) {whole})"
        if term.kind in ("mod", "rem"):
            text = f"(ite (< {a} 0) (- {rest}) {rest})"
        if term.kind in ("div", "mod"):
            self._step_down(sizes[0][0], sizes[1][0], whole, rest)
            inexact = f"(and {opposed} (distinct {b} 0) (distinct {rest} 0))"
            text = f"(+ {text} (ite {inexact} {b if term.kind == 'mod' else '(- 1)'} 0))"
        return text

    def _step_down(self, size: str, divisor: str, whole: str, rest: str) -> None:
        """Say how `size - 1` divides, which is how truncating code rounds the other way."""
        below = [(f"(- {size} 1)", "Int"), (divisor, "Int")]
        less, left = (self.unknown(name, name, "Int", below) for name in ("quotient", "remainder"))
        borrows = f"(and (= {less} (- {whole} 1)) (= {left} (- {divisor} 1)))"
        keeps = f"(and (= {less} {whole}) (= {left} (- {rest} 1)))"
        self.lines.append(
            f"(assert (=> (and (> {size} 0) (> {divisor} 0)) (ite (= {rest} 0) {borrows} {keeps})))"
        )

    def _arithmetic(self, term: Term) -> str | None:
        parts = [self.value(part) for part in term.args if part.sort is not BOOL]
        match term.kind:
            case "sum":
                pairs = zip(term.data[1], parts, strict=True)
                scaled = [part if n == 1 else f"(* {_number(n)} {part})" for n, part in pairs]
                return f"(+ {' '.join(scaled)} {_number(term.data[0])})"
            case "product":
                return f"(* {' '.join(parts)})"
            case "min" | "max":
                best, test = parts[0], "<=" if term.kind == "min" else ">="
                for part in parts[1:]:
                    best = self.define("Int", f"(ite ({test} {best} {part}) {best} {part})")
                return best
            case "wrap":
                return self._wrap(term, parts[0])
            case "div" | "mod" | "quot" | "rem":
                return _division(term, *parts)
            case "pow2":
                exponents = range(term.args[0].low, term.args[0].high + 1)
                return self._cases(parts[0], {n: 1 << n for n in exponents}, 1)
            case "table" if term.sort is INT and term.data.size <= _LARGEST_TABLE:
                cases = {position: term.data.at(position) for position in term.data.entries}
                return self._cases(parts[0], cases, term.data.at(-1))
        return None

    def _cases(self, key: str, cases: dict[int, int], default: int) -> str:
        text = _number(default)
        for case, value in cases.items():
            text = self.define("Int", f"(ite (= {key} {_number(case)}) {_number(value)} {text})")
        return text

    def _wrap(self, term: Term, inner: str) -> str:
        size = 1 << term.data[0]
        first, last = ((end - term.low) // size for end in (term.args[0].low, term.args[0].high))
        if last - first >= _FEW_PERIODS:
            return f"(- (mod (+ {inner} {-term.low}) {size}) {-term.low})"
        text = f"(- {inner} {_number(last * size)})"
        for period in reversed(range(first, last)):
            top = _number(term.high + period * size)
            text = f"(ite (<= {inner} {top}) (- {inner} {_number(period * size)}) {text})"
        return text


def _division(term: Term, dividend: str, divisor: str) -> str:
    """SMT-LIB's `div` and `mod` are Euclidean, and say nothing about zero."""
    quotient = term.kind in ("div", "quot")
    operator = "div" if quotient else "mod"
    plain = f"({operator} {dividend} {divisor})"
    if term.kind in ("quot", "rem"):
        text = f"(ite (>= {dividend} 0) {plain} (- ({operator} (- {dividend}) {divisor})))"
    elif term.args[1].low >= 0:
        text = plain
    else:
        flipped = f"({operator} (- {dividend}) (- {divisor}))"
        text = f"(ite (> {divisor} 0) {plain} {flipped if quotient else f'(- {flipped})'})"
    if term.args[1].low <= 0 <= term.args[1].high:
        return f"(ite (= {divisor} 0) {0 if quotient else dividend} {text})"
    return text
