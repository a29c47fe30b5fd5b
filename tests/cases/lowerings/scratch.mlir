func.func @scratch(%a: memref<?x8xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %a, %c0 : memref<?x8xf32>
  scf.for %i = %c0 to %n step %c1 {
    %t = memref.alloc() {alignment = 32} : memref<8xf32>
    %row = memref.subview %a[%i, 0] [1, 8] [1, 1] : memref<?x8xf32> to memref<8xf32, strided<[1], offset: ?>>
    memref.copy %row, %t : memref<8xf32, strided<[1], offset: ?>> to memref<8xf32>
    linalg.add ins(%t, %t : memref<8xf32>, memref<8xf32>) outs(%row : memref<8xf32, strided<[1], offset: ?>>)
    memref.dealloc %t : memref<8xf32>
  }
  return
}
