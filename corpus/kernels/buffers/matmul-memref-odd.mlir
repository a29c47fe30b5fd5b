// A matmul of buffers, at sizes that no tile divides.
func.func @matmul_memref_odd(%a: memref<3x3xi32>, %b: memref<3x5xi32>, %c: memref<3x5xi32>) {
  linalg.matmul {root}
      ins(%a, %b : memref<3x3xi32>, memref<3x5xi32>)
      outs(%c : memref<3x5xi32>)
  return
}
