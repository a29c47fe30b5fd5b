// (a - b) * c - a, with a fresh tensor for each step.
!t = tensor<2x2xi32>
func.func @three_operands(%a: !t, %b: !t, %c: !t) -> (!t, !t) {
  %e = bufferization.alloc_tensor() : !t
  %f = bufferization.alloc_tensor() : !t
  %g = bufferization.alloc_tensor() copy(%c) : !t
  %difference = linalg.sub ins(%a, %b : !t, !t) outs(%e : !t) -> !t
  %product = linalg.mul ins(%difference, %c : !t, !t) outs(%f : !t) -> !t
  %result = linalg.sub ins(%product, %a : !t, !t) outs(%g : !t) -> !t
  return %result, %difference : !t, !t
}
