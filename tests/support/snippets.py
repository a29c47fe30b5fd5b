"""Short ways to write and run a function of a few shaped ops.

In a snippet, `T<...>`, `V<...>` and `M<...>` are tensor, vector and memref types, with `i32`
elements unless they name others. `$a` is `%a : its type` and `@a` is that type alone. `%r` is
returned, and has the type `@r`. `%c0` to `%c3` are index constants.
"""

import random
import re

import numpy as np

from support.runner import assert_agrees_with_runner
from support.running import execute

_KINDS = {"T": "tensor", "V": "vector", "M": "memref"}


def _spelled_out(text):
    def type(match):
        shape, rest = match[2], match[3]
        element = "" if re.match(r"[ifb]", rest) else "i32"
        return f"{_KINDS[match[1]]}<{shape.rstrip('x')}{'x' * bool(shape)}{element}{rest}"

    return re.sub(r"\b([TVM])<([\d?x\[\]]*)(.)", type, text)


def _types(signature):
    """`a: T<4>; b: index -> T<4>` as a dictionary, with the result under `r`."""
    parameters, _, result = _spelled_out(signature).partition(" -> ")
    pairs = [each.split(":", 1) for each in parameters.split(";") if each.strip()]
    return {name.strip(): type.strip() for name, type in pairs}, result


def function(signature, body, name="f"):
    parameters, result = _types(signature)
    types = parameters | {"r": result}
    body = re.sub(r"\$(\w+)", r"%\1 : @\1", _spelled_out(body))
    body = re.sub(r"@(\w+)", lambda match: types[match[1]], body)
    listed = ", ".join(f"%{key}: {type}" for key, type in parameters.items())
    constants = "\n".join(f"%c{n} = arith.constant {n} : index" for n in range(4))
    ending = f"return %r : {result}" if result else "return"
    return f"func.func @{name}({listed}) -> ({result}) {{\n{constants}\n{body}\n{ending}\n}}\n"


def sample(type, seed=0):
    """Small non-zero numbers for a static type. Floats are quarters, so that sums are exact."""
    shape, element = re.match(r"(?:\w+<)?((?:\d+x)*)(\w+)", type).groups()
    sizes, chooser = [int(size) for size in shape.split("x")[:-1]], random.Random(f"{type}{seed}")
    choices = [0, -1] if element == "i1" else [n for n in range(-9, 10) if n]
    scale = 0.25 if "f" in element else 1
    cells = [chooser.choice(choices) * scale for _ in range(int(np.prod(sizes)))]
    return np.array(cells, dtype=object).reshape(sizes).tolist()


def _arguments(signature, given):
    types = _types(signature)[0]
    return [given[key] if key in given else sample(type, key) for key, type in types.items()]


def run(signature, body, **given):
    """The outcome on the `given` arguments, and on samples for the rest."""
    return execute(function(signature, body), *_arguments(signature, given))


def assert_all_agree_with_runner(cases, first_passes=(), tolerance=0.0):
    """Each case is a signature, a body and dictionaries of given arguments. None may have UB."""
    text, calls = "", []
    for number, (signature, body, *givens) in enumerate(cases):
        name = f"f{number}_" + re.findall(r"\b(?:linalg|tensor|vector)\.(\w+)", body)[0]
        text += function(signature, body, name)
        calls += [(name, *_arguments(signature, given)) for given in givens or [{}]]
    outcomes = assert_agrees_with_runner(text, calls, first_passes, tolerance)
    assert [outcome.ub for outcome in outcomes] == [None] * len(calls)
    assert "poison" not in str(outcomes)
