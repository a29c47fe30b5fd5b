builtin.module {
  func.func @kernel(%t: tensor<?xi8>, %c: i1) -> i8 {
    %c0 = arith.constant 0 : index
    %c0_i8 = arith.constant 0 : i8
    %v = tensor.extract %t[%c0] : tensor<?xi8>
    %r = scf.if %c -> (i8) {
      scf.yield %v : i8
    } else {
      scf.yield %c0_i8 : i8
    }
    func.return %r : i8
  }
}
