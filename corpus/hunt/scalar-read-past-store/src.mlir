func.func @kernel(%m: memref<2xi8>) -> i8 {
  %c0 = arith.constant 0 : index
  %c0_i8 = arith.constant 0 : i8
  %c1_i8 = arith.constant 1 : i8
  %c1 = arith.constant 1 : index
  %v = vector.transfer_read %m[%c0], %c0_i8 {in_bounds = [true]} : memref<2xi8>, vector<2xi8>
  memref.store %c1_i8, %m[%c1] : memref<2xi8>
  %r = vector.extract %v[1] : i8 from vector<2xi8>
  return %r : i8
}
