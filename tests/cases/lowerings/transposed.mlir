func.func @transposed(%a: memref<?x?x?xi32>) -> memref<?x?x?xi32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %x = memref.dim %a, %c0 : memref<?x?x?xi32>
  %y = memref.dim %a, %c1 : memref<?x?x?xi32>
  %z = memref.dim %a, %c2 : memref<?x?x?xi32>
  %r = memref.alloc(%z, %x, %y) {alignment = 64} : memref<?x?x?xi32>
  linalg.transpose ins(%a : memref<?x?x?xi32>) outs(%r : memref<?x?x?xi32>) permutation = [2, 0, 1]
  return %r : memref<?x?x?xi32>
}
