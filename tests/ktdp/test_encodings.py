"""What each op means, shown by pairs that are proved and by their twins that are not."""

import pytest

from mlir_encodings.ir.symbols import definitions
from mlir_encodings.machine import Semantics
from mlir_encodings.machine.inputs import Contents, Inputs
from mlir_encodings.terms import integer
from mlir_encodings.terms.core import term_scope
from mlir_encodings.terms.floats import literal_value
from mlir_validator.checking.obligations.problem import Function, Problem
from mlir_validator.checking.obligations.traces import run
from mlir_validator.checking.solving.budget import Budget, Deadline
from mlir_validator.checking.unrolling import UnrollingMachine
from mlir_validator.syntax import Text, read_program
from support.ktdp import samples as s
from support.ktdp.samples import direct, function, load, printed, stages, store, transfer, view
from support.ktdp.verdicts import assert_proved, check

DATA, INDICES = "global memory (16-bit)", "global memory (32-bit)"


def written(source, indices=(), count=4, at=s.Y):
    """What a run leaves from `at` on, when x[n] is n; or its UB."""
    module = read_program(Text("a.mlir", source)).module
    kernel = Function(module, dict(definitions(module))[("kernel",)])
    contents = {
        DATA: Contents(-1, {(s.X + n,): n for n in range(64)}),
        INDICES: Contents(0, {(s.IDX + n,): index for n, index in enumerate(indices)}),
    }
    with term_scope():
        budget, semantics = (
            Budget(Deadline.after(60), 10**6),
            Semantics(any_order=False, strict_float=True),
        )
        m = UnrollingMachine(Inputs({}, contents, True), semantics, True, module, budget)
        if run(m, Problem(kernel, kernel, semantics)).results is None:
            return m.violations[-1].reason
        memory = m.memory.state(m.memory.externals[DATA]).contents
        return [literal_value(memory.at([integer(at + n)]).value) for n in range(count)]


def copy(shape=(2, 2), x_shape=(4, 4), strides=None, points=None, y_at=s.Y, **tile):
    return (
        view("x", s.X, x_shape, strides=strides, points=points)
        + direct("x_t", "x", x_shape, shape, **tile)
        + load("in", "x_t", shape)
        + view("y", y_at, shape)
        + direct("y_t", "y", shape, shape)
        + store("in", "y_t", shape)
    )


def gather(subscripts="ind(%idx[%i]), (%j)", **options):
    return function(transfer(subscripts, extents=(2, 2), index_shape=(2,), **options))


TRIANGLE = "affine_set<(d0, d1) : (d0 >= 0, d1 >= 0, d1 - d0 >= 0)>"


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"anchor": "1, 2"}, [6, 7, 10, 11]),
        ({"strides": (1, 8)}, [0, 8, 1, 9]),
        ({"order": "1 - d1, d0"}, [1, 5, 0, 4]),
        ({"shape": (2, 2, 2), "x_shape": (2, 2, 2), "order": "d1, d2, d0"}, [0, 4, 1, 5]),
        ({"anchor": "0, 1", "points": TRIANGLE}, [1, 2, 5, 6]),
        ({"points": TRIANGLE}, "the coordinate {} is outside the view's set"),
        ({"anchor": "3, 0"}, "the coordinate {} is outside the sizes {}"),
        ({"anchor": "1, -1"}, "the coordinate {} is outside the sizes {}"),
        ({"y_at": -1}, "{} is not an address"),
    ],
)
def test_direct_tiles(options, expected):
    assert written(function(copy(**options))) == expected


@pytest.mark.parametrize(
    ("indices", "expected"),
    [
        ((4, 1), [16, 17, 4, 5]),
        ((5, 1), "the coordinate {} is outside the sizes {}"),
        ((0, -1), "the coordinate {} is outside the sizes {}"),
    ],
)
def test_indirect_tiles(indices, expected):
    assert written(gather(), indices) == expected


def test_the_lowered_tile_reads_what_the_indirect_one_does():
    for each in stages(gather(), unit=2):
        assert written(printed(each), (4, 1)) == [16, 17, 4, 5]


def test_indices_are_read_when_the_tile_is_made():
    overwrite = view("w", s.IDX, (2,), "i32") + (
        direct("w_t", "w", (2,), (2,))
        + "%threes = arith.constant dense<3> : tensor<2xi32>\n"
        + store("threes", "w_t", (2,))
    ).replace("f16", "i32")
    after, before = (gather().replace(name, overwrite + name) for name in ("%in =", "%x_t ="))
    assert written(after, (4, 1)) == [16, 17, 4, 5]
    assert written(before, (4, 1)) == [12, 13, 12, 13]


def test_an_unwritten_entry_is_ub():
    target = printed(next(stages(gather())))
    lines = [line for line in target.splitlines() if "ktdp.store %entries" not in line]
    assert check(gather(), "\n".join(lines)).counterexample.failure == "ub"


def test_colliding_writes_land_in_any_order():
    source = gather(scatter=True)
    *_, loop = map(printed, stages(source))
    assert_proved(source, loop)
    # Either row may win, but the loop promises the second.
    assert check(loop, printed(next(stages(source)))).verdict == "counterexample"


def test_a_view_that_overlaps_itself_is_written_in_any_order():
    source = function(copy()).replace(
        "sizes: [2, 2], strides: [2, 1]", "sizes: [2, 2], strides: [0, 1]"
    )
    second_row, nothing_of_it = (function(copy((1, 2), anchor=f"{row}, 0")) for row in (1, 2))
    assert_proved(source, second_row)
    assert check(second_row, source).verdict == "counterexample"
    assert check(source, nothing_of_it).verdict == "counterexample"


def test_views_of_one_width_share_their_bits():
    source = function(copy())
    assert_proved(source, source.replace("f16", "i16"))
    assert check(source, function(copy(anchor="0, 1")).replace("f16", "i16")).counterexample


def test_spaces_are_apart_and_have_two_spellings():
    source = function(copy())
    assert_proved(source, source.replace(s.GLOBAL, "#ktdp.spyre_memory_space<HBM>"))
    assert check(source, source.replace("global", "ct_local", 1)).verdict == "counterexample"


CORE = "%id = ktdp.get_compute_tile_id : index\n"


@pytest.mark.parametrize(("grid", "verdict"), [(2, "proved"), (3, "counterexample")])
def test_a_core_lies_in_its_grid(grid, verdict):
    pair = [function(CORE + copy(anchor=f"{row}, 0"), grid=grid) for row in ("%id", "%id mod 2")]
    assert check(*pair).verdict == verdict


def test_a_dynamic_tile():
    rows = "affine_set<(d0)[s0] : (d0 >= 0, s0 - d0 - 1 >= 0)>"

    def program(x_stride):
        text = "".join(
            f"%{name}_at = arith.constant {at} : index\n"
            f"%{name} = ktdp.construct_memory_view %{name}_at, sizes: [64], strides: [{stride}] "
            f"{{coordinate_set = {s.box((64,))}, memory_space = {s.GLOBAL}}} : memref<64xf16>\n"
            f"%{name}_t = ktdp.construct_access_tile %{name}[0] symbols(%arg) {{access_tile_set = "
            f"{rows}, access_tile_order = {s.affine_map(1)}}} "
            f": memref<64xf16> -> {s.tile_type('?')}\n"
            for name, at, stride in (("x", s.X, x_stride), ("y", s.Y, 1))
        )
        return function(text + load("in", "x_t", "?") + store("in", "y_t", "?"))

    assert_proved(program(1), program("%c1"))
    assert check(program(1), program(2)).verdict == "counterexample"


def test_the_iab_may_be_carried_through_the_loop():
    source = gather()
    *_, target = map(printed, stages(source))
    type = 'memref<2xindex, "IAB">'
    [made] = [line for line in target.splitlines() if "%iab = " in line]
    head, loop = target.split("scf.for")
    loop = loop.replace(" {", f" iter_args(%old = %iab) -> ({type}) {{", 1)
    loop = loop.replace("scf.if %first {", f"%now = scf.if %first -> ({type}) {{\n{made}")
    fill, rest = loop.replace("%iab = ", "%new = ").split("\n      }\n", 1)
    fill = fill.replace("%iab[", "%new[")
    fill += f"\nscf.yield %new : {type}\n}} else {{\nscf.yield %old : {type}\n}}\n"
    rest = rest.replace("%iab[", "%now[").replace(
        "\n    }\n", f"\nscf.yield %now : {type}\n}}\n", 1
    )
    assert_proved(source, f"{head}%last = scf.for{fill}{rest}", method="prove")


def more_variables():
    split = printed(next(stages(gather())))
    return split.replace("intermediate_variables(%i, %j", "intermediate_variables(%i, %j, %l")


@pytest.mark.parametrize(
    ("target", "reason"),
    [
        (lambda: function(copy(extents=(2, 3))), "take its set onto the tile's shape"),
        (lambda: function(copy(order="d0, d0")), "take its set onto the tile's shape"),
        (lambda: function(copy(order="d0 + 1, d1")), "take its set onto the tile's shape"),
        (lambda: gather(points=s.box((2, 2))[:-2] + ", d0 - d1 >= 0)>"), "not a box"),
        (more_variables, "not the dimensions of its set"),
        (lambda: function(copy(points=TRIANGLE.replace("d0 >=", "d0 - 1 >=", 1))), "start at zero"),
        (lambda: gather(y_at=2 * s.IDX), "with another width"),
        (lambda: function(copy()).replace("tensor<2x2xf16>", "tensor<2x2xi16>"), "of f16 as i16"),
        (lambda: function(CORE + copy(), grid=2), "different grids"),
        (
            lambda: function(copy() + "%v = memref.load %x[%c0, %c0] : memref<4x4xf16>\n"),
            "not through a tile",
        ),
        (
            lambda: (
                function(copy())
                .replace("global", "ct_local", 1)
                .replace("global", "ct_local, ct_id = 1")
            ),
            "may overlap",
        ),
    ],
)
def test_what_is_not_modelled_is_unsupported(target, reason):
    report = check(function(copy()), target())
    assert report.verdict == "unsupported"
    assert reason in report.reason


def test_no_proof_rests_on_the_bits_of_a_nan():
    def storing(value, element):
        body = view("y", s.Y, (2,)) + direct("y_t", "y", (2,), (2,))
        body += f"%v = arith.constant dense<{value}> : tensor<2xf16>\n" + store("v", "y_t", (2,))
        return function(body.replace("f16", element))

    assert_proved(storing(0x3C00, "i16"), storing("1.0", "f16"))
    assert check(storing(0x7E00, "i16"), storing("0x7E01", "f16")).verdict == "unknown"
