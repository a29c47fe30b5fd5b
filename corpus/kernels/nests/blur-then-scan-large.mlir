func.func @blur_then_scan(%in: memref<512x514xf32>, %out: memref<512x513xf32>) {
  %blurred = memref.alloc() : memref<512x512xf32>
  affine.for %i = 0 to 512 {
    affine.for %j = 0 to 512 {
      %left = affine.load %in[%i, %j] : memref<512x514xf32>
      %right = affine.load %in[%i, %j + 2] : memref<512x514xf32>
      %sum = arith.addf %left, %right : f32
      affine.store %sum, %blurred[%i, %j] : memref<512x512xf32>
    }
  }
  affine.for %i = 0 to 512 {
    affine.for %j = 0 to 512 {
      %term = affine.load %blurred[%i, %j] : memref<512x512xf32>
      %so_far = affine.load %out[%i, %j] : memref<512x513xf32>
      %total = arith.addf %so_far, %term : f32
      affine.store %total, %out[%i, %j + 1] : memref<512x513xf32>
    }
  }
  memref.dealloc %blurred : memref<512x512xf32>
  return
}
