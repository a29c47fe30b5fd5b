// Reads and writes the last three elements under a mask, and sums them.
func.func @masked_tail(%a: memref<7xi32>, %out: memref<7xi32>, %fill: i32) -> i32 {
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %mask = vector.create_mask %c3 : vector<4xi1>
  %rest = vector.broadcast %fill : i32 to vector<4xi32>
  %tail = vector.maskedload %a[%c4], %mask, %rest : memref<7xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  %scaled = arith.muli %tail, %rest : vector<4xi32>
  vector.maskedstore %out[%c4], %mask, %scaled : memref<7xi32>, vector<4xi1>, vector<4xi32>
  %sum = vector.reduction <add>, %tail : vector<4xi32> into i32
  return %sum : i32
}
