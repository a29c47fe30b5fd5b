func.func @kernel(%m: memref<2x2xi8>, %seed: i8) {
  %c1_i8 = arith.constant 1 : i8
  affine.for %i = 0 to 2 {
    %last = affine.for %j = 0 to 2 iter_args(%now = %seed) -> i8 {
      affine.store %now, %m[%i, %j] : memref<2x2xi8>
      affine.yield %c1_i8 : i8
    }
  }
  return
}
