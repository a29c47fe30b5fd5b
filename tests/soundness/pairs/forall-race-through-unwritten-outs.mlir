// verdict: unknown
func.func @f(%t: tensor<4xi32>) -> tensor<4xi32> {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %i1 = arith.constant 1 : i32
  %r = scf.forall (%i) in (2) shared_outs(%o = %t) -> tensor<4xi32> { %j = arith.subi %c1, %i : index
  %p = arith.muli %j, %c2 : index
  %q = arith.muli %i, %c2 : index
  %x = tensor.extract_slice %t[%p][2][1] : tensor<4xi32> to tensor<2xi32>
  %s = linalg.generic {indexing_maps=[affine_map<(i)->(i)>, affine_map<(i)->(0)>], iterator_types=["reduction"]} ins(%t : tensor<4xi32>) outs(%x : tensor<2xi32>) { ^bb0(%e: i32, %k: i32): linalg.yield %i1 : i32 } -> tensor<2xi32>
  scf.forall.in_parallel { tensor.parallel_insert_slice %s into %o[%q][2][1] : tensor<2xi32> into tensor<4xi32> } }
  return %r : tensor<4xi32> }
// -----
func.func @f(%t: tensor<4xi32>) -> tensor<4xi32> {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %i1 = arith.constant 1 : i32
  %r = scf.forall (%i) in (2) shared_outs(%o = %t) -> tensor<4xi32> { %j = arith.subi %c1, %i : index
  %p = arith.muli %j, %c2 : index
  %q = arith.muli %i, %c2 : index
  %x = tensor.extract_slice %o[%p][2][1] : tensor<4xi32> to tensor<2xi32>
  %s = linalg.generic {indexing_maps=[affine_map<(i)->(i)>, affine_map<(i)->(0)>], iterator_types=["reduction"]} ins(%t : tensor<4xi32>) outs(%x : tensor<2xi32>) { ^bb0(%e: i32, %k: i32): linalg.yield %i1 : i32 } -> tensor<2xi32>
  scf.forall.in_parallel { tensor.parallel_insert_slice %s into %o[%q][2][1] : tensor<2xi32> into tensor<4xi32> } }
  return %r : tensor<4xi32> }
