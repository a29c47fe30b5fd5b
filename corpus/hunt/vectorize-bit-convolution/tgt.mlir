module {
  func.func @kernel(%arg0: tensor<2xi1>, %arg1: tensor<2xi1>, %arg2: tensor<1xi1>) -> tensor<1xi1> {
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c0 = arith.constant 0 : index
    %false = arith.constant false
    %0 = vector.transfer_read %arg0[%c0], %false : tensor<2xi1>, vector<2xi1>
    %false_0 = arith.constant false
    %1 = vector.transfer_read %arg1[%c0], %false_0 : tensor<2xi1>, vector<2xi1>
    %false_1 = arith.constant false
    %2 = vector.transfer_read %arg2[%c0], %false_1 : tensor<1xi1>, vector<1xi1>
    %3 = vector.extract_strided_slice %0 {offsets = [0], sizes = [1], strides = [1]} : vector<2xi1> to vector<1xi1>
    %4 = vector.extract_strided_slice %0 {offsets = [1], sizes = [1], strides = [1]} : vector<2xi1> to vector<1xi1>
    %5 = vector.extract %1[0] : i1 from vector<2xi1>
    %6 = vector.extract %1[1] : i1 from vector<2xi1>
    %7 = vector.extract_strided_slice %2 {offsets = [0], sizes = [1], strides = [1]} : vector<1xi1> to vector<1xi1>
    %8 = vector.outerproduct %3, %5, %7 {kind = #vector.kind<add>} : vector<1xi1>, i1
    %9 = vector.outerproduct %4, %6, %8 {kind = #vector.kind<add>} : vector<1xi1>, i1
    %10 = vector.insert_strided_slice %9, %2 {offsets = [0], strides = [1]} : vector<1xi1> into vector<1xi1>
    %11 = vector.transfer_write %10, %arg2[%c0] : vector<1xi1>, tensor<1xi1>
    return %11 : tensor<1xi1>
  }
}
