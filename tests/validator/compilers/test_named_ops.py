from mlir_validator.compilers import Transform, find_compiler
from mlir_validator.compilers.embedded.named_ops import LAYOUTS
from mlir_validator.compilers.embedded.parsing import parsed
from mlir_validator.compilers.embedded.structured import Structured
from mlir_validator.reading import Text
from support.needs import need_tool


def function(name):
    a, b, c = (f"tensor<{'?x' * len(axes.strip('-'))}f32>" for axes in LAYOUTS[name].split()[1:])
    count = sum(map(str.isupper, LAYOUTS[name]))
    attributes = ""
    if count and "_n" in name:
        strides, dilations = (
            f"dense<{each[:count]}> : tensor<{count}xi64>" for each in ([2, 3, 4], [5, 6, 7])
        )
        attributes = f"{{strides = {strides}, dilations = {dilations}}}"
    return f"""func.func @{name}(%a: {a}, %b: {b}, %c: {c}) -> {c} {{
      %r = linalg.{name} {attributes} ins(%a, %b : {a}, {b}) outs(%c : {c}) -> {c}
      return %r : {c} }}"""


def loops(text):
    views = [Structured.of(op) for op in parsed(text)[1].walk() if Structured.describes(op)]
    return dict(zip(LAYOUTS, [(each.maps, each.reductions) for each in views], strict=True))


def test_maps_and_iterators_are_mlirs():
    named = Text("named.mlir", "\n".join(map(function, LAYOUTS)))
    generalise = Transform(("--linalg-generalize-named-ops",))
    generic = find_compiler(need_tool("mlir-opt-22")).compile(named, generalise, 60)
    assert generic.content.count("linalg.generic") == len(LAYOUTS)
    assert loops(named) == loops(generic)
