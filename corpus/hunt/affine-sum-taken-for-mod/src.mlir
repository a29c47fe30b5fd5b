func.func @kernel(%x: index, %n: index) -> index {
  %q = affine.apply affine_map<(d)[s] -> ((d floordiv s) * s - 1)>(%x)[%n]
  %r = affine.apply affine_map<(d, e) -> (d + e)>(%x, %q)
  return %r : index
}
