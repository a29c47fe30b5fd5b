func.func @kernel(%x: index) -> i8 {
  %c1_i8 = arith.constant 1 : i8
  %c2_i8 = arith.constant 2 : i8
  %r = scf.index_switch %x -> i8
  case 0 {
    scf.yield %c1_i8 : i8
  }
  default {
    scf.yield %c2_i8 : i8
  }
  func.return %r : i8
}
