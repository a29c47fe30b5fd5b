// verdict: counterexample
func.func @f(%t: tensor<2xi32>, %o: tensor<i32>, %u: tensor<1xi32>) -> (tensor<i32>, tensor<1xi32>) { %p:2 = linalg.generic {indexing_maps=[affine_map<(i)->(i)>,affine_map<(i)->()>,affine_map<(i)->(0)>], iterator_types=["reduction"]} ins(%t : tensor<2xi32>) outs(%o, %u : tensor<i32>, tensor<1xi32>) { ^bb0(%e: i32, %a: i32, %b: i32): linalg.yield %e, %e : i32, i32 } -> (tensor<i32>, tensor<1xi32>)
  return %p#0, %p#1 : tensor<i32>, tensor<1xi32> }
// -----
func.func @f(%t: tensor<2xi32>, %o: tensor<i32>, %u: tensor<1xi32>) -> (tensor<i32>, tensor<1xi32>) { %p = linalg.generic {indexing_maps=[affine_map<(i)->(i)>,affine_map<(i)->()>], iterator_types=["reduction"]} ins(%t : tensor<2xi32>) outs(%o : tensor<i32>) { ^bb0(%e: i32, %a: i32): linalg.yield %e : i32 } -> tensor<i32>
  %q = linalg.generic {indexing_maps=[affine_map<(i)->(i)>,affine_map<(i)->(0)>], iterator_types=["reduction"]} ins(%t : tensor<2xi32>) outs(%u : tensor<1xi32>) { ^bb0(%e: i32, %a: i32): linalg.yield %e : i32 } -> tensor<1xi32>
  return %p, %q : tensor<i32>, tensor<1xi32> }
