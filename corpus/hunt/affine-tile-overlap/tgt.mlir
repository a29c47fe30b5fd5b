#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<(d0) -> (d0 + 2)>
#map2 = affine_map<(d0) -> (d0 + 2, 3)>
module {
  func.func @kernel(%arg0: memref<3x3xi8>, %arg1: memref<3x3xi8>) {
    affine.for %arg2 = 0 to 2 step 2 {
      affine.for %arg3 = 0 to 3 step 2 {
        affine.for %arg4 = #map(%arg2) to #map1(%arg2) {
          affine.for %arg5 = #map(%arg3) to min #map2(%arg3) {
            %0 = affine.load %arg0[0, 2] : memref<3x3xi8>
            %1 = arith.addi %0, %0 : i8
            affine.store %1, %arg1[%arg4, %arg5] : memref<3x3xi8>
          }
        }
      }
    }
    return
  }
  func.func @caller(%arg0: memref<3x3xi8>) {
    call @kernel(%arg0, %arg0) : (memref<3x3xi8>, memref<3x3xi8>) -> ()
    return
  }
}
