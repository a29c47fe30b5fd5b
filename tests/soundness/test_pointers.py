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
PADDED = FIELDS + BYTE + step("%u", "%s", "1", "i8") + store("%u", "%b", "i8")
WHOLE = f"%w = llvm.mlir.zero : {PAIR};" + store("%s", "%w", PAIR)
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
    "a stored struct overwrites its padding": (
        PADDED + load("%u", "i8"), BYTE + "%r = llvm.bitcast %b : i8 to i8",
        PADDED + WHOLE + load("%u", "i8"), "i8",
    ),
    "a wide integer is aligned to 16 bytes": (
        step("%r", "%p", "0, 1", "!llvm.struct<(i8, i256)>"),
        *(step("%r", "%p", at, "i8") for at in ("16", "32")), "!llvm.ptr",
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


CAST = "%t = llvm.addrspacecast %p : PTR to PTR<3>;"
NUMBER = "%x = llvm.ptrtoint %p : PTR to i64;"
MARKS = (
    "%m = llvm.intr.stacksave : PTR;" + SLOT + "%n = llvm.intr.stacksave : PTR;"
    "llvm.intr.stackrestore %{} : PTR; llvm.intr.stackrestore %{} : PTR;" + V
)  # fmt: skip
OPEN = {
    "a cast may change an address": (
        CAST + "%r = llvm.ptrtoint %t : PTR<3> to i64", "%r = llvm.ptrtoint %p : PTR to i64", "i64",
    ),
    "so the two may differ": (
        CAST + NUMBER + '%y = llvm.ptrtoint %t : PTR<3> to i64; %r = llvm.icmp "ne" %x, %y : i64',
        "%r = llvm.bitcast %false : i1 to i1", "i1",
    ),
    "and a number is no cast": (
        CAST + "%r = llvm.load %t : PTR<3> -> i32",
        NUMBER + "%t = llvm.inttoptr %x : i64 to PTR<3>; %r = llvm.load %t : PTR<3> -> i32", "i32",
    ),
    "a mark of the stack may be stale": (V, MARKS.format("m", "n"), "i32"),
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


def test_marks_of_the_stack_may_nest():
    need_tool("mlir-opt-22")
    assert validate(module(V, "i32"), module(MARKS.format("n", "m"), "i32")).verdict == "proved"


def of_the_heap(size):
    count = f"%n = llvm.mlir.constant({size} : i64) : i64;"
    return count + "%r = llvm.call @malloc(%n) : (i64) -> PTR;" + store("%r")


HINT = step("%a", "%p", "0") + step("%b", "%q", "0")
THROUGH_A_TABLE = HINT + TABLE + store("%s", "%p", "PTR") + load("%s", "PTR", "%t")
UNALIGNED = load("%p", result="%x", attributes="{alignment = 1}")
COPY = '"llvm.intr.memcpy"({}, %s, %four) <{{isVolatile = false}}> : (PTR, PTR, i64) -> ();'
FILLED = HINT + SLOT + store("%s") + V
FROZEN = "%s = llvm.freeze %p : PTR;" + CALL + V
EMPTY = "llvm.alloca %one x !llvm.array<0 x i32> : (i64) -> PTR;"
NULL = "%n = llvm.mlir.zero : PTR<3>; %r = llvm.load %n : PTR<3> -> i32"
UNSETTLED = {
    "an allocation may end within an element": (
        THROUGH_A_TABLE + load("%t", "i8"), UNALIGNED + load("%p", "i8"), "i8",
    ),
    "a step may end within an element": (
        HINT + step("%r", "%p", "1", "i8", "inbounds") + "llvm.cond_br %c, ^a, ^b; ^a:;"
        + load("%p", result="%x") + "llvm.br ^b; ^b:;",
        step("%a", "%p", "4", "i8", "inbounds") + step("%r", "%a", "-3", "i8"), "!llvm.ptr",
    ),
    "copies may overlap by a byte": (
        FILLED + COPY.format("%a") + COPY.format("%b"),
        FILLED + COPY.format("%b") + COPY.format("%a"), "i32",
    ),
    "the last bytes of a result": (of_the_heap(7), of_the_heap(4), "!llvm.ptr"),
    "a result may be longer": (of_the_heap(4), of_the_heap(8), "!llvm.ptr"),
    "each freeze chooses": (
        FROZEN + CALL, FROZEN + "%t = llvm.freeze %p : PTR;" + CALL.replace("%s", "%t"), "i32",
    ),
    "empty slots may coincide": (
        "%r = llvm.bitcast %false : i1 to i1",
        f'%s = {EMPTY} %t = {EMPTY} %r = llvm.icmp "eq" %s, %t : PTR', "i1",
    ),
    "null may be valid in another address space": (
        "llvm.cond_br %c, ^a, ^b; ^a:;" + NULL.replace("%r", "%x")
        + "; llvm.return %x : i32; ^b:;" + V, V, "i32",
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", UNSETTLED)
def test_no_verdict_rests_on_a_guess_about_bytes(name):
    source, target, result = UNSETTLED[name]
    need_tool("mlir-opt-22")
    report = validate(module(source, result), module(target, result), timeout=0.6)
    assert report.verdict in ("unknown", "unsupported")


@pytest.mark.parametrize(
    ("layout", "is_usual"),
    [
        ('llvm.data_layout = "e-m:e-p270:32:32-i64:64-i128:128-f80:128-n8:16:32:64-S128"', True),
        ('llvm.data_layout = "e-i64:32"', False),
        ('llvm.data_layout = "e-p:32:32-i64:64"', False),
        ("dlti.dl_spec = #dlti.dl_spec<i64 = dense<64> : vector<2xi64>>", True),
        ("dlti.dl_spec = #dlti.dl_spec<i64 = dense<32> : vector<2xi64>>", False),
    ],
)
def test_only_the_usual_data_layout_has_a_model(layout, is_usual):
    need_tool("mlir-opt-22")
    bodies = step("%r", "%p", "0, 1", "!llvm.struct<(i8, i64)>"), step("%r", "%p", "8", "i8")
    texts = (f"module attributes {{{layout}}} {{ {module(x, '!llvm.ptr')} }}" for x in bodies)
    assert validate(*texts).verdict == ("proved" if is_usual else "unsupported")


@pytest.mark.parametrize(("predicate", "bound"), [("slt", 0), ("ult", 1 << 32)])
def test_an_allocation_may_lie_anywhere(predicate, bound):
    need_tool("mlir-opt-22")
    test = f"""%x = llvm.ptrtoint %p : PTR to i64; %bound = llvm.mlir.constant({bound}) : i64;
      %r = llvm.icmp "{predicate}" %x, %bound : i64"""
    bodies = (test, "%r = llvm.bitcast %false : i1 to i1")
    source, target = (module(load("%p", result="%held") + each, "i1") for each in bodies)
    assert validate(source, target).verdict == "counterexample"
