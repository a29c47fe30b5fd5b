"""The rule for loop nests proves each kind of transform, and refutes its wrong twins."""

import subprocess

import pytest

from mlir_validator import validate
from mlir_validator.checking.decision import Decider
from mlir_validator.checking.findings import Decision
from mlir_validator.checking.nests.attempt import NestAttempt
from mlir_validator.checking.nests.matching import Matching
from mlir_validator.checking.options import Options
from mlir_validator.pipelines.witnesses import WitnessFile
from mlir_validator.syntax import Text
from support.needs import need_tool
from support.nests import Nest, loop, parallel, tiles

F, I = Nest(S="", T="4x", U="2x"), Nest("i32")  # noqa: E741
SCAN = "A[i, j] = A[i - 1, j] + A[i, j - 1] + A[i, j]"
SEIDEL = "A[i, j] = A[i - 1, j + 1] + A[i, j - 1]"
FAST = "fastmath<fast>"


@pytest.fixture(autouse=True)
def no_other_engine(monkeypatch):
    monkeypatch.setattr(Decider, "_prove", lambda _: None)
    monkeypatch.setattr(Decider, "_prove_by_stepping", lambda _: None)
    monkeypatch.setattr(Decider, "_bounded", lambda _: Decision("unknown"))


def rows(*body, start="1", stop="n"):
    return loop("i", start, stop, *body)


def grid(*body):
    return rows(loop("j", "1", "m", *body))


def tiled(body, size=4, reach=4, n="n", m="m"):
    points = tiles("i", "a", n, size, tiles("j", "b", m, reach, body))
    return loop("a", "1", n, loop("b", "1", m, points, step=size), step=size)


def skewed(by):
    body = F(SEIDEL.replace("j", f"(w - {by} * i)"))
    inside = loop("i", f"1; (w - m) floordiv {by} + 1", f"n; (w - 1) floordiv {by} + 1", body)
    return loop("w", "1", f"{by} * n + m", inside)


def jammed(statement, rest="1 + (n - 1) floordiv 2 * 2"):
    both = F(statement) + F(statement.replace("i", "i + 1"))
    main = loop("i", "1", "n - 1", loop("j", "1", "m", both), step=2)
    return main + rows(loop("j", "1", "m", F(statement)), start=f"1; {rest}")


def lu(update="A[i, j] = A[i, k] * A[k, j] + A[i, j]", outer="i", inner="j", start="k + 1"):
    scale = loop("j", "k + 1", "n", F("A[k, j] = A[k, j] / A[k, k]"))
    return loop("k", "0", "n", scale, loop(outer, start, "n", loop(inner, "k + 1", "n", F(update))))


def carrying(initial, body, result="next"):
    return (
        "affine.for %i = 1 to %n {\n"
        f"{F(f'first = {initial}')}"
        "%last = affine.for %j = 1 to %m iter_args(%held = %first) -> f64 {\n"
        f"{body}affine.yield %{result} : f64\n}}\n}}\n"
    )


def prefix_sums(initial="A[i, 0]", result="next"):
    body = F("next = held + A[i, j]") + F("A[i, j] = next")
    return f"affine.if affine_set<()[m]: (m >= 2)>()[%m] {{\n{carrying(initial, body, result)}}}\n"


def buffered(fill="4", back="p - b"):
    copy_in = tiles("p", "b", "m", fill, F("T[p - b] = A[i, p]"))
    work = tiles("j", "b", "m", 4, F("T[j - b] = T[j - b] * A[i - 1, j]"))
    copy_out = tiles("p", "b", "m", 4, F(f"A[i, p] = T[{back}]"))
    return rows(loop("b", "1", "m", F.allocate("T"), copy_in, work, copy_out, step=4))


def pipelined(use="j mod 2"):
    steady = F("U[(j + 1) mod 2] = B[i, j + 1] * two") + F(f"A[i, j] = A[i, j - 1] + U[{use}]")
    last = F("A[i, m - 1] = A[i, m - 2] + U[(m - 1) mod 2]")
    body = F.allocate("U") + F("U[1] = B[i, 1] * two") + loop("j", "1", "m - 1", steady) + last
    return f"affine.if affine_set<()[m]: (m >= 2)>()[%m] {{\n{rows(body)}}}\n"


def vectorized(row="%above", left="%left"):
    vector, buffer = "vector<4xf64>", "memref<?x?xf64>"
    body = f"""%above = affine.apply affine_map<(i) -> (i - 1)>(%i)
      %left = affine.apply affine_map<(j)[m] -> (m - j)>(%j)[%m]
      %on = vector.create_mask {left} : vector<4xi1>
      %x = vector.transfer_read %A[{row}, %j], %zero, %on : {buffer}, {vector}
      %y = vector.transfer_read %B[%i, %j], %zero, %on : {buffer}, {vector}
      %z = arith.subf %x, %y : {vector}
      vector.transfer_write %z, %A[%i, %j], %on : {vector}, {buffer}
    """
    return rows(loop("j", "1", "m", body, step=4))


def staged(first="%one", advance=1):
    """The next element, and its index, are carried from the trip before."""
    buffer = "memref<?x?xf64>"
    return f"""%one = arith.constant 1 : index
      %by = arith.constant {advance} : index
      %r:2 = affine.for %j = 1 to %m iter_args(%at = {first}, %count = %one) -> (index, index) {{
        {F("x = A[i - 1, j] * two")}
        memref.store %x, %A[%i, %at] : {buffer}
        %next = arith.addi %count, %by : index
        affine.yield %next, %next : index, index
      }}
    """


def coalesced(row="floordiv", column="mod"):
    return f"""%all = affine.apply affine_map<()[n, m] -> ((n - 1) * m)>()[%n, %m]
      affine.for %c = 0 to %all {{
        %i = affine.apply affine_map<(c)[m] -> (c {row} m + 1)>(%c)[%m]
        %j = affine.apply affine_map<(c)[m] -> (c {column} m)>(%c)[%m]
        {F("A[i, j] = A[i - 1, j] + A[i, j]")}
      }}
    """


def counting(offset):
    return f"""%at = affine.apply affine_map<(i, j) -> (i + {offset})>(%i, %j)
      %short = arith.index_cast %at : index to i32
      %number = arith.sitofp %short : i32 to f64
    """ + F("A[i, j] = A[i - 1, j] * number")


def relaxing(predicate="olt"):
    return (
        F("old = A[i, j]")
        + F("new = A[i - 1, j] + A[i, j - 1]")
        + f"%less = arith.cmpf {predicate}, %new, %old : f64\n"
        + f"scf.if %less {{\n{F('A[i, j] = new')}}}\n"
    )


def shifting(start, stop):
    return loop("t", start, stop, loop("j", "0", "m", F("A[0, j] = A[0, j + 1]")))


PRODUCER, CONSUMER = "B[i, j] = A[i, j] * two", "C[i, j] = B[i, j] + C[i, j - 1]"
TWO_USES = "B[i, j] = {} * A[i, j]", "A[i, j] = {} * A[i - 1, j]"
SUM = F("S[] = zero"), loop("j", "1", "m", F("S[] = S[] + A[i - 1, j]")), F("A[i, 1] = S[]")
UNDEF = "%undef = llvm.mlir.undef : f64\n" + F.allocate("S") + F("S[] = undef")

TWINS = {
    "tiling": (grid(F(SCAN)), tiled(F(SCAN)), [tiled(F(SCAN), reach=3), tiled(F(SCAN), reach=5)]),
    "skewing": (grid(F(SEIDEL)), skewed(2), [tiled(F(SEIDEL))]),
    "triangular interchange": (lu(), lu(outer="j", inner="i"), [lu(start="k"), lu(start="k + 2")]),
    "unrolling and jamming": (
        grid(F(SCAN)),
        jammed(SCAN),
        [jammed(SCAN, "n"), jammed(SCAN, "n - 1")],
    ),
    "fusion": (
        grid(F(PRODUCER)) + grid(F(CONSUMER)),
        grid(F(PRODUCER), F(CONSUMER)),
        [grid(F(CONSUMER), F(PRODUCER))],
    ),
    "distribution": (
        grid(F(PRODUCER), F(CONSUMER)),
        grid(F(PRODUCER)) + grid(F(CONSUMER)),
        [grid(F(CONSUMER)) + grid(F(PRODUCER))],
    ),
    "peeling": (
        rows(F("A[i, 0] = A[i - 1, 0] * two")),
        "".join(
            rows(F("A[i, 0] = A[i - 1, 0] * two"), start=a, stop=b)
            for a, b in [("1", "2; n"), ("2", "n")]
        ),
        [F("A[1, 0] = A[0, 0] * two") + rows(F("A[i, 0] = A[i - 1, 0] * two"), start="2")],
    ),
    "a parallel loop": (
        rows(
            loop("j", "0", "m", F("A[i, j] = A[i - 1, j] + A[i, j]")),
            loop("j", "0", "m", F("B[i, j] = B[i, j + 1]")),
        ),
        rows(
            parallel("j", "m", F("A[i, j] = A[i - 1, j] + A[i, j]")),
            loop("j", "0", "m", F("B[i, j] = B[i, j + 1]")),
        ),
        [
            rows(
                loop("j", "0", "m", F("A[i, j] = A[i - 1, j] + A[i, j]")),
                parallel("j", "m", F("B[i, j] = B[i, j + 1]")),
            )
        ],
    ),
    "scalar replacement": (
        grid(F("A[i, j] = A[i, j - 1] + A[i, j]")),
        prefix_sums(),
        [prefix_sums(initial="A[i, 1]"), prefix_sums(result="held")],
    ),
    "a forwarded store, with operands swapped": (
        grid(F(PRODUCER), F("C[i, j] = B[i, j] + C[i, j - 1] - B[i, j]")),
        grid(F("x = two * A[i, j]"), F("B[i, j] = x"), F("C[i, j] = C[i, j - 1] + x - x")),
        [
            grid(
                F("x = two * A[i, j]"),
                F("B[i, j] = x"),
                F("y = C[i, j - 1] + x"),
                F("C[i, j] = x - y"),
            )
        ],
    ),
    "a private scalar": (
        UNDEF + rows(*SUM),
        rows(F.allocate("S"), *SUM),
        [UNDEF + SUM[0] + rows(*SUM[1:]), UNDEF + rows(*SUM[1:])],
    ),
    "a copied buffer": (
        grid(F("A[i, j] = A[i, j] * A[i - 1, j]")),
        buffered(),
        [buffered(fill="3"), buffered(back="0")],
    ),
    "copies of copies": (
        rows(F("A[i, 0] = A[i - 1, 0] * two")),
        rows(
            F.allocate("S"),
            F("S[] = A[i - 1, 0]"),
            loop("j", "0", "m", F("S[] = S[]")),
            F("A[i, 0] = S[] * two"),
        ),
        [
            rows(
                F.allocate("S"),
                F("S[] = A[i - 1, 0]"),
                loop("j", "40", "m", F("S[] = two")),
                F("A[i, 0] = S[] * two"),
            )
        ],
    ),
    "copies in a cycle": (
        shifting("0", "n"),
        loop("a", "0", "n", shifting("a", "a + 3; n"), step=3),
        [shifting("0", "n; 1")],
    ),
    "recomputation": (
        grid(F(PRODUCER)) + rows(loop("j", "2", "m", F("C[i, j] = B[i, j - 1] - B[i, j]"))),
        grid(F(PRODUCER))
        + rows(loop("j", "2", "m", F("x = A[i, j] * two"), F("C[i, j] = A[i, j - 1] * two - x"))),
        [
            grid(F(PRODUCER))
            + rows(loop("j", "2", "m", F("x = A[i, j] * two"), F("C[i, j] = A[i, j] * two - x")))
        ],
    ),
    "software pipelining": (
        grid(F("A[i, j] = B[i, j] * two + A[i, j - 1]")),
        pipelined(),
        [pipelined("(j + 1) mod 2")],
    ),
    "carried indices": (
        grid(F("A[i, j] = A[i - 1, j] * two")),
        rows(staged()),
        [rows(staged(first="%i")), rows(staged(advance=0))],
    ),
    "coalescing": (
        rows(loop("j", "0", "m", F("A[i, j] = A[i - 1, j] + A[i, j]"))),
        coalesced(),
        [coalesced(row="mod", column="floordiv")],
    ),
    "vectors": (
        grid(F("A[i, j] = A[i - 1, j] - B[i, j]")),
        vectorized(),
        [vectorized(row="%i"), vectorized(left="%m")],
    ),
    "an index as a value": (
        grid(counting("j")),
        tiled(counting("j")),
        [tiled(counting("j + 1"))],
    ),
    "a branch on the data": (grid(relaxing()), tiled(relaxing()), [tiled(relaxing("ogt"))]),
}


def verdict(nest, source, target, **options):
    return validate(
        nest.function(source), nest.function(target), may_alias=False, **options
    ).verdict


@pytest.mark.parametrize("name", TWINS)
def test_a_transform_is_proved_and_its_wrong_twins_are_refuted(name):
    source, right, wrong = TWINS[name]
    assert verdict(F, source, right) == "proved"
    assert [verdict(F, source, each) for each in wrong] == ["counterexample"] * len(wrong)


def test_an_overflow_flag_may_be_dropped_and_not_added():
    plain, flagged = I(SCAN), I(SCAN, "overflow<nsw>")
    assert verdict(I, grid(flagged), tiled(plain), method="prove") == "proved"
    assert verdict(I, grid(plain), tiled(flagged), method="prove") == "unknown"


def test_ub_that_depends_on_the_data_must_be_the_sources_at_each_iteration():
    divides, dead = I("A[i, j] = A[i - 1, j] / B[i, j]"), I("unused = two / A[i - 1, j]")
    assert verdict(I, grid(divides), tiled(divides), method="prove") == "proved"
    assert verdict(I, grid(divides), tiled(divides + dead), method="prove") == "unknown"
    first_row = rows(loop("j", "1", "m", dead), stop="2; n")
    source, target = first_row + grid(I(SCAN)), grid(dead + I(SCAN))
    assert verdict(I, source, target, method="prove") == "unknown"


def test_one_choice_of_the_source_follows_just_one_of_the_target():
    def shared():
        return F("x = A[i, j] + B[i, j]", FAST) + "".join(F(s.format("x")) for s in TWO_USES)

    twice = F("x = A[i, j] + B[i, j]", FAST) + F("y = A[i, j] + B[i, j]", FAST)
    twice += F(TWO_USES[0].format("x")) + F(TWO_USES[1].format("y"))
    assert verdict(F, grid(shared()), tiled(shared()), method="prove") == "proved"
    assert verdict(F, grid(twice), tiled(shared()), method="prove") == "proved"
    assert verdict(F, grid(shared()), tiled(twice), method="prove") == "unknown"


def test_a_choice_may_not_sink_into_a_loop():
    made, used = F("x = B[i, 0] + two", FAST), F("A[i, j] = A[i - 1, j] * x")
    outside = rows(made, loop("j", "1", "m", used))
    inside = rows(F("y = B[i, 0]"), loop("j", "1", "m", made, used))
    assert verdict(F, inside, outside, method="prove") == "proved"
    assert verdict(F, outside, inside, method="prove") == "unknown"


def test_the_target_may_not_write_what_the_source_only_reads():
    source = grid(F("A[i, j] = A[i - 1, j] + A[i, j - 1] + B[i, j]"))
    assert verdict(F, source, source + grid(F("B[i, j] = B[i, j]")), method="prove") == "unknown"


def test_a_tile_loop_whose_counter_may_overflow_has_no_proof():
    def program(body):
        text = F.function(body).replace("%rows: i16", "%n: index")
        return text.replace("%n = arith.index_castui %rows : i16 to index", "")

    def check(source, target):
        return validate(program(source), program(target), may_alias=False, method="prove").verdict

    touch = rows(F("B[i, 0] = two"))
    assert check(touch + grid(F(SCAN)), touch + tiled(F(SCAN))) == "proved"
    assert check(grid(F(SCAN)), tiled(F(SCAN))) == "unknown"


def test_where_buffers_may_overlap_all_accesses_have_to_keep_their_order():
    def check(target):
        return validate(F.function(source), F.function(target), method="prove").verdict

    def row(statement="A[i, j] = A[i, j - 1] + B[i, 0]"):
        return loop("j", "1", "m", F(statement))

    source = rows(F("x = B[i, 0]"), row())
    assert check(loop("a", "1", "n", tiles("i", "a", "n", 4, row()), step=4)) == "proved"
    assert check(rows(F("x = B[i, 0]"), row("A[i, j] = A[i, j - 1] + x"))) == "unknown"
    assert check(tiled(F("A[i, j] = A[i, j - 1] + B[i, 0]"))) == "unknown"
    source = rows(loop("j", "0", "m", F("A[i, j] = A[i, j] + B[i, j]")))
    assert check(rows(parallel("j", "m", F("A[i, j] = A[i, j] + B[i, j]")))) == "unknown"


def test_tiles_that_were_lowered_to_blocks_are_proved():
    def lowered(body):
        command = [need_tool("mlir-opt-22"), "--lower-affine", "--convert-scf-to-cf"]
        return subprocess.check_output(command, input=F.function(body), text=True)

    source, options = F.function(grid(F(SCAN))), {"may_alias": False, "method": "prove"}
    assert validate(source, lowered(tiled(F(SCAN))), **options).verdict == "proved"
    assert validate(source, lowered(tiled(F(SCAN), reach=3)), **options).verdict == "unknown"


def test_a_source_that_always_leaves_its_buffer_is_vacuous():
    small = Nest(shape="8x8")
    source = loop("i", "1", "9", loop("j", "1", "8", small(SCAN)))
    assert verdict(small, source, "") == "vacuous"


def in_time(size, steps):
    nest, last = Nest(shape=f"{size}x{size}"), str(size - 1)
    body = nest("A[i, j] = A[i - 1, j] + A[i + 1, j] + A[i, j - 1]")
    source = loop("t", "0", steps, loop("i", "1", last, loop("j", "1", last, body)))
    target = loop(
        "a",
        "1",
        last,
        loop("t", "0", steps, tiles("i", "a", last, 8, loop("j", "1", last, body))),
        step=8,
    )
    return Text("source.mlir", nest.function(source)), Text("target.mlir", nest.function(target))


def test_a_broken_dependence_is_replayed_and_named_at_a_size_too_large_to_run():
    source, target = in_time(4096, "3")
    report = validate(source.content, target.content, may_alias=False)
    story = report.functions[0].counterexample.story
    assert "too large to run whole" in story
    cell, first, second = story.partition("breaks a dependence on ")[2].split("in this store")
    assert cell.startswith("%A[9, 1]")
    assert first.startswith(" writes it") and "%t = 1 " in first and "%i = 9 " in first
    assert second.startswith(" reads it") and "%t = 2 " in second and "%i = 8 " in second
    again = WitnessFile.of(report, source, target, Options(may_alias=False)).replay()
    assert again.functions[0].counterexample.story.endswith(
        story[story.index("The target breaks") :]
    )


def test_two_writes_that_change_places_are_named():
    forwards, backwards = (
        loop("j", "0", "m", F(f"A[0, 0] = A[0, 0] * two + B[0, {j}]")) for j in ("j", "m - 1 - j")
    )
    [function] = validate(F.function(forwards), F.function(backwards), may_alias=False).functions
    assert function.counterexample.story.count("in this store writes it") == 2


def test_a_failed_match_does_not_confirm_itself(monkeypatch):
    monkeypatch.setattr(Matching, "_compare", lambda self, key: self._fail(self.goal_of(key)))
    assert verdict(F, grid(F(SCAN)), tiled(F(SCAN))) == "unknown"


UNDEFINED = "func.func @f(%x: i8) -> i8 {{\n%u = llvm.mlir.undef : i8\n{}\nreturn %r : i8\n}}"


@pytest.mark.parametrize(
    ("source", "target", "verdicts"),
    [
        ("%r = arith.subi %x, %x : i8", "%r = arith.subi %u, %u : i8", {"unknown"}),
        ("%r = arith.addi %u, %x : i8", "%r = arith.ori %u, %u : i8", {"unknown", "proved"}),
        ("%r = arith.ori %x, %x : i8", "%r = arith.addi %x, %u : i8", {"counterexample"}),
        ("%r = arith.ori %x, %x : i8", "%r = arith.andi %x, %x : i8", {"proved"}),
    ],
)
def test_an_undefined_value_may_differ_at_each_use(monkeypatch, source, target, verdicts):
    monkeypatch.undo()
    assert validate(UNDEFINED.format(source), UNDEFINED.format(target)).verdict in verdicts


SCAN_OF_A_TENSOR = """func.func @f(%t: tensor<?xf32>) -> tensor<?xf32> {{
  %c0 = arith.constant 0 : index
  %n = tensor.dim %t, %c0 : tensor<?xf32>
  %r = affine.for %a = 1 to %n step {size} iter_args(%outer = %t) -> tensor<?xf32> {{
    %s = affine.for %i = affine_map<(a) -> (a)>(%a)
        to min affine_map<(a)[n] -> (a + {size}, n)>(%a)[%n]
        iter_args(%inner = %outer) -> tensor<?xf32> {{
      %before = affine.apply affine_map<(i) -> (i - 1)>(%i)
      %x = tensor.extract {reads}[%before] : tensor<?xf32>
      %y = tensor.extract %inner[%i] : tensor<?xf32>
      %z = arith.addf %x, %y : f32
      %new = tensor.insert %z into %inner[%i] : tensor<?xf32>
      affine.yield %new : tensor<?xf32>
    }}
    affine.yield %s : tensor<?xf32>
  }}
  return %r : tensor<?xf32>
}}"""


def test_a_carried_tensor_keeps_its_value_when_its_buffer_is_written():
    source = SCAN_OF_A_TENSOR.format(size=3, reads="%inner")
    right, wrong = (SCAN_OF_A_TENSOR.format(size=4, reads=name) for name in ("%inner", "%outer"))
    assert validate(source, right).verdict == "proved"
    assert validate(source, wrong).verdict == "counterexample"


def test_a_dependence_is_named_whichever_engine_finds_the_fault(monkeypatch):
    monkeypatch.undo()
    monkeypatch.setattr(NestAttempt, "refute", lambda *_, **__: None)
    small = Nest(shape="4x4")
    source, target = (
        small.function(loop(a, "1", "3", loop(b, "1", "3", small(SEIDEL)))) for a, b in ("ij", "ji")
    )
    [function] = validate(source, target, may_alias=False).functions
    assert "breaks a dependence on %A" in function.counterexample.story


def test_the_bits_of_a_nan_may_change_in_an_earlier_trip():
    def program(kept):
        bits = """%bits = arith.bitcast %x : f64 to i64
          %number = arith.sitofp %bits : i64 to f64
          %one = arith.constant 1.0 : f64
        """
        return rows(F("x = A[i - 1, 0]"), bits, F("B[i, 0] = number"), F(f"A[i, 0] = {kept}"))

    assert verdict(F, program("x"), program("x * one"), method="prove") == "unknown"
