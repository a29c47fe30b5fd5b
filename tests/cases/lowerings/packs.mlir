func.func @packs(%a: memref<8xi32>, %b: memref<8xi32>, %i: index, %k: vector<4xi32>, %m: vector<4xi1>) {
  %v = vector.expandload %a[%i], %m, %k : memref<8xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.compressstore %b[%i], %m, %v : memref<8xi32>, vector<4xi1>, vector<4xi32>
  return
}
