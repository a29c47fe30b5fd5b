module {
  func.func @kernel(%arg0: tensor<2xi8>, %arg1: tensor<i8>) -> tensor<i8> {
    %c2 = arith.constant 2 : index
    %c0 = arith.constant 0 : index
    %0 = ub.poison : i8
    %1 = vector.transfer_read %arg0[%c0], %0 : tensor<2xi8>, vector<[2]xi8>
    %2 = ub.poison : i8
    %3 = vector.transfer_read %arg1[], %2 : tensor<i8>, vector<i8>
    %4 = vector.extract %3[] : i8 from vector<i8>
    %5 = vector.multi_reduction <add>, %1, %4 [0] : vector<[2]xi8> to i8
    %c0_0 = arith.constant 0 : index
    %6 = vector.broadcast %5 : i8 to vector<i8>
    %7 = vector.transfer_write %6, %arg1[] : vector<i8>, tensor<i8>
    return %7 : tensor<i8>
  }
}
