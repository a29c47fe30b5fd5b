func.func @kernel(%t: memref<4x4xi8>, %v: vector<2xi8>, %u: vector<2xi8>) -> vector<2xi8> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c0_i8 = arith.constant 0 : i8
  vector.transfer_write %v, %t[%c0, %c0] {in_bounds = [true], permutation_map = affine_map<(i, j) -> (i)>} : vector<2xi8>, memref<4x4xi8>
  vector.transfer_write %u, %t[%c1, %c0] {in_bounds = [true], permutation_map = affine_map<(i, j) -> (i)>} : vector<2xi8>, memref<4x4xi8>
  %r = vector.transfer_read %t[%c0, %c0], %c0_i8 {in_bounds = [true], permutation_map = affine_map<(i, j) -> (i)>} : memref<4x4xi8>, vector<2xi8>
  return %r : vector<2xi8>
}
