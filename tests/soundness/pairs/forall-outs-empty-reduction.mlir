// verdict: unknown
func.func @f(%t: tensor<2xi32>, %d: tensor<1x0xi32>) -> tensor<2xi32> {
  %c1 = arith.constant 1 : index
  %r = scf.forall (%i) in (2) shared_outs(%o = %t) -> tensor<2xi32> { %j = arith.subi %c1, %i : index
  %x = tensor.extract_slice %t[%j][1][1] : tensor<2xi32> to tensor<1xi32>
  %s = linalg.generic {indexing_maps=[affine_map<(i,k)->(i,k)>, affine_map<(i,k)->(i)>], iterator_types=["parallel","reduction"]} ins(%d : tensor<1x0xi32>) outs(%x : tensor<1xi32>) { ^bb0(%e: i32, %k: i32): linalg.yield %e : i32 } -> tensor<1xi32>
  scf.forall.in_parallel { tensor.parallel_insert_slice %s into %o[%i][1][1] : tensor<1xi32> into tensor<2xi32> } }
  return %r : tensor<2xi32> }
// -----
func.func @f(%t: tensor<2xi32>, %d: tensor<1x0xi32>) -> tensor<2xi32> {
  %c1 = arith.constant 1 : index
  %r = scf.forall (%i) in (2) shared_outs(%o = %t) -> tensor<2xi32> { %j = arith.subi %c1, %i : index
  %x = tensor.extract_slice %o[%j][1][1] : tensor<2xi32> to tensor<1xi32>
  %s = linalg.generic {indexing_maps=[affine_map<(i,k)->(i,k)>, affine_map<(i,k)->(i)>], iterator_types=["parallel","reduction"]} ins(%d : tensor<1x0xi32>) outs(%x : tensor<1xi32>) { ^bb0(%e: i32, %k: i32): linalg.yield %e : i32 } -> tensor<1xi32>
  scf.forall.in_parallel { tensor.parallel_insert_slice %s into %o[%i][1][1] : tensor<1xi32> into tensor<2xi32> } }
  return %r : tensor<2xi32> }
