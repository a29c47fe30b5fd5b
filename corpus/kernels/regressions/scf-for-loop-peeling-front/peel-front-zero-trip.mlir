// Seen in mlir-opt 22.1.8: Front peeling runs the first iteration even when the loop has none.
func.func @f(%lo: index, %n: index, %seed: index) -> index {
  %step = arith.constant 3 : index
  %r = scf.for %i = %lo to %n step %step iter_args(%acc = %seed) -> index {
    %next = arith.addi %acc, %i : index
    scf.yield %next : index
  }
  return %r : index
}
