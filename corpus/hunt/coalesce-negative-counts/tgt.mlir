#map = affine_map<()[s0] -> (s0 * s0)>
module {
  func.func @kernel(%arg0: memref<i8>, %arg1: index) {
    %c-2 = arith.constant -2 : index
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c1_i8 = arith.constant 1 : i8
    %0 = arith.maxsi %arg1, %c-2 : index
    %c0_0 = arith.constant 0 : index
    %c1_1 = arith.constant 1 : index
    %c0_2 = arith.constant 0 : index
    %c1_3 = arith.constant 1 : index
    %1 = affine.apply #map()[%0]
    scf.for %arg2 = %c0_0 to %1 step %c1_1 {
      %2:2 = affine.delinearize_index %arg2 into (%0, %0) : index, index
      memref.store %c1_i8, %arg0[] : memref<i8>
    } {outer}
    return
  }
}
