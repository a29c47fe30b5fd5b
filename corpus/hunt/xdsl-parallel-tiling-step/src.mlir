func.func @kernel(%m: memref<4xi8>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c2 = arith.constant 2 : index
  %c1_i8 = arith.constant 1 : i8
  "scf.parallel"(%c0, %c4, %c2) <{operandSegmentSizes = array<i32: 1, 1, 1, 0>}> ({
  ^bb0(%i: index):
    memref.store %c1_i8, %m[%i] : memref<4xi8>
    scf.reduce
  }) : (index, index, index) -> ()
  func.return
}
