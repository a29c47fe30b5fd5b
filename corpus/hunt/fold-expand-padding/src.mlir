func.func @kernel(%m: memref<4xi8>) -> vector<2xi8> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c0_i8 = arith.constant 0 : i8
  %s = memref.expand_shape %m [[0, 1]] output_shape [2, 2] : memref<4xi8> into memref<2x2xi8>
  %r = vector.transfer_read %s[%c0, %c1], %c0_i8 : memref<2x2xi8>, vector<2xi8>
  return %r : vector<2xi8>
}
