func.func @kernel(%m: memref<2xi8>, %x: i8) -> i8 {
  %r = affine.for %i = 0 to 2 iter_args(%a = %x) -> i8 {
    %v = affine.load %m[%i] : memref<2xi8>
    %s = arith.addi %a, %v overflow<nsw> : i8
    affine.yield %s : i8
  }
  return %r : i8
}
