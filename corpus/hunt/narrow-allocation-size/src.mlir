func.func @kernel(%n: index, %v: i8) -> i8 {
  %c1 = arith.constant 1 : index
  %c0 = arith.constant 0 : index
  %k = arith.andi %n, %c1 : index
  %m = memref.alloc(%k) : memref<?xi4>
  %w = arith.trunci %v : i8 to i4
  memref.store %w, %m[%c0] : memref<?xi4>
  %x = memref.load %m[%c0] : memref<?xi4>
  %r = arith.extui %x : i4 to i8
  return %r : i8
}
