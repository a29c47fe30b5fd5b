"""Whole networks at their real sizes, each as one function, tiled and fused by a schedule."""

from collections.abc import Sequence

from programs import HANDLE, match, schedule, tensor, tile

from mlir_validator.compilers import Transform

Value = tuple[str, tuple[int, ...]]
"""An SSA name and its shape."""


class Network:
    """Weights are arguments. The last op of each layer is tiled, and what feeds it is fused in."""

    def __init__(self) -> None:
        self._arguments: list[str] = []
        self._lines = ["%zero = arith.constant 0.0 : f32", "%low = arith.constant 0xFF800000 : f32"]
        self._steps: list[str] = []
        self._unfused: dict[str, Sequence[Value]] = {}
        """The operands of each op that no tile loop holds yet."""

    def _tag(self, operands: Sequence[Value]) -> str:
        """An attribute by which the schedule finds the next op."""
        self._unfused[f"%v{len(self._lines)}"] = operands
        return f"v{len(self._lines)}"

    def _fuse(self, name: str, loop: str) -> None:
        for operand, _ in self._unfused.pop(name):
            if operand in self._unfused:
                self._steps += [
                    match(operand, f"attributes {{{operand[1:]}}}"),
                    f"{operand}_fused:2 = transform.structured.fuse_into_containing_op "
                    f"{operand} into {loop} : ({HANDLE}, {HANDLE}) -> ({HANDLE}, {HANDLE})",
                ]
                self._fuse(operand, loop)

    def argument(self, *shape: int) -> Value:
        self._arguments.append(f"%w{len(self._arguments)}: {tensor(shape)}")
        return f"%w{len(self._arguments) - 1}", shape

    def emit(self, text: str, shape: Sequence[int]) -> Value:
        self._lines.append(f"%v{len(self._lines)} = {text}")
        return f"%v{len(self._lines) - 1}", tuple(shape)

    def empty(self, shape: Sequence[int]) -> Value:
        return self.emit(f"tensor.empty() : {tensor(shape)}", shape)

    def filled(self, shape: Sequence[int], value: str = "%zero") -> Value:
        t = tensor(shape)
        outs = self.empty(shape)[0]
        fill = f"linalg.fill {{{self._tag([])}}} ins({value} : f32) outs({outs} : {t}) -> {t}"
        return self.emit(fill, shape)

    def named(self, op: str, inputs: Sequence[Value], output: Value, attributes: str = "") -> Value:
        t = tensor(output[1])
        attributes = f"{{{attributes}{self._tag([*inputs, output])}}}"
        text = f"{op} {attributes} ins({_listed(inputs)}) outs({output[0]} : {t}) -> {t}"
        return self.emit(text, output[1])

    def generic(
        self,
        inputs: Sequence[tuple[Value, str]],
        output: tuple[Value, str],
        body: str,
        tiles: Sequence[int] = (),
    ) -> Value:
        """Operands come with their loops as letters. `body` has `%a`, `%b`, ... and `%out`."""
        loops = list(dict.fromkeys(output[1] + "".join(letters for _, letters in inputs)))
        maps = ", ".join(
            f"affine_map<({', '.join(loops)}) -> ({', '.join(letters)})>"
            for _, letters in (*inputs, output)
        )
        kinds = ", ".join('"parallel"' if loop in output[1] else '"reduction"' for loop in loops)
        names = "".join(f"%{'abcd'[n]}: f32, " for n in range(len(inputs)))
        # A tiled op's output becomes what its loops carry, so it cannot be fused into them.
        fusable = inputs if tiles else (*inputs, output)
        t, tag = tensor(output[0][1]), self._tag([value for value, _ in fusable])
        if tiles:
            self._steps += [
                match(f"%{tag}", f"attributes {{{tag}}}"),
                tile(f"%{tag}_t", f"%{tag}", tiles),
            ]
            self._fuse(f"%{tag}", f"%{tag}_t_loops#{sum(size > 0 for size in tiles) - 1}")
        return self.emit(
            f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}} "
            f"ins({_listed([value for value, _ in inputs])}) outs({output[0][0]} : {t}) "
            f"attrs = {{{tag}}} {{\n  ^bb0({names}%out: f32):\n    "
            + "\n    ".join(f"{line.strip()} : f32" for line in body.split(";"))
            + f"\n    linalg.yield %r : f32\n  }} -> {t}",
            output[0][1],
        )

    def pointwise(
        self, inputs: Sequence[tuple[Value, str]], body: str, tiles: Sequence[int] = ()
    ) -> Value:
        (_, shape), letters = inputs[0]
        return self.generic(inputs, (self.empty(shape), letters), body, tiles)

    def padded(self, image: Value, by: int, value: str = "%zero") -> Value:
        n, h, w, c = image[1]
        shape, amounts = (n, h + 2 * by, w + 2 * by, c), f"[0, {by}, {by}, 0]"
        return self.emit(
            f"tensor.pad {image[0]} low{amounts} high{amounts} {{\n"
            f"  ^bb0(%n: index, %h: index, %w: index, %c: index):\n    tensor.yield {value} : f32\n"
            f"  }} {{{self._tag([])}}} : {tensor(image[1])} to {tensor(shape)}",
            shape,
        )

    def finished(self, result: Value) -> tuple[str, Transform]:
        t = tensor(result[1])
        body = "".join(f"  {line}\n" for line in [*self._lines, f"return {result[0]} : {t}"])
        function = f"func.func @network({', '.join(self._arguments)}) -> {t} {{\n{body}}}\n"
        return function, schedule(self._steps)


def _listed(values: Sequence[Value]) -> str:
    return f"{', '.join(v[0] for v in values)} : {', '.join(tensor(v[1]) for v in values)}"


def _strides(stride: int) -> str:
    return f"strides = dense<{stride}> : tensor<2xi64>, dilations = dense<1> : tensor<2xi64>, "


def _conv_layer(
    net: Network,
    image: Value,
    channels: int,
    window: int,
    stride: int,
    skip: Value | None,
    relu: bool,
) -> Value:
    size = image[1][1] // stride
    weights = net.argument(window, window, image[1][3], channels)
    image = net.padded(image, window // 2) if window > 1 else image
    output = net.filled((1, size, size, channels))
    conv = net.named("linalg.conv_2d_nhwc_hwcf", [image, weights], output, _strides(stride))
    inputs = [(conv, "nhwc"), (net.argument(channels), "c"), (net.argument(channels), "c")]
    body = "%s = arith.mulf %a, %b; %t = arith.addf %s, %c"
    body += "; %u = arith.addf %t, %d" if skip else ""
    last = "%u" if skip else "%t"
    body += f"; %r = arith.maximumf {last}, %zero" if relu else ""
    body = body if relu else body.replace(f"{last} =", "%r =")
    return net.pointwise(inputs + ([(skip, "nhwc")] if skip else []), body, [0, 4, 4, 32])


def resnet18() -> tuple[str, Transform]:
    net = Network()
    x = _conv_layer(net, net.argument(1, 224, 224, 3), 64, 7, 2, None, True)
    window, low = net.empty((3, 3)), net.filled((1, 56, 56, 64), "%low")
    x = net.named("linalg.pooling_nhwc_max", [net.padded(x, 1, "%low"), window], low, _strides(2))
    x = net.pointwise([(x, "nhwc")], "%r = arith.maximumf %a, %zero", [0, 8, 8, 16])
    for channels, stride in [(c, s if c > 64 else 1) for c in (64, 128, 256, 512) for s in (2, 1)]:
        skip = x if stride == 1 else _conv_layer(net, x, channels, 1, stride, None, False)
        x = _conv_layer(net, x, channels, 3, stride, None, True)
        x = _conv_layer(net, x, channels, 3, 1, skip, True)
    x = net.generic(
        [(x, "nhwc")], (net.filled((1, 512)), "nc"), "%r = arith.addf %out, %a", [0, 64]
    )
    logits = net.named("linalg.matmul", [x, net.argument(512, 1000)], net.filled((1, 1000)))
    bias = (net.argument(1000), "c")
    return net.finished(net.pointwise([(logits, "nc"), bias], "%r = arith.addf %a, %b", [0, 64]))


_MULTIPLY_ADD = "%p = arith.mulf %a, %b; %r = arith.addf %out, %p"
_ADD = "%r = arith.addf %a, %b"


def _layer_norm(net: Network, x: Value) -> Value:
    rows, width = x[1]
    count = f"%n = arith.constant {width}.0"
    total = net.generic([(x, "ij")], (net.filled([rows]), "i"), "%r = arith.addf %out, %a")
    body = f"{count}; %m = arith.divf %b, %n; %r = arith.subf %a, %m"
    centred = net.pointwise([(x, "ij"), (total, "i")], body, [32, 0])
    squares = net.generic([(centred, "ij")] * 2, (net.filled([rows]), "i"), _MULTIPLY_ADD)
    inputs = [
        (centred, "ij"),
        (squares, "i"),
        (net.argument(width), "j"),
        (net.argument(width), "j"),
    ]
    body = (
        f"{count}; %e = arith.constant 1.0e-5; %v = arith.divf %b, %n; %s = arith.addf %v, %e; "
        "%q = math.rsqrt %s; %y = arith.mulf %a, %q; %z = arith.mulf %y, %c; %r = arith.addf %z, %d"
    )
    return net.pointwise(inputs, body, [32, 128])


def transformer_block(tokens: int = 512, heads: int = 12, depth: int = 64) -> tuple[str, Transform]:
    net, width = Network(), heads * depth
    x = net.argument(tokens, width)
    normal = _layer_norm(net, x)

    def projection() -> Value:
        inputs = [(normal, "ik"), (net.argument(heads, width, depth), "hkd")]
        raw = net.generic(inputs, (net.filled((heads, tokens, depth)), "hid"), _MULTIPLY_ADD)
        return net.pointwise([(raw, "hid"), (net.argument(heads, depth), "hd")], _ADD, [1, 64, 32])

    query, key, value = projection(), projection(), projection()
    square = net.filled((heads, tokens, tokens))
    scores = net.generic([(query, "hid"), (key, "hjd")], (square, "hij"), _MULTIPLY_ADD)
    body = "%k = arith.constant 0.125; %r = arith.mulf %a, %k"
    scores = net.pointwise([(scores, "hij")], body, [1, 64, 64])
    lowest = net.filled((heads, tokens), "%low")
    peak = net.generic([(scores, "hij")], (lowest, "hi"), "%r = arith.maximumf %out, %a")
    body = "%s = arith.subf %a, %b; %r = math.exp %s"
    powers = net.pointwise([(scores, "hij"), (peak, "hi")], body, [1, 64, 0])
    total = net.generic(
        [(powers, "hij")], (net.filled((heads, tokens)), "hi"), "%r = arith.addf %out, %a"
    )
    weights = net.pointwise([(powers, "hij"), (total, "hi")], "%r = arith.divf %a, %b", [1, 64, 0])
    mixed = (net.filled((heads, tokens, depth)), "hid")
    attended = net.generic([(weights, "hij"), (value, "hjd")], mixed, _MULTIPLY_ADD, [1, 64, 32])
    inputs = [(attended, "hid"), (net.argument(heads, depth, width), "hdk")]
    merged = net.generic(inputs, (net.filled((tokens, width)), "ik"), _MULTIPLY_ADD)
    x = net.pointwise([(merged, "ik"), (x, "ik")], _ADD, [64, 96])
    normal = _layer_norm(net, x)
    wide = net.named(
        "linalg.matmul", [normal, net.argument(width, 4 * width)], net.filled((tokens, 4 * width))
    )
    gelu = (
        "%y = arith.addf %a, %b; %h = arith.constant 0.5; %k = arith.constant 0.70710678; "
        "%s = arith.mulf %y, %k; %e = math.erf %s; %f = arith.mulf %e, %h; "
        "%g = arith.addf %f, %h; %r = arith.mulf %y, %g"
    )
    wide = net.pointwise([(wide, "ij"), (net.argument(4 * width), "j")], gelu, [64, 128])
    narrow = net.named(
        "linalg.matmul", [wide, net.argument(4 * width, width)], net.filled((tokens, width))
    )
    return net.finished(net.pointwise([(narrow, "ij"), (x, "ij")], _ADD, [64, 96]))
