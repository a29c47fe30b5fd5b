"""JAX functions, each with its StableHLO and with what XLA makes of one input.

JAX starts threads that no other test should inherit, so it runs in a process of its own.
"""

import pickle
import subprocess
import sys
from functools import cache, partial

import numpy as np

FLOATS = np.array([0.0, -0.0, 0.5, -2.5, 1.5, 3.0, 0.1, -0.75, 1e30, np.inf, -np.inf, np.nan], "f4")
TAME = np.array([-2.5, -0.9, -0.3, 0.2, 0.7, 0.9999, 1.6, 3.1, 9.5], "f4")
BYTES = np.array([0, 1, -1, 7, -7, 8, 127, -128, -128, 100, 3, 2], "i1")
OTHERS = np.array([0, 3, 0, -2, 2, 8, 7, -1, 9, -3, 0, 5], "i1")
COMPLEX = (TAME + 1j * TAME[::-1] / 4).astype("c8")
QUICK_COMPILE = {"xla_backend_optimization_level": 0, "xla_cpu_use_fusion_emitters": False}
PAIRS = {
    "float": (FLOATS, FLOATS[::-1]),
    "signed": (BYTES, OTHERS),
    "unsigned": (BYTES.view("u1"), OTHERS.view("u1")),
    "bool": (BYTES > 0, OTHERS > 0),
    "complex": (COMPLEX, np.roll(COMPLEX, 2)),
}


def grid(*shape, type="f4"):
    """Small whole numbers, so that no sum depends on its order."""
    return (np.arange(np.prod(shape, dtype=int)) * 7 % 11 - 4).reshape(shape).astype(type)


def _elementwise(lax, jnp):
    numbers, integers = ("float", "signed", "unsigned"), ("signed", "unsigned")
    binary = {
        "add sub mul div max min": (*numbers, "complex"),
        "rem lt le gt ge": numbers,
        "eq ne": (*numbers, "complex"),
        "bitwise_and bitwise_or bitwise_xor": (*integers, "bool"),
        "shift_left shift_right_logical shift_right_arithmetic": integers,
        "max min lt": ("bool",),
        "nextafter atan2 pow complex": ("float",),
    }
    unary = {
        "neg sign": (*numbers, "complex"),
        "abs": ("float", "signed", "complex"),
        "bitwise_not population_count clz": integers,
        "floor ceil round is_finite sqrt rsqrt cbrt square": ("float",),
        "real imag conj exp expm1 log log1p sqrt rsqrt sin cos tan tanh sinh cosh": ("complex",),
    }
    for table, count in ((binary, 2), (unary, 1)):
        for names, kinds in table.items():
            for name, kind in ((name, kind) for name in names.split() for kind in kinds):
                yield f"{name} {kind}", getattr(lax, name), PAIRS[kind][:count]
    special = (
        "exp expm1 log log1p logistic sin cos tan tanh asin acos atan sinh cosh asinh acosh atanh "
        "erf erfc erf_inv lgamma digamma bessel_i1e"
    )
    for name in special.split():
        yield f"{name} single", getattr(lax, name), (TAME,)
    for name in ("erf", "erfc", "erf_inv", "bessel_i1e"):
        yield f"{name} double", getattr(lax, name), (np.append(TAME, 1 - 1e-9),)
    for kind, (x, _) in PAIRS.items():
        types = ("c16", "f4") if kind == "complex" else ("?", "i1", "u1", "i4", "f2", "f8", "c8")
        yield f"convert {kind}", lambda x, types=types: [x.astype(type) for type in types], (x,)
    yield "round to even", jnp.round, (FLOATS,)
    yield "select", jnp.where, (FLOATS > 0, *PAIRS["float"])
    yield "clamp", lax.clamp, (np.int8(-3), BYTES, OTHERS)
    for bits in ((5, 10), (8, 2), (3, 30)):
        yield f"precision {bits}", lambda x, b=bits: lax.reduce_precision(x, *b), (FLOATS,)
    for old, new in (("f4", "u4"), ("f4", "u1"), ("i1", "i4"), ("i2", "f4")):
        shape = (3, max(np.dtype(new).itemsize // np.dtype(old).itemsize, 1))
        function = partial(lax.bitcast_convert_type, new_dtype=np.dtype(new))
        yield f"bitcast {old} {new}", function, (abs(grid(*shape, type=old)) + 8,)


def _layouts(lax, jnp):
    x, rows = grid(3, 4), np.array([[2, 1], [-1, 0], [5, 7], [2, 1]], "i4")
    yield "iota", lambda x: x + lax.broadcasted_iota("f4", (3, 4), 1), (x,)
    yield "broadcast", lambda x: lax.broadcast_in_dim(x, (3, 2, 5), (0, 2)), (grid(3, 1),)
    yield "reshape", lambda x: x.T.reshape(2, 6)[::-1, 1:6:2], (x,)
    yield "concatenate", lambda x: jnp.concatenate([x, x[:, :1], -x], 1), (x,)
    yield "pad", lambda x: lax.pad(x, np.float32(9), [(1, -2, 1), (-1, 2, 2)]), (x,)
    for start in (np.int32(1), np.int32(9), np.uint8(200)):
        yield f"slice at {start}", lambda x, i: lax.dynamic_slice(x, (i, i), (2, 2)), (x, start)
        update = lambda x, i: lax.dynamic_update_slice(x, -x[:2, :1], (i, i))  # noqa: E731
        yield f"update at {start}", update, (x, start)
    numbers = lax.GatherDimensionNumbers((1,), (0,), (1, 0))
    yield "gather", lambda x, i: lax.gather(x, i, numbers, (1, 2), mode="clip"), (x, rows)
    yield "gather in batches", partial(jnp.take_along_axis, axis=1), (x, rows[:3] % 4)
    for name in ("add", "max", "mul"):
        scatter = lambda x, i, name=name: getattr(x.at[i], name)(grid(4, 4))  # noqa: E731
        yield f"scatter {name}", scatter, (x, rows[:, 0])
    put = partial(jnp.put_along_axis, axis=1, inplace=False)
    yield "scatter in batches", put, (x, np.array([[1], [3], [0]], "i4"), grid(3, 1) + 20)


def _reductions(lax, jnp, jax):
    x, image = grid(3, 4), grid(2, 4, 5)
    einsum = partial(jnp.einsum, "bij,jbk->bik")
    yield "dot", einsum, (grid(2, 3, 4), grid(4, 2, 2))
    widening = partial(lax.dot, preferred_element_type="i4")
    yield "dot of bytes", widening, (BYTES.reshape(3, 4), OTHERS.reshape(4, 3))
    for name, kernel, options in (
        ("strided", (3, 4, 2), {"window_strides": (2,), "padding": [(1, 2)]}),
        ("dilated", (3, 4, 2), {"lhs_dilation": (2,), "rhs_dilation": (3,), "padding": [(-1, 1)]}),
        ("by features", (4, 2, 3), {"feature_group_count": 2}),
        ("by batches", (4, 4, 3), {"batch_group_count": 2}),
        ("transposed", (2, 5, 3), {"dimension_numbers": ("NHC", "HIO", "HNC")}),
    ):
        options = {"window_strides": (1,), "padding": "VALID"} | options
        convolve = partial(lax.conv_general_dilated, **options)
        yield f"convolution {name}", convolve, (image, grid(*kernel))
    for name in ("sum", "max", "prod", "argmax", "argmin", "cumsum", "sort", "argsort"):
        yield f"{name} of rows", partial(getattr(jnp, name), axis=1), (x,)
    yield "sort of floats", jnp.sort, (FLOATS[1:],)
    yield "sort by keys", lambda *xs: lax.sort(xs, num_keys=2), PAIRS["unsigned"]
    yield "top_k", lambda x: lax.top_k(x, 3), (x // 2,)

    def normalised(x, scale, offset):
        return (x - x.mean(0)) / jnp.sqrt(x.var(0) + 0.25) * scale + offset

    def gradients(x, scale, given):
        return jax.vjp(normalised, x, scale, scale)[1](given)

    yield "a norm's gradients, double", gradients, [y.astype("f8") for y in (x, x[1], x[::-1] ** 2)]
    window = (1, 2, 2), (1, 1, 2), [(0, 0), (1, 0), (0, 1)]

    def pool(x, *dilations):
        return lax.reduce_window(x, -np.inf, lax.max, *window, *dilations)

    yield "pool", lambda x: pool(x, (1, 2, 1), (1, 1, 2)), (image,)
    yield "pool's gradient", jax.grad(lambda x: (pool(x) * grid(2, 4, 3)).sum()), (image,)


def _control(lax):
    x, branches = grid(3), [lambda x: x + 1, lambda x: x * 2, lambda x: -x]
    yield "case", lambda i, x: lax.switch(i, branches, x), (np.int32(1), x)
    yield "while", lambda x: lax.while_loop(lambda x: x[1] < 20, lambda x: x * 2, x), (x,)
    yield "scan", lambda x: lax.scan(lambda held, x: (held * 2 + x, held), x[0], x), (x,)
    yield "barrier", lax.optimization_barrier, (x,)
    halve = lax.composite(lambda x: x / 2, name="test.halve")
    yield "composite", halve, (x,)


def _generic(module):
    return module.operation.get_asm(print_generic_op_form=True, large_elements_limit=None)


def _interpreted(text):
    """What StableHLO's own interpreter gives for each function of `text`, which takes nothing."""
    from jax.interpreters import mlir
    from jaxlib.mlir import ir
    from jaxlib.mlir.dialects import stablehlo

    for part in text.split("// -----"):
        with mlir.make_ir_context():
            module = ir.Module.parse(part)
            results = [np.array(ir.DenseElementsAttr(x)) for x in stablehlo.eval_module(module, [])]
            yield part.split("// ")[1].partition("\n")[0], (_generic(module), (), results)


def _main():
    import jax
    from jax import lax
    from jax import numpy as jnp

    jax.config.update("jax_enable_x64", True)
    families = _elementwise(lax, jnp), _layouts(lax, jnp), _reductions(lax, jnp, jax), _control(lax)
    cases = [case for family in families for case in family]
    run_all = jax.jit(lambda given: [case[1](*x) for case, x in zip(cases, given, strict=True)])
    compiled = run_all.lower([case[2] for case in cases]).compile(QUICK_COMPILE)
    found = dict(_interpreted(sys.stdin.read()))
    for (name, function, given), results in zip(
        cases, compiled([x[2] for x in cases]), strict=True
    ):
        module = jax.jit(function, keep_unused=True).lower(*given).compiler_ir()
        found[name] = _generic(module), given, [np.asarray(x) for x in jax.tree.leaves(results)]
    sys.stdout.buffer.write(pickle.dumps(found))


@cache
def programs(by_hand):
    """By name: the text of @main, its arguments, and its results. `by_hand` is more, as MLIR."""
    done = subprocess.run(
        [sys.executable, "-P", __file__], input=by_hand.encode(), capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()
    return pickle.loads(done.stdout)


if __name__ == "__main__":
    _main()
