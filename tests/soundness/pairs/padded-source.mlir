// Padding is idle in the source too.
// verdict: proved
func.func @f(%arg0: tensor<?x?xi32>, %arg1: tensor<?x?xi32>, %arg2: tensor<?x?xi32>) -> tensor<?x?xi32> {
  %c0_i32 = arith.constant 0 : i32
  %c4 = arith.constant 4 : index
  %c1 = arith.constant 1 : index
  %c0 = arith.constant 0 : index
  %dim = tensor.dim %arg0, %c0 : tensor<?x?xi32>
  %dim_0 = tensor.dim %arg0, %c1 : tensor<?x?xi32>
  %dim_1 = tensor.dim %arg1, %c1 : tensor<?x?xi32>
  %0 = scf.for %arg3 = %c0 to %dim step %c4 iter_args(%arg4 = %arg2) -> (tensor<?x?xi32>) {
    %1 = scf.for %arg5 = %c0 to %dim_1 step %c4 iter_args(%arg6 = %arg4) -> (tensor<?x?xi32>) {
      %2 = scf.for %arg7 = %c0 to %dim_0 step %c4 iter_args(%arg8 = %arg6) -> (tensor<?x?xi32>) {
        %3 = affine.min affine_map<(d0)[s0] -> (-d0 + s0, 4)>(%arg3)[%dim]
        %4 = affine.min affine_map<(d0)[s0] -> (-d0 + s0, 4)>(%arg5)[%dim_1]
        %5 = affine.min affine_map<(d0)[s0] -> (-d0 + s0, 4)>(%arg7)[%dim_0]
        %extracted_slice = tensor.extract_slice %arg0[%arg3, %arg7] [%3, %5] [1, 1] : tensor<?x?xi32> to tensor<?x?xi32>
        %extracted_slice_2 = tensor.extract_slice %arg1[%arg7, %arg5] [%5, %4] [1, 1] : tensor<?x?xi32> to tensor<?x?xi32>
        %extracted_slice_3 = tensor.extract_slice %arg8[%arg3, %arg5] [%3, %4] [1, 1] : tensor<?x?xi32> to tensor<?x?xi32>
        %6 = affine.apply affine_map<(d0) -> (-d0 + 4)>(%3)
        %7 = affine.apply affine_map<(d0) -> (-d0 + 4)>(%5)
        %padded = tensor.pad %extracted_slice low[0, 0] high[%6, %7] {
        ^bb0(%arg9: index, %arg10: index):
          tensor.yield %c0_i32 : i32
        } : tensor<?x?xi32> to tensor<4x4xi32>
        %8 = affine.apply affine_map<(d0) -> (-d0 + 4)>(%5)
        %9 = affine.apply affine_map<(d0) -> (-d0 + 4)>(%4)
        %padded_4 = tensor.pad %extracted_slice_2 low[0, 0] high[%8, %9] {
        ^bb0(%arg9: index, %arg10: index):
          tensor.yield %c0_i32 : i32
        } : tensor<?x?xi32> to tensor<4x4xi32>
        %10 = affine.apply affine_map<(d0) -> (-d0 + 4)>(%3)
        %11 = affine.apply affine_map<(d0) -> (-d0 + 4)>(%4)
        %padded_5 = tensor.pad %extracted_slice_3 low[0, 0] high[%10, %11] {
        ^bb0(%arg9: index, %arg10: index):
          tensor.yield %c0_i32 : i32
        } : tensor<?x?xi32> to tensor<4x4xi32>
        %12 = linalg.matmul ins(%padded, %padded_4 : tensor<4x4xi32>, tensor<4x4xi32>) outs(%padded_5 : tensor<4x4xi32>) -> tensor<4x4xi32>
        %extracted_slice_6 = tensor.extract_slice %12[0, 0] [%3, %4] [1, 1] : tensor<4x4xi32> to tensor<?x?xi32>
        %13 = bufferization.materialize_in_destination %extracted_slice_6 in %extracted_slice_3 : (tensor<?x?xi32>, tensor<?x?xi32>) -> tensor<?x?xi32>
        %inserted_slice = tensor.insert_slice %13 into %arg8[%arg3, %arg5] [%3, %4] [1, 1] : tensor<?x?xi32> into tensor<?x?xi32>
        scf.yield %inserted_slice : tensor<?x?xi32>
      }
      scf.yield %2 : tensor<?x?xi32>
    }
    scf.yield %1 : tensor<?x?xi32>
  }
  return %0 : tensor<?x?xi32>
}
// -----
func.func @f(%arg0: tensor<?x?xi32>, %arg1: tensor<?x?xi32>, %arg2: tensor<?x?xi32>) -> tensor<?x?xi32> {
  %c0_i32 = arith.constant 0 : i32
  %c4 = arith.constant 4 : index
  %c1 = arith.constant 1 : index
  %c0 = arith.constant 0 : index
  %dim = tensor.dim %arg0, %c0 : tensor<?x?xi32>
  %dim_0 = tensor.dim %arg0, %c1 : tensor<?x?xi32>
  %dim_1 = tensor.dim %arg1, %c1 : tensor<?x?xi32>
  %0 = scf.for %arg3 = %c0 to %dim step %c4 iter_args(%arg4 = %arg2) -> (tensor<?x?xi32>) {
    %1 = affine.min affine_map<(d0)[s0] -> (-d0 + s0, 4)>(%arg3)[%dim]
    %2 = affine.apply affine_map<(d0) -> (-d0 + 4)>(%1)
    %3 = scf.for %arg5 = %c0 to %dim_1 step %c4 iter_args(%arg6 = %arg4) -> (tensor<?x?xi32>) {
      %4 = affine.min affine_map<(d0)[s0] -> (-d0 + s0, 4)>(%arg5)[%dim_1]
      %5 = affine.apply affine_map<(d0) -> (-d0 + 4)>(%4)
      %6 = scf.for %arg7 = %c0 to %dim_0 step %c4 iter_args(%arg8 = %arg6) -> (tensor<?x?xi32>) {
        %7 = affine.min affine_map<(d0)[s0] -> (-d0 + s0, 4)>(%arg7)[%dim_0]
        %extracted_slice = tensor.extract_slice %arg0[%arg3, %arg7] [%1, %7] [1, 1] : tensor<?x?xi32> to tensor<?x?xi32>
        %extracted_slice_2 = tensor.extract_slice %arg1[%arg7, %arg5] [%7, %4] [1, 1] : tensor<?x?xi32> to tensor<?x?xi32>
        %extracted_slice_3 = tensor.extract_slice %arg8[%arg3, %arg5] [%1, %4] [1, 1] : tensor<?x?xi32> to tensor<?x?xi32>
        %8 = affine.apply affine_map<(d0) -> (-d0 + 4)>(%7)
        %padded = tensor.pad %extracted_slice low[0, 0] high[%2, %8] {
        ^bb0(%arg9: index, %arg10: index):
          tensor.yield %c0_i32 : i32
        } : tensor<?x?xi32> to tensor<4x4xi32>
        %padded_4 = tensor.pad %extracted_slice_2 low[0, 0] high[%8, %5] {
        ^bb0(%arg9: index, %arg10: index):
          tensor.yield %c0_i32 : i32
        } : tensor<?x?xi32> to tensor<4x4xi32>
        %padded_5 = tensor.pad %extracted_slice_3 low[0, 0] high[%2, %5] {
        ^bb0(%arg9: index, %arg10: index):
          tensor.yield %c0_i32 : i32
        } : tensor<?x?xi32> to tensor<4x4xi32>
        %9 = linalg.matmul ins(%padded, %padded_4 : tensor<4x4xi32>, tensor<4x4xi32>) outs(%padded_5 : tensor<4x4xi32>) -> tensor<4x4xi32>
        %extracted_slice_6 = tensor.extract_slice %9[0, 0] [%1, %4] [1, 1] : tensor<4x4xi32> to tensor<?x?xi32>
        %10 = bufferization.materialize_in_destination %extracted_slice_6 in %extracted_slice_3 : (tensor<?x?xi32>, tensor<?x?xi32>) -> tensor<?x?xi32>
        %inserted_slice = tensor.insert_slice %10 into %arg8[%arg3, %arg5] [%1, %4] [1, 1] : tensor<?x?xi32> into tensor<?x?xi32>
        scf.yield %inserted_slice : tensor<?x?xi32>
      }
      scf.yield %6 : tensor<?x?xi32>
    }
    scf.yield %3 : tensor<?x?xi32>
  }
  return %0 : tensor<?x?xi32>
}
