"""What mlir-runner cannot run, as one of the ways in which it may run: kernels as loops, and
scalable vectors at one length. None of this uses the validator's encodings.
"""

from collections.abc import Sequence
from dataclasses import replace

from soundness.building import Builder, attribute

from mlir_encodings.ir import Attribute, Elements, MemRefType, Op, Value, VectorType
from mlir_encodings.ir.rewriting import Edit, mapped, with_attributes
from mlir_encodings.ir.symbols import name_of
from mlir_encodings.ir.types import Scalable

VSCALE = 2
_MEETINGS = ("gpu.barrier", "gpu.all_reduce")
_COMBINERS = {"add": "addi", "mul": "muli", "and": "andi", "or": "ori", "xor": "xori"}
_IDS = ("gpu.block_id", "gpu.thread_id", "gpu.grid_dim", "gpu.block_dim")


def _plain(part: Attribute) -> Attribute:
    match part:
        case VectorType(shape):
            return replace(part, shape=tuple(_length(size) for size in shape))
        case MemRefType() if "gpu." in str(part.space):
            return replace(part, space=None)
        case Elements():
            return replace(part, type=mapped(part.type, _plain))
    return part


def _length(size: int | Scalable) -> int:
    return size.minimum * VSCALE if isinstance(size, Scalable) else size


def _fixed(op: Op) -> Op:
    if op.name == "vector.vscale":
        return replace(
            op, name="arith.constant", attributes={"value": attribute(f"{VSCALE} : index")}
        )
    if op.name == "vector.constant_mask":
        axes = zip(op.integers("mask_dim_sizes"), op.results[0].type.shape, strict=False)
        sizes = tuple(n * VSCALE if isinstance(size, Scalable) else n for n, size in axes)
        return with_attributes(op, {"mask_dim_sizes": sizes})
    if op.name.startswith("vector.scalable."):
        kind = op.name.rpartition(".")[2]
        [size] = (op.operands if kind == "insert" else op.results)[0].type.shape
        start = op.attribute("pos", int) * (VSCALE if isinstance(size, Scalable) else 1)
        part = {"offsets": (start,), "strides": (1,)}
        part |= {"sizes": (_length(size),)} if kind == "extract" else {}
        return replace(op, name=f"vector.{kind}_strided_slice", attributes=part)
    return op


def _count(b: Builder, sizes: Sequence[Value]) -> Value:
    return b.binary("muli", sizes[0], b.binary("muli", *sizes[1:]))


def _place(b: Builder, number: Value, sizes: Sequence[Value]) -> list[Value]:
    row = b.binary("divui", number, sizes[0])
    return [
        b.binary("remui", number, sizes[0]),
        *(b.binary(x, row, sizes[1]) for x in ("remui", "divui")),
    ]


def _as_loops(
    body: Sequence[Op],
    ids: Sequence[Value],
    shared: Sequence[Value],
    given: dict,
    sizes: Sequence[Value],
) -> list[Op]:
    """Blocks run backwards. Threads run in turn between meetings, every other time backwards.

    `ids` are the values that name the block, the thread and their counts, if the body has any.
    """
    b, phases = Builder(), [[]]
    for op in body[:-1]:
        phases += [[op]] if op.name in _MEETINGS else []
        phases[-1] += [op] * (op.name not in _MEETINGS)
    blocks, threads = _count(b, sizes[:3]), _count(b, sizes[3:])

    def allocated(type: MemRefType, *sizes: Value) -> Value:
        segments = attribute(f"array<i32: {len(sizes)}, 0>")
        return b.op("memref.alloc", sizes, type, operandSegmentSizes=segments)

    def load(buffer: Value, *at: Value) -> Value:
        return b.op("memref.load", [buffer, *at], buffer.type.element)

    def store(value: Value, buffer: Value, *at: Value) -> None:
        b.ops.append(Op("memref.store", (value, buffer, *at)))

    def reduced(op: Op) -> Value:
        kind, terms = op.keyword("op").split()[-1], kept[op.operands[0]]
        store(load(terms, b.constant(0)), total := allocated(MemRefType((), terms.type.element)))
        with b.loop(b.binary("subi", threads, 1)) as other:
            term = load(terms, b.binary("addi", other, 1))
            store(b.binary(_COMBINERS.get(kind, kind), load(total), term), total)
        return load(total)

    with b.loop(blocks) as trip:
        block = _place(b, b.binary("subi", b.binary("subi", blocks, 1), trip), sizes[:3])
        given, kept = given | {value: allocated(value.type) for value in shared}, {}
        for number, phase in enumerate(phases):
            meeting = phase.pop(0) if number else Op("none")
            given |= {result: reduced(meeting) for result in meeting.results}
            later = {
                x
                for ops in phases[number + 1 :]
                for op in ops
                for y in op.walk()
                for x in y.operands
            }
            lasting = [x for op in phase for x in op.results if x in later]
            new = {x: allocated(MemRefType((None,), x.type), threads) for x in lasting}
            with b.loop(threads) as trip:
                thread = (
                    b.binary("subi", b.binary("subi", threads, 1), trip) if number % 2 else trip
                )
                own = [*block, *_place(b, thread, sizes[3:]), *sizes]
                known = given | dict(zip(ids, own, strict=False))
                known |= {value: load(buffer, thread) for value, buffer in kept.items()}
                for op in (inner for outer in phase for inner in outer.walk()):
                    op.operands = tuple(known.get(value, value) for value in op.operands)
                    if op.name in _IDS:
                        at = 3 * _IDS.index(op.name) + "xyz".index(op.keyword("dimension")[-1])
                        op.name, op.operands, op.attributes = "arith.ori", (own[at],) * 2, {}
                b.ops += phase
                for value, buffer in new.items():
                    store(value, buffer, thread)
            kept |= new
    return b.ops


def on_cpu(module: Op) -> Op:
    """An op that has no such form stays, and the lowering then fails."""
    module, edits = Edit().applied_to(module), {}
    kernels = {
        (name_of(outer), name_of(inner)): inner
        for outer in module.walk()
        if outer.name == "gpu.module"
        for inner in outer.body().ops
    }
    for op in list(module.walk()):
        if op.name == "gpu.launch":
            ids, shared = op.body().arguments[:12], op.body().arguments[12:]
            edits[op] = _as_loops(op.body().ops, ids, shared, {}, op.operands[:6])
        elif op.name == "gpu.launch_func":
            kernel = kernels[op.attributes["kernel"].path]
            body, count = Edit().applied_to(kernel).body(), len(op.operands) - 6
            given = dict(zip(body.arguments, op.operands[6:], strict=False))
            edits[op] = _as_loops(body.ops, (), body.arguments[count:], given, op.operands[:6])
        elif op.name == "gpu.module":
            edits[op] = []
        elif (fixed := _fixed(op)) is not op:
            edits[op] = [fixed]
    module = Edit(edits, types=lambda type: mapped(type, _plain)).applied_to(module)
    for op in module.walk():
        op.attributes = {name: mapped(value, _plain) for name, value in op.attributes.items()}
    return module
