// Seen in mlir-opt 22.1.8: Back peeling of a loop with ub < lb yields a remainder loop that runs
// once.
func.func @f(%lo: index, %n: index, %seed: index) -> index {
  %step = arith.constant 3 : index
  %r = scf.for %i = %lo to %n step %step iter_args(%acc = %seed) -> index {
    %next = arith.addi %acc, %i : index
    scf.yield %next : index
  }
  return %r : index
}
