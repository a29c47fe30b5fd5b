// The windows are taken to fit even if the output has no width.
// verdict: proved
func.func @f(%arg0: tensor<?x?x?xi32>, %arg1: tensor<3x?x?xi32>, %arg2: tensor<?x?x?xi32>) -> tensor<?x?x?xi32> {
  %0 = linalg.conv_1d_nwc_wcf ins(%arg0, %arg1 : tensor<?x?x?xi32>, tensor<3x?x?xi32>) outs(%arg2 : tensor<?x?x?xi32>) -> tensor<?x?x?xi32>
  return %0 : tensor<?x?x?xi32>
}
// -----
func.func @f(%arg0: tensor<?x?x?xi32>, %arg1: tensor<3x?x?xi32>, %arg2: tensor<?x?x?xi32>) -> tensor<?x?x?xi32> {
  %c0 = arith.constant 0 : index
  %dim = tensor.dim %arg0, %c0 : tensor<?x?x?xi32>
  %c1 = arith.constant 1 : index
  %dim_0 = tensor.dim %arg0, %c1 : tensor<?x?x?xi32>
  %c2 = arith.constant 2 : index
  %dim_1 = tensor.dim %arg0, %c2 : tensor<?x?x?xi32>
  %c1_2 = arith.constant 1 : index
  %dim_3 = tensor.dim %arg1, %c1_2 : tensor<3x?x?xi32>
  %c2_4 = arith.constant 2 : index
  %dim_5 = tensor.dim %arg1, %c2_4 : tensor<3x?x?xi32>
  %c0_6 = arith.constant 0 : index
  %dim_7 = tensor.dim %arg2, %c0_6 : tensor<?x?x?xi32>
  %c1_8 = arith.constant 1 : index
  %dim_9 = tensor.dim %arg2, %c1_8 : tensor<?x?x?xi32>
  %c2_10 = arith.constant 2 : index
  %dim_11 = tensor.dim %arg2, %c2_10 : tensor<?x?x?xi32>
  %c0_12 = arith.constant 0 : index
  %c2_13 = arith.constant 2 : index
  %0 = scf.for %arg3 = %c0_12 to %dim step %c2_13 iter_args(%arg4 = %arg2) -> (tensor<?x?x?xi32>) {
    %1 = affine.min affine_map<(d0)[s0] -> (-d0 + s0, 2)>(%arg3)[%dim]
    %2 = affine.apply affine_map<(d0) -> (d0 - 1)>(%1)
    %3 = affine.apply affine_map<()[s0] -> (s0 - 1)>()[%dim_9]
    %4 = affine.apply affine_map<()[s0] -> (s0 - 1)>()[%dim_5]
    %5 = affine.apply affine_map<()[s0] -> (s0 - 1)>()[%dim_1]
    %6 = affine.apply affine_map<(d0) -> (d0 - 1)>(%1)
    %7 = affine.apply affine_map<()[s0] -> (s0 + 1)>()[%dim_9]
    %8 = affine.apply affine_map<()[s0] -> (s0 + 2)>()[%dim_9]
    %9 = affine.apply affine_map<()[s0] -> (s0 - 1)>()[%dim_1]
    %10 = affine.apply affine_map<()[s0] -> (s0 - 1)>()[%dim_1]
    %11 = affine.apply affine_map<()[s0] -> (s0 - 1)>()[%dim_5]
    %12 = affine.apply affine_map<(d0) -> (d0 - 1)>(%1)
    %13 = affine.apply affine_map<()[s0] -> (s0 - 1)>()[%dim_9]
    %14 = affine.apply affine_map<()[s0] -> (s0 - 1)>()[%dim_5]
    %extracted_slice = tensor.extract_slice %arg0[%arg3, 0, 0] [%1, %8, %dim_1] [1, 1, 1] : tensor<?x?x?xi32> to tensor<?x?x?xi32>
    %extracted_slice_14 = tensor.extract_slice %arg1[0, 0, 0] [3, %dim_1, %dim_5] [1, 1, 1] : tensor<3x?x?xi32> to tensor<3x?x?xi32>
    %extracted_slice_15 = tensor.extract_slice %arg4[%arg3, 0, 0] [%1, %dim_9, %dim_5] [1, 1, 1] : tensor<?x?x?xi32> to tensor<?x?x?xi32>
    %15 = linalg.conv_1d_nwc_wcf ins(%extracted_slice, %extracted_slice_14 : tensor<?x?x?xi32>, tensor<3x?x?xi32>) outs(%extracted_slice_15 : tensor<?x?x?xi32>) -> tensor<?x?x?xi32>
    %16 = affine.apply affine_map<(d0) -> (d0 - 1)>(%1)
    %17 = affine.apply affine_map<()[s0] -> (s0 - 1)>()[%dim_9]
    %18 = affine.apply affine_map<()[s0] -> (s0 - 1)>()[%dim_5]
    %19 = affine.apply affine_map<()[s0] -> (s0 - 1)>()[%dim_1]
    %20 = affine.apply affine_map<(d0) -> (d0 - 1)>(%1)
    %21 = affine.apply affine_map<()[s0] -> (s0 - 1)>()[%dim_9]
    %22 = affine.apply affine_map<()[s0] -> (s0 - 1)>()[%dim_5]
    %inserted_slice = tensor.insert_slice %15 into %arg4[%arg3, 0, 0] [%1, %dim_9, %dim_5] [1, 1, 1] : tensor<?x?x?xi32> into tensor<?x?x?xi32>
    scf.yield %inserted_slice : tensor<?x?x?xi32>
  }
  return %0 : tensor<?x?x?xi32>
}
