"""Gathers and scatters that the lowering must get right, as options of `samples.transfer`."""

from itertools import permutations

from support.ktdp import samples as s

SHAPE = (2, 3, 4)
T = s.tensor(SHAPE)
SUBTRACT = "%r = arith.subf %a0, %a1 : f16"


def loaded(name, shape, at=s.Z):
    tile = s.direct(f"{name}_t", f"{name}_v", shape, shape)
    return s.view(f"{name}_v", at, shape) + tile + s.load(name, f"{name}_t", shape)


def permuted(order):
    return {"order": ", ".join(f"d{d}" for d in order), "shape": [SHAPE[d] for d in order]}


RIGHT = {
    "plain": {},
    **{f"order {order}": permuted(order) for order in permutations(range(3)) if order != (0, 1, 2)},
    "reversed axes": {"order": "1 - d0, 2 - d1, d2"},
    "set from one": {
        "points": "affine_set<(d0, d1, d2) : (d0 >= 0, 1 - d0 >= 0, d1 - 1 >= 0, 3 - d1 >= 0, "
        "d2 >= 0, 3 - d2 >= 0)>",
        "order": "d0, d1 - 1, d2",
        "index_shape": (2, 4),
    },
    "swapped index": {"subscripts": "ind(%idx[%j, %i]), (%k)", "index_shape": (3, 2)},
    "inner variables": {"subscripts": "ind(%idx[%k, %j]), (%i)", "index_shape": (4, 3)},
    "diagonal index": {"subscripts": "ind(%idx[%j, %j]), (%k)", "index_shape": (3, 3)},
    "looped variables used directly": {"subscripts": "ind(%idx[%i, %j]), (3 - %i - %j)"},
    "divisions": {"subscripts": "ind(%idx[%i, %j]), ((%k + %j) mod 3 + %i floordiv 2)"},
    "zero captures": {"subscripts": "ind(%idx[%c0 + %i, %j + %c0 * 2]), (%c0 + %k)"},
    "captured window": {"subscripts": "ind(%idx[%one, %j]), (%i + %one)"},
    "captured entry": {"subscripts": "ind(%idx[%i, %one]), (%k)"},
    "constant subscript": {"subscripts": "ind(%idx[1, %j]), (%k)"},
    "second dimension": {"subscripts": "(%k), ind(%idx[%i, %j])", "x_shape": (4, 5)},
    "rank 1 index": {"subscripts": "ind(%idx[%j]), (%j)", "index_shape": (3,)},
    "rank 0 index": {"subscripts": "ind(%idx[]), (%k)", "index_shape": ()},
    "rank 3 index": {"subscripts": "ind(%idx[%i, %j, %k]), (%i)", "index_shape": SHAPE},
    "unit extents": {"extents": (1, 1, 4)},
    "unit inner extent": {"extents": (2, 3, 1)},
    "part of the index": {"index_shape": (4, 4)},
    "run-time offset": {"x_at": "%arg"},
    "run-time stride": {"x_strides": ("%one", 8)},
    "rotated direct tile": {
        "y_tile": s.view("y", s.Y, (9, 9, 9))
        + s.direct("y_t", "y", (9, 9, 9), SHAPE, "%one * 2, 1, %c1", "d1, 2 - d2, d0", (4, 2, 3))
    },
    "elementwise": {
        "compute": f"%two = arith.constant dense<2.0> : {T}\n%out = arith.mulf %in, %two : {T}\n"
    },
    "varying constant": {
        "extents": (2, 1, 1),
        "order": "1 - d0, d1, d2",
        "compute": "%v = arith.constant dense<[[[1.0]], [[2.0]]]> : tensor<2x1x1xf16>\n"
        "%out = arith.addf %in, %v : tensor<2x1x1xf16>\n",
    },
    "named op": {
        "compute": loaded("z", SHAPE) + f"%e = tensor.empty() : {T}\n"
        f"%out = linalg.add ins(%in, %z : {T}, {T}) outs(%e : {T}) -> {T}\n"
    },
    "transposed operand": {
        "compute": loaded("z", (4, 2, 3))
        + s.generic([("in", SHAPE, None), ("z", (4, 2, 3), "d2, d0, d1")], SHAPE, SUBTRACT)
    },
    "broadcast operand": {
        "compute": loaded("z", (3,))
        + s.generic([("in", SHAPE, None), ("z", (3,), "d1")], SHAPE, SUBTRACT)
    },
    "linalg.index": {
        "compute": s.generic(
            [("in", SHAPE, None)],
            SHAPE,
            "%p = linalg.index 1 : index\n%q = linalg.index 2 : index\n"
            "%n = arith.muli %p, %q : index\n%m = arith.index_cast %n : index to i32\n"
            "%f = arith.sitofp %m : i32 to f16\n%r = arith.addf %a0, %f : f16",
        )
    },
}
