module {
  func.func @kernel(%arg0: tensor<2xi8>, %arg1: vector<2xi8>, %arg2: vector<2xi8>, %arg3: vector<2xi1>) -> tensor<2xi8> {
    %c0 = arith.constant 0 : index
    %0 = vector.mask %arg3 { vector.transfer_write %arg2, %arg0[%c0] {in_bounds = [true]} : vector<2xi8>, tensor<2xi8> } : vector<2xi1> -> tensor<2xi8>
    return %0 : tensor<2xi8>
  }
}
