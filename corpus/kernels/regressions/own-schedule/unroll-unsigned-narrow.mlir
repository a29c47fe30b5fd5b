// Seen in mlir-opt 22.1.8: Unrolling an unsigned i8 loop reads its upper bound as negative and
// emits no remainder loop, so 5 iterations become 6.
func.func @f(%seed: i8) -> i8 {
  %lo = arith.constant 124 : i8
  %hi = arith.constant 129 : i8
  %one = arith.constant 1 : i8
  %r = scf.for unsigned %i = %lo to %hi step %one iter_args(%acc = %seed) -> (i8) : i8 {
    %next = arith.addi %acc, %one : i8
    scf.yield %next : i8
  }
  return %r : i8
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %l = transform.structured.match ops{["scf.for"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.loop.unroll %l {factor = 3} : !transform.any_op
    transform.yield
  }
}
