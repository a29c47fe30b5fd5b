"""A short way to write affine loop nests over the buffers %A, %B and %C."""

import re

_OPS = {"+": "add", "-": "sub", "*": "mul", "/": "div"}
_ACCESS = re.compile(r"([A-Z]\w*)\[([^]]*)\]")


def _map(bound):
    """`a; b` is the least or the greatest of two bounds."""
    names = list(dict.fromkeys(re.findall(r"\b[a-z]\b", bound)))
    dims, symbols = [x for x in names if x not in "nm"], [x for x in names if x in "nm"]
    both = f"({', '.join(dims)})[{', '.join(symbols)}]"
    return f"affine_map<{both} -> ({bound.replace(';', ',')})>" + re.sub(r"(\w)", r"%\1", both)


def loop(name, start, stop, *body, step=1):
    bounds = f"{'max ' * (';' in start)}{_map(start)} to {'min ' * (';' in stop)}{_map(stop)}"
    return f"affine.for %{name} = {bounds} step {step} {{\n{''.join(body)}}}\n"


def parallel(name, stop, *body):
    return f"affine.parallel (%{name}) = (0) to (symbol(%{stop})) {{\n{''.join(body)}}}\n"


def tiles(name, tile, stop, size, *body):
    """The loop over the points of one tile."""
    return loop(name, tile, f"{tile} + {size}; {stop}", *body)


class Nest:
    """Writes statements such as `A[i, j] = A[i - 1, j] + B[i, j] * two`, from left to right."""

    def __init__(self, type="f64", shape="?x?", **private):
        self.type, self.count = type, 0
        self.types = dict.fromkeys("ABC", f"memref<{shape}x{type}>")
        self.private = {name: f"memref<{own}{type}>" for name, own in private.items()}

    def _place(self, access):
        name, index = _ACCESS.fullmatch(access).groups()
        index = re.sub(r"\b([a-z])\b", r"%\1", index)
        index = re.sub(r"%([nm])", r"symbol(%\1)", index)
        return f"%{name}[{index}] : {(self.types | self.private)[name]}"

    def _name(self):
        self.count += 1
        return f"%v{self.count}"

    def __call__(self, statement, flags=""):
        lines, (target, expression) = [], statement.split(" = ")

        def value(word):
            if not _ACCESS.fullmatch(word):
                return f"%{word}"
            lines.append(f"{(name := self._name())} = affine.load {self._place(word)}")
            return name

        first, *rest = re.findall(r"[A-Z]\w*\[[^]]*\]|\w+|[-+*/]", expression)
        result, is_float = value(first), self.type[0] == "f"
        for symbol, word in zip(rest[::2], rest[1::2], strict=True):
            op = _OPS[symbol] + ("f" if is_float else "si" if symbol == "/" else "i")
            operands, result = f"{result}, {value(word)}", self._name()
            lines.append(f"{result} = arith.{op} {operands} {flags} : {self.type}")
        if _ACCESS.fullmatch(target):
            lines.append(f"affine.store {result}, {self._place(target)}")
        else:
            lines.append(f"%{target} = arith.select %true, {result}, {result} : {self.type}")
        return "\n".join(lines) + "\n"

    def allocate(self, name):
        return f"%{name} = memref.alloca() : {self.private[name]}\n"

    def function(self, *body):
        buffers = ", ".join(f"%{name}: {type}" for name, type in self.types.items())
        point = ".0" * (self.type[0] == "f")
        return (
            f"func.func @f(%rows: i16 {{llvm.noundef}}, %columns: i16 {{llvm.noundef}}, "
            f"{buffers}) {{\n"
            "%n = arith.index_castui %rows : i16 to index\n"
            "%m = arith.index_castui %columns : i16 to index\n"
            "%true = arith.constant true\n"
            f"%zero = arith.constant 0{point} : {self.type}\n"
            f"%two = arith.constant 2{point} : {self.type}\n"
            f"{''.join(body)}return\n}}\n"
        )
