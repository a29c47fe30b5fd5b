"""Terms as bit-vectors and IEEE floats. Each integer gets the width that its interval needs."""

from mlir_encodings.ir import F64, FloatType
from mlir_encodings.smtlib import small_floats
from mlir_encodings.smtlib.script import Probe, Script, float_format
from mlir_encodings.smtlib.small_floats import carrier, literal
from mlir_encodings.terms import INT, Term, complexes, ieee, ties
from mlir_encodings.terms.bitwise import signed_width
from mlir_encodings.terms.core import name_of
from mlir_encodings.terms.floats import fneg, literal_value

_MODULAR = {"product": "bvmul", "bit_and": "bvand", "bit_or": "bvor", "bit_xor": "bvxor"}
_FLOAT_OPERATORS = {
    "fadd": "fp.add RNE", "fmul": "fp.mul RNE", "fdiv": "fp.div RNE", "fneg": "fp.neg",
    "fabs": "fp.abs", "fsqrt": "fp.sqrt RNE", "fma": "fp.fma RNE",
}  # fmt: skip
_FLOAT_TESTS = {
    "fless": "fp.lt", "fequal": "fp.eq", "same": "=", "is_nan": "fp.isNaN",
    "is_negative": "fp.isNegative",
}  # fmt: skip
_ROUNDING = ("fadd", "fmul", "fdiv", "fsqrt", "fma")
_LARGEST_TABLE = 8192


def _sort(width: int) -> str:
    return f"(_ BitVec {width})"


def _number(value: int, width: int) -> str:
    return f"(_ bv{value % (1 << width)} {width})"


def _resized(text: str, old: int, new: int, extension: str = "sign_extend") -> str:
    if new == old:
        return text
    return (
        f"((_ extract {new - 1} 0) {text})"
        if new < old
        else f"((_ {extension} {new - old}) {text})"
    )


def _float_sort(format: FloatType) -> str:
    return f"(_ FloatingPoint {carrier(format).exponent_bits} {carrier(format).precision})"


def _to_float(format: FloatType, argument: str) -> str:
    return f"((_ to_fp {format.exponent_bits} {format.precision}) {argument})"


def _nested(operator: str, parts: list[str]) -> str:
    return f"({operator} " * (len(parts) - 1) + parts[0] + "".join(f" {p})" for p in parts[1:])


class BitVectorScript(Script):
    def __init__(self, formula: Term, rounds: bool = True) -> None:
        """Without `rounds`, float arithmetic is uninterpreted, which leaves the cheap tests."""
        self._rounds, self.hides_rounding = rounds, False
        self.gates = 0
        """Roughly how many the multipliers and dividers need."""
        self._integers: dict[tuple[Term, int], str] = {}
        self._floats: dict[Term, str] = {}
        self._index_widths: dict[Term, int] = {}
        super().__init__(formula)

    def index(self, read: Term) -> list[tuple[str, str]]:
        array = read.args[0]
        if array not in self._index_widths:
            parts = [part for other in self.symbolic_reads[array] for part in other.args[1:]]
            self._index_widths[array] = max(map(signed_width, parts))
        width = self._index_widths[array]
        return [(self.bits(part, width), _sort(width)) for part in read.args[1:]]

    def predicate(self, term: Term) -> str:
        if term.kind in _FLOAT_TESTS:
            return f"({_FLOAT_TESTS[term.kind]} {' '.join(map(self.floating, term.args))})"
        tested = term.args[0] % term.args[1] if term.kind == "multiple" else term.args[0]
        width = signed_width(tested)
        if term.kind != "le" and tested.kind == "sum" and sorted(tested.data[1]) == [-1, 1]:
            # Comparing the two sides lets the solver's rewriter see that they are alike.
            left = tested.args[tested.data[1].index(1)]
            width = max(signed_width(left), signed_width(left - tested))
            return f"(= {self.bits(left, width)} {self.bits(left - tested, width)})"
        relation = "bvsle" if term.kind == "le" else "="
        return f"({relation} {self.bits(tested, width)} {_number(0, width)})"

    def bits(self, term: Term, width: int) -> str:
        """The integer `term`, modulo 2**width."""
        if term.kind == "int":
            return _number(term.low, width)
        text = self._integers.get((term, width))
        if text is None:
            natural = signed_width(term)
            if width > natural:
                text = _resized(self.bits(term, natural), natural, width)
            elif (modular := self._modular(term, width)) is not None:
                text = modular
            elif width < natural:
                text = _resized(self.bits(term, natural), natural, width)
            else:
                text = _resized(*self._whole(term), width)
            text = self._integers[term, width] = self.define(_sort(width), text)
        return text

    def _modular(self, term: Term, width: int) -> str | None:
        """The low bits of operators that need only the low bits of their operands."""
        if term.kind == "sum":
            parts = [
                part
                if n == 1
                else f"(bvneg {part})"
                if n == -1
                else f"(bvmul {_number(n, width)} {part})"
                for n, part in zip(
                    term.data[1], [self.bits(a, width) for a in term.args], strict=True
                )
            ]
            return _nested("bvadd", parts + [_number(term.data[0], width)] * (term.data[0] != 0))
        if term.kind in _MODULAR:
            self.gates += width**2 * (len(term.args) - 1) * (term.kind == "product")
            return _nested(_MODULAR[term.kind], [self.bits(part, width) for part in term.args])
        if term.kind == "ite":
            then, otherwise = (self.bits(part, width) for part in term.args[1:])
            return f"(ite {self.boolean(term.args[0])} {then} {otherwise})"
        if term.kind == "wrap":
            kept = min(width, term.data[0])
            return _resized(self.bits(term.args[0], kept), kept, width, "zero_extend")
        return None

    def _whole(self, term: Term) -> tuple[str, int]:
        """All bits of `term`, and how many there are."""
        width = signed_width(term)
        match term.kind:
            case "variable":
                name = self.unknown(term, name_of(term), _sort(width))
                self.probes.append(Probe(term, name))
                low, high = _number(term.low, width), _number(term.high, width)
                self.lines.append(f"(assert (and (bvsle {low} {name}) (bvsle {name} {high})))")
                return name, width
            case "value":
                return self.half(term, _sort(width)), width
            case "table":
                return self._table(term, width), width
            case "complex":
                return self.bits(complexes.in_bits(term), width), width
            case "to_integer":
                return self._truncated(term), width
            case "to_bits":
                name = self.unknown(term, "bits", _sort(width))
                self._assert_bits(name, term.args[0])
                return name, width
        width = max(width, *map(signed_width, term.args))
        parts = [self.bits(part, width) for part in term.args]
        if term.kind == "pow2":
            return f"(bvshl {_number(1, width)} {parts[0]})", width
        if term.kind in ("min", "max"):
            best, test = parts[0], "bvsle" if term.kind == "min" else "bvsge"
            for part in parts[1:]:
                best = self.define(_sort(width), f"(ite ({test} {best} {part}) {best} {part})")
            return best, width
        return self._division(term, parts[0], parts[1], width), width

    def _assert_bits(self, bits: str, number: Term) -> None:
        """A value that its format lacks has any bits."""
        format, value = float_format(number), self.floating(number)
        claim = f"(= {self._decoded(format, bits)} {value})"
        if carrier(format) != format:
            claim = f"(or {claim} (distinct {self._rounded(format, value)} {value}))"
        if not format.has_nan:
            claim = f"(or {claim} (fp.isNaN {value}))"
        self.lines.append(f"(assert {claim})")

    def _decoded(self, format: FloatType, bits: str) -> str:
        if carrier(format) == format:
            return _to_float(format, bits)
        return small_floats.decoded(format, bits, self.define)

    def _rounded(self, format: FloatType, value: str) -> str:
        """What was computed in its carrier, as a value of `format`."""
        if carrier(format) == format:
            return value
        return small_floats.rounded(format, value, self.define)

    def _converted(self, format: FloatType, value: str) -> str:
        through = format if carrier(format) == format else F64
        return self._rounded(format, _to_float(through, f"RNE {value}"))

    def _division(self, term: Term, dividend: str, divisor: str, width: int) -> str:
        zero = _number(0, width)
        self.gates += 4 * width**2
        unsigned = term.args[0].low >= 0 and term.args[1].low >= 0
        if term.args[1].kind == "pow2" and term.kind == "div":
            return f"(bvashr {dividend} {self.bits(term.args[1].args[0], width)})"
        if term.kind in ("mod", "rem"):
            operator = "bvurem" if unsigned else "bvsmod" if term.kind == "mod" else "bvsrem"
            return f"({operator} {dividend} {divisor})"
        text = f"({'bvudiv' if unsigned else 'bvsdiv'} {dividend} {divisor})"
        if term.kind == "div" and not unsigned:
            rounded_up = f"(distinct (bvsrem {dividend} {divisor}) (bvsmod {dividend} {divisor}))"
            text = f"(bvsub {text} (ite {rounded_up} {_number(1, width)} {zero}))"
        return f"(ite (= {divisor} {zero}) {zero} {text})"

    def _table(self, term: Term, width: int) -> str:
        table, key_width = term.data, max(signed_width(term.args[0]), 64)
        key = self.bits(term.args[0], key_width)
        if table.size > _LARGEST_TABLE:
            self.exact = False
            return self.unknown(table, "constant", _sort(width), [(key, _sort(key_width))])
        text = _number(table.values[0], width)
        for position, bits in table.entries.items():
            test = f"(= {key} {_number(position, key_width)})"
            text = self.define(_sort(width), f"(ite {test} {_number(bits, width)} {text})")
        return text

    def _truncated(self, term: Term) -> str:
        low, high = term.data
        format, width = carrier(float_format(term.args[0])), signed_width(term)
        value = self.floating(term.args[0])
        # Below 2**width, or finite if the format ends sooner, the wider conversion is defined.
        limit = literal(format, ieee.round_exact(format, 1 << width))
        wide = self.define(_sort(width + 1), f"((_ fp.to_sbv {width + 1}) RTZ {value})")
        inside = (
            f"(and (fp.lt (fp.abs {value}) {limit}) (bvsle {_number(low, width + 1)} {wide}) "
            f"(bvsle {wide} {_number(high, width + 1)}))"
        )
        return f"(ite {inside} {_resized(wide, width + 1, width)} {_number(high + 1, width)})"

    def floating(self, term: Term) -> str:
        text = self._floats.get(term)
        if text is None:
            format = float_format(term)
            text = self._floats[term] = self.define(_float_sort(format), self._float(term, format))
        return text

    def _float(self, term: Term, format: FloatType) -> str:
        match term.kind:
            case "float":
                return literal(format, literal_value(term))
            case "value":
                return self._decoded(format, self.half(term, _sort(format.width)))
            case "table":
                return self._decoded(format, self._table(term, format.width))
            case "from_bits":
                return self._decoded(format, self.bits(term.args[0], format.width))
            case "complex_part":
                return self.floating(complexes.in_bits(term))
            case "to_float":
                width = signed_width(term.args[0]) + 1
                return self._converted(format, self.bits(term.args[0], width))
            case "ite":
                then, otherwise = map(self.floating, term.args[1:])
                return f"(ite {self.boolean(term.args[0])} {then} {otherwise})"
            case "relaxed":
                self.exact = False
                return self.unknown(term, "relaxed", _float_sort(format))
            case ties.MAXIMUM | ties.MINIMUM:
                tied, usual = ties.tie_of(term)
                if (choice := ties.choice_of(term)) is None:
                    other = self.unknown(term.kind, f"{term.kind} takes the other zero", "Bool")
                else:
                    other = self.boolean(choice)
                value = self.floating(usual)
                return (
                    f"(ite (and {other} {self.boolean(tied)}) {self.floating(fneg(usual))} {value})"
                )
            case "function" | "frem":
                return self._uninterpreted(term, format)
        if term.kind == "fma" and carrier(format) != format:
            return self._uninterpreted(term, format)
        if term.kind in _ROUNDING and not self._rounds:
            self.hides_rounding = True
            return self._uninterpreted(term, format)
        parts = [self.floating(part) for part in term.args]
        if term.kind == "fconvert":
            return self._converted(format, parts[0])
        if term.kind == "fround":
            return self._rounded(format, f"(fp.roundToIntegral {term.data} {parts[0]})")
        if term.kind in ("fmax", "fmin"):
            return self._extremum(term.kind == "fmax", parts, format)
        return self._rounded(format, f"({_FLOAT_OPERATORS[term.kind]} {' '.join(parts)})")

    def _uninterpreted(self, term: Term, format: FloatType) -> str:
        self.exact = False
        arguments = [
            (self.bits(part, signed_width(part)), _sort(signed_width(part)))
            if part.sort is INT
            else (self.floating(part), _float_sort(float_format(part)))
            for part in term.args
        ]
        hint = term.data.name if term.data else term.kind
        return self.unknown((term.kind, term.data, format), hint, _float_sort(format), arguments)

    def _extremum(self, greatest: bool, parts: list[str], format: FloatType) -> str:
        best = parts[0]
        order, sign = ("fp.gt", "fp.isPositive") if greatest else ("fp.lt", "fp.isNegative")
        for part in parts[1:]:
            tie = f"(and (fp.eq {best} {part}) ({sign} {best}))"
            wins = f"(or (fp.isNaN {best}) ({order} {best} {part}) {tie})"
            best = self.define(_float_sort(format), f"(ite {wins} {best} {part})")
        return best
