// Seen in mlir-opt 22.1.8: Two empty loops with negative bounds multiply to 6 iterations.
func.func @f(%u: index, %v: index, %n: i32) -> (i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c0 to %u step %c1 iter_args(%s = %n) -> (i32) {
    %q = scf.for %j = %c0 to %v step %c1 iter_args(%t = %s) -> (i32) {
      %w = arith.addi %t, %n : i32
      scf.yield %w : i32
    }
    scf.yield %q : i32
  }
  func.return %r : i32
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %all = transform.structured.match ops{["scf.for"]} in %root : (!transform.any_op) -> !transform.op<"scf.for">
    %l:2 = transform.split_handle %all : (!transform.op<"scf.for">) -> (!transform.op<"scf.for">, !transform.op<"scf.for">)
    %c = transform.loop.coalesce %l#1 : (!transform.op<"scf.for">) -> (!transform.op<"scf.for">)
    transform.yield
  }
}
