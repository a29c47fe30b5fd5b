// Reads two buffers through clones, which may alias them, so neither is written.
!m = memref<5xi32>
func.func @snapshots(%a: !m, %b: !m, %out: !m) -> tensor<5xi32> {
  %same_a = bufferization.clone %a : !m to !m
  %same_b = bufferization.clone %b : !m to !m
  memref.copy %same_b, %out : !m to !m
  %r = bufferization.to_tensor %same_a restrict : !m to tensor<5xi32>
  return %r : tensor<5xi32>
}
