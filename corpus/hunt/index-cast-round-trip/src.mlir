func.func @kernel(%x: index) -> index {
  %n = arith.index_cast %x : index to i8
  %r = arith.index_cast %n : i8 to index
  return %r : index
}
