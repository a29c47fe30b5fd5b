"""Programs that are past a limit, or that would take for ever if they were run as written."""

from mlir_validator.syntax import limits
from support.command_line import PLAIN, function

_DEEP = 100_000


def _constant(count):
    type = f"tensor<{count}xi8>"
    constant = f"%c = arith.constant dense<[{'1,' * (count - 1)}1]> : {type}"
    return function("", type, constant, f"return %c : {type}")


def _attribute(text):
    return f"module attributes {{test.deep = {text}}} {{\n{PLAIN}}}"


def _affine(expression):
    return _attribute(f"affine_map<(d) -> ({expression})>")


def _nested(opening, innermost, closing):
    return opening * _DEEP + innermost + closing * _DEEP


def _alias_chain():
    return "#a0 = 1\n" + "".join(f"#a{n + 1} = [#a{n}]\n" for n in range(_DEEP)) + PLAIN


PAST_A_LIMIT = {
    "a file of 128 MiB and a byte": (lambda: PLAIN.ljust(limits.FILE_BYTES + 1), "error"),
    "regions 100,000 deep": (lambda: _nested("module {", "", "}"), "error"),
    "arrays as deep": (lambda: _attribute(_nested("[", "1", "]")), "error"),
    "dictionaries as deep": (lambda: _attribute(_nested("{a = ", "1", "}")), "error"),
    "types as deep": (lambda: _attribute(_nested("tuple<", "i1", ">")), "error"),
    "types as deep, each after another": (
        lambda: _attribute(_nested("tuple<tuple<>, ", "i1", ">")),
        "error",
    ),
    "types as deep, with arrows": (
        lambda: _attribute(_nested("tuple<() -> ", "i1", ">")),
        "error",
    ),
    "locations as deep": (
        lambda: PLAIN + "loc(" + _nested('callsite("a" at ', '"b"', ")") + ")",
        "error",
    ),
    "aliases as deep": (_alias_chain, "error"),
    "affine brackets as deep": (lambda: _affine(_nested("(", "d", ")")), "error"),
    "affine negations as deep": (lambda: _affine(_nested("- ", "d", "")), "unsupported"),
    "an affine sum as long": (lambda: _affine(_nested("d mod 7 + ", "d", "")), "unsupported"),
    "a subscript as long": (
        lambda: function(
            "%m: memref<?xi8>, %i: index",
            "i8",
            f"%x = affine.load %m[{_nested('(%i + 1) mod 7 + ', '%i', '')}] : memref<?xi8>",
            "return %x : i8",
        ),
        "unsupported",
    ),
    "a constant of 2^24 + 1 elements": (
        lambda: _constant(limits.CONSTANT_ELEMENTS + 1),
        "unsupported",
    ),
}
"""What makes each text, and its verdict."""

NESTED_DOCUMENTS = {
    "a manifest's arrays as deep": ("corpus.toml", "a = " + _nested("[", "1", "]"), "gate"),
    "a manifest's tables as deep": ("corpus.toml", "a = " + _nested("{a = ", "1", "}"), "gate"),
    "a witness as deep": ("witness.json", _nested("[", "1", "]"), "replay"),
    "a gate report as deep": ("report.json", _nested('{"a": ', "1", "}"), "merge"),
}
"""A file's name and text, and the command that reads it."""


def _huge_shape(amount):
    type = "tensor<1000000x1000000xi32>"
    return function(
        f"%a: {type}",
        type,
        f"%c = arith.constant dense<{amount}> : {type}",
        f"%r = linalg.add ins(%a, %c : {type}, {type}) outs(%a : {type}) -> {type}",
        f"return %r : {type}",
    )


def _template(arguments, result, *body):
    """`%k` is the constant in which two programs differ, and `%r` the result."""
    indices = [f"%c{name} = arith.constant {n} : index" for name, n in _INDICES.items()]

    def program(amount):
        lines = [line.replace("AMOUNT", str(amount)) for line in body]
        constant = f"%k = arith.constant {amount} : i32"
        return function(arguments, result, *indices, constant, *lines, f"return %r : {result}")

    return program


_INDICES = {"0": 0, "1": 1, "million": 10**6, "many": 2**62}
_STEP = "%square = arith.muli %x, %x : i32", "%y = arith.addi %square, %k : i32"
_TENSOR, _VECTOR, _MEMREF = (
    f"{kind}<1000000x1000000xi32>" for kind in ("tensor", "vector", "memref")
)

_huge_vector = _template(
    f"%a: {_VECTOR}",
    _VECTOR,
    f"%c = vector.broadcast %k : i32 to {_VECTOR}",
    f"%r = arith.addi %a, %c : {_VECTOR}",
)
_huge_vector_sum = _template(
    "%a: vector<1000000000xi32>",
    "i32",
    "%r = vector.reduction <add>, %a, %k : vector<1000000000xi32> into i32",
)
_huge_splat = _template("", _TENSOR, f"%r = arith.constant dense<AMOUNT> : {_TENSOR}")
_huge_sum = _template(
    f"%a: {_TENSOR}, %init: tensor<i32>",
    "tensor<i32>",
    f"%r = linalg.reduce ins(%a : {_TENSOR}) outs(%init : tensor<i32>) dimensions = [0, 1]",
    "(%in: i32, %x: i32) {",
    "%term = arith.muli %in, %k : i32",
    "%y = arith.addi %x, %term : i32",
    "linalg.yield %y : i32 }",
)
_huge_allocation = _template(
    "%i: index",
    "i32",
    f"%m = memref.alloc() : {_MEMREF}",
    f"linalg.fill ins(%k : i32) outs(%m : {_MEMREF})",
    f"%r = memref.load %m[%i, %i] : {_MEMREF}",
)
_huge_copy = _template(
    f"%a: {_MEMREF}, %b: {_MEMREF}",
    "i32",
    f"memref.store %k, %a[%c1, %c1] : {_MEMREF}",
    f"memref.copy %a, %b : {_MEMREF} to {_MEMREF}",
    "%r = arith.constant 0 : i32",
)
_huge_pad = _template(
    "%a: tensor<2x2xi32>",
    _TENSOR,
    "%r = tensor.pad %a low[0, 0] high[999998, 999998] {",
    "^body(%i: index, %j: index): tensor.yield %k : i32",
    f"}} : tensor<2x2xi32> to {_TENSOR}",
)
_long_loop = _template(
    "%a: i32",
    "i32",
    "%r = scf.for %i = %c0 to %cmany step %c1 iter_args(%x = %a) -> i32 {",
    *_STEP,
    "scf.yield %y : i32 }",
)
_nested_loops = _template(
    "%a: i32",
    "i32",
    "%r = scf.for %i = %c0 to %cmillion step %c1 iter_args(%u = %a) -> i32 {",
    "%s = scf.for %j = %c0 to %cmillion step %c1 iter_args(%v = %u) -> i32 {",
    "%t = scf.for %l = %c0 to %cmillion step %c1 iter_args(%x = %v) -> i32 {",
    *_STEP,
    "scf.yield %y : i32 } scf.yield %t : i32 } scf.yield %s : i32 }",
)
_affine_loop = _template(
    "%a: i32",
    "i32",
    f"%r = affine.for %i = 0 to {2**62} iter_args(%x = %a) -> i32 {{",
    *_STEP,
    "affine.yield %y : i32 }",
)
_parallel_loop = _template(
    "%m: memref<?xi32>",
    "i32",
    "scf.forall (%i) in (1000000000) { memref.store %k, %m[%i] : memref<?xi32> }",
    "%r = arith.constant 0 : i32",
)
_while_loop = _template(
    "%a: i32",
    "i32",
    "%n, %r = scf.while (%i = %c0, %v = %a) : (index, i32) -> (index, i32) {",
    "%go = arith.cmpi slt, %i, %cmany : index",
    "scf.condition(%go) %i, %v : index, i32",
    "} do { ^body(%j: index, %x: i32):",
    *_STEP,
    "%next = arith.addi %j, %c1 : index",
    "scf.yield %next, %y : index, i32 }",
)
_branching_loop = _template(
    "%a: i32",
    "i32",
    "cf.br ^loop(%c0, %a : index, i32)",
    "^loop(%i: index, %x: i32):",
    *_STEP,
    "%next = arith.addi %i, %c1 : index",
    "%go = arith.cmpi slt, %next, %cmany : index",
    "cf.cond_br %go, ^loop(%next, %y : index, i32), ^done(%y : i32)",
    "^done(%r: i32):",
)


def _mutual_recursion(amount):
    other = function("%a: i32", "i32", "%r = call @f(%a) : (i32) -> i32", "return %r : i32")
    return _recursion(amount).replace("call @f", "call @g") + other.replace(" @f", " private @g", 1)


def _doubling_calls(amount):
    def level(n):
        calls = (f"%{to} = call @f{n + 1}(%{of}) : (i32) -> i32" for of, to in ("ab", "br"))
        return function("%a: i32", "i32", *calls, "return %r : i32", name=f"f{n}")

    last = _template("%x: i32", "i32", *_STEP, "%r = arith.addi %y, %x : i32")(amount)
    inner = "".join(map(level, range(1, 62))) + last.replace("@f", "@f62")
    return level(0) + inner.replace("func.func", "func.func private")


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


_EITHER = {"counterexample", "unknown"}
ENDLESS = {
    "a shape of 10^12 elements": (_huge_shape, {"counterexample"}),
    "a splat of that shape": (_huge_splat, {"counterexample"}),
    "a vector of that shape": (_huge_vector, {"counterexample"}),
    "padding to that shape": (_huge_pad, {"counterexample"}),
    "an allocation of that shape": (_huge_allocation, {"counterexample"}),
    "a copy of that shape": (_huge_copy, {"counterexample"}),
    "a sum over that shape": (_huge_sum, _EITHER),
    "a sum over a vector of 10^9": (_huge_vector_sum, _EITHER),
    "10^9 threads": (_parallel_loop, _EITHER),
    "a loop of 2^62 steps": (_long_loop, {"unknown"}),
    "the same as `affine.for`": (_affine_loop, {"unknown"}),
    "the same as `scf.while`": (_while_loop, {"unknown"}),
    "the same as branches": (_branching_loop, {"unknown"}),
    "three nested loops of 10^6 steps": (_nested_loops, {"unknown"}),
    "2^62 calls": (_doubling_calls, {"unknown"}),
    "endless mutual recursion": (_mutual_recursion, {"unknown", "unsupported"}),
    "endless recursion": (_recursion, {"unknown", "unsupported"}),
    "the widest integer that is read, i4096": (_wide(limits.INTEGER_BITS), {"counterexample"}),
    "the widest integer that MLIR has, i16777215": (_wide(2**24 - 1), {"unsupported"}),
}
"""What makes a program from a constant in it, and the verdicts for two with different constants."""
