#map = affine_map<(d0) -> (d0 - 1)>
#map1 = affine_map<(d0) -> (d0 mod 2)>
module {
  func.func @kernel(%arg0: memref<4xi8>) {
    %c3 = arith.constant 3 : index
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %alloc = memref.alloc() : memref<2x1xi8, 1>
    %alloc_0 = memref.alloc() : memref<2x1xi32>
    affine.dma_start %arg0[%c0], %alloc[%c0 mod 2, 0], %alloc_0[%c0 mod 2, 0], %c1 : memref<4xi8>, memref<2x1xi8, 1>, memref<2x1xi32>
    affine.for %arg1 = 1 to 3 {
      affine.dma_start %arg0[%arg1], %alloc[%arg1 mod 2, 0], %alloc_0[%arg1 mod 2, 0], %c1 : memref<4xi8>, memref<2x1xi8, 1>, memref<2x1xi32>
      %4 = affine.apply #map(%arg1)
      %5 = affine.apply #map1(%4)
      %6 = affine.apply #map1(%4)
      affine.dma_wait %alloc_0[%4 mod 2, 0], %c1 : memref<2x1xi32>
      %7 = affine.load %alloc[%4 mod 2, 0] : memref<2x1xi8, 1>
      affine.store %7, %arg0[%4 + 1] : memref<4xi8>
    }
    %0 = affine.apply #map(%c3)
    %1 = affine.apply #map1(%0)
    %2 = affine.apply #map1(%0)
    affine.dma_wait %alloc_0[%0 mod 2, 0], %c1 : memref<2x1xi32>
    %3 = affine.load %alloc[%0 mod 2, 0] : memref<2x1xi8, 1>
    affine.store %3, %arg0[%0 + 1] : memref<4xi8>
    memref.dealloc %alloc_0 : memref<2x1xi32>
    memref.dealloc %alloc : memref<2x1xi8, 1>
    return
  }
}
