func.func @kernel(%x: i32) -> i8 {
  %s = arith.trunci %x : i32 to i16
  %r = arith.trunci %s overflow<nuw> : i16 to i8
  return %r : i8
}
