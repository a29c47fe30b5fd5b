func.func @kernel(%x: tensor<1xi8>) -> tensor<1xi8> {
  %u = builtin.unrealized_conversion_cast %x : tensor<1xi8> to tensor<1xui8>
  %r = tosa.clamp %u {min_val = 0 : ui8, max_val = 250 : ui8} : (tensor<1xui8>) -> tensor<1xui8>
  %s = builtin.unrealized_conversion_cast %r : tensor<1xui8> to tensor<1xi8>
  return %s : tensor<1xi8>
}
