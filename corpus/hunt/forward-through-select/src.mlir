func.func @kernel(%t: memref<2xi8>, %o: memref<2xi8>, %c: i1, %v: vector<2xi8>) -> vector<2xi8> {
  %c0 = arith.constant 0 : index
  %c1_i8 = arith.constant 1 : i8
  %c0_i8 = arith.constant 0 : i8
  %s = arith.select %c, %t, %o : memref<2xi8>
  vector.transfer_write %v, %t[%c0] {in_bounds = [true]} : vector<2xi8>, memref<2xi8>
  memref.store %c1_i8, %s[%c0] : memref<2xi8>
  %r = vector.transfer_read %t[%c0], %c0_i8 {in_bounds = [true]} : memref<2xi8>, vector<2xi8>
  return %r : vector<2xi8>
}
