func.func @rows(%a: memref<4x?xi32, strided<[64, 1], offset: ?>>, %v: i32) {
  linalg.fill ins(%v : i32) outs(%a : memref<4x?xi32, strided<[64, 1], offset: ?>>)
  return
}
