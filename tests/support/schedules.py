"""Schedules and small reductions for the tests of compilers."""

from mlir_validator.syntax import Text

HANDLE = "!transform.any_op"


def step(results, op, count):
    names = f"{results} = " if results else ""
    return f"{names}transform.{op} : ({HANDLE}) -> ({', '.join([HANDLE] * count)})"


def match(name, result="%op"):
    return step(result, f'structured.match ops{{["{name}"]}} in %root', 1)


def tile(sizes, target="%op", result="%tiled", extra=""):
    loops = sum(map(bool, sizes))
    op = f"structured.tile_using_for {target} tile_sizes {sizes} {extra}"
    return step(f"{result}, {result}_loops:{loops}", op, loops + 1)


def tile_reduction(sizes, target="%op", outputs=1, extra=""):
    op = f"structured.tile_reduction_using_for {target} {extra} by tile_sizes = {sizes}"
    return step(f"%fills:{outputs}, %partial, %merge:{outputs}, %loop", op, 2 * outputs + 2)


def schedule(*steps):
    """The first step is on line 3."""
    lines = [
        "module attributes {transform.with_named_sequence} {",
        f"transform.named_sequence @__transform_main(%root: {HANDLE} {{transform.readonly}}) {{",
        *steps,
        "transform.yield\n}\n}\n",
    ]
    return Text("schedule.mlir", "\n".join(lines))


def reduction(body="%r = arith.addi %acc, %x overflow<nsw> : i8", element="i8", length=4):
    values, total = f"tensor<{length}x{element}>", f"tensor<{element}>"
    return Text(
        "sum.mlir",
        f"""func.func @sum(%values: {values}, %init: {total}) -> {total} {{
  %total = linalg.generic {{indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>],
      iterator_types = ["reduction"]}} ins(%values : {values}) outs(%init : {total}) {{
  ^bb0(%x: {element}, %acc: {element}):
    {body}
    linalg.yield %r : {element}
  }} -> {total}
  return %total : {total}
}}
""",
    )


SPLIT_SUM = schedule(match("linalg.generic"), tile_reduction([2]))
