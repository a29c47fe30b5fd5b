#map = affine_map<(d0) -> (d0 * 2)>
module {
  func.func @kernel(%arg0: memref<4xi8>, %arg1: memref<2xi8>) {
    affine.for %arg2 = 0 to 2 step 2 {
      %0 = affine.apply #map(%arg2)
      %1 = ub.poison : i8
      %2 = vector.transfer_read %arg0[%0], %1 : memref<4xi8>, vector<2xi8>
      vector.transfer_write %2, %arg1[%arg2] : vector<2xi8>, memref<2xi8>
    }
    return
  }
}
