from mlir_encodings.dialects.linalg import named_maps
from mlir_encodings.ir import Dim, Op
from mlir_validator.compilers import Transform, find_compiler
from mlir_validator.compilers.embedded.structured import Structured
from mlir_validator.syntax import Text, parse_xdsl
from support.needs import need_tool

NAMES = [
    name
    for name in (*named_maps.CONTRACTIONS, *named_maps.SLIDING)
    if "transpose" not in name and name != "fill_rng_2d"
]


def function(name):
    sliding = name in named_maps.SLIDING
    maps = (
        named_maps.sliding_maps(Op(f"linalg.{name}"))
        if sliding
        else named_maps.contraction_maps(name)
    )
    *inputs, output = (f"tensor<{'?x' * len(each.results)}i32>" for each in maps)
    inputs[2:] = ["i32"] * len(inputs[2:])
    attributes = ""
    if sliding and "_n" in name:
        count = sum(not isinstance(axis, Dim) for axis in maps[0].results)
        strides, dilations = (
            f"dense<{each[:count]}> : tensor<{count}xi64>" for each in ([2, 3, 4], [5, 6, 7])
        )
        attributes = f"{{strides = {strides}, dilations = {dilations}}}"
    names = [f"%in{at}" for at in range(len(inputs))]
    arguments = ", ".join(map("{}: {}".format, names, inputs))
    return f"""func.func @{name}({arguments}, %out: {output}) -> {output} {{
      %r = linalg.{name} {attributes} ins({", ".join(names)} : {", ".join(inputs)})
        outs(%out : {output}) -> {output}
      return %r : {output} }}"""


def loops(text):
    views = [Structured.of(op) for op in parse_xdsl(text)[1].walk() if Structured.describes(op)]
    return dict(zip(NAMES, [(each.maps, each.reductions) for each in views], strict=True))


def test_maps_and_iterators_are_mlirs():
    named = Text("named.mlir", "\n".join(map(function, NAMES)))
    generalise = Transform(("--linalg-generalize-named-ops",))
    generic = find_compiler(need_tool("mlir-opt-22")).compile(named, generalise, 60)
    assert generic.content.count("linalg.generic") == len(NAMES)
    assert loops(named) == loops(generic)
