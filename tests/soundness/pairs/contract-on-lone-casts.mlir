// With no extension after a truncation, there is nothing to contract.
// verdict: proved
func.func @f(%arg0: f16) -> f16 {
  %0 = math.absf %arg0 : f16
  return %0 : f16
}
// -----
func.func @f(%arg0: f16) -> f16 {
  %0 = arith.extf %arg0 fastmath<contract> : f16 to f32
  %1 = math.absf %0 : f32
  %2 = arith.truncf %1 fastmath<contract> : f32 to f16
  return %2 : f16
}
