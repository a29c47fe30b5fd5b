func.func @view_out(%a: memref<8x8xf32>, %i: index) -> memref<4xf32, strided<[8], offset: ?>> {
  %s = memref.subview %a[2, %i] [4, 1] [1, 1] : memref<8x8xf32> to memref<4xf32, strided<[8], offset: ?>>
  return %s : memref<4xf32, strided<[8], offset: ?>>
}
