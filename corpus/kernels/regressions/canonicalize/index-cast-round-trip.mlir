// Seen in mlir-opt 22.1.8: index -> i16 -> index is folded to the identity although it truncates.
func.func @f(%x: index) -> index {
  %t = arith.index_cast %x : index to i16
  %r = arith.index_cast %t : i16 to index
  return %r : index
}
