func.func @kernel(%x: index, %y: index) -> i1 {
  %z = index.constant 0
  %d = index.sub %x, %y
  %r = index.cmp slt(%d, %z)
  return %r : i1
}
