// Seen in xdsl-opt 0.69.0: xDSL range folding of a multiplication by -2 produces a loop with a
// negative step.
func.func @f(%seed: index) -> index {
  %lo = arith.constant 0 : index
  %hi = arith.constant 5 : index
  %one = arith.constant 1 : index
  %k = arith.constant -2 : index
  %r = scf.for %i = %lo to %hi step %one iter_args(%acc = %seed) -> (index) {
    %scaled = arith.muli %i, %k : index
    %next = arith.addi %acc, %scaled : index
    scf.yield %next : index
  }
  return %r : index
}
