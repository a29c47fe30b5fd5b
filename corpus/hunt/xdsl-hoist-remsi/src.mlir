func.func @kernel(%x: i8, %y: i8, %n: index) -> i8 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%a = %x) -> (i8) {
    %q = arith.remsi %x, %y : i8
    scf.yield %q : i8
  }
  func.return %r : i8
}
