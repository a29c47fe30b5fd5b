func.func @kernel(%m: memref<64xi8>, %o: memref<64xi8>, %x: i8) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c0_i8 = arith.constant 0 : i8
  %v = vector.broadcast %x : i8 to vector<[2]xi8>
  %u = arith.constant dense<1> : vector<[2]xi8>
  vector.transfer_write %v, %m[%c0] {in_bounds = [true]} : vector<[2]xi8>, memref<64xi8>
  vector.transfer_write %u, %m[%c2] {in_bounds = [true]} : vector<[2]xi8>, memref<64xi8>
  %r = vector.transfer_read %m[%c0], %c0_i8 {in_bounds = [true]} : memref<64xi8>, vector<[2]xi8>
  vector.store %r, %o[%c0] : memref<64xi8>, vector<[2]xi8>
  return
}
