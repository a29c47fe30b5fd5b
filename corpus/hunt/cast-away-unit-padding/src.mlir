func.func @kernel(%m: memref<2x2xi8>, %i: index) -> vector<1x2xi8> {
  %c0 = arith.constant 0 : index
  %c0_i8 = arith.constant 0 : i8
  %r = vector.transfer_read %m[%i, %c0], %c0_i8 : memref<2x2xi8>, vector<1x2xi8>
  return %r : vector<1x2xi8>
}
