module {
  func.func @kernel(%arg0: tensor<2xi8>, %arg1: tensor<4xi8>) -> tensor<4xi8> {
    %c0_i8 = arith.constant 0 : i8
    %c0 = arith.constant 0 : index
    %c0_0 = arith.constant 0 : index
    %0 = vector.transfer_read %arg0[%c0_0], %c0_i8 {in_bounds = [true]} : tensor<2xi8>, vector<2xi8>
    %c0_1 = arith.constant 0 : index
    %1 = vector.transfer_write %0, %arg1[%c0_1] {in_bounds = [true]} : vector<2xi8>, tensor<4xi8>
    return %1 : tensor<4xi8>
  }
}
