"""One small valid text for each piece of KTDP's syntax."""

from support.ktdp.samples import GLOBAL, affine_map, box

ROWS = "affine_set<(d0)[s0] : (d0 >= 0, s0 - d0 - 1 >= 0)>"
SPACE = f"{{variables_space_set = {box((4, 2))}, variables_space_order = {affine_map(2)}}}"
TILE = "!ktdp.access_tile<4x2xindex>"


def wrapped(body):
    return (
        "func.func @f(%x: memref<8x8xf16>, %idx: memref<2x2xsi32>, %v: memref<8xf16>, "
        f'%iab: memref<2x4xindex, "IAB">, %r: index, %s: index, %n: i32) {{\n{body}\nreturn\n}}'
    )


def indirect(subscripts="ind(%idx[%r, %j floordiv 2]), (%k + 1)", variables="%j, %k"):
    return wrapped(
        f"%t = ktdp.construct_indirect_access_tile intermediate_variables({variables}) "
        f"%x[{subscripts}] {SPACE} : memref<8x8xf16>, memref<2x2xsi32> -> {TILE}"
    )


def lowered(entry="%r, %j", subscripts="%s, (%k + 1)", variables="%j, %k"):
    return wrapped(
        f"%t = ktdp_lowering.construct_indirect_access_tile intermediate_variables({variables}) "
        f"base_ptr = %iab[{entry}] %x[{subscripts}] {SPACE} "
        f': memref<8x8xf16>, memref<2x4xindex, "IAB"> -> {TILE}'
    )


def view(space=GLOBAL, type="memref<4x?xf16>", dialect="ktdp", strides="%s, 1"):
    return wrapped(
        f"%m = {dialect}.construct_memory_view %r, sizes: [4, %s], strides: [{strides}] "
        f"{{coordinate_set = {box((4, 2))}, memory_space = {space}}} : {type}"
    )


DIRECT = wrapped(f"""
  %t = ktdp.construct_access_tile %v[3 - %r * 2] symbols(%s)
      {{access_tile_set = {ROWS}, access_tile_order = {affine_map(1)}, note}}
      : memref<8xf16> -> !ktdp.access_tile<?xindex>
  %d = ktdp.load %t : <?xindex> -> tensor<?xf16>
  ktdp.store %d, %t : tensor<?xf16>, <?xindex>
  %gx, %gy = ktdp.get_compute_tile_id : index, index
  %a = spyreop.idx32toaddr %n base %n stride %n""")
VALID = {
    "direct": DIRECT,
    "indirect": indirect(),
    "shadowing": indirect("ind(%idx[%r, %s]), (%r)", "%r, %k"),
    "lowered": lowered(),
    "view": view(),
    "core's view": view("#ktdp.memory_space<ct_local, ct_id = 3>"),
    "older space": view("#ktdp.spyre_memory_space<L0, core = 0>"),
    "IAB view": view('"IAB"', 'memref<4x?xindex, "IAB">', "ktdp_lowering"),
    "strided view": view("7", "memref<4x?xf16, strided<[9, 2]>, 7>", "ktdp_lowering", "9, 2"),
    "device": 'ktdf_arch.device @a {\n %m = memory { kind = "}" } // }\n}\n'
    'ktdf_arch.device @b attributes {m = #ktdf_arch.map<1 = "A">} import("absent.mlir")',
    "loop type": wrapped("scf.for %i = %r to %s step %s {} {t = #ktdf.loop_type<parallel_loop>}"),
}
