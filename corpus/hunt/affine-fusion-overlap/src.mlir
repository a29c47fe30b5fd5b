func.func @kernel(%x: memref<2xi8>, %y: memref<2xi8>, %z: memref<2xi8>) {
  affine.for %i = 0 to 2 {
    %v = affine.load %x[0] : memref<2xi8>
    %w = arith.addi %v, %v : i8
    affine.store %w, %y[%i] : memref<2xi8>
  }
  affine.for %i = 0 to 2 {
    %v = affine.load %y[%i] : memref<2xi8>
    affine.store %v, %z[%i] : memref<2xi8>
  }
  return
}
func.func @caller(%a: memref<2xi8>, %b: memref<2xi8>) {
  call @kernel(%a, %b, %a) : (memref<2xi8>, memref<2xi8>, memref<2xi8>) -> ()
  return
}
