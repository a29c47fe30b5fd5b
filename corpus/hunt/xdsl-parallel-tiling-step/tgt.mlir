builtin.module {
  func.func @kernel(%m: memref<4xi8>) {
    %c0 = arith.constant 0 : index
    %c4 = arith.constant 4 : index
    %c2 = arith.constant 2 : index
    %c1_i8 = arith.constant 1 : i8
    %0 = arith.constant 0 : index
    %1 = arith.constant 2 : index
    %2 = arith.muli %c2, %1 : index
    "scf.parallel"(%c0, %c4, %2) <{operandSegmentSizes = array<i32: 1, 1, 1, 0>}> ({
    ^bb0(%3: index):
      %4 = affine.min affine_map<(d0, d1, d2) -> (d0, (d1 + (d2 * -1)))> (%1, %c4, %3)
      "scf.parallel"(%0, %4, %c2) <{operandSegmentSizes = array<i32: 1, 1, 1, 0>}> ({
      ^bb0(%i: index):
        %5 = arith.addi %3, %i : index
        memref.store %c1_i8, %m[%5] : memref<4xi8>
        scf.reduce
      }) : (index, index, index) -> ()
      scf.reduce
    }) : (index, index, index) -> ()
    func.return
  }
}
