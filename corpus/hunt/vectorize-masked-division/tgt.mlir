module {
  func.func @kernel(%arg0: tensor<1xi8>, %arg1: tensor<1xi8>) -> tensor<1xi8> {
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %0 = ub.poison : i8
    %1 = vector.create_mask %c1 : vector<2xi1>
    %2 = vector.mask %1 { vector.transfer_read %arg0[%c0], %0 {in_bounds = [true]} : tensor<1xi8>, vector<2xi8> } : vector<2xi1> -> vector<2xi8>
    %3 = ub.poison : i8
    %4 = vector.mask %1 { vector.transfer_read %arg1[%c0], %3 {in_bounds = [true]} : tensor<1xi8>, vector<2xi8> } : vector<2xi1> -> vector<2xi8>
    %5 = ub.poison : i8
    %6 = vector.mask %1 { vector.transfer_read %arg0[%c0], %5 {in_bounds = [true]} : tensor<1xi8>, vector<2xi8> } : vector<2xi1> -> vector<2xi8>
    %7 = arith.divsi %2, %4 : vector<2xi8>
    %c0_0 = arith.constant 0 : index
    %8 = vector.mask %1 { vector.transfer_write %7, %arg0[%c0_0] {in_bounds = [true]} : vector<2xi8>, tensor<1xi8> } : vector<2xi1> -> tensor<1xi8>
    return %8 : tensor<1xi8>
  }
}
