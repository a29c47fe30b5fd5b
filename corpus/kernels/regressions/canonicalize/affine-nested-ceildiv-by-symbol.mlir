// Seen in mlir-opt 19.1.7: Simplification cancels the symbol through an inner ceildiv and a
// multiplication, giving a constant.
func.func @f(%x: index) -> index {
  %r = affine.apply affine_map<()[s] -> (((s ceildiv 3) * 6) ceildiv s)>()[%x]
  return %r : index
}
