func.func @kernel(%m: memref<2xi8>, %i: index) -> vector<1xi8> {
  %c0_i8 = arith.constant 0 : i8
  %r = vector.transfer_read %m[%i], %c0_i8 : memref<2xi8>, vector<1xi8>
  return %r : vector<1xi8>
}
