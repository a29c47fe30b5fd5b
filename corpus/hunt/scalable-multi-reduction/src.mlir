func.func @kernel(%m: memref<64xi8>) -> i8 {
  %c0 = arith.constant 0 : index
  %c0_i8 = arith.constant 0 : i8
  %v = vector.load %m[%c0] : memref<64xi8>, vector<[1]xi8>
  %r = vector.multi_reduction <add>, %v, %c0_i8 [0] : vector<[1]xi8> to i8
  return %r : i8
}
