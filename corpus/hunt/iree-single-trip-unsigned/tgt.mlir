module {
  func.func @kernel(%arg0: index) -> index {
    %c9223372036854775807 = arith.constant 9223372036854775807 : index
    %false = arith.constant false
    %0 = scf.if %false -> (index) {
      scf.yield %c9223372036854775807 : index
    } else {
      scf.yield %arg0 : index
    }
    return %0 : index
  }
}
