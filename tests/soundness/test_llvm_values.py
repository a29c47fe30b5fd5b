"""Flags, `undef`, `freeze`, aggregates and attributes of the `llvm` dialect, right and wrong."""

import pytest

from mlir_validator import validate
from support.needs import need_tool

PAIR = "!llvm.struct<(i8, i8)>"
V2 = "vector<2xi8>"
PROVED, REFUTED = "proved", "counterexample"


def function(name, body, result="i8"):
    parameters = f"%a: i8, %b: i8, %c: i1, %x: f16, %v: {V2}, %s: {PAIR}"
    return f"""llvm.func @{name}({parameters}) -> {result} {{
      %zero = llvm.mlir.constant(0 : i8) : i8
      %one = llvm.mlir.constant(1 : i8) : i8
      {body.replace(";", chr(10))}
      llvm.return %r : {result}
    }}
    """


def verdicts(rows, declarations=""):
    """Each row has a source's body, a target's, and the type of %r."""
    need_tool("mlir-opt-22")
    source, target = (
        declarations + "".join(function(f"f{n}", row[side], *row[2:]) for n, row in enumerate(rows))
        for side in (0, 1)
    )
    report = validate(source, target, timeout=30)
    assert report.functions, report.reason
    return [str(each.verdict) for each in report.functions]


def both_ways(rows):
    return verdicts(rows), verdicts([(new, old, *rest) for old, new, *rest in rows])


FLAGS = [
    *(
        (f"%r = llvm.{op} %a, %b <> : i8", f"overflow<{flag}>")
        for op in ("add", "sub", "mul", "shl")
        for flag in ("nsw", "nuw")
    ),
    *((f"%r = llvm.{op} <> %a, %b : i8", "exact") for op in ("sdiv", "udiv", "ashr", "lshr")),
    *(("%r = llvm.trunc %a <> : i8 to i4", f"overflow<{flag}>", "i4") for flag in ("nsw", "nuw")),
    ("%r = llvm.or <> %a, %b : i8", "disjoint"),
    ("%r = llvm.zext <> %a : i8 to i16", "nneg", "i16"),
    ("%r = llvm.uitofp <> %a : i8 to f16", "nneg", "f16"),
    ("%r = llvm.fadd %x, %x <> : f16", "{fastmathFlags = #llvm.fastmath<ninf>}", "f16"),
    ("%r = llvm.intr.sqrt(%x) <> : (f16) -> f16", "{fastmathFlags = #llvm.fastmath<nnan>}", "f16"),
    ("%r = llvm.select %c, %x, %x <> : i1, f16", "{fastmathFlags = #llvm.fastmath<nnan>}", "f16"),
]
SWITCHES = [("abs", "is_int_min_poison"), ("ctlz", "is_zero_poison"), ("cttz", "is_zero_poison")]


def test_a_flag_may_be_dropped_and_not_added():
    rows = [(op.replace("<>", flag), op.replace("<>", ""), *rest) for op, flag, *rest in FLAGS]
    rows += [
        [f'%r = "llvm.intr.{op}"(%a) <{{{flag} = {on}}}> : (i8) -> i8' for on in ("true", "false")]
        for op, flag in SWITCHES
    ]
    assert both_ways(rows) == ([PROVED] * len(rows), [REFUTED] * len(rows))


SAME = "%r = llvm.add %a, %zero : i8"
ZERO = "%r = llvm.add %zero, %zero : i8"
FREEZE = "%f = llvm.freeze %a : i8;"
UNDEF = "%u = llvm.mlir.undef : i8;"
ONE_WAY = [
    (SAME, "%r = llvm.freeze %a : i8"),
    ("%r = llvm.sub %a, %a : i8", f"{FREEZE} %r = llvm.sub %f, %f : i8"),
    (
        f"%r = llvm.extractvalue %s[0] : {PAIR}",
        f"%t = llvm.freeze %s : {PAIR}; %r = llvm.extractvalue %t[0] : {PAIR}",
    ),
    (
        "%p = llvm.mlir.poison : i8; %r = llvm.select %c, %a, %p : i1, i8",
        f"{UNDEF} %r = llvm.select %c, %a, %u : i1, i8",
    ),
    ("%r = llvm.mlir.undef : i8", ZERO),
    (f"llvm.intr.assume %c : i1; {SAME}", SAME),
    ("llvm.cond_br %c, ^a, ^b; ^a: llvm.unreachable; ^b: " + SAME, SAME),
    (
        f"%i = llvm.and %b, %b : i8; %r = llvm.extractelement %v[%i : i8] : {V2}",
        f"%i = llvm.and %b, %one : i8; %r = llvm.extractelement %v[%i : i8] : {V2}",
    ),
    (
        f"%r = llvm.insertelement %a, %v[%b : i8] : {V2}",
        f"%i = llvm.and %b, %one : i8; %r = llvm.insertelement %a, %v[%i : i8] : {V2}",
        V2,
    ),
    (
        f"%r = llvm.shufflevector %v, %v [1, -1] : {V2}",
        f"%r = llvm.shufflevector %v, %v [3, 0] : {V2}",
        V2,
    ),
    (
        "%r = llvm.intr.fmuladd(%x, %x, %x) : (f16, f16, f16) -> f16",
        "%r = llvm.intr.fma(%x, %x, %x) : (f16, f16, f16) -> f16",
        "f16",
    ),
]


def test_a_target_may_be_more_defined_and_not_less():
    assert both_ways(ONE_WAY) == ([PROVED] * len(ONE_WAY), [REFUTED] * len(ONE_WAY))


def test_undef_and_freeze_may_stay():
    half = f"%u = llvm.mlir.undef : {PAIR}; %r = llvm.insertvalue %a, %u[0] : {PAIR}"
    rows = [
        (half, f"%d = llvm.add %a, %a : i8; {half}", PAIR),
        (f"{FREEZE} %r = llvm.add %f, %f : i8", f"{FREEZE} %r = llvm.shl %f, %one : i8"),
    ]
    assert verdicts(rows[:1]) == verdicts(rows[1:]) == [PROVED]


def test_undef_and_freeze_are_never_taken_for_one_value():
    three = "%p = llvm.mlir.poison : i8;" + "".join(
        f"%f{n} = llvm.freeze %p : i8;" for n in range(3)
    )
    three += "".join(f'%e{n} = llvm.icmp "eq" %f{n}, %f{(n + 1) % 3} : i8;' for n in range(3))
    three += "%o = llvm.or %e0, %e1 : i1; %r = llvm.or %o, %e2 : i1"
    rows = [
        (f"{UNDEF} %r = llvm.shl %u, %one : i8", f"{UNDEF} %r = llvm.add %u, %u : i8"),
        (f"{UNDEF} %r = llvm.freeze %u : i8", "%r = llvm.mlir.undef : i8"),
        (
            f"{FREEZE} %r = llvm.sub %f, %f : i8",
            f"{FREEZE} %g = llvm.freeze %a : i8; %r = llvm.sub %f, %g : i8",
        ),
        ("%r = llvm.mlir.constant(true) : i1", three, "i1"),
        ("%r = llvm.mlir.undef : i8", "%r = llvm.mlir.poison : i8"),
    ]
    assert set(verdicts(rows)) <= {REFUTED, "unknown"}


def test_a_trap_is_no_undefined_behaviour():
    guarded = "llvm.cond_br %c, ^a, ^b; ^a: {}; ^b: " + SAME
    trap = guarded.format("llvm.intr.trap; llvm.unreachable")
    rows = [
        (trap, trap.replace("add", "or")),
        (guarded.format("llvm.unreachable"), trap),
        (trap, SAME),
        (guarded.format("llvm.br ^b"), trap),
    ]
    assert verdicts(rows) == [PROVED, PROVED, REFUTED, REFUTED]


def looping(step, test="slt"):
    return f"""%start = llvm.insertvalue %zero, %s[0] : {PAIR}
      llvm.br ^head(%start : {PAIR})
    ^head(%r: {PAIR}):
      %i = llvm.extractvalue %r[0] : {PAIR}
      %more = llvm.icmp "{test}" %i, %a : i8
      llvm.cond_br %more, ^body, ^end
    ^body:
      %held = llvm.extractvalue %r[1] : {PAIR}
      %new = llvm.{step} : i8
      %next = llvm.add %i, %one : i8
      %half = llvm.insertvalue %next, %r[0] : {PAIR}
      %whole = llvm.insertvalue %new, %half[1] : {PAIR}
      llvm.br ^head(%whole : {PAIR})
    ^end:"""


def test_a_loop_may_carry_a_struct():
    rows = [
        (looping("xor %held, %i", test), looping(step, test), PAIR)
        for test in ("slt", "ne")
        for step in ("xor %i, %held", "or %i, %held")
    ]
    assert verdicts(rows) == [PROVED, REFUTED] * 2


def test_a_call_may_pass_a_struct():
    call = f"%t = llvm.insertvalue %a, %s[<>] : {PAIR}; %r = llvm.call @g(%t) : ({PAIR}) -> {PAIR}"
    first, second = (call.replace("<>", at) for at in "01")
    rows = [(first, f"%d = llvm.add %a, %a : i8; {first}", PAIR), (first, second, PAIR)]
    assert verdicts(rows, f"llvm.func @g({PAIR}) -> {PAIR}\n") == [PROVED, REFUTED]


def test_libm_means_its_ops():
    call = "%w = llvm.fpext %x : f16 to f32; %r = llvm.call @{}(%w) : (f32) -> f32"
    op = "%w = llvm.fpext %x : f16 to f32; %r = llvm.intr.exp(%w) : (f32) -> f32"
    declared = "llvm.func @expf(f32) -> f32\nllvm.func @sinf(f32) -> f32\n"
    rows = [(op, call.format(name), "f32") for name in ("expf", "sinf")]
    assert verdicts(rows, declared) == [PROVED, REFUTED]


@pytest.mark.parametrize(
    ("old", "new", "verdict"),
    [
        ("@f(%a: i8)", "internal @f(%a: i8)", "error"),
        ("internal @f(%a: i8)", "internal @f(%a: i8)", PROVED),
        ("@f(%a: i8)", "weak @f(%a: i8)", "unsupported"),
        ("@f(%a: i8)", "fastcc @f(%a: i8)", "unsupported"),
        ("@f(%a: i8)", "@f(%a: i8, ...)", "error"),
        ("@f(%a: i8)", "@f(%a: i8 {llvm.noundef})", REFUTED),
        ("@f(%a: i8 {llvm.noundef})", "@f(%a: i8)", PROVED),
        ("@f(%a: i8)", "@f(%a: i8 {llvm.signext})", REFUTED),
        ("@f(%a: i8)", "@f(%a: i8 {llvm.inreg})", "unsupported"),
        ("@f(%a: i8)", "@f(%a: i8) attributes {no_inline}", PROVED),
        ("@f(%a: i8)", "@f(%a: i8) attributes {no_nans_fp_math = true}", "unsupported"),
    ],
)
def test_the_attributes_of_a_function_count(old, new, verdict):
    need_tool("mlir-opt-22")
    source, target = (f"llvm.func {header} {{\nllvm.return\n}}" for header in (old, new))
    assert validate(source, target).verdict == verdict
