// Computes on tensors, and leaves the results in the caller's buffers.
!t = tensor<2x3xf32>
!m = memref<2x3xf32>
func.func @materialize(%a: !t, %b: !t, %sums: !m, %differences: !m) {
  %e = bufferization.alloc_tensor() : !t
  %f = bufferization.alloc_tensor() : !t
  %sum = linalg.add ins(%a, %b : !t, !t) outs(%e : !t) -> !t
  %difference = linalg.sub ins(%a, %b : !t, !t) outs(%f : !t) -> !t
  bufferization.materialize_in_destination %sum in writable %sums : (!t, !m) -> ()
  bufferization.materialize_in_destination %difference in writable %differences : (!t, !m) -> ()
  return
}
