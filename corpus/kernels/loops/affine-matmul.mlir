// A matmul as a nest of affine loops.
func.func @affine_matmul(%a: memref<4x3xf32>, %b: memref<3x5xf32>, %c: memref<4x5xf32>) {
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 5 {
      affine.for %k = 0 to 3 {
        %x = affine.load %a[%i, %k] : memref<4x3xf32>
        %y = affine.load %b[%k, %j] : memref<3x5xf32>
        %acc = affine.load %c[%i, %j] : memref<4x5xf32>
        %product = arith.mulf %x, %y : f32
        %sum = arith.addf %acc, %product : f32
        affine.store %sum, %c[%i, %j] : memref<4x5xf32>
      }
    }
  }
  return
}
