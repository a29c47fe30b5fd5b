#map = affine_map<()[s0] -> (-s0 + 2)>
module {
  func.func @kernel(%arg0: memref<2xi8>, %arg1: index) -> vector<1xi8> {
    %c0 = arith.constant 0 : index
    %c0_i8 = arith.constant 0 : i8
    %0 = affine.apply #map()[%arg1]
    %subview = memref.subview %arg0[%arg1] [%0] [1] : memref<2xi8> to memref<?xi8, strided<[1], offset: ?>>
    %1 = vector.transfer_read %subview[%c0], %c0_i8 : memref<?xi8, strided<[1], offset: ?>>, vector<1xi8>
    return %1 : vector<1xi8>
  }
}
