import pytest
from xdsl.context import Context
from xdsl.dialects import func
from xdsl.utils.exceptions import PassFailedException

from mlir_ktdp.dialects.direct import shape_of
from mlir_ktdp.dialects.indirect import IndirectTileOp, LoweredTileOp
from mlir_ktdp.lowering.passes import EntryLoop, SplitIndirect, WindowLoops
from mlir_ktdp.lowering.program import ops_of
from mlir_validator.compilers import Transform, find_compiler
from mlir_validator.syntax import Text
from support.ktdp import samples as s
from support.ktdp.machine import refines
from support.ktdp.samples import function, orchestrated, parse, printed, renamed, stages, transfer
from support.ktdp.transfers import RIGHT, SHAPE, SUBTRACT, T, loaded


def assert_lowered_rightly(source, **options):
    original = parse(source)
    lowered = list(stages(source, **options))
    assert [refines(original, each) for each in lowered] == [True] * 3
    assert not ops_of(IndirectTileOp, lowered[0])
    for tile in ops_of(LoweredTileOp, lowered[1]):
        assert len(shape_of(tile.iab)) <= 1
    for tile in ops_of(LoweredTileOp, lowered[2]):
        assert not set(tile.iab_subscripts) & set(tile.space.variables)
    return lowered


@pytest.mark.parametrize("scatter", [False, True], ids=["gather", "scatter"])
@pytest.mark.parametrize("name", RIGHT)
def test_each_stage_keeps_memory(name, scatter):
    assert_lowered_rightly(function(transfer(**RIGHT[name], scatter=scatter)))


@pytest.mark.parametrize("x_at", [s.X, "%arg"])
def test_entries_count_in_units(x_at):
    split, *_ = assert_lowered_rightly(function(transfer(x_at=x_at)), unit=4)
    assert "ktdp.iab_unit = 4 : i64" in printed(split)


def test_the_orchestrator_computes_addresses_first():
    split, *_ = assert_lowered_rightly(orchestrated(transfer(x_at="%arg")))
    calls = [call.callee.string_value() for call in ops_of(func.CallOp, split)]
    assert calls == ["group_idx_to_addr", "group"]


def test_indices_written_by_the_kernel_are_read_after_the_write():
    write = s.view("w", s.IDX, (2, 3), "i32") + (
        s.direct("w_t", "w", (2, 3), (2, 3))
        + "%fours = arith.constant dense<4> : tensor<2x3xi32>\n"
        + s.store("fours", "w_t", (2, 3))
    ).replace("f16", "i32")
    assert_lowered_rightly(orchestrated(write + transfer()))


def test_two_transfers_get_their_own_address_buffers():
    second = renamed(transfer("ind(%idx[%j, %i]), (%k)", index_shape=(3, 2), y_at=s.Z))
    split, *_ = assert_lowered_rightly(function(transfer() + second))
    assert split.attributes["ktdp.scratch"].get_values() == (0, 12)


def test_a_transfer_inside_a_loop():
    body = transfer("ind(%idx[%n, %j]), (%k)", y_at="%at")
    assert_lowered_rightly(
        function(
            "%c2 = arith.constant 2 : index\n%c99 = arith.constant 99 : index\n"
            f"scf.for %n = %c0 to %c2 step %c1 {{\n%at = arith.muli %n, %c99 : index\n{body}}}\n"
        )
    )


def test_accumulating_in_place():
    compute = s.load("y0", "y_t", SHAPE) + f"%out = arith.addf %in, %y0 : {T}\n"
    assert_lowered_rightly(function(transfer(compute=compute)))


@pytest.mark.parametrize(
    ("x_at", "requested", "expected"),
    [(s.X, None, (0, 6)), (0, None, (10, 16)), (11, None, (16, 22)), (s.X, 100, (100, 106))],
)
def test_scratch_avoids_the_bytes_of_every_view(x_at, requested, expected):
    split = next(stages(function(transfer(x_at=x_at)), scratch=requested))
    assert split.attributes["ktdp.scratch"].get_values() == expected


def test_scratch_avoids_a_view_whose_offset_the_caller_passes():
    call = "%zero = arith.constant 0 : index\nfunc.call @group(%zero"
    source = orchestrated(transfer(x_at="%arg")).replace("func.call @group(%a", call)
    assert next(stages(source)).attributes["ktdp.scratch"].get_values() == (10, 16)


def test_the_embedded_compiler_runs_the_passes():
    source = function(transfer())
    passes = "ktdp-split-indirect{unit=2 scratch=9},ktdp-window-loops{capacity=3},ktdp-entry-loop"
    target = find_compiler("builtin").compile(Text("a.mlir", source), Transform(("-p", passes)), 60)
    assert "ktdp.scratch = array<i64: 9, 15>" in target.content
    assert refines(parse(source), parse(target.content))


@pytest.mark.parametrize("stage", [SplitIndirect(), WindowLoops(), EntryLoop()])
def test_lowered_programs_stay_as_they_are(stage):
    *_, lowered = stages(function(transfer()))
    before = printed(lowered)
    stage.apply(Context(), lowered)
    assert printed(lowered) == before


def subscripted(subscript):
    return function(transfer(f"ind(%idx[%i, {subscript}]), (%k)"))


ARITHMETIC = ["%j floordiv 2", "%j mod 2", "%j * 2", "%j + 1", "%j + %c1", "%j + %one", "2 - %j"]
REDUCTION = s.generic(
    [("in", (2, 3, 4), None)],
    SHAPE,
    "%r = arith.addf %a0, %old : f16",
    iterators=["reduction", "parallel", "parallel"],
)
TRIANGLE = "affine_set<(d0, d1, d2) : (d0 >= 0, d1 - d0 >= 0, 2 - d1 >= 0, d2 >= 0, 3 - d2 >= 0)>"
REFUSED = [
    *((subscripted(each), {}, "position and no arithmetic") for each in ARITHMETIC),
    (function(transfer()), {"unit": 8}, "stride, 4, is not a multiple"),
    (function(transfer(x_at=514)), {"unit": 4}, "offset, 514, is not a multiple"),
    (function(transfer()), {"unit": 0}, "must be positive"),
    (function(transfer()), {"scratch": 60}, "would overlap a view"),
    (function(transfer()), {"capacity": 4}, "must equal its capacity"),
    (function(transfer(x_at=2**31 - 4)), {}, "below 2^31"),
    (function(transfer()).replace("si32", "i64"), {}, "must be i32 or si32"),
    (function(transfer()).replace(s.box((2, 3)), s.box((2, 2))), {}, "must cover its sizes"),
    (
        function(transfer()).replace(s.box((5, 4)), "affine_set<(d0, d1) : (d0 - d1 >= 0)>"),
        {},
        "must allow 0",
    ),
    (
        function("%id = ktdp.get_compute_tile_id : index\n" + transfer(x_at="%id"), grid=2),
        {},
        "may differ between cores",
    ),
    (function(transfer(), grid=2).replace("global", "ct_local", 1), {}, "may differ between cores"),
    (function(transfer(points=TRIANGLE)), {}, "between two constants"),
    (function(transfer(shape=(3, 2, 4))), {}, "doesn't fill axis 0"),
    (function(transfer(order="d0, (d1 + d0) mod 3, d2")), {}, "axis of its own"),
    (function(transfer(compute=REDUCTION)), {}, "reduces over the looped axis"),
    (function(transfer(y_at=s.X + 8)), {}, "written data overlaps"),
    (function(transfer(y_at=s.X + 8, scatter=True)), {}, "written data overlaps"),
    (
        function(
            transfer(compute=loaded("z", SHAPE, s.Y + 1) + f"%out = arith.addf %in, %z : {T}\n")
        ),
        {},
        "written data overlaps",
    ),
    (
        function(
            transfer(
                scatter=True,
                compute=s.load("x0", "x_t", SHAPE) + f"%out = arith.addf %in, %x0 : {T}\n",
            )
        ),
        {},
        "written data overlaps",
    ),
    (
        function(
            transfer(
                compute=loaded("z", (4,))
                + s.store("z", "z_t", (4,))
                + f"%out = arith.addf %in, %in : {T}\n"
            )
        ),
        {},
        "can't move past ktdp.store",
    ),
    (
        function(
            transfer(
                extents=(2, 2, 4),
                compute=s.generic(
                    [("in", (2, 2, 4), None), ("in", (2, 2, 4), "d1, d0, d2")], (2, 2, 4), SUBTRACT
                ),
            )
        ),
        {},
        "mixes the looped axis",
    ),
]


@pytest.mark.parametrize(("source", "options", "reason"), REFUSED, ids=[r for *_, r in REFUSED])
def test_refusals_give_their_reason(source, options, reason):
    with pytest.raises(PassFailedException) as refusal:
        list(stages(source, **options))
    assert reason in str(refusal.value)


def test_the_entry_loop_needs_the_window_loops():
    with pytest.raises(PassFailedException, match="run ktdp-window-loops first"):
        EntryLoop().apply(Context(), next(stages(function(transfer()))))
