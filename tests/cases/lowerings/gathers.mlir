func.func @gathers(%a: memref<?xi32>, %b: memref<16xi32>, %i: index, %k: vector<2xi32>, %m: vector<2xi1>) {
  %v = vector.gather %a[%i][%k], %m, %k : memref<?xi32>, vector<2xi32>, vector<2xi1>, vector<2xi32> into vector<2xi32>
  vector.scatter %b[%i][%k], %m, %v : memref<16xi32>, vector<2xi32>, vector<2xi1>, vector<2xi32>
  return
}
