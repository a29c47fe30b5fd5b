// Exchanges two buffers through clones, and returns what one of them held.
!m = memref<5xi32>
func.func @snapshots(%a: !m, %b: !m) -> tensor<5xi32> {
  %old_a = bufferization.clone %a : !m to !m
  %old_b = bufferization.clone %b : !m to !m
  memref.copy %old_a, %b : !m to !m
  memref.copy %old_b, %a : !m to !m
  %r = bufferization.to_tensor %old_a restrict : !m to tensor<5xi32>
  return %r : tensor<5xi32>
}
