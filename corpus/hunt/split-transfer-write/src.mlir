func.func @kernel(%m: memref<3xi8>, %v: vector<2xi8>, %i: index) {
  %c2 = arith.constant 2 : index
  %k = arith.minui %i, %c2 : index
  vector.transfer_write %v, %m[%k] : vector<2xi8>, memref<3xi8>
  return
}
