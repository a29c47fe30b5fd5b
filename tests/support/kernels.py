"""Writing GPU kernels in few words, and the same code on the host's own threads."""

import re

WORKGROUP, PRIVATE = (f"#gpu.address_space<{space}>" for space in ("workgroup", "private"))
SHARED = f"memref<8xi32, {WORKGROUP}>"


def constants(body):
    """`%c4` is an index, `%i4` an `i32`, and `%f4` an `f32`."""
    types = {"c": " : index", "i": " : i32", "f": ".0 : f32"}
    names = dict.fromkeys(re.findall(r"%([cif])(\d+)\b", body))
    return "".join(f"%{kind}{n} = arith.constant {n}{types[kind]}\n" for kind, n in names)


def function(arguments, body, name="f"):
    return f"func.func @{name}({arguments}) {{\n{constants(body)}{body}\nreturn\n}}\n"


def launch(body, blocks=(1,), threads=(8,), memory=""):
    def sizes(names, given):
        values = (n if isinstance(n, str) else f"%c{n}" for n in (*given, 1, 1))
        return ", ".join(f"%{names}{axis} = {n}" for axis, n in zip("xyz", values, strict=False))

    return f"""gpu.launch blocks(%bx, %by, %bz) in ({sizes("g", blocks)})
      threads(%tx, %ty, %tz) in ({sizes("s", threads)}) {memory} {{
    {body}
    gpu.terminator
    }}"""


def kernel(arguments, body, attributes="", targets=""):
    return f"""module attributes {{gpu.container_module}} {{ gpu.module @m {targets} {{
      gpu.func @k({arguments}) kernel {attributes} {{
        {constants(body)}{body}
        gpu.return
      }} }} }}"""


PTHREADS = """
func.func private @pthread_barrier_init(index, index, i32) -> i32
func.func private @pthread_barrier_wait(index) -> i32
func.func private @pthread_create(index, index, (index) -> index, index) -> i32
func.func private @pthread_join(index, index) -> i32
memref.global "private" @barrier : memref<16xi64> = dense<0>
memref.global "private" @data : memref<16xi32> = dense<0>
memref.global "private" @shared : memref<8xi32> = dense<0>
func.func @barrier_address() -> index {
  %memory = memref.get_global @barrier : memref<16xi64>
  %address = memref.extract_aligned_pointer_as_index %memory : memref<16xi64> -> index
  return %address : index
}
func.func @barrier_wait() {
  %address = call @barrier_address() : () -> index
  %status = call @pthread_barrier_wait(%address) : (index) -> i32
  return
}
"""


def on_pthreads(name, body):
    """Two blocks of eight threads on `%A`, one block at a time. It needs `PTHREADS`."""
    body = body.replace("gpu.barrier", "func.call @barrier_wait() : () -> ()")
    body = re.sub(r", #gpu.address_space<\w+>", "", body)
    start = f"""
      %bx = arith.divui %number, %c8 : index
      %tx = arith.remui %number, %c8 : index
      %A = memref.get_global @data : memref<16xi32>
      %S = memref.get_global @shared : memref<8xi32>
      %P = memref.alloca() : memref<2xi32>
      {body}
      return %number : index"""
    host = f"""
      %data = memref.get_global @data : memref<16xi32>
      memref.copy %A, %data : memref<16xi32> to memref<16xi32>
      %address = call @barrier_address() : () -> index
      %made = call @pthread_barrier_init(%address, %c0, %i8) : (index, index, i32) -> i32
      %start = func.constant @{name}_thread : (index) -> index
      %handles = memref.alloca() : memref<8xindex>
      %first = memref.extract_aligned_pointer_as_index %handles : memref<8xindex> -> index
      scf.for %block = %c0 to %c16 step %c8 {{
        scf.for %t = %c0 to %c8 step %c1 {{
          %number = arith.addi %block, %t : index
          %gap = arith.muli %t, %c8 : index
          %handle = arith.addi %first, %gap : index
          %status = func.call @pthread_create(%handle, %c0, %start, %number)
            : (index, index, (index) -> index, index) -> i32
        }}
        scf.for %t = %c0 to %c8 step %c1 {{
          %handle = memref.load %handles[%t] : memref<8xindex>
          %status = func.call @pthread_join(%handle, %c0) : (index, index) -> i32
        }}
      }}
      memref.copy %data, %A : memref<16xi32> to memref<16xi32>"""
    thread = (
        f"func.func @{name}_thread(%number: index) -> index {{\n{constants(start)}{start}\n}}\n"
    )
    return thread + function("%A: memref<16xi32>", host, name)


def matmul(size="?", type="f32"):
    square = f"memref<{size}x{size}x{type}>"
    body = f"linalg.matmul ins(%A, %B : {square}, {square}) outs(%C : {square})"
    return function(f"%A: {square}, %B: {square}, %C: {square}", body)


def tiled_matmul(size="?", type="f32", barriers=(True, True), start=None):
    """Tiles of 4, padded with zeros. The sums begin at `start`, or else at what `%C` holds."""
    square, tile = f"memref<{size}x{size}x{type}>", f"memref<4x4x{type}, {WORKGROUP}>"
    kind, first, second = type[0], *("gpu.barrier" * each for each in barriers)

    def inside(name, row, column, rows, columns):
        return f"""%{name}_row = arith.cmpi ult, {row}, {rows} : index
          %{name}_column = arith.cmpi ult, {column}, {columns} : index
          %{name}_inside = arith.andi %{name}_row, %{name}_column : i1"""

    def padded(name, row, column, *bounds):
        return f"""{inside(name, row, column, *bounds)}
          %{name} = scf.if %{name}_inside -> {type} {{
            %value = memref.load %{name.upper()}[{row}, {column}] : {square}
            scf.yield %value : {type}
          }} else {{
            scf.yield %{kind}0 : {type}
          }}"""

    body = f"""
      %row = gpu.global_id y
      %column = gpu.global_id x
      {padded("c", "%row", "%column", "%m", "%n")}
      %sum = scf.for %k0 = %c0 to %k step %c4 iter_args(%before = {start or "%c"}) -> {type} {{
        %ka = arith.addi %k0, %tx : index
        %kb = arith.addi %k0, %ty : index
        {padded("a", "%row", "%ka", "%m", "%k")}
        {padded("b", "%kb", "%column", "%k", "%n")}
        memref.store %a, %left[%ty, %tx] : {tile}
        memref.store %b, %right[%ty, %tx] : {tile}
        {first}
        %after = scf.for %at = %c0 to %c4 step %c1 iter_args(%held = %before) -> {type} {{
          %x = memref.load %left[%ty, %at] : {tile}
          %y = memref.load %right[%at, %tx] : {tile}
          %product = arith.mul{kind} %x, %y : {type}
          %new = arith.add{kind} %held, %product : {type}
          scf.yield %new : {type}
        }}
        {second}
        scf.yield %after : {type}
      }}
      scf.if %c_inside {{
        memref.store %sum, %C[%row, %column] : {square}
      }}"""
    host = f"""
      %m = memref.dim %A, %c0 : {square}
      %k = memref.dim %A, %c1 : {square}
      %n = memref.dim %B, %c1 : {square}
      %rows = arith.ceildivui %m, %c4 : index
      %columns = arith.ceildivui %n, %c4 : index
      {launch(body, ("%columns", "%rows"), (4, 4), f"workgroup(%left: {tile}, %right: {tile})")}"""
    return function(f"%A: {square}, %B: {square}, %C: {square}", host)
