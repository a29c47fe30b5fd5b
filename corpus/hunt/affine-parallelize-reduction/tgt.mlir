module {
  func.func @kernel(%arg0: memref<2xi8>, %arg1: i8) -> i8 {
    %0 = affine.parallel (%arg2) = (0) to (2) reduce ("addi") -> (i8) {
      %2 = affine.load %arg0[%arg2] : memref<2xi8>
      affine.yield %2 : i8
    }
    %1 = arith.addi %arg1, %0 overflow<nsw> : i8
    return %1 : i8
  }
}
