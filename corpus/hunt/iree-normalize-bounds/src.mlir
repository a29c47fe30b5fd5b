func.func @kernel(%x: index) -> index {
  %cm2 = arith.constant -2 : index
  %c2 = arith.constant 2 : index
  %r = scf.for unsigned %i = %cm2 to %c2 step %c2 iter_args(%a = %x) -> (index) {
    scf.yield %i : index
  }
  return %r : index
}
