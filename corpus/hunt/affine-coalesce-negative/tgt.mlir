#map = affine_map<()[s0] -> (s0)>
#map1 = affine_map<(d0)[s0] -> (d0 * s0)>
#map2 = affine_map<(d0)[s0] -> (d0 mod s0)>
#map3 = affine_map<(d0)[s0] -> (d0 floordiv s0)>
module {
  func.func @kernel(%arg0: memref<i8>, %arg1: index) {
    %c1_i8 = arith.constant 1 : i8
    %0 = affine.apply #map()[%arg1]
    %1 = affine.apply #map()[%arg1]
    %2 = affine.apply #map1(%0)[%1]
    affine.for %arg2 = 0 to %2 {
      %3 = affine.apply #map2(%arg2)[%1]
      %4 = affine.apply #map3(%arg2)[%1]
      affine.store %c1_i8, %arg0[] : memref<i8>
    }
    return
  }
}
