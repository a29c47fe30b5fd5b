func.func @kernel(%x: index) -> index {
  %c3 = arith.constant 3 : index
  %m = arith.muli %x, %c3 : index
  %r = arith.remui %m, %c3 : index
  return %r : index
}
