// verdict: unsupported
func.func @f(%n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.parallel (%i) = (%c0) to (%n) step (%c1) init (%c0) -> index { scf.reduce(%c0 : index) { ^bb0(%a: index, %b: index): %s = arith.addi %a, %b : index
  %u = arith.addi %s, %c0 : index
  scf.reduce.return %u : index } }
  return %r : index }
// -----
func.func @f(%n: index) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.parallel (%i) = (%c0) to (%n) step (%c1) init (%c0) -> index { scf.reduce(%c0 : index) { ^bb0(%a: index, %b: index): %s = arith.addi %a, %b : index
  %u = arith.addi %s, %i : index
  scf.reduce.return %u : index } }
  return %r : index }
