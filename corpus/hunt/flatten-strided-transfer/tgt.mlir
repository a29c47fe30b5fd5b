module {
  func.func @kernel(%arg0: memref<2x4xi8>) -> vector<2xi8> {
    %c0 = arith.constant 0 : index
    %c0_i8 = arith.constant 0 : i8
    %reinterpret_cast = memref.reinterpret_cast %arg0 to offset: [0], sizes: [4], strides: [1] : memref<2x4xi8> to memref<4xi8, strided<[1]>>
    %0 = vector.transfer_read %reinterpret_cast[%c0], %c0_i8 {in_bounds = [true]} : memref<4xi8, strided<[1]>>, vector<2xi8>
    return %0 : vector<2xi8>
  }
}
