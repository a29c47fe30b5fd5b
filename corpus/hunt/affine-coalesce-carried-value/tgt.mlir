#map = affine_map<() -> (2)>
#map1 = affine_map<(d0)[s0] -> (d0 * s0)>
#map2 = affine_map<(d0)[s0] -> (d0 mod s0)>
#map3 = affine_map<(d0)[s0] -> (d0 floordiv s0)>
module {
  func.func @kernel(%arg0: memref<2x2xi8>, %arg1: i8) {
    %c1_i8 = arith.constant 1 : i8
    %0 = affine.apply #map()
    %1 = affine.apply #map()
    %2 = affine.apply #map1(%0)[%1]
    affine.for %arg2 = 0 to %2 {
      %3 = affine.apply #map2(%arg2)[%1]
      %4 = affine.apply #map3(%arg2)[%1]
      affine.store %arg1, %arg0[%4, %3] : memref<2x2xi8>
    }
    return
  }
}
