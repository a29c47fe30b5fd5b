// Seen in mlir-opt 19.1.7: Front peeling also replaces uses of the upper bound inside the peeled
// body.
func.func @f(%seed: index) -> index {
  %lo = arith.constant 0 : index
  %hi = arith.constant 6 : index
  %step = arith.constant 2 : index
  %r = scf.for %i = %lo to %hi step %step iter_args(%acc = %seed) -> index {
    %left = arith.subi %hi, %i : index
    %next = arith.addi %acc, %left : index
    scf.yield %next : index
  }
  return %r : index
}
