"""Pairs with GPU kernels: right ones are proved for all sizes, and their wrong twins refuted."""

import json
import re

import pytest

from mlir_validator import validate
from support.command_line import cli
from support.kernels import SHARED, function, kernel, launch, matmul, tiled_matmul
from support.runner import optimised

ROW = "memref<?xf32>"
ROWS = f"%A: {ROW}, %B: {ROW}"
COPY = function(ROWS, f"linalg.copy ins(%A : {ROW}) outs(%B : {ROW})")
LENGTH = f"%n = memref.dim %A, %c0 : {ROW}\n"
OUTLINE = "--gpu-kernel-outlining"


def checked(source, target, **options):
    return validate(source, target, **{"may_alias": False, "timeout": 120, **options})


def verdict(source, target, **options):
    return checked(source, target, **options).verdict


def story(source, target, **options):
    return checked(source, target, **options).functions[0].counterexample.story


@pytest.mark.parametrize(("size", "type"), [("?", "f32"), (4096, "i32")])
def test_a_tiled_matmul_needs_both_barriers(size, type):
    source, target = matmul(size, type), tiled_matmul(size, type)
    assert verdict(source, target, may_alias=size != "?") == "proved"
    assert verdict(source, optimised(target, OUTLINE, "--convert-scf-to-cf")) == "proved"
    for barriers in (True, False), (False, True):
        told = story(source, tiled_matmul(size, type, barriers))
        assert "two threads race on element" in told and "no barrier is between them" in told


def test_a_race_replays(tmp_path):
    source, target, witness = (tmp_path / name for name in ("a.mlir", "b.mlir", "witness.json"))
    source.write_text(matmul(8, "i32"))
    target.write_text(tiled_matmul(8, "i32", (True, False)))
    assert cli("pair", source, target, "--witness", witness).code == 1
    assert json.loads(witness.read_text())["function"] == "f"
    assert re.search(r"race on element \[\d, \d\] of %(left|right)", cli("replay", witness).out)


def test_padding_is_idle_in_a_sum_that_is_never_negative_zero():
    def both(start):
        target = tiled_matmul(start="%start").replace(
            "%rows =", f"%start = arith.constant {start} : f32\n%rows =", 1
        )
        trips = "%rest = arith.subi %k, %k0 : index\n%trips = arith.minsi %rest, %c4 : index\n"
        source = target.replace(
            "%after = scf.for %at = %c0 to %c4", f"{trips}%after = scf.for %at = %c0 to %trips"
        )
        return source, target

    assert verdict(*both("0.0")) == "proved"
    assert verdict(*both("-0.0"), method="prove") == "unknown"


NEST = """%n = memref.dim %A, %c0 : memref<?x?xi32>
  %m = memref.dim %A, %c1 : memref<?x?xi32>
  affine.for %i = %first to %n step 3 { affine.for %j = 0 to %m {
    %v = memref.load %A[%i, %j] : memref<?x?xi32>
    %w = arith.muli %v, %v : i32
    memref.store %w, %A[%i, COLUMN] : memref<?x?xi32>
  } }"""


def test_loops_become_a_grid_that_may_be_empty_unless_they_depend_on_each_other():
    def mapped(column):
        source = function("%A: memref<?x?xi32>, %first: index", NEST.replace("COLUMN", column))
        passes = "--pass-pipeline=builtin.module(func.func(convert-affine-for-to-gpu))"
        return checked(source, optimised(source, passes))

    [right] = mapped("%j").functions
    assert right.verdict == "proved" and any("below 2^32" in x for x in right.assumptions)
    assert mapped("%c0").verdict == "counterexample"


@pytest.mark.parametrize("threads", ["8, 2, 1", "7, 3, 1"])
def test_foralls_are_mapped_to_threads_by_their_linear_number(threads):
    handle = "(!transform.any_op) -> !transform.any_op"
    handles = "(!transform.any_op) -> (!transform.any_op, !transform.any_op)"
    schedule = f"""module attributes {{transform.with_named_sequence}} {{
      transform.named_sequence @__transform_main(%all: !transform.any_op {{transform.readonly}}) {{
        %op = transform.structured.match ops{{["linalg.matmul"]}} in %all : {handle}
        %tile, %blocks = transform.structured.tile_using_forall %op tile_sizes [16, 8]
          (mapping = [#gpu.block<y>, #gpu.block<x>]) : {handles}
        %part, %threads = transform.structured.tile_using_forall %tile num_threads [4, 4]
          (mapping = [#gpu.thread<linear_dim_1>, #gpu.thread<linear_dim_0>]) : {handles}
        %f = transform.structured.match ops{{["func.func"]}} in %all : {handle}
        %grid = transform.gpu.map_forall_to_blocks %f generate_gpu_launch : {handle}
        %done = transform.gpu.map_nested_forall_to_threads %grid block_dims = [{threads}] : {handle}
        transform.yield
      }} }}"""
    passes = "--transform-interpreter", "--test-transform-dialect-erase-schedule"
    target = optimised(matmul(32) + schedule, *passes)
    assert verdict(matmul(32), target) == "proved"
    for wrong in ("floordiv 4", "floordiv 8"), ("mod 4", "mod 2"):
        assert wrong[0] in target
        assert verdict(matmul(32), target.replace(*wrong), method="prove") == "unknown"


def row_sums(reduction, memory="", type="f32"):
    table, row, add = f"memref<?x8x{type}>", f"memref<?x{type}>", f"arith.add{type[0]}"
    body = f"""%v = memref.load %A[%bx, %tx] : {table}
      {reduction}
      %leads = arith.cmpi eq, %tx, %c0 : index
      scf.if %leads {{
        %old = memref.load %B[%bx] : {row}
        %new = {add} %old, %r : {type}
        memref.store %new, %B[%bx] : {row}
      }}"""
    source = f"linalg.reduce {{ {add} }} ins(%A : {table}) outs(%B : {row}) dimensions = [1]"
    target = f"%n = memref.dim %A, %c0 : {table}\n" + launch(body, ["%n"], memory=memory)
    return [function(f"%A: {table}, %B: {row}", each) for each in (source, target)]


def butterfly(offsets=(1, 2, 4)):
    names = ["%v", *(f"%sum{n}" for n in range(1, len(offsets))), "%r"]
    return "\n".join(
        f"%other{n}, %valid{n} = gpu.shuffle xor {names[n]}, %i{offset}, %i8 : f32\n"
        f"{names[n + 1]} = arith.addf {names[n]}, %other{n} : f32"
        for n, offset in enumerate(offsets)
    )


def test_a_tree_of_shuffles_regroups_a_sum():
    assert verdict(*row_sums(butterfly()), subgroup_size=32) == "proved"
    options = {"subgroup_size": 32, "method": "prove"}
    assert verdict(*row_sums(butterfly()), strict_float=True, **options) == "unknown"
    assert verdict(*row_sums(butterfly((1, 2, 2))), **options) == "unknown"
    assert "subgroups of 32" in story(*row_sums(butterfly((1, 2))))


def test_what_holds_for_some_subgroups_is_unknown_until_the_size_is_given():
    source, target = row_sums("%r = gpu.subgroup_reduce add %v : (i32) -> i32", type="i32")
    report = checked(source, target)
    assert report.verdict == "unknown" and "wrong for subgroups of 4" in report.reason
    assert verdict(source, optimised(target, OUTLINE, "--nvvm-attach-target")) == "proved"
    assert verdict(source, target, subgroup_size=4) == "counterexample"


def test_threads_that_store_alike_do_not_race():
    table, row = "memref<?x8xi32>", "memref<?xi32>"
    arguments = f"%A: {table}, %B: {row}"

    def sums(kind="add", stored="%r", at="%bx"):
        body = f"""%v = memref.load %A[%bx, %tx] : {table}
          %r = gpu.all_reduce {kind} %v uniform {{}} : (i32) -> i32
          memref.store {stored}, %B[{at}] : {row}"""
        return function(arguments, f"%n = memref.dim %A, %c0 : {table}\n" + launch(body, ["%n"]))

    loops = f"""linalg.fill ins(%i0 : i32) outs(%B : {row})
      linalg.reduce {{ arith.addi }} ins(%A : {table}) outs(%B : {row}) dimensions = [1]"""
    assert verdict(function(arguments, loops), sums()) == "proved"
    assert verdict(sums(), sums("mul")) == "counterexample"
    assert "no barrier is between them" in story(sums(), sums(stored="%v"))
    assert "blocks have no order" in story(sums(), sums(at="%c0"))


def test_a_store_may_not_lose_its_guard():
    store = "memref.store %i1, %A[%bx] : memref<8xi32>"
    guarded = f"%leads = arith.cmpi eq, %tx, %c0 : index\nscf.if %leads {{ {store} }}"
    by_one, by_all = (function("%A: memref<8xi32>", launch(x, [8])) for x in (guarded, store))
    assert "two threads race" in story(by_one, by_all)
    assert verdict(by_all, by_one) == verdict(by_all, optimised(by_all, OUTLINE)) == "proved"


def test_a_block_of_one_thread_may_not_gain_more():
    store = "memref.store %i1, %A[%bx] : memref<8xi32>"
    by_one, by_all = (function("%A: memref<8xi32>", launch(store, [8], [n])) for n in (1, 8))
    assert "two threads race" in story(by_one, by_all)
    by_one, by_all = (optimised(each, OUTLINE) for each in (by_one, by_all))
    assert verdict(by_one, by_all) == "counterexample"
    assert verdict(by_all, optimised(by_all, "--canonicalize")) == "proved"


def test_an_update_stays_atomic():
    atomic = "%old = memref.atomic_rmw addi %i1, %total[] : (i32, memref<i32>) -> i32"
    plain = """%old = memref.load %total[] : memref<i32>
      %new = arith.addi %old, %i1 : i32
      memref.store %new, %total[] : memref<i32>"""
    source, target = (function("%total: memref<i32>", each) for each in (atomic, plain))
    assert "another thread" in checked(source, target).reason
    assert verdict(target, source) == "proved"


def test_threads_store_alike_only_on_the_same_trips():
    def trips(store):
        body = f"""scf.for %k = %c0 to %c2 step %c1 {{
            %r = gpu.all_reduce add %i1 {{}} : (i32) -> i32
            %v = arith.index_cast %k : index to i32
            %is_due = arith.cmpi eq, %tx, %k : index
            {store}
          }}"""
        return function("%A: memref<i32>", launch(body))

    store = "memref.store %v, %A[] : memref<i32>"
    source = function("%A: memref<i32>", store.replace("%v", "%i1"))
    assert verdict(source, trips(store)) == "proved"
    assert verdict(source, trips(f"scf.if %is_due {{ {store} }}")) == "counterexample"


def test_a_loop_that_all_threads_run_alike():
    def fill(start):
        loop = f"""scf.for %at = {start} to %c8 step %c1 {{
            memref.store %i1, %A[%at] : memref<8xi32>
          }}"""
        return function("%A: memref<8xi32>", launch(loop))

    assert verdict(fill("%c0"), optimised(fill("%c0"), "--convert-scf-to-cf")) == "proved"
    assert verdict(fill("%c0"), fill("%tx")) == "counterexample"


def test_memory_whose_life_a_block_does_not_model_is_refused():
    one = "memref.store %i1, %A[%tx] : memref<8xi32>"
    filled = function("%A: memref<8xi32>", launch(one))
    table = f'memref.global "private" constant @table : {SHARED} = dense<7>\n'
    looked_up = f"""%S = memref.get_global @table : {SHARED}
      %v = memref.load %S[%tx] : {SHARED}
      {one.replace("%i1", "%v")}"""
    source = table + function("%A: memref<8xi32>", launch(looked_up))
    assert verdict(source, filled) == "unsupported"
    callee = """func.func private @slot() -> memref<i32> {
      %slot = memref.alloca() : memref<i32>
      gpu.barrier
      return %slot : memref<i32> }
    """
    dangling = f"""%slot = func.call @slot() : () -> memref<i32>
      memref.store %i1, %slot[] : memref<i32>
      {one}"""
    target = callee + function("%A: memref<8xi32>", launch(dangling))
    assert verdict(filled, target) == "unsupported"


def test_all_reduce_by_a_region():
    def largest(predicate):
        return row_sums(
            f"""%r = gpu.all_reduce %v {{ ^bb0(%a: i32, %b: i32):
              %less = arith.cmpi {predicate}, %a, %b : i32
              %more = arith.select %less, %b, %a : i32
              gpu.yield %more : i32
            }} : (i32) -> i32""",
            type="i32",
        )[1]

    _, source = row_sums("%r = gpu.all_reduce maxsi %v {} : (i32) -> i32", type="i32")
    assert verdict(source, largest("slt")) == "proved"
    assert verdict(source, largest("ult")) == "counterexample"


def test_the_rewrite_of_all_reduce():
    loops, source = row_sums("%r = gpu.all_reduce add %v uniform {} : (f32) -> f32")
    assert verdict(loops, source) == "proved"
    source = optimised(source, OUTLINE, "--nvvm-attach-target")
    report = checked(source, optimised(source, "--test-gpu-rewrite"))
    assert [each.verdict for each in report.functions] == ["proved", "proved"]


GUARDED = f"""%at = gpu.global_id x
  {LENGTH}%inside = arith.cmpi ult, %at, %n : index
  scf.if %inside {{
    %v = memref.load %A[%at] : {ROW}
    memref.store %v, %B[%at] : {ROW}
  }}"""
SPELLED = """%t = gpu.thread_id x
  %b = gpu.block_id x
  %size = gpu.block_dim x
  %before = arith.muli %b, %size : index
  %at = arith.addi %before, %t : index"""


def test_a_kernel_that_nothing_launches_is_compared_on_every_grid():
    source, right = kernel(ROWS, GUARDED), GUARDED.replace("%at = gpu.global_id x", SPELLED)
    assert verdict(source, kernel(ROWS, right), may_alias=True) == "proved"
    for wrong in (
        kernel(ROWS, right.replace("addi %before", "addi %b")),
        kernel(ROWS, right.replace("thread_id x", "thread_id x upper_bound 2")),
        kernel(ROWS, right, "attributes {known_block_size = array<i32: 1, 1, 1>}"),
    ):
        assert verdict(source, wrong) == "counterexample"


def test_threads_along_an_axis_that_is_ignored_race():
    store = f"%w = memref.load %B[%c0] : {ROW}\nmemref.store %w, %B[%c0] : {ROW}"
    choice = f"scf.if %flag {{\n{store}\n}}"
    arguments = f"%B: {ROW}, %flag: i1"
    source = kernel(arguments, f"%u = memref.load %B[%c0] : {ROW}\n{choice}")
    assert "an axis that the kernel ignores" in story(source, kernel(arguments, store))


def test_a_change_of_a_modules_targets_is_not_skipped():
    plain, fast = (
        kernel(ROWS, GUARDED, targets=f"[#nvvm.target{x}]") for x in ("", "<flags = {fast}>")
    )
    assert verdict(kernel(ROWS, GUARDED), plain) == "proved"
    assert verdict(kernel(ROWS, GUARDED), fast) == verdict(plain, fast) == "unsupported"


def test_unknown_code_in_a_kernel_may_be_a_barrier():
    def swapped(constant):
        body = f"""memref.store %i{constant}, %S[%tx] : {SHARED}
          nvvm.barrier0
          %v = memref.load %S[%c0] : {SHARED}
          memref.store %v, %A[%tx] : memref<8xi32>"""
        return function("%A: memref<8xi32>", launch(body, memory=f"workgroup(%S: {SHARED})"))

    assert verdict(swapped(1), swapped(1)) == "proved"
    assert verdict(swapped(1), swapped(1).replace("nvvm.barrier0", "")) == "unsupported"


def test_a_barrier_that_only_overlap_needs():
    def stages(barrier):
        body = f"""memref.store %i1, %A[%tx] : memref<8xi32>
          {barrier}
          scf.for %trip = %c0 to %n step %c1 {{
            memref.store %i2, %B[%tx] : memref<8xi32>
            gpu.barrier
          }}"""
        return function("%A: memref<8xi32>, %B: memref<8xi32>, %n: index", launch(body))

    assert verdict(stages("gpu.barrier"), stages("")) == "proved"
    assert verdict(stages("gpu.barrier"), stages(""), may_alias=True) == "counterexample"
    assert verdict(stages(""), stages("gpu.barrier"), may_alias=True) == "proved"


def test_workgroup_memory_of_one_trip_may_be_that_of_the_next():
    def trips(barrier):
        body = f"""scf.for %trip = %c0 to %c2 step %c1 {{
            %S = memref.alloc() : {SHARED}
            memref.store %i1, %S[%tx] : {SHARED}
            gpu.barrier
            %v = memref.load %S[%c0] : {SHARED}
            memref.store %v, %A[%tx] : memref<8xi32>
            {barrier}
          }}"""
        return function("%A: memref<8xi32>", launch(body))

    filled = function("%A: memref<8xi32>", "linalg.fill ins(%i1 : i32) outs(%A : memref<8xi32>)")
    assert verdict(filled, trips("gpu.barrier")) == "proved"
    assert verdict(filled, trips("")) == "unknown"
    assert verdict(filled, trips("gpu.barrier").replace("gpu.barrier", "", 1)) == "counterexample"


DEVICE = f"""{LENGTH}%D = gpu.alloc(%n) : {ROW}
  gpu.memset %D, %f0 : {ROW}, f32
  gpu.memcpy %D, %A : {ROW}, {ROW}
  {launch(f"%v = memref.load %D[%bx] : {ROW} memref.store %v, %B[%bx] : {ROW}", ["%n"], [1])}
  gpu.dealloc %D : {ROW}"""


def test_device_memory():
    def check(old="", new=""):
        return verdict(COPY, function(ROWS, DEVICE.replace(old, new)), method="prove")

    on_the_host = f"gpu.memcpy %D, %A : {ROW},", f"memref.copy %A, %D : {ROW} to"
    assert check() == "proved"
    assert check(*on_the_host) == check("gpu.dealloc", "memref.dealloc") == "unknown"
    assert check("gpu.memcpy %D, %A", "gpu.memcpy %D, %D") == "unknown"


def test_tokens_that_chain_every_op_change_nothing():
    passes = "--pass-pipeline=builtin.module(gpu-kernel-outlining,func.func(gpu-async-region))"
    chained = optimised(function(ROWS, DEVICE), passes)
    assert verdict(COPY, chained) == "proved"
    *_, wait = (line for line in chained.splitlines() if "gpu.wait [" in line)
    assert verdict(COPY, chained.replace(wait, "")) == "unsupported"
    [start] = (line for line in chained.splitlines() if "gpu.launch_func" in line)
    unordered = start[: start.index("[")] + start[start.index("]") + 1 :]
    assert verdict(COPY, chained.replace(start, unordered)) == "unsupported"


def test_atomic_updates_that_commute_do_not_race():
    def sums(loop, update):
        body = loop(f"%v = memref.load %A[%bx] : memref<8xi32>\n{update}")
        return function("%A: memref<8xi32>, %total: memref<i32>", body)

    plain = """%old = memref.load %total[] : memref<i32>
      %new = arith.addi %old, %v : i32
      memref.store %new, %total[] : memref<i32>"""
    atomic = "%old = memref.atomic_rmw addi %v, %total[] : (i32, memref<i32>) -> i32"
    source = sums(lambda body: f"affine.for %bx = 0 to 8 {{\n{body}\n}}", plain)
    targets = [sums(lambda body: launch(body, [8], [1]), each) for each in (atomic, plain)]
    assert [verdict(source, each) for each in targets] == ["proved", "counterexample"]
    peeking = atomic + "\n%seen = memref.load %total[] : memref<i32>"
    assert verdict(source, sums(lambda body: launch(body, [8], [1]), peeking)) == "counterexample"


def test_a_race_on_an_index_that_a_loop_carries():
    """Each thread's `%at` is the other's `%next`, a trip later."""

    def loops(outer):
        body = f"""{outer} {{
          %end = scf.for %trip = %c0 to %c3 step %c1 iter_args(%at = %c1) -> index {{
            %next = arith.addi %at, %t : index
            memref.store %i1, %A[%next] : memref<8xi32>
            %twice = arith.muli %at, %c2 : index
            scf.yield %twice : index
          }} }}"""
        return function("%A: memref<8xi32>", body)

    assert (
        verdict(loops("affine.for %t = 0 to 2"), loops("scf.forall (%t) in (2)"))
        == "counterexample"
    )
