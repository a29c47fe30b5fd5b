func.func @kernel(%x: memref<3x3xi8>, %y: memref<3x3xi8>) {
  affine.for %i = 0 to 2 {
    affine.for %j = 0 to 3 {
      %v = affine.load %x[0, 2] : memref<3x3xi8>
      %w = arith.addi %v, %v : i8
      affine.store %w, %y[%i, %j] : memref<3x3xi8>
    }
  }
  return
}
func.func @caller(%a: memref<3x3xi8>) {
  call @kernel(%a, %a) : (memref<3x3xi8>, memref<3x3xi8>) -> ()
  return
}
