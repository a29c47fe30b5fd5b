"""Quotients and remainders. Dividing by zero gives zero, and leaves the dividend as remainder."""

from mlir_encodings.terms.core import INT, KINDS, ZERO, Kind, Term, integer, lift, make
from mlir_encodings.terms.integers import linear, linear_parts


def _floor_div(dividend: int, divisor: int) -> int:
    return dividend // divisor if divisor else 0


def _trunc_div(dividend: int, divisor: int) -> int:
    magnitude = _floor_div(abs(dividend), abs(divisor))
    return magnitude if (dividend < 0) == (divisor < 0) else -magnitude


def _magnitude(term: Term) -> int:
    return max(-term.low, term.high)


def _split(dividend: Term, divisor: int) -> tuple[Term, Term]:
    """(whole, rest) with `dividend == whole * divisor + rest`, and `rest` kept small."""
    constant, coefficients = linear_parts(dividend)
    whole = {atom: n // divisor for atom, n in coefficients.items() if n % divisor == 0}
    rest = linear(constant % divisor, {a: n for a, n in coefficients.items() if a not in whole})
    return linear(constant // divisor, whole), rest


def floor_div(dividend: Term, divisor: Term) -> Term:
    if divisor.kind != "int":
        if dividend is ZERO or 0 <= dividend.low <= dividend.high < divisor.low:
            return ZERO
        size = _magnitude(dividend)
        low = 0 if dividend.low >= 0 and divisor.low >= 0 else -size
        return make("div", INT, (dividend, divisor), None, low, size)
    by = divisor.low
    if dividend.kind == "int" or by == 0:
        return integer(_floor_div(dividend.low, by))
    if by < 0:
        return floor_div(-dividend, -divisor)
    whole, rest = _split(dividend, by)
    low, high = rest.low // by, rest.high // by
    if low == high:
        return whole + low
    if rest.kind == "div" and rest.args[1].kind == "int":
        return whole + floor_div(rest.args[0], rest.args[1] * by)
    return whole + make("div", INT, (rest, divisor), None, low, high)


def floor_mod(dividend: Term, divisor: Term) -> Term:
    if divisor.kind != "int":
        if dividend is ZERO or 0 <= dividend.low <= dividend.high < divisor.low:
            return dividend
        low, high = min(divisor.low + 1, 0), max(divisor.high - 1, 0)
        if divisor.low <= 0 <= divisor.high:
            low, high = min(low, dividend.low), max(high, dividend.high)
        if dividend.low >= 0:
            high = min(high, dividend.high)
        return make("mod", INT, (dividend, divisor), None, low, high)
    by = divisor.low
    if by == 0:
        return dividend
    if dividend.kind == "int":
        return integer(dividend.low % by)
    if by < 0:
        return -floor_mod(-dividend, -divisor)
    _, rest = _split(dividend, by)
    if rest.low // by == rest.high // by:
        return rest - rest.low // by * by
    return make("mod", INT, (rest, divisor), None, 0, by - 1)


def ceil_div(dividend: Term, divisor: Term | int) -> Term:
    divisor = lift(divisor)
    if divisor.kind == "int" and divisor.low > 0:
        return floor_div(dividend + divisor - 1, divisor)
    return -floor_div(-dividend, divisor)


def trunc_div(dividend: Term, divisor: Term) -> Term:
    """The quotient rounded toward zero."""
    if dividend.low >= 0 and divisor.low >= 0:
        return floor_div(dividend, divisor)
    if dividend.kind == divisor.kind == "int":
        return integer(_trunc_div(dividend.low, divisor.low))
    size = _magnitude(dividend) // (abs(divisor.low) or 1 if divisor.kind == "int" else 1)
    if size == 0 or divisor.constant in (-1, 0, 1):
        return dividend * divisor if size else ZERO
    return make("quot", INT, (dividend, divisor), None, -size, size)


def trunc_rem(dividend: Term, divisor: Term) -> Term:
    """The remainder that has the sign of the dividend."""
    if dividend.low >= 0 and divisor.low >= 0:
        return floor_mod(dividend, divisor)
    if dividend.kind == divisor.kind == "int":
        return dividend - trunc_div(dividend, divisor) * divisor
    low, high = min(dividend.low, 0), max(dividend.high, 0)
    if not divisor.low <= 0 <= divisor.high:
        size = _magnitude(divisor) - 1
        low, high = max(low, -size), min(high, size)
    return ZERO if low == high else make("rem", INT, (dividend, divisor), None, low, high)


KINDS["div"] = Kind(lambda _, args: floor_div(*args), lambda _, values: _floor_div(*values))
KINDS["mod"] = Kind(
    lambda _, args: floor_mod(*args), lambda _, values: values[0] - values[1] * _floor_div(*values)
)
KINDS["quot"] = Kind(lambda _, args: trunc_div(*args), lambda _, values: _trunc_div(*values))
KINDS["rem"] = Kind(
    lambda _, args: trunc_rem(*args), lambda _, values: values[0] - values[1] * _trunc_div(*values)
)
