// Seen in xdsl-opt 0.75.0: xDSL lower-affine turns mod into remsi, which is negative for a negative
// dividend.
func.func @f(%x: index) -> index {
  %r = affine.apply affine_map<()[s] -> (s mod 4)>()[%x]
  return %r : index
}
