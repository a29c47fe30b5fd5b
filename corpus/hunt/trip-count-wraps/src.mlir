func.func @kernel(%x: i8) -> i8 {
  %cm100_i8 = arith.constant -100 : i8
  %c100_i8 = arith.constant 100 : i8
  %c110_i8 = arith.constant 110 : i8
  %c1_i8 = arith.constant 1 : i8
  %r = scf.for %i = %cm100_i8 to %c100_i8 step %c110_i8 iter_args(%a = %x) -> (i8) : i8 {
    %s = arith.addi %a, %c1_i8 : i8
    scf.yield %s : i8
  }
  return %r : i8
}
