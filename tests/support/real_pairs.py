"""Rewrites that keep a program's meaning as reals, each with wrong twins, at any size."""

import re

BOTTOM = "0xFF800000"


class Kernel:
    """Writes the ops of one function on `f32` tensors."""

    def __init__(self, **arguments):
        self.lines, self.count = [], 0
        self.shapes = {f"%{name}": shape for name, shape in arguments.items()}
        self.signature = ", ".join(f"{name}: {self.type(name)}" for name in self.shapes)

    def type(self, value):
        return f"tensor<{''.join(f'{size}x' for size in self.shapes[value])}f32>"

    def new(self, shape, text):
        self.count += 1
        self.shapes[name := f"%v{self.count}"] = shape
        self.lines.append(f"{name} = {text.replace('TYPE', self.type(name))}")
        return name

    def filled(self, shape, value):
        return self.new(shape, f"arith.constant dense<{value}> : TYPE")

    def generic(self, maps, steps, *operands):
        """`maps` is as in `einsum`. `steps` is postfix, over a, b, c... for the operands."""
        axes = re.split(",|->", maps)
        loops = list(dict.fromkeys("".join(reversed(axes))))
        listed = ", ".join(f"affine_map<({', '.join(loops)}) -> ({', '.join(x)})>" for x in axes)
        kinds = ", ".join('"parallel"' if x in axes[-1] else '"reduction"' for x in loops)
        stack, body = [], []
        for at, word in enumerate(steps.split()):
            if word[0].isdigit():
                body.append(f"%t{at} = arith.constant {word} : f32")
            elif len(word) > 1:
                count, dialect = (2, "arith") if word.endswith("f") else (1, "math")
                body.append(f"%t{at} = {dialect}.{word} {', '.join(stack[-count:])} : f32")
                del stack[-count:]
            stack.append(f"%e{word}" if word.isalpha() and len(word) == 1 else f"%t{at}")
        *inputs, output = operands
        names = ", ".join(f"%e{letter}: f32" for letter in "abcdefg"[: len(operands)])
        return self.new(
            self.shapes[output],
            f"linalg.generic {{indexing_maps = [{listed}], iterator_types = [{kinds}]}} "
            f"ins({', '.join(inputs)} : {', '.join(map(self.type, inputs))}) outs({output} : TYPE) "
            f"{{ ^bb0({names}):\n"
            + "\n".join(body)
            + f"\nlinalg.yield {stack[0]} : f32 }} -> TYPE",
        )

    def product(self, maps, a, b, shape):
        return self.generic(maps, "a b mulf c addf", a, b, self.filled(shape, 0.0))

    def block(self, whole, axis, size):
        """The slice at `%at`."""
        shape = [size if at == axis else n for at, n in enumerate(self.shapes[whole])]
        starts = ", ".join("%at" if at == axis else "0" for at in range(2))
        return self.new(
            shape,
            f"tensor.extract_slice {whole}[{starts}] {shape} [1, 1] : {self.type(whole)} to TYPE",
        )

    def loop(self, stop, step, starts, body):
        """`body` takes and gives the carried values."""
        held = [f"%held{at}" for at in range(len(starts))]
        results = [f"%loop#{at}" for at in range(len(starts))]
        for names in (held, results):
            self.shapes.update(zip(names, map(self.shapes.get, starts), strict=True))
        types = ", ".join(map(self.type, starts))
        bounds = {"start": 0, "stop": stop, "step": step}
        self.lines += [f"%{name} = arith.constant {n} : index" for name, n in bounds.items()]
        carried = ", ".join(map("{} = {}".format, held, starts))
        self.lines.append(f"%loop:{len(starts)} = scf.for %at = %start to %stop step %step")
        self.lines.append(f"iter_args({carried}) -> ({types}) {{")
        self.lines.append(f"scf.yield {', '.join(body(*held))} : {types} }}")
        return results

    def text(self, result):
        body, type = "\n".join(self.lines), self.type(result)
        return (
            f"func.func @f({self.signature}) -> {type} {{\n{body}\nreturn {result} : {type}\n}}\n"
        )


def scalar(steps, type="f32", guard=""):
    """A function of %x and %y, written in postfix."""
    stack, lines = [], [guard]
    for at, word in enumerate(steps.split()):
        if word in "xy":
            stack.append(f"%{word}")
            continue
        if word[-1].isdigit() and not word[0].isalpha():
            lines.append(f"%t{at} = arith.constant {word} : {type}")
        else:
            is_binary = word.endswith("f") and word not in ("absf", "negf")
            dialect = "arith" if is_binary or word == "negf" else "math"
            operands = [stack.pop() for _ in range(1 + is_binary)][::-1]
            lines.append(f"%t{at} = {dialect}.{word} {', '.join(operands)} : {type}")
        stack.append(f"%t{at}")
    body = "\n".join(lines)
    return (
        f"func.func @f(%x: {type}, %y: {type}) -> {type} {{{body}\nreturn {stack[0]} : {type}\n}}"
    )


def _softmax(k, x):
    rows = k.shapes[x][:1]
    peaks = k.generic("ik->i", "a b maximumf", x, k.filled(rows, BOTTOM))
    powers = k.generic("ik,i->ik", "a b subf exp", x, peaks, x)
    sums = k.generic("ik->i", "a b addf", powers, k.filled(rows, 0.0))
    return k.generic("ik,i->ik", "a b divf", powers, sums, x)


def _online_step(k, block, peak, total, fault):
    """The new maximum and sum of each row, the block's weights, and what rescales the old."""
    higher = k.generic("ik->i", "a b maximumf", block, peak)
    decay = k.generic(
        "i,i->i",
        "b a subf exp" if fault == "decay inverted" else "a b subf exp",
        peak,
        higher,
        peak,
    )
    weights = k.generic("ik,i->ik", "a b subf exp", block, higher, block)
    kept = total if fault == "sum not rescaled" else k.generic("i->i", "a b mulf", decay, total)
    return higher, k.generic("ik->i", "a b addf", weights, kept), weights, decay


def online_softmax(fault=None, rows=1024, length=4096, tile=128):
    source, k = Kernel(x=[rows, length]), Kernel(x=[rows, length])
    peak, total = k.loop(
        length - tile * (fault == "last block left out"),
        tile,
        [k.filled([rows], BOTTOM), k.filled([rows], 0.0)],
        lambda *held: _online_step(k, k.block("%x", 1, tile), *held, fault)[:2],
    )
    result = k.generic("ik,i,i->ik", "a b subf exp c divf", "%x", peak, total, "%x")
    return source.text(_softmax(source, "%x")), k.text(result)


def _attention(length, depth):
    return Kernel(**dict.fromkeys("qkv", (length, depth)))


def flash_attention(fault=None, length=2048, depth=64, tile=128):
    """It scales the queries rather than the scores, and divides last."""
    source, k = _attention(length, depth), _attention(length, depth)
    scores = source.product("id,kd->ik", "%q", "%k", [length, length])
    shares = _softmax(source, source.generic("ik->ik", "a 8.0 divf", scores, scores))
    queries = k.generic(
        "id->id", "a 0.25 mulf" if fault == "wrong scale" else "a 0.125 mulf", "%q", "%q"
    )

    def step(peak, total, output):
        block = k.product("id,kd->ik", queries, k.block("%k", 0, tile), [length, tile])
        peak, total, weights, decay = _online_step(k, block, peak, total, fault)
        if fault != "output not rescaled":
            output = k.generic("i->id", "a b mulf", decay, output)
        return (
            peak,
            total,
            k.generic("ik,kd->id", "a b mulf c addf", weights, k.block("%v", 0, tile), output),
        )

    starts = k.filled([length], BOTTOM), k.filled([length], 0.0), k.filled([length, depth], 0.0)
    _, total, output = k.loop(length, tile, starts, step)
    plain = source.product("ik,kd->id", shares, "%v", [length, depth])
    return source.text(plain), k.text(k.generic("i->id", "b a divf", total, output))


def linear_attention(fault=None, length=2048, depth=64):
    """(Q K^T) V as Q (K^T V)."""
    source, k = _attention(length, depth), _attention(length, depth)
    scores = source.product("id,kd->ik", "%q", "%k", [length, length])
    state = k.product(
        "kd,ke->ed" if fault == "transposed" else "kd,ke->de", "%k", "%v", [depth, depth]
    )
    return (
        source.text(source.product("ik,ke->ie", scores, "%v", [length, depth])),
        k.text(k.product("id,de->ie", "%q", state, [length, depth])),
    )


def folded_batch_norm(fault=None, side=56, features=64):
    """The norm after a convolution moves into its weights and a bias."""
    arguments = {"x": [1, side + 2, side + 2, features], "w": [3, 3, features, features]}
    arguments |= dict.fromkeys(("scale", "offset", "mean", "variance"), (features,))
    source, k = Kernel(**arguments), Kernel(**arguments)

    def convolved(k, weights):
        zero = k.filled(shape := [1, side, side, features], 0.0)
        given = f"%x, {weights} : {k.type('%x')}, {k.type(weights)}"
        return k.new(shape, f"linalg.conv_2d_nhwc_hwcf ins({given}) outs({zero} : TYPE) -> TYPE")

    plain = source.generic(
        "f,f,f,f->nhwf", "e c subf d 1.0e-3 addf sqrt divf a mulf b addf",
        "%scale", "%offset", "%mean", "%variance", convolved(source, "%w"),
    )  # fmt: skip
    steps = "b rsqrt a mulf" if fault == "no epsilon" else "b 1.0e-3 addf rsqrt a mulf"
    gain = k.generic("f->f", steps, "%scale", "%variance")
    weights = k.generic("c->hwcf" if fault == "wrong axis" else "f->hwcf", "a b mulf", gain, "%w")
    bias = k.generic(
        "f,f->f",
        "c a subf" if fault == "mean not scaled" else "c a b mulf subf",
        "%mean",
        gain,
        "%offset",
    )
    return source.text(plain), k.text(k.generic("f->nhwf", "a b addf", bias, convolved(k, weights)))


FAULTS = {
    online_softmax: ("sum not rescaled", "decay inverted", "last block left out"),
    flash_attention: ("output not rescaled", "sum not rescaled", "wrong scale"),
    linear_attention: ("transposed",),
    folded_batch_norm: ("no epsilon", "wrong axis", "mean not scaled"),
}
