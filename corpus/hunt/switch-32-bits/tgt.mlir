module {
  func.func @kernel(%arg0: index) -> i8 {
    %c1_i8 = arith.constant 1 : i8
    %c2_i8 = arith.constant 2 : i8
    %0 = arith.index_cast %arg0 : index to i32
    cf.switch %0 : i32, [
      default: ^bb2,
      0: ^bb1
    ]
  ^bb1:  // pred: ^bb0
    cf.br ^bb3(%c1_i8 : i8)
  ^bb2:  // pred: ^bb0
    cf.br ^bb3(%c2_i8 : i8)
  ^bb3(%1: i8):  // 2 preds: ^bb1, ^bb2
    return %1 : i8
  }
}
