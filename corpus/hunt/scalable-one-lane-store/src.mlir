func.func @kernel(%m: memref<64xi8>) {
  %c0 = arith.constant 0 : index
  %v = arith.constant dense<1> : vector<[1]xi8>
  vector.transfer_write %v, %m[%c0] {in_bounds = [true]} : vector<[1]xi8>, memref<64xi8>
  return
}
