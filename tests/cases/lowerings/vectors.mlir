func.func @vectors(%a: memref<?x?xf32>, %b: memref<?xf32>, %i: index, %j: index, %m: vector<4xi1>) {
  %v = vector.load %a[%i, %j] : memref<?x?xf32>, vector<4xf32>
  %w = vector.maskedload %b[%j], %m, %v : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.maskedstore %b[%i], %m, %v : memref<?xf32>, vector<4xi1>, vector<4xf32>
  vector.store %w, %a[%j, %i] : memref<?x?xf32>, vector<4xf32>
  return
}
