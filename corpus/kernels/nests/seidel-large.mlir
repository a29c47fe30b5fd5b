func.func @relax(%u: memref<4096x4096xf32>) {
  %half = arith.constant 0.5 : f32
  affine.for %t = 0 to 3 {
    affine.for %i = 1 to 4095 {
      affine.for %j = 1 to 4095 {
        %done = affine.load %u[%i - 1, %j] : memref<4096x4096xf32>
        %to_do = affine.load %u[%i + 1, %j - 1] : memref<4096x4096xf32>
        %sum = arith.addf %done, %to_do : f32
        %mean = arith.mulf %sum, %half : f32
        affine.store %mean, %u[%i, %j] : memref<4096x4096xf32>
      }
    }
  }
  return
}
