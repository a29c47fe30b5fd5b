func.func @kernel(%a: index, %b: index) -> index {
  %r = affine.linearize_index disjoint [%a, %b] by (1, 1) : index
  return %r : index
}
