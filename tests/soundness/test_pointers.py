"""Pairs in the `llvm` dialect that use pointers. Each right target has a wrong twin."""

import pytest

from mlir_validator import validate
from support.needs import need_tool

GLOBALS = """
llvm.func @malloc(i64) -> !llvm.ptr
llvm.func @free(!llvm.ptr)
llvm.func @outside(!llvm.ptr)
llvm.func @unknown_to_all()
"""


def module(body, result):
    lines = body.replace(";", "\n").replace("PTR", "!llvm.ptr")
    return f"""{GLOBALS}
    llvm.func @f(%p: !llvm.ptr, %q: !llvm.ptr, %i: i64, %v: i32, %c: i1) -> {result} {{
      %one = llvm.mlir.constant(1 : i64) : i64
      %four = llvm.mlir.constant(4 : i64) : i64
      %null = llvm.mlir.zero : !llvm.ptr
      %false = llvm.mlir.constant(false) : i1
      {lines}
      llvm.return %r : {result}
    }}"""


def step(result, base, index, type="i32", flags=""):
    given = "PTR, i64" if index.startswith("%") else "PTR"
    return f"{result} = llvm.getelementptr {flags} {base}[{index}] : ({given}) -> PTR, {type};"


def load(pointer, type="i32", result="%r", attributes=""):
    return f"{result} = llvm.load {pointer} {attributes} : PTR -> {type};"


def store(pointer, value="%v", type="i32"):
    return f"llvm.store {value}, {pointer} : {type}, PTR;"


SLOT = "%s = llvm.alloca %one x i32 : (i64) -> PTR;"
HEAP = "%s = llvm.call @malloc(%four) : (i64) -> PTR;"
FREE = "llvm.call @free(%s) : (PTR) -> ();"
CALL = "llvm.call @outside(%s) : (PTR) -> ();"
V = "%r = llvm.bitcast %v : i32 to i32;"
PAIR = "!llvm.struct<(i8, i32)>"
FIELDS = f"%s = llvm.alloca %one x {PAIR} : (i64) -> PTR;" + step("%t", "%s", "0, 1", PAIR)
TABLE = "%s = llvm.alloca %one x PTR : (i64) -> PTR;"
BYTE = "%b = llvm.mlir.constant(1 : i8) : i8;"
SET = '"llvm.intr.memset"(%s, %b, %four) <{isVolatile = false}> : (PTR, i8, i64) -> ();'
TWINS = {
    "a slot is promoted": (SLOT + store("%s") + load("%s"), V, SLOT + load("%s")),
    "a store is forwarded": (
        store("%p") + load("%p"), store("%p") + V, V,
    ),
    "pointers may alias": (
        store("%p") + load("%q"), store("%p") + load("%q", result="%x") + load("%q"),
        load("%q") + store("%p"),
    ),
    "a load may not be added": (
        load("%p"), load("%p", result="%x") + load("%p"), load("%q", result="%x") + load("%p"),
    ),
    "alignment may only fall": (
        load("%p"), *(load("%p", attributes=f"{{alignment = {size}}}") for size in (1, 8)),
    ),
    "steps add up": (
        step("%a", "%p", "1") + step("%r", "%a", "2"), step("%r", "%p", "12", "i8"),
        step("%r", "%p", "3", "i8"), "!llvm.ptr",
    ),
    "inbounds may only go": (
        step("%r", "%p", "%i", flags="nuw"), step("%r", "%p", "%i"),
        step("%r", "%p", "%i", flags="inbounds|nuw"), "!llvm.ptr",
    ),
    "a field is padded": (
        FIELDS + store("%t") + step("%u", "%s", "4", "i8") + load("%u"), V,
        FIELDS + store("%t") + step("%u", "%s", "8", "i8") + load("%u"),
    ),
    "bytes are little-endian": (
        SLOT + store("%s") + load("%s", "i8"), "%r = llvm.trunc %v : i32 to i8",
        SLOT + store("%s") + step("%u", "%s", "3", "i8") + load("%u", "i8"), "i8",
    ),
    "memset fills each byte": (
        SLOT + BYTE + SET + load("%s"), "%r = llvm.mlir.constant(16843009 : i32) : i32",
        "%r = llvm.mlir.constant(1 : i32) : i32",
    ),
    "a pointer is stored": (
        TABLE + store("%s", "%p", "PTR") + load("%s", "PTR", "%t") + load("%t"),
        load("%p"), load("%q"),
    ),
    "a lifetime ends": (
        HEAP + store("%s") + load("%s") + FREE, V, HEAP + store("%s") + FREE + load("%s"),
    ),
    "the stack is not freed": (V, HEAP + FREE + V, SLOT + FREE + V),
    "a call may write what it is given": (
        SLOT + store("%s") + CALL + load("%s"), SLOT + store("%s") * 2 + CALL + load("%s"),
        SLOT + store("%s") + CALL + V,
    ),
    "a call does not reach a slot": (
        SLOT + store("%s") + "llvm.call @unknown_to_all() : () -> ();" + load("%s"),
        "llvm.call @unknown_to_all() : () -> ();" + V, V,
    ),
    "an argument may be null": (
        '%r = llvm.icmp "eq" %p, %null : PTR', '%r = llvm.icmp "eq" %null, %p : PTR',
        "%r = llvm.bitcast %false : i1 to i1", "i1",
    ),
    "a choice of pointers": (
        "%t = llvm.select %c, %p, %q : i1, PTR;" + load("%t"),
        "%t = llvm.select %c, %p, %q : i1, PTR;" + step("%u", "%t", "0") + load("%u"), load("%p"),
    ),
    "an address is not known": (
        "%r = llvm.ptrtoint %p : PTR to i64",
        step("%t", "%p", "1") + "%x = llvm.ptrtoint %t : PTR to i64; %r = llvm.sub %x, %four : i64",
        "%r = llvm.ptrtoint %q : PTR to i64", "i64",
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", TWINS)
def test_twins(name):
    need_tool("mlir-opt-22")
    source, right, wrong, result = (*TWINS[name], "i32")[:4]
    reports = [validate(module(source, result), module(x, result)) for x in (right, wrong)]
    assert [x.verdict for x in reports] == ["proved", "counterexample"], [x.reason for x in reports]


def after_a_call(leak):
    before = SLOT + store("%s") + leak + "llvm.call @unknown_to_all() : () -> ();"
    return before + load("%s"), before + V, "i32"


OPEN = {
    "malloc may fail": (
        HEAP + '%r = llvm.icmp "eq" %s, %null : PTR', "%r = llvm.bitcast %false : i1 to i1", "i1",
    ),
    "an integer may be any address": ("%t = llvm.inttoptr %i : i64 to PTR;" + load("%t"), V, "i32"),
    "a volatile load stays": ("%x = llvm.load volatile %p : PTR -> i32;" + V, V, "i32"),
    "a pointer may get out through memory": after_a_call(store("%p", "%s", "PTR")),
    "or through its address": after_a_call(
        "%x = llvm.ptrtoint %s : PTR to i64;" + store("%p", "%x", "i64")
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", OPEN)
def test_what_the_model_leaves_out_is_not_proved(name):
    need_tool("mlir-opt-22")
    source, target, result = OPEN[name]
    report = validate(module(source, result), module(target, result), timeout=2)
    assert report.verdict in ("unknown", "unsupported")
