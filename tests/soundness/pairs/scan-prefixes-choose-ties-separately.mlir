// verdict: unsupported
func.func @f(%v: vector<3xf32>, %i: vector<f32>) -> (f32, f32) { %s, %l = vector.scan <maxnumf>, %v, %i {inclusive = true, reduction_dim = 0 : i64} : vector<3xf32>, vector<f32>
  %p = vector.extract %s[1] : f32 from vector<3xf32>
  %q = vector.extract %s[2] : f32 from vector<3xf32>
  return %p, %q : f32, f32 }
// -----
func.func @f(%v: vector<3xf32>, %i: vector<f32>) -> (f32, f32) { %a = vector.extract %v[0] : f32 from vector<3xf32>
  %b = vector.extract %v[1] : f32 from vector<3xf32>
  %c = vector.extract %v[2] : f32 from vector<3xf32>
  %p = arith.maxnumf %a, %b : f32
  %p2 = arith.maxnumf %a, %b : f32
  %q = arith.maxnumf %p2, %c : f32
  return %p, %q : f32, f32 }
