func.func @kernel(%x: i8) -> i8 {
  %c124_i8 = arith.constant 124 : i8
  %c129_i8 = arith.constant 129 : i8
  %c1_i8 = arith.constant 1 : i8
  %r = scf.for unsigned %i = %c124_i8 to %c129_i8 step %c1_i8 iter_args(%a = %x) -> (i8) : i8 {
    %s = arith.addi %a, %c1_i8 : i8
    scf.yield %s : i8
  }
  return %r : i8
}
