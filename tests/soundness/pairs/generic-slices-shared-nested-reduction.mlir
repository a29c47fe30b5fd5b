// verdict: counterexample
func.func @f(%t: tensor<2xi32>, %o: tensor<2xi32>, %u: tensor<2x1xi32>, %z: tensor<i32>) -> (tensor<2xi32>, tensor<2x1xi32>) { %p:2 = linalg.generic {indexing_maps=[affine_map<(i,j)->(i)>,affine_map<(i,j)->(i,j)>], iterator_types=["parallel","parallel"]} outs(%o, %u : tensor<2xi32>, tensor<2x1xi32>) { ^bb0(%a: i32, %b: i32): %r = linalg.generic {indexing_maps=[affine_map<(i)->(i)>,affine_map<(i)->()>], iterator_types=["reduction"]} ins(%t : tensor<2xi32>) outs(%z : tensor<i32>) { ^bb0(%e: i32, %k: i32): linalg.yield %e : i32 } -> tensor<i32>
  %x = tensor.extract %r[] : tensor<i32>
  linalg.yield %x, %x : i32, i32 } -> (tensor<2xi32>, tensor<2x1xi32>)
  return %p#0, %p#1 : tensor<2xi32>, tensor<2x1xi32> }
// -----
func.func @f(%t: tensor<2xi32>, %o: tensor<2xi32>, %u: tensor<2x1xi32>, %z: tensor<i32>) -> (tensor<2xi32>, tensor<2x1xi32>) { %p:2 = linalg.generic {indexing_maps=[affine_map<(i,j)->(i)>,affine_map<(i,j)->(i,j)>], iterator_types=["parallel","parallel"]} outs(%o, %u : tensor<2xi32>, tensor<2x1xi32>) { ^bb0(%a: i32, %b: i32): %r = linalg.generic {indexing_maps=[affine_map<(i)->(i)>,affine_map<(i)->()>], iterator_types=["reduction"]} ins(%t : tensor<2xi32>) outs(%z : tensor<i32>) { ^bb0(%e: i32, %k: i32): linalg.yield %e : i32 } -> tensor<i32>
  %x = tensor.extract %r[] : tensor<i32>
  %s = linalg.generic {indexing_maps=[affine_map<(i)->(i)>,affine_map<(i)->()>], iterator_types=["reduction"]} ins(%t : tensor<2xi32>) outs(%z : tensor<i32>) { ^bb0(%e: i32, %k: i32): linalg.yield %e : i32 } -> tensor<i32>
  %y = tensor.extract %s[] : tensor<i32>
  linalg.yield %x, %y : i32, i32 } -> (tensor<2xi32>, tensor<2x1xi32>)
  return %p#0, %p#1 : tensor<2xi32>, tensor<2x1xi32> }
