#map = affine_map<(d0)[s0, s1] -> ((d0 - s0) ceildiv s1)>
#map1 = affine_map<(d0)[s0, s1] -> (d0 * s0 + s1)>
module {
  func.func @kernel(%arg0: memref<2x2xi8>) {
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %c1 = arith.constant 1 : index
    %c1_0 = arith.constant 1 : index
    %0 = affine.apply #map(%c2)[%c0, %c1]
    %1 = affine.apply #map(%c2)[%c0, %c1]
    gpu.launch blocks(%arg1, %arg2, %arg3) in (%arg7 = %0, %arg8 = %c1_0, %arg9 = %c1_0) threads(%arg4, %arg5, %arg6) in (%arg10 = %1, %arg11 = %c1_0, %arg12 = %c1_0) {
      %2 = affine.apply #map1(%arg1)[%c1, %c0]
      %3 = memref.load %arg0[%2, %c0] : memref<2x2xi8>
      %4 = affine.apply #map1(%arg4)[%c1, %c0]
      memref.store %3, %arg0[%2, %4] : memref<2x2xi8>
      gpu.terminator
    } {SCFToGPU_visited}
    return
  }
}
