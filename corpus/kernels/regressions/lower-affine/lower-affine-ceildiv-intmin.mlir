// Seen in mlir-opt 22.1.8: Lower-affine expands ceildiv by negating the dividend, which wraps for
// the smallest index.
func.func @f(%x: index) -> index {
  %r = affine.apply affine_map<()[s] -> (s ceildiv 4)>()[%x]
  return %r : index
}
