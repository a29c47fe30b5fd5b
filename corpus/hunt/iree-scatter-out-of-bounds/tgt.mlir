module {
  func.func @kernel(%arg0: tensor<3xi8>, %arg1: tensor<1xi32>, %arg2: tensor<2xi8>) -> tensor<3xi8> {
    %c1 = arith.constant 1 : index
    %c0 = arith.constant 0 : index
    %collapsed = tensor.collapse_shape %arg1 [] : tensor<1xi32> into tensor<i32>
    %extracted = tensor.extract %collapsed[] : tensor<i32>
    %0 = arith.index_cast %extracted : i32 to index
    %1 = arith.maxsi %0, %c0 : index
    %2 = arith.minsi %1, %c1 : index
    %inserted_slice = tensor.insert_slice %arg2 into %arg0[%2] [2] [1] : tensor<2xi8> into tensor<3xi8>
    return %inserted_slice : tensor<3xi8>
  }
}
