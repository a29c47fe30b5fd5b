// verdict: counterexample
func.func @f(%v: vector<2xf32>, %o: tensor<2xf32>, %u: tensor<2x1xf32>) -> (tensor<2xf32>, tensor<2x1xf32>) { %p:2 = linalg.generic {indexing_maps=[affine_map<(i,j)->(i)>,affine_map<(i,j)->(i,j)>], iterator_types=["parallel","parallel"]} outs(%o, %u : tensor<2xf32>, tensor<2x1xf32>) { ^bb0(%a: f32, %b: f32): %x = vector.reduction <maxnumf>, %v : vector<2xf32> into f32
  linalg.yield %x, %x : f32, f32 } -> (tensor<2xf32>, tensor<2x1xf32>)
  return %p#0, %p#1 : tensor<2xf32>, tensor<2x1xf32> }
// -----
func.func @f(%v: vector<2xf32>, %o: tensor<2xf32>, %u: tensor<2x1xf32>) -> (tensor<2xf32>, tensor<2x1xf32>) { %p:2 = linalg.generic {indexing_maps=[affine_map<(i,j)->(i)>,affine_map<(i,j)->(i,j)>], iterator_types=["parallel","parallel"]} outs(%o, %u : tensor<2xf32>, tensor<2x1xf32>) { ^bb0(%a: f32, %b: f32): %x = vector.reduction <maxnumf>, %v : vector<2xf32> into f32
  %y = vector.reduction <maxnumf>, %v : vector<2xf32> into f32
  linalg.yield %x, %y : f32, f32 } -> (tensor<2xf32>, tensor<2x1xf32>)
  return %p#0, %p#1 : tensor<2xf32>, tensor<2x1xf32> }
