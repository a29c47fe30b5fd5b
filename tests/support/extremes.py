"""Programs that are past a limit, or that would take for ever if they were run as written."""

from mlir_validator.reading import limits
from support.command_line import PLAIN, function


def _constant(count):
    type = f"tensor<{count}xi8>"
    constant = f"%c = arith.constant dense<[{'1,' * (count - 1)}1]> : {type}"
    return function("", type, constant, f"return %c : {type}")


PAST_A_LIMIT = {
    "a file of 128 MiB and a byte": (lambda: PLAIN.ljust(limits.FILE_BYTES + 1), "error"),
    "regions 100,000 deep": (lambda: "module {" * 10**5 + "}" * 10**5, "error"),
    "a constant of 2^24 + 1 elements": (
        lambda: _constant(limits.CONSTANT_ELEMENTS + 1),
        "unsupported",
    ),
}
"""What makes each text, and its verdict."""


def _huge_shape(amount):
    type = "tensor<1000000x1000000xi32>"
    return function(
        f"%a: {type}",
        type,
        f"%c = arith.constant dense<{amount}> : {type}",
        f"%r = linalg.add ins(%a, %c : {type}, {type}) outs(%a : {type}) -> {type}",
        f"return %r : {type}",
    )


def _long_loop(amount):
    return function(
        "%a: i32",
        "i32",
        *(f"%c{n} = arith.constant {n} : index" for n in (0, 1, 2**62)),
        f"%k = arith.constant {amount} : i32",
        f"%r = scf.for %i = %c0 to %c{2**62} step %c1 iter_args(%x = %a) -> i32 {{",
        "  %square = arith.muli %x, %x : i32",
        "  %y = arith.addi %square, %k : i32",
        "  scf.yield %y : i32",
        "}",
        "return %r : i32",
    )


def _recursion(amount):
    return function(
        "%a: i32",
        "i32",
        f"%k = arith.constant {amount} : i32",
        "%b = arith.addi %a, %k : i32",
        "%r = func.call @f(%b) : (i32) -> i32",
        "%s = func.call @f(%r) : (i32) -> i32",
        "return %s : i32",
    )


def _wide(bits):
    def program(amount):
        return function(
            f"%a: i{bits}, %b: i{bits}",
            f"i{bits}",
            f"%k = arith.constant {amount} : i{bits}",
            f"%p = arith.muli %a, %b : i{bits}",
            f"%q = arith.divsi %p, %b : i{bits}",
            f"%r = arith.addi %q, %k : i{bits}",
            f"return %r : i{bits}",
        )

    return program


ENDLESS = {
    "a shape of 10^12 elements": (_huge_shape, {"counterexample"}),
    "a loop of 2^62 steps": (_long_loop, {"unknown"}),
    "endless recursion": (_recursion, {"unknown", "unsupported"}),
    "the widest integer that is read, i4096": (_wide(limits.INTEGER_BITS), {"counterexample"}),
    "the widest integer that MLIR has, i16777215": (_wide(2**24 - 1), {"unsupported"}),
}
"""What makes a program from a constant in it, and the verdicts for two with different constants."""
