func.func @strided_copy(%a: memref<4x4xi32>) -> memref<6x6xi32> {
  %z = arith.constant 0 : i32
  %r = memref.alloc() {alignment = 64} : memref<6x6xi32>
  linalg.fill ins(%z : i32) outs(%r : memref<6x6xi32>)
  %s = memref.subview %r[1, 1] [4, 4] [1, 1] : memref<6x6xi32> to memref<4x4xi32, strided<[6, 1], offset: 7>>
  memref.copy %a, %s : memref<4x4xi32> to memref<4x4xi32, strided<[6, 1], offset: 7>>
  return %r : memref<6x6xi32>
}
