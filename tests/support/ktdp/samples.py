"""Small KTDP programs, written from parts, and the way the tests read and lower them."""

from io import StringIO

from xdsl.context import Context
from xdsl.printer import Printer

from mlir_ktdp.dialects.views import row_major_strides
from mlir_ktdp.lowering.passes import EntryLoop, SplitIndirect, WindowLoops
from mlir_validator.syntax import Text, parse_xdsl

GLOBAL = "#ktdp.memory_space<global>"
IDX, X, Y, Z = 64, 512, 1024, 2048


def parse(source):
    _, module = parse_xdsl(Text("sample.mlir", source))
    module.verify()
    return module


def printed(module, generic=False):
    stream = StringIO()
    Printer(stream, print_generic_format=generic).print_op(module)
    return stream.getvalue()


def stages(source, unit=1, scratch=None, capacity=None):
    """The program after each of the three passes, read back from its text."""
    module = parse(source)
    for stage in (SplitIndirect(unit, scratch), WindowLoops(capacity), EntryLoop()):
        stage.apply(Context(), module)
        module = parse(printed(module))
        yield module.clone()


def shaped(shape, element):
    return "x".join([*map(str, shape), element])


def tensor(shape, element="f16"):
    return f"tensor<{shaped(shape, element)}>"


def tile_type(shape):
    return f"!ktdp.access_tile<{shaped(shape, 'index')}>"


def dims(rank):
    return ", ".join(f"d{d}" for d in range(rank))


def affine_map(rank, results=None):
    return f"affine_map<({dims(rank)}) -> ({dims(rank) if results is None else results})>"


def box(shape):
    sides = ", ".join(f"d{d} >= 0, -d{d} + {n - 1} >= 0" for d, n in enumerate(shape))
    return f"affine_set<({dims(len(shape))}) : ({sides})>"


def view(name, offset, shape, element="f16", strides=None, points=None):
    constant = f"%{name}_at = arith.constant {offset} : index\n" if isinstance(offset, int) else ""
    strides = ", ".join(map(str, strides or row_major_strides(shape)))
    return (
        f"{constant}%{name} = ktdp.construct_memory_view {f'%{name}_at' if constant else offset}, "
        f"sizes: {list(shape)}, strides: [{strides}] "
        f"{{coordinate_set = {points or box(shape)}, memory_space = {GLOBAL}}} "
        f": memref<{shaped(shape, element)}>\n"
    )


def direct(name, base, base_shape, shape, anchor=None, order=None, extents=None):
    return (
        f"%{name} = ktdp.construct_access_tile %{base}[{anchor or ', '.join('0' * len(shape))}] "
        f"{{access_tile_set = {box(extents or shape)}, "
        f"access_tile_order = {affine_map(len(shape), order)}}} "
        f": memref<{shaped(base_shape, 'f16')}> -> {tile_type(shape)}\n"
    )


def load(name, tile, shape):
    return f"%{name} = ktdp.load %{tile} : {tile_type(shape)} -> {tensor(shape)}\n"


def store(name, tile, shape):
    return f"ktdp.store %{name}, %{tile} : {tensor(shape)}, {tile_type(shape)}\n"


def function(body, name="kernel", grid=1):
    return (
        f"func.func @{name}(%arg: index, %one: index) attributes {{grid = [{grid}]}} {{\n"
        f"%c0 = arith.constant 0 : index\n%c1 = arith.constant 1 : index\n{body}return\n}}\n"
    )


def orchestrated(body):
    return f"""module {{
      module {{
        func.func @kernel(%a: index, %b: index) {{
          func.call @group(%a, %b) : (index, index) -> ()
          return
        }}
        func.func private @group(index, index)
      }}
      module @group {{ {function(body, "group")} }}
    }}"""


def transfer(
    subscripts="ind(%idx[%i, %j]), (%k)",
    *,
    extents=(2, 3, 4),
    shape=None,
    order=None,
    points=None,
    index_shape=(2, 3),
    x_shape=(5, 4),
    x_at=X,
    x_strides=None,
    y_at=Y,
    y_tile=None,
    compute="",
    scatter=False,
):
    """A gather from %x to %y, or a scatter back. `compute` turns %in into %out."""
    shape = shape or extents
    variables = ", ".join(f"%{name}" for name in "ijkl"[: len(extents)])
    source, target = ("y_t", "x_t") if scatter else ("x_t", "y_t")
    y_tile = y_tile or view("y", y_at, shape) + direct("y_t", "y", shape, shape)
    x_tile = (
        f"%x_t = ktdp.construct_indirect_access_tile intermediate_variables({variables}) "
        f"%x[{subscripts}] {{variables_space_set = {points or box(extents)}, "
        f"variables_space_order = {affine_map(len(extents), order)}}} "
        f": memref<{shaped(x_shape, 'f16')}>, memref<{shaped(index_shape, 'si32')}> "
        f"-> {tile_type(shape)}\n"
    )
    return (
        view("idx", IDX, index_shape, "si32")
        + view("x", x_at, x_shape, strides=x_strides)
        + y_tile
        + (load("in", source, shape) + x_tile if scatter else x_tile + load("in", source, shape))
        + compute
        + store("out" if compute else "in", target, shape)
    )


def generic(inputs, shape, body, result_map=None, iterators=None):
    """%out, from `inputs`: triples of a name, a shape and an indexing map's results."""
    iterators = iterators or ["parallel"] * len(shape)
    maps = [affine_map(len(iterators), r) for r in [*(each[2] for each in inputs), result_map]]
    arguments = "".join(f"%a{n}: f16, " for n in range(len(inputs)))
    return f"""%init = tensor.empty() : {tensor(shape)}
      %out = linalg.generic {{indexing_maps = [{", ".join(maps)}],
          iterator_types = [{", ".join(f'"{each}"' for each in iterators)}]}}
          ins({", ".join(f"%{each[0]}" for each in inputs)}
              : {", ".join(tensor(each[1]) for each in inputs)})
          outs(%init : {tensor(shape)}) {{
        ^bb0({arguments}%old: f16):
          {body}
          linalg.yield %r : f16
      }} -> {tensor(shape)}
    """


def renamed(body):
    for name in ("idx", "x", "y", "in "):
        body = body.replace(f"%{name}", f"%second_{name}")
    return body.replace("%in,", "%second_in,")
