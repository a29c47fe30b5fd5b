"""What kernels compute, against real threads and known outputs, and where they have UB."""

import re

import pytest

from support.kernels import PRIVATE, PTHREADS, SHARED, WORKGROUP, function, launch, on_pthreads
from support.runner import assert_agrees_with_runner, optimised
from support.running import POISON, execute

DATA = [3, -1, 4, 1, -5, 9, 2, 6, 5, -3, 5, 8, 9, 7, -9, 12]
MEMORY = f"workgroup(%S: {SHARED}) private(%P: memref<2xi32, {PRIVATE}>)"
LOADED = """
  %first = arith.muli %bx, %c8 : index
  %at = arith.addi %first, %tx : index
  %v = memref.load %A[%at] : memref<16xi32>
"""
STORED = "\nmemref.store %r, %A[%at] : memref<16xi32>"
NEXT = "%after = arith.addi %tx, %c1 : index\n%next = arith.remui %after, %c8 : index\n"
PUT, GET = (
    "memref.store {}, %S[{}] : " + SHARED + "\n",
    "{} = memref.load %S[{}] : " + SHARED + "\n",
)


def rotation(first="gpu.barrier", second="gpu.barrier", start="%c0", stop="%c3"):
    return f"""{NEXT}
      %r = scf.for %trip = {start} to {stop} step %c1 iter_args(%held = %v) -> i32 {{
        {PUT.format("%held", "%tx")}{first}
        {GET.format("%w", "%next")}{second}
        %new = arith.muli %w, %i3 : i32
        %sum = arith.addi %new, %v : i32
        scf.yield %sum : i32
      }}"""


WITH_BARRIERS = {
    "rotation": rotation(),
    "own_bounds": "%stop = arith.addi %tx, %c2 : index\n" + rotation(start="%tx", stop="%stop"),
    "tree": f"""{PUT.format("%v", "%tx")} gpu.barrier
      %end = scf.while (%gap = %c4) : (index) -> index {{
        %more = arith.cmpi ugt, %gap, %c0 : index
        scf.condition(%more) %gap : index
      }} do {{ ^bb0(%half: index):
        %low = arith.cmpi ult, %tx, %half : index
        scf.if %low {{
          %other = arith.addi %tx, %half : index
          {GET.format("%a", "%tx")}{GET.format("%b", "%other")}
          %difference = arith.subi %a, %b : i32
          {PUT.format("%difference", "%tx")}
        }}
        gpu.barrier
        %less = arith.shrui %half, %c1 : index
        scf.yield %less : index
      }}
      {GET.format("%r", "%tx")}""",
    "private_memory": f"""{NEXT}
      %own = memref.subview %P[1] [1] [1] : memref<2xi32, {PRIVATE}>
        to memref<i32, strided<[], offset: 1>, {PRIVATE}>
      memref.store %v, %own[] : memref<i32, strided<[], offset: 1>, {PRIVATE}>
      {PUT.format("%v", "%next")} gpu.barrier
      %kept = memref.load %P[%c1] : memref<2xi32, {PRIVATE}>
      {GET.format("%w", "%tx")}
      %r = arith.subi %kept, %w : i32""",
    "choice_by_the_data": f"""{NEXT}{PUT.format("%v", "%tx")} gpu.barrier
      {GET.format("%lead", "%c0")}
      %is_large = arith.cmpi sgt, %lead, %i4 : i32
      %r = scf.if %is_large -> i32 {{
        {GET.format("%w", "%next")} gpu.barrier
        {PUT.format("%w", "%tx")} gpu.barrier
        {GET.format("%u", "%next")}
        scf.yield %u : i32
      }} else {{
        scf.yield %lead : i32
      }}""",
    "vectors": f"""{NEXT}%pair = vector.from_elements %v, %i7 : vector<2xi32>
      {PUT.format("%v", "%tx")} gpu.barrier
      {GET.format("%w", "%next")}
      %r = vector.reduction <mul>, %pair, %w : vector<2xi32> into i32""",
    "nested": f"""%outer = affine.for %round = 0 to 2 iter_args(%start = %v) -> i32 {{
        {rotation().replace("%r =", "%inner =").replace("%held = %v", "%held = %start")}
        affine.yield %inner : i32
      }}
      %r = arith.addi %outer, %v : i32""",
}


def on_blocks(body, name="f", threads=(8,), memory=MEMORY):
    return function(
        "%A: memref<16xi32>", launch(LOADED + body + STORED, (2,), threads, memory), name
    )


def outcome(body, subgroup=4, **options):
    attributes = f"attributes {{mlir_validator.subgroup_size = {subgroup}}}"
    return execute(f"module {attributes} {{ {on_blocks(body, **options)} }}", DATA)


def test_kernels_with_barriers_agree_with_real_threads():
    kernels = "".join(on_blocks(body, name) for name, body in WITH_BARRIERS.items())
    threads = (on_pthreads(name, LOADED + body + STORED) for name, body in WITH_BARRIERS.items())
    calls = [(name, DATA) for name in WITH_BARRIERS]
    expected = assert_agrees_with_runner(kernels, calls, lowered=PTHREADS + "".join(threads))
    for passes in (["--lower-affine", "--convert-scf-to-cf"], ["--gpu-kernel-outlining"]):
        text = optimised(kernels, *passes)
        found = [[*execute(text, DATA, function=name).memory.values()] for name in WITH_BARRIERS]
        assert found == [[each.memory["%A"]] for each in expected]


def test_each_id_and_size():
    axes = ("thread_id", "block_id", "global_id", "block_dim", "grid_dim", "cluster_id")
    axes += ("cluster_block_id", "cluster_dim", "cluster_dim_blocks")
    ids = [f"{name} y" for name in axes] + ["lane_id"]
    ids += [f"{name} : index" for name in ("subgroup_id", "subgroup_size", "num_subgroups")]
    type = f"memref<6x3x2x{len(ids)}xindex>"
    stores = "".join(
        f"%v{n} = gpu.{op}\nmemref.store %v{n}, %A[%by, %ty, %tx, %c{n}] : {type}\n"
        for n, op in enumerate(ids)
    )
    clusters = "gpu.launch clusters(%x, %y, %z) in (%p = %c1, %q = %c2, %r = %c1)"
    text = function(f"%A: {type}", launch(stores, (1, 6), (2, 3)).replace("gpu.launch", clusters))
    text = f"module attributes {{mlir_validator.subgroup_size = 4}} {{ {text} }}"
    table = execute(text, [[[[0] * len(ids)] * 2] * 3] * 6).memory["%A"]
    assert table[5][2][1] == [2, 5, 17, 3, 6, 2, 1, 3, 2, 1, 1, 4, 2]


@pytest.mark.parametrize("kind", ["add", "mul", "minsi", "maxui", "and", "or", "xor"])
def test_all_reduce_gives_each_thread_what_vector_reduction_does(kind):
    whole = f"""%lanes = vector.load %A[%first] : memref<16xi32>, vector<8xi32>
      gpu.barrier
      %r = vector.reduction <{kind}>, %lanes : vector<8xi32> into i32"""
    found = outcome(f"%r = gpu.all_reduce {kind} %v {{}} : (i32) -> i32").memory["%A"]
    assert found == outcome(whole).memory["%A"]


def test_mlirs_rewrite_of_all_reduce_gives_the_same():
    """MLIR's own test of it on a GPU sums the numbers of 2x4x13 threads, and prints 5356."""
    body = """%number = affine.linearize_index [%tz, %ty, %tx] by (2, 4, 13) : index
      %v = arith.index_cast %number : index to i32
      %r = gpu.all_reduce add %v uniform {} : (i32) -> i32
      memref.store %r, %A[%number] : memref<104xi32>"""
    whole = function("%A: memref<104xi32>", launch(body, threads=(13, 4, 2)))
    assert execute(whole, [0] * 104).memory["%A"] == [5356] * 104
    short = function("%A: memref<104xi32>", launch(body, threads=(13, 2)))
    text = optimised(short, "--gpu-kernel-outlining", "--test-gpu-rewrite")
    text = text.replace("container_module", "container_module, mlir_validator.subgroup_size = 32")
    assert "gpu.shuffle" in text
    assert [*execute(text, [0] * 104).memory.values()] == [[325] * 26 + [0] * 78]


def shuffled(mode, offset, width=4, otherwise="%i99"):
    return f"""%w, %valid = gpu.shuffle {mode} %v, %i{offset}, %i{width} : i32
      %r = arith.select %valid, %w, {otherwise} : i32"""


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        (shuffled("xor", 1), [-1, 3, 1, 4, 9, -5, 6, 2]),
        (shuffled("xor", 1, width=3), [-1, 3, 99, 99, 9, -5, 99, 99]),
        (shuffled("up", 1), [99, 3, -1, 4, 99, -5, 9, 2]),
        (shuffled("down", 3, otherwise="%w"), [1, *[POISON] * 3, 6, *[POISON] * 3]),
        (shuffled("idx", 2), [4] * 4 + [2] * 4),
        ("%r = gpu.subgroup_reduce add %v : (i32) -> i32", [7] * 4 + [12] * 4),
        (
            "%r = gpu.subgroup_reduce add %v cluster(size = 2, stride = 2) : (i32) -> i32",
            [7, 0, 7, 0, -3, 15, -3, 15],
        ),
        (
            """%some = arith.cmpi sgt, %v, %i0 : i32
            %r = scf.if %some -> i32 {
              %sum = gpu.subgroup_reduce add %v : (i32) -> i32
              scf.yield %sum : i32
            } else {
              scf.yield %v : i32
            }""",
            [8, -1, 8, 8, -5, 17, 17, 17],
        ),
    ],
)
def test_threads_pass_values(body, expected):
    assert outcome(body).memory["%A"][:8] == expected


def where(test, body):
    return f"%test = arith.cmpi {test} : index\nscf.if %test {{\n{body}\n}}\n"


SAME = "%r = arith.addi %v, %i0 : i32\n"
UNIFORM_SUM = "%s = gpu.{} add %v uniform {} : (i32) -> i32"
SHUFFLE = "%w, %valid = gpu.shuffle xor %v, %i1, %i{} : i32"
UNDEFINED = {
    "no barrier after the writes": (rotation(first=""), rotation(), "no barrier is between"),
    "none after the reads": (rotation(second=""), rotation(second="", stop="%c1"), "no barrier"),
    "none before a loop": (
        PUT.format("%v", "%tx")
        + GET.format("%u", "%tx")
        + rotation().replace("%S[%tx]", "%S[%next]"),
        PUT.format("%v", "%tx") + rotation(),
        r"thread \(., 0, 0\) of block \(0, 0, 0\) writes it at line \d+, thread",
    ),
    "a barrier between blocks": (
        "gpu.barrier\n%r = memref.load %A[%tx] : memref<16xi32>\ngpu.barrier",
        "gpu.barrier\n%r = memref.load %A[%first] : memref<16xi32>\ngpu.barrier",
        "blocks have no order",
    ),
    "a shuffle is no barrier": (
        f"{NEXT}{PUT.format('%v', '%tx')}{SHUFFLE.format(4)}\n{GET.format('%r', '%next')}",
        f"{NEXT}{PUT.format('%v', '%tx')}{SHUFFLE.format(4)}\n{GET.format('%r', '%tx')}",
        "two threads race",
    ),
    "a barrier for some threads": (
        SAME + where("ult, %tx, %c7", "gpu.barrier"),
        SAME + where("ult, %tx, %c8", "gpu.barrier"),
        r"thread \(0, 0, 0\) does and thread \(7, 0, 0\) does not",
    ),
    "other trips": (rotation(stop="%tx"), rotation(stop="%bx"), "takes 0 trips"),
    "a uniform all_reduce for some": (
        SAME + where("ugt, %tx, %c3", UNIFORM_SUM.format("all_reduce", "{}")),
        SAME + where("ugt, %bx, %c0", UNIFORM_SUM.format("all_reduce", "{}")),
        "only some threads",
    ),
    "a uniform subgroup_reduce for some": (
        SAME + where("ugt, %tx, %c4", UNIFORM_SUM.format("subgroup_reduce", "")),
        SAME + where("ugt, %tx, %c3", UNIFORM_SUM.format("subgroup_reduce", "")),
        "parts from others",
    ),
    "a shuffle without some lanes": (
        SAME + where("ult, %tx, %c3", SHUFFLE.format(4)),
        SAME + where("ult, %tx, %c3", SHUFFLE.format(3)),
        "takes no part",
    ),
    "a shuffle that is too wide": (
        SAME + SHUFFLE.format(5),
        SAME + SHUFFLE.format(4),
        "no 5 lanes",
    ),
    "an id above its bound": (
        SAME + "%t = gpu.thread_id x upper_bound 7",
        SAME + "%t = gpu.thread_id x upper_bound 8",
        "upper bound is 7",
    ),
    "a size above its bound": (
        SAME + "%t = gpu.grid_dim x upper_bound 1",
        SAME + "%t = gpu.grid_dim x upper_bound 2",
        "upper bound is 1",
    ),
}


@pytest.mark.parametrize("name", UNDEFINED)
def test_ub_and_its_defined_twin(name):
    wrong, right, reason = UNDEFINED[name]
    assert outcome(right).ub is None
    assert re.search(reason, outcome(wrong).ub)


BYTES = f"memref<?xi8, {WORKGROUP}>"


@pytest.mark.parametrize(
    ("made", "memory"),
    [
        (f"%S = memref.alloc() : {SHARED}", ""),
        (f"%S = memref.get_global @tile : {SHARED}", ""),
        (
            f"""%bytes = gpu.dynamic_shared_memory : {BYTES}
            %S = memref.view %bytes[%c8][] : {BYTES} to {SHARED}""",
            "dynamic_shared_memory_size %i40",
        ),
    ],
)
def test_each_block_has_its_own_workgroup_memory(made, memory):
    declared = f'memref.global "private" @tile : {SHARED} = uninitialized\n'
    found = execute(declared + on_blocks(f"{made}\n{rotation()}", memory=memory), DATA)
    assert found.memory["%A"] == outcome(rotation()).memory["%A"]


@pytest.mark.parametrize("sizes", [(0, 8), (-1, 8), (2, 0)])
def test_an_empty_launch_runs_nothing(sizes):
    body = launch(LOADED + rotation() + STORED, ["%blocks"], ["%threads"], MEMORY)
    text = function("%A: memref<16xi32>, %blocks: index, %threads: index", body)
    assert execute(text, DATA, *sizes).memory["%A"] == DATA
