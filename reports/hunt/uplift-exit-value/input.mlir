func.func @kernel(%arg0: i8) -> index {
  %c7 = arith.constant 0 : index
  %c8 = arith.constant 4 : index
  %c14 = arith.constant 1 : index
  %v1, %v2 = scf.while (%v3 = %c7, %v4 = %arg0) : (index, i8) -> (index, i8) {
    %v9 = arith.cmpi slt, %v3, %c8 : index
    scf.condition(%v9) %v3, %v4 : index, i8
  }
  do {
    ^bb0(%v5: index, %v6: i8):
    %v15 = arith.addi %v5, %c14 : index
    scf.yield %v15, %v6 : index, i8
  }
  func.return %v1 : index
}
