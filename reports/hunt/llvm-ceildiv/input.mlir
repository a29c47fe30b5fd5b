func.func @kernel(%a: index, %b: index) -> index {
  %r = index.ceildivs %a, %b
  return %r : index
}
