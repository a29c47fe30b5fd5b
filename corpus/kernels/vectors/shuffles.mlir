// Moves lanes about.
func.func @shuffles(%a: memref<8xi32>, %out: memref<8xi32>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %low = vector.load %a[%c0] : memref<8xi32>, vector<4xi32>
  %high = vector.load %a[%c4] : memref<8xi32>, vector<4xi32>
  %mixed = vector.shuffle %low, %high [0, 5, 2, 7] : vector<4xi32>, vector<4xi32>
  %both = vector.interleave %mixed, %high : vector<4xi32> -> vector<8xi32>
  %grid = vector.shape_cast %both : vector<8xi32> to vector<2x4xi32>
  %turned = vector.transpose %grid, [1, 0] : vector<2x4xi32> to vector<4x2xi32>
  %flat = vector.shape_cast %turned : vector<4x2xi32> to vector<8xi32>
  %again = vector.load %a[%c0] : memref<8xi32>, vector<4xi32>
  %lane = vector.extract %again[3] : i32 from vector<4xi32>
  %result = vector.insert %lane, %flat[1] : i32 into vector<8xi32>
  vector.store %result, %out[%c0] : memref<8xi32>, vector<8xi32>
  return
}
