// verdict: unknown
func.func private @h(%t: tensor<2xi32>, %j: index, %m: memref<2xi32>) -> i32 { %v = tensor.extract %t[%j] : tensor<2xi32>
  memref.store %v, %m[%j] : memref<2xi32>
  return %v : i32 }
func.func @f(%t: tensor<2xi32>, %m: memref<2xi32>) -> tensor<2xi32> {
  %c1 = arith.constant 1 : index
  %i1 = arith.constant 1 : i32
  %r = scf.forall (%i) in (2) shared_outs(%o = %t) -> tensor<2xi32> { %j = arith.subi %c1, %i : index
  %v = func.call @h(%t, %j, %m) : (tensor<2xi32>, index, memref<2xi32>) -> i32
  %s = tensor.from_elements %i1 : tensor<1xi32>
  scf.forall.in_parallel { tensor.parallel_insert_slice %s into %o[%i][1][1] : tensor<1xi32> into tensor<2xi32> } }
  return %r : tensor<2xi32> }
// -----
func.func private @h(%t: tensor<2xi32>, %j: index, %m: memref<2xi32>) -> i32 { %v = tensor.extract %t[%j] : tensor<2xi32>
  memref.store %v, %m[%j] : memref<2xi32>
  return %v : i32 }
func.func @f(%t: tensor<2xi32>, %m: memref<2xi32>) -> tensor<2xi32> {
  %c1 = arith.constant 1 : index
  %i1 = arith.constant 1 : i32
  %r = scf.forall (%i) in (2) shared_outs(%o = %t) -> tensor<2xi32> { %j = arith.subi %c1, %i : index
  %v = func.call @h(%o, %j, %m) : (tensor<2xi32>, index, memref<2xi32>) -> i32
  %s = tensor.from_elements %i1 : tensor<1xi32>
  scf.forall.in_parallel { tensor.parallel_insert_slice %s into %o[%i][1][1] : tensor<1xi32> into tensor<2xi32> } }
  return %r : tensor<2xi32> }
