"""Loops and threads that pass data on through a scratch buffer."""

from mlir_validator.workflows.hunt.choices import Choices
from mlir_validator.workflows.hunt.kernels.writing import Kernel, Writer, shaped


def staged_copies(choices: Choices) -> Kernel:
    """Each trip fetches its element by DMA. MLIR overlaps the trips by skewing the loop's body."""
    writer, type, near = Writer(), "memref<12xi8>", "memref<1xi8, 1>"
    source = writer.argument(type)
    into = source if choices.twist("update in place", 0.4) else writer.argument(type)
    scratch = writer.op(f"memref.alloc() : {near}", near)
    tag = writer.op("memref.alloc() : memref<1xi32>", "memref<1xi32>")
    start, step = int(choices.twist("start other than 0", 0.4)), 1 + choices.twist("step", 0.4)
    stop = start + (1 if choices.twist("single trip", 0.2) else choices.number("length", 3, 6))
    counter, one = writer.fresh("index", "i"), writer.constant(1)
    with writer.region(f"affine.for {counter} = {start} to {stop} step {step}"):
        operands = f"{source}[{counter}], {scratch}[0], {tag}[0], {one}"
        writer.line(f"affine.dma_start {operands} : {type}, {near}, {tag.type}")
        writer.line(f"affine.dma_wait {tag}[0], {one} : {tag.type}")
        value = writer.op(f"affine.load {scratch}[0] : {near}", "i8")
        at = f"{counter} + {step * choices.twist('neighbouring element', 0.5)}"
        writer.line(f"affine.store {writer.arith('addi', value, value)}, {into}[{at}] : {type}")
    return Kernel(text=writer.function(), op="affine.for")


def statements(choices: Choices) -> Kernel:
    """A loop of a read and a write, which distribution puts in a loop each."""
    writer, type, lanes = Writer(), "memref<12xf32>", "vector<1xf32>"
    source = writer.argument(type)
    private = "memref<12xf32, #gpu.address_space<private>>"
    into = writer.op(f"memref.alloca() : {private}", private)
    zeros = writer.constant("dense<0.0>", "vector<12xf32>")
    writer.line(f"vector.store {zeros}, {into}[{writer.constant(0)}] : {private}, {zeros.type}")
    start, step = int(choices.twist("start other than 0", 0.4)), 1 + choices.twist("step", 0.4)
    stop = writer.constant(start + choices.number("length", 3, 6))
    if choices.twist("range that may be empty", 0.3):
        stop = writer.arith("minsi", writer.argument("index"), stop)
    bounds = writer.constant(start), stop, writer.constant(step)
    counter, padding = writer.fresh("index", "i"), writer.constant(0, "f32")
    with writer.region("scf.for {} = {} to {} step {}".format(counter, *bounds)):
        read = f"vector.transfer_read {source}[{counter}], {padding} {{in_bounds = [true]}}"
        value = writer.op(f"{read} : {type}, {lanes}", lanes)
        if choices.twist("neighbouring element", 0.5):
            counter = writer.arith("addi", counter, writer.constant(step))
        write = f"vector.transfer_write {value}, {into}[{counter}] {{in_bounds = [true]}}"
        writer.line(f"{write} : {lanes}, {into.type}")
    whole = f"vector.load {into}[{writer.constant(0)}] : {into.type}, vector<12xf32>"
    return Kernel(text=writer.function([writer.op(whole, "vector<12xf32>")]), op="scf.for")


def exchanges(choices: Choices) -> Kernel:
    """Threads swap values through a buffer, with a barrier after each access."""
    writer, count = Writer(), choices.number("threads", 2, 4)
    type = shaped("memref", [count], "i8")
    data, shared = writer.argument(type), writer.argument(type)
    one, threads = writer.constant(1), writer.constant(count)
    head = (
        f"gpu.launch blocks(%bx, %by, %bz) in (%gx = {one}, %gy = {one}, %gz = {one}) "
        f"threads(%tx, %ty, %tz) in (%sx = {threads}, %sy = {one}, %sz = {one})"
    )

    def exchange(place: str) -> None:
        value = writer.op(f"memref.load {data}[%tx] : {type}", "i8")
        writer.line(f"memref.store {value}, {shared}[%tx] : {type}")
        writer.line("gpu.barrier")
        view, other = shared, "%tx"
        if choices.twist("neighbouring element", 0.7, place):
            other = writer.op(f"arith.subi {writer.constant(count - 1)}, %tx : index", "index").name
        if choices.twist("second view", 0.4, place):
            view = writer.op(f"memref.cast {shared} : {type} to memref<?xi8>", "memref<?xi8>")
        value = writer.op(f"memref.load {view}[{other}] : {view.type}", "i8")
        writer.line(f"memref.store {writer.arith('addi', value, value)}, {data}[%tx] : {type}")
        writer.line("gpu.barrier")

    with writer.region(head):
        if choices.twist("loop", 0.5):
            bounds = f"{writer.constant(0)} to {writer.constant(2)} step {one}"
            with writer.region(f"scf.for %trip = {bounds}"):
                exchange("in the loop")
        if choices.twist("branch", 0.4):
            with writer.region(f"scf.if {writer.argument('i1')}"):
                exchange("in the branch")
        exchange("last")
        writer.line("gpu.terminator")
    return Kernel(text=writer.function())
