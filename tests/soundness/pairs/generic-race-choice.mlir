// verdict: counterexample
func.func @f(%t: tensor<2xi32>, %o: tensor<f32>, %x: f32, %y: f32) -> tensor<f32> { %r = linalg.generic {indexing_maps=[affine_map<(i)->(i)>,affine_map<(i)->()>], iterator_types=["reduction"]} ins(%t : tensor<2xi32>) outs(%o : tensor<f32>) { ^bb0(%e: i32, %a: f32): %m = arith.maxnumf %x, %y : f32
  linalg.yield %m : f32 } -> tensor<f32>
  return %r : tensor<f32> }
// -----
func.func @f(%t: tensor<2xi32>, %o: tensor<f32>, %x: f32, %y: f32) -> tensor<f32> { %r = linalg.generic {indexing_maps=[affine_map<(i)->(i)>,affine_map<(i)->()>], iterator_types=["parallel"]} ins(%t : tensor<2xi32>) outs(%o : tensor<f32>) { ^bb0(%e: i32, %a: f32): %m = arith.maxnumf %x, %y : f32
  linalg.yield %m : f32 } -> tensor<f32>
  return %r : tensor<f32> }
