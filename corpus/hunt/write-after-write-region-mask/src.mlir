func.func @kernel(%t: tensor<2xi8>, %v: vector<2xi8>, %u: vector<2xi8>, %m: vector<2xi1>) -> tensor<2xi8> {
  %c0 = arith.constant 0 : index
  %w = vector.transfer_write %v, %t[%c0] {in_bounds = [true]} : vector<2xi8>, tensor<2xi8>
  %r = vector.mask %m { vector.transfer_write %u, %w[%c0] {in_bounds = [true]} : vector<2xi8>, tensor<2xi8> } : vector<2xi1> -> tensor<2xi8>
  return %r : tensor<2xi8>
}
