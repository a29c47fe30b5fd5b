func.func @kernel(%m: memref<64xi8>) -> i8 {
  %c0 = arith.constant 0 : index
  %v = vector.load %m[%c0] : memref<64xi8>, vector<[1]xi8>
  %r = vector.reduction <add>, %v : vector<[1]xi8> into i8
  return %r : i8
}
