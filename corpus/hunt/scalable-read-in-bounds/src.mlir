func.func @kernel(%m: memref<2xi8>, %o: memref<64xi8>) {
  %c0 = arith.constant 0 : index
  %c0_i8 = arith.constant 0 : i8
  %v = vector.transfer_read %m[%c0], %c0_i8 : memref<2xi8>, vector<[2]xi8>
  vector.store %v, %o[%c0] : memref<64xi8>, vector<[2]xi8>
  return
}
