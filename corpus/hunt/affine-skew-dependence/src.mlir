func.func @kernel(%m: memref<4xi8>) {
  %c1 = arith.constant 1 : index
  %t = memref.alloca() : memref<1xi8, 1>
  %tag = memref.alloc() : memref<1xi32>
  affine.for %i = 0 to 3 {
    affine.dma_start %m[%i], %t[0], %tag[0], %c1 : memref<4xi8>, memref<1xi8, 1>, memref<1xi32>
    affine.dma_wait %tag[0], %c1 : memref<1xi32>
    %v = affine.load %t[0] : memref<1xi8, 1>
    affine.store %v, %m[%i + 1] : memref<4xi8>
  }
  return
}
