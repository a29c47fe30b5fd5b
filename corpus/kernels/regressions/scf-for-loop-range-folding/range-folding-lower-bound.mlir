// Seen in mlir-opt 19.1.7: Range folding scales the upper bound and step by the multiplier but not
// the lower bound.
func.func @f(%seed: index) -> index {
  %lo = arith.constant 2 : index
  %hi = arith.constant 5 : index
  %one = arith.constant 1 : index
  %k = arith.constant 4 : index
  %r = scf.for %i = %lo to %hi step %one iter_args(%acc = %seed) -> (index) {
    %scaled = arith.muli %i, %k : index
    %next = arith.addi %acc, %scaled : index
    scf.yield %next : index
  }
  return %r : index
}
