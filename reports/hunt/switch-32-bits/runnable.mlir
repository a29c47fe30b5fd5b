func.func @kernel(%x: index) -> i8 {
  %c0 = arith.constant 0 : index
  %c1_i8 = arith.constant 1 : i8
  %c2_i8 = arith.constant 2 : i8
  %t = arith.cmpi eq, %x, %c0 : index
  %r = scf.if %t -> (i8) {
    scf.yield %c1_i8 : i8
  } else {
    scf.yield %c2_i8 : i8
  }
  func.return %r : i8
}
