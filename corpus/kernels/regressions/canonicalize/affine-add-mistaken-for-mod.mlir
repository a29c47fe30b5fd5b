// Seen in mlir-opt 22.1.8: Composing affine maps mistakes x + ((x floordiv n) * n - 1) for x mod n.
func.func @f(%x: index, %n: index) -> index {
  %q = affine.apply affine_map<(d)[s] -> ((d floordiv s) * s - 1)>(%x)[%n]
  %r = affine.apply affine_map<(d, e) -> (d + e)>(%x, %q)
  return %r : index
}
