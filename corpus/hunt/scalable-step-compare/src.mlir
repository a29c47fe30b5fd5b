func.func @kernel(%m: memref<64xi8>) {
  %c0 = arith.constant 0 : index
  %s = vector.step : vector<[2]xindex>
  %k = arith.constant dense<2> : vector<[2]xindex>
  %t = arith.cmpi ult, %s, %k : vector<[2]xindex>
  %w = arith.extui %t : vector<[2]xi1> to vector<[2]xi8>
  vector.store %w, %m[%c0] : memref<64xi8>, vector<[2]xi8>
  return
}
