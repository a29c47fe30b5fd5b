// verdict: unsupported
func.func @f() -> index {
  %c2 = arith.constant 2 : index
  return %c2 : index }
// -----
func.func @f() -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %r = scf.parallel (%i) = (%c0) to (%c2) step (%c1) init (%c0) -> index { scf.reduce(%c0 : index) { ^bb0(%a: index, %b: index): %s = arith.addi %a, %b : index
  %u = arith.addi %s, %i : index
  scf.reduce.return %u : index } }
  return %r : index }
