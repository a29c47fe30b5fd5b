// Seen in mlir-opt 22.1.8: Scalar replacement deletes a wide vector store because a narrower one
// starts at the same index.
func.func @f(%m: memref<4xi32>, %a: i32, %b: i32) {
  %wide = vector.broadcast %a : i32 to vector<4xi32>
  %narrow = vector.broadcast %b : i32 to vector<2xi32>
  affine.vector_store %wide, %m[0] : memref<4xi32>, vector<4xi32>
  affine.vector_store %narrow, %m[0] : memref<4xi32>, vector<2xi32>
  return
}
