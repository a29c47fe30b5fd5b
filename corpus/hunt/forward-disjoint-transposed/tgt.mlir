#map = affine_map<(d0, d1) -> (d0)>
module {
  func.func @kernel(%arg0: memref<4x4xi8>, %arg1: vector<2xi8>, %arg2: vector<2xi8>) -> vector<2xi8> {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c0_i8 = arith.constant 0 : i8
    vector.transfer_write %arg1, %arg0[%c0, %c0] {in_bounds = [true], permutation_map = #map} : vector<2xi8>, memref<4x4xi8>
    vector.transfer_write %arg2, %arg0[%c1, %c0] {in_bounds = [true], permutation_map = #map} : vector<2xi8>, memref<4x4xi8>
    return %arg1 : vector<2xi8>
  }
}
