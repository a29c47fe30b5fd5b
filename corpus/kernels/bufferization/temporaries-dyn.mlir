// (a - b) * a, through a temporary of dynamic size.
!t = tensor<?xi32>
func.func @temporaries_dyn(%a: !t, %b: !t, %out: !t) -> (!t, !t) {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %a, %c0 : !t
  %e = bufferization.alloc_tensor(%n) : !t
  %difference = linalg.sub ins(%a, %b : !t, !t) outs(%e : !t) -> !t
  %product = linalg.mul ins(%difference, %a : !t, !t) outs(%out : !t) -> !t
  %r = bufferization.materialize_in_destination %product in %out : (!t, !t) -> !t
  return %r, %difference : !t, !t
}
