module {
  func.func @kernel(%arg0: memref<?xi8>, %arg1: memref<2xi8>, %arg2: i8) {
    %alloc = memref.alloc() : memref<2xi8>
    %cast = memref.cast %alloc : memref<2xi8> to memref<?xi8>
    memref.copy %arg0, %cast : memref<?xi8> to memref<?xi8>
    affine.for %arg3 = 0 to 2 {
      affine.store %arg2, %alloc[%arg3] : memref<2xi8>
      %0 = affine.load %alloc[%arg3] : memref<2xi8>
      affine.store %0, %arg1[%arg3] : memref<2xi8>
    }
    return
  }
}
