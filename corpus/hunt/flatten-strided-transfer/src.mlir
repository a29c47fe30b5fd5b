func.func @kernel(%m: memref<2x4xi8>) -> vector<2xi8> {
  %c0 = arith.constant 0 : index
  %c0_i8 = arith.constant 0 : i8
  %s = memref.subview %m[0, 0] [1, 2] [1, 2] : memref<2x4xi8> to memref<1x2xi8, strided<[4, 2]>>
  %r = vector.transfer_read %s[%c0, %c0], %c0_i8 : memref<1x2xi8, strided<[4, 2]>>, vector<2xi8>
  return %r : vector<2xi8>
}
