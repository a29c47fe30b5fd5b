// The bits of a NaN are open, and the target does not use them.
// verdict: proved
func.func @f(%arg0: f32) -> bf16 {
  %0 = arith.truncf %arg0 : f32 to bf16
  return %0 : bf16
}
// -----
func.func @f(%arg0: f32) -> bf16 {
  %0 = arith.cmpf une, %arg0, %arg0 : f32
  %c32767_i32 = arith.constant 32767 : i32
  %c32704_i16 = arith.constant 32704 : i16
  %c16_i32 = arith.constant 16 : i32
  %c1_i32 = arith.constant 1 : i32
  %1 = arith.bitcast %arg0 : f32 to i32
  %2 = arith.shrui %1, %c16_i32 : i32
  %3 = arith.andi %2, %c1_i32 : i32
  %4 = arith.addi %3, %c32767_i32 : i32
  %5 = arith.addi %1, %4 : i32
  %6 = arith.shrui %5, %c16_i32 : i32
  %7 = arith.trunci %6 : i32 to i16
  %8 = arith.select %0, %c32704_i16, %7 : i16
  %9 = arith.bitcast %8 : i16 to bf16
  return %9 : bf16
}
