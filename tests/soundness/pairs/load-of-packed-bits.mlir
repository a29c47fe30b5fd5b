// The lowering reads bits where the memref has bytes.
// verdict: counterexample
func.func @f(%arg0: memref<4xi1>) -> vector<2xi1> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %0 = memref.load %arg0[%c0] : memref<4xi1>
  %1 = memref.load %arg0[%c1] : memref<4xi1>
  %2 = vector.from_elements %0, %1 : vector<2xi1>
  return %2 : vector<2xi1>
}
// -----
func.func @f(%arg0: memref<4xi1>) -> vector<2xi1> {
  %c0 = arith.constant 0 : index
  %0 = vector.load %arg0[%c0] : memref<4xi1>, vector<2xi1>
  return %0 : vector<2xi1>
}
