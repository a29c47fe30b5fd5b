func.func @kernel(%x: index) -> index {
  %c9223372036854775807 = arith.constant 9223372036854775807 : index
  %cm9223372036854775807 = arith.constant -9223372036854775807 : index
  %c1 = arith.constant 1 : index
  %r = scf.for unsigned %i = %c9223372036854775807 to %cm9223372036854775807 step %c1 iter_args(%a = %x) -> (index) {
    scf.yield %i : index
  }
  return %r : index
}
