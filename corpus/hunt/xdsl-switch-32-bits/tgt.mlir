builtin.module {
  func.func @kernel(%x: index) -> i8 {
    %c1_i8 = arith.constant 1 : i8
    %c2_i8 = arith.constant 2 : i8
    %0 = arith.index_cast %x : index to i32
    cf.switch %0 : i32, [
    default: ^bb2,
      0: ^bb1
    ]
  ^bb1:
    cf.br ^bb3(%c1_i8 : i8)
  ^bb2:
    cf.br ^bb3(%c2_i8 : i8)
  ^bb3(%r: i8):
    func.return %r : i8
  }
}
