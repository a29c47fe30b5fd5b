// Two layers that are functions on tensors. One function is there twice.
!t = tensor<2x3xf32>
func.func private @add(%a: !t, %b: !t) -> !t {
  %e = tensor.empty() : !t
  %r = linalg.add ins(%a, %b : !t, !t) outs(%e : !t) -> !t
  return %r : !t
}
func.func private @add_again(%a: !t, %b: !t) -> !t {
  %e = tensor.empty() : !t
  %r = linalg.add ins(%a, %b : !t, !t) outs(%e : !t) -> !t
  return %r : !t
}
func.func private @scale(%a: !t, %b: !t) -> !t {
  %r = linalg.mul ins(%a, %b : !t, !t) outs(%a : !t) -> !t
  return %r : !t
}
func.func @layers(%x: !t, %weight: !t, %bias: !t) -> !t {
  %scaled = call @scale(%x, %weight) : (!t, !t) -> !t
  %shifted = call @add(%scaled, %bias) : (!t, !t) -> !t
  %residual = call @add_again(%shifted, %x) : (!t, !t) -> !t
  return %residual : !t
}
