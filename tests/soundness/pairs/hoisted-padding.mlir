// A tile's number times its size is its start.
// verdict: proved
func.func @f(%arg0: tensor<?x?xi32>, %arg1: tensor<?x?xi32>, %arg2: tensor<?x?xi32>) -> tensor<?x?xi32> {
  %0 = linalg.matmul ins(%arg0, %arg1 : tensor<?x?xi32>, tensor<?x?xi32>) outs(%arg2 : tensor<?x?xi32>) -> tensor<?x?xi32>
  return %0 : tensor<?x?xi32>
}
// -----
func.func @f(%arg0: tensor<?x?xi32>, %arg1: tensor<?x?xi32>, %arg2: tensor<?x?xi32>) -> tensor<?x?xi32> {
  %c0 = arith.constant 0 : index
  %dim = tensor.dim %arg0, %c0 : tensor<?x?xi32>
  %c1 = arith.constant 1 : index
  %dim_0 = tensor.dim %arg0, %c1 : tensor<?x?xi32>
  %c0_1 = arith.constant 0 : index
  %dim_2 = tensor.dim %arg1, %c0_1 : tensor<?x?xi32>
  %c1_3 = arith.constant 1 : index
  %dim_4 = tensor.dim %arg1, %c1_3 : tensor<?x?xi32>
  %c0_5 = arith.constant 0 : index
  %dim_6 = tensor.dim %arg2, %c0_5 : tensor<?x?xi32>
  %c1_7 = arith.constant 1 : index
  %dim_8 = tensor.dim %arg2, %c1_7 : tensor<?x?xi32>
  %c0_9 = arith.constant 0 : index
  %c0_10 = arith.constant 0 : index
  %c0_11 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c4_12 = arith.constant 4 : index
  %c4_13 = arith.constant 4 : index
  %0 = scf.for %arg3 = %c0_9 to %dim step %c4 iter_args(%arg4 = %arg2) -> (tensor<?x?xi32>) {
    %c1_14 = arith.constant 1 : index
    %dim_15 = tensor.dim %arg0, %c1_14 : tensor<?x?xi32>
    %1 = affine.apply affine_map<(d0, d1)[s0] -> ((d1 - d0) ceildiv s0)>(%c0_11, %dim_15)[%c4_13]
    %2 = tensor.empty(%1) : tensor<?x4x4xi32>
    %c0_i32 = arith.constant 0 : i32
    %3 = scf.for %arg5 = %c0_11 to %dim_0 step %c4_13 iter_args(%arg6 = %2) -> (tensor<?x4x4xi32>) {
      %5 = affine.apply affine_map<(d0, d1)[s0] -> ((d0 - d1) ceildiv s0)>(%arg5, %c0_11)[%c4_13]
      %6 = affine.min affine_map<(d0)[s0] -> (-d0 + s0, 4)>(%arg3)[%dim]
      %7 = affine.min affine_map<(d0)[s0] -> (-d0 + s0, 4)>(%arg5)[%dim_0]
      %extracted_slice = tensor.extract_slice %arg0[%arg3, %arg5] [%6, %7] [1, 1] : tensor<?x?xi32> to tensor<?x?xi32>
      %8 = affine.apply affine_map<(d0) -> (-d0 + 4)>(%6)
      %9 = affine.apply affine_map<(d0) -> (-d0 + 4)>(%7)
      %padded = tensor.pad %extracted_slice nofold low[0, 0] high[%8, %9] {
      ^bb0(%arg7: index, %arg8: index):
        tensor.yield %c0_i32 : i32
      } : tensor<?x?xi32> to tensor<4x4xi32>
      %inserted_slice = tensor.insert_slice %padded into %arg6[%5, 0, 0] [1, 4, 4] [1, 1, 1] : tensor<4x4xi32> into tensor<?x4x4xi32>
      scf.yield %inserted_slice : tensor<?x4x4xi32>
    }
    %4 = scf.for %arg5 = %c0_10 to %dim_4 step %c4_12 iter_args(%arg6 = %arg4) -> (tensor<?x?xi32>) {
      %5 = scf.for %arg7 = %c0_11 to %dim_0 step %c4_13 iter_args(%arg8 = %arg6) -> (tensor<?x?xi32>) {
        %6 = affine.min affine_map<(d0)[s0] -> (-d0 + s0, 4)>(%arg3)[%dim]
        %7 = affine.min affine_map<(d0)[s0] -> (-d0 + s0, 4)>(%arg5)[%dim_4]
        %8 = affine.min affine_map<(d0)[s0] -> (-d0 + s0, 4)>(%arg7)[%dim_0]
        %9 = affine.apply affine_map<(d0) -> (d0 - 1)>(%6)
        %10 = affine.apply affine_map<(d0) -> (d0 - 1)>(%7)
        %11 = affine.apply affine_map<(d0) -> (d0 - 1)>(%8)
        %12 = affine.apply affine_map<(d0) -> (d0 - 1)>(%6)
        %13 = affine.apply affine_map<(d0) -> (d0 - 1)>(%8)
        %14 = affine.apply affine_map<(d0) -> (d0 - 1)>(%8)
        %15 = affine.apply affine_map<(d0) -> (d0 - 1)>(%7)
        %16 = affine.apply affine_map<(d0) -> (d0 - 1)>(%6)
        %17 = affine.apply affine_map<(d0) -> (d0 - 1)>(%7)
        %extracted_slice = tensor.extract_slice %arg0[%arg3, %arg7] [%6, %8] [1, 1] : tensor<?x?xi32> to tensor<?x?xi32>
        %extracted_slice_16 = tensor.extract_slice %arg1[%arg7, %arg5] [%8, %7] [1, 1] : tensor<?x?xi32> to tensor<?x?xi32>
        %extracted_slice_17 = tensor.extract_slice %arg8[%arg3, %arg5] [%6, %7] [1, 1] : tensor<?x?xi32> to tensor<?x?xi32>
        %c0_i32_18 = arith.constant 0 : i32
        %c0_19 = arith.constant 0 : index
        %18 = affine.apply affine_map<(d0) -> (-d0 + 4)>(%6)
        %c1_20 = arith.constant 1 : index
        %19 = affine.apply affine_map<(d0) -> (-d0 + 4)>(%8)
        %20 = affine.apply affine_map<(d0, d1)[s0] -> ((d0 - d1) ceildiv s0)>(%arg7, %c0_11)[%c4_13]
        %extracted_slice_21 = tensor.extract_slice %3[%20, 0, 0] [1, 4, 4] [1, 1, 1] : tensor<?x4x4xi32> to tensor<4x4xi32>
        %c0_i32_22 = arith.constant 0 : i32
        %c0_23 = arith.constant 0 : index
        %21 = affine.apply affine_map<(d0) -> (-d0 + 4)>(%8)
        %c1_24 = arith.constant 1 : index
        %22 = affine.apply affine_map<(d0) -> (-d0 + 4)>(%7)
        %padded = tensor.pad %extracted_slice_16 nofold low[0, 0] high[%21, %22] {
        ^bb0(%arg9: index, %arg10: index):
          tensor.yield %c0_i32_22 : i32
        } : tensor<?x?xi32> to tensor<4x4xi32>
        %c0_i32_25 = arith.constant 0 : i32
        %c0_26 = arith.constant 0 : index
        %23 = affine.apply affine_map<(d0) -> (-d0 + 4)>(%6)
        %c1_27 = arith.constant 1 : index
        %24 = affine.apply affine_map<(d0) -> (-d0 + 4)>(%7)
        %padded_28 = tensor.pad %extracted_slice_17 low[0, 0] high[%23, %24] {
        ^bb0(%arg9: index, %arg10: index):
          tensor.yield %c0_i32_25 : i32
        } : tensor<?x?xi32> to tensor<4x4xi32>
        %c0_29 = arith.constant 0 : index
        %c1_30 = arith.constant 1 : index
        %c0_31 = arith.constant 0 : index
        %c1_32 = arith.constant 1 : index
        %c0_33 = arith.constant 0 : index
        %c1_34 = arith.constant 1 : index
        %25 = linalg.matmul ins(%extracted_slice_21, %padded : tensor<4x4xi32>, tensor<4x4xi32>) outs(%padded_28 : tensor<4x4xi32>) -> tensor<4x4xi32>
        %extracted_slice_35 = tensor.extract_slice %25[0, 0] [%6, %7] [1, 1] : tensor<4x4xi32> to tensor<?x?xi32>
        %26 = bufferization.materialize_in_destination %extracted_slice_35 in %extracted_slice_17 : (tensor<?x?xi32>, tensor<?x?xi32>) -> tensor<?x?xi32>
        %27 = affine.apply affine_map<(d0) -> (d0 - 1)>(%6)
        %28 = affine.apply affine_map<(d0) -> (d0 - 1)>(%7)
        %29 = affine.apply affine_map<(d0) -> (d0 - 1)>(%8)
        %30 = affine.apply affine_map<(d0) -> (d0 - 1)>(%6)
        %31 = affine.apply affine_map<(d0) -> (d0 - 1)>(%7)
        %inserted_slice = tensor.insert_slice %26 into %arg8[%arg3, %arg5] [%6, %7] [1, 1] : tensor<?x?xi32> into tensor<?x?xi32>
        scf.yield %inserted_slice : tensor<?x?xi32>
      }
      scf.yield %5 : tensor<?x?xi32>
    }
    scf.yield %4 : tensor<?x?xi32>
  }
  return %0 : tensor<?x?xi32>
}
