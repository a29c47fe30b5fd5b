// Seen in mlir-opt 22.1.8: unroll_and_jam on scf.for reorders a (1, -1) memory dependence.
func.func @f(%m: memref<4x4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  scf.for %i = %c0 to %c2 step %c1 {
    scf.for %j = %c1 to %c4 step %c1 {
      %below = arith.addi %i, %c1 : index
      %left = arith.subi %j, %c1 : index
      %a = memref.load %m[%i, %j] : memref<4x4xi32>
      %b = memref.load %m[%below, %left] : memref<4x4xi32>
      %s = arith.addi %a, %b : i32
      memref.store %s, %m[%below, %left] : memref<4x4xi32>
    }
  }
  return
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %st = transform.structured.match ops{["memref.store"]} in %root : (!transform.any_op) -> !transform.any_op
    %l = transform.get_parent_op %st {op_name = "scf.for", nth_parent = 2} : (!transform.any_op) -> !transform.any_op
    transform.loop.unroll_and_jam %l {factor = 2} : !transform.any_op
    transform.yield
  }
}
