// The failed proof names no element, and any one shows the fault.
// verdict: counterexample
func.func @f(%arg0: tensor<128x256xf32>, %arg1: tensor<256x64xf32>, %arg2: tensor<128x64xf32>, %arg3: f32) -> tensor<128x64xf32> {
  %0 = linalg.fill ins(%arg3 : f32) outs(%arg2 : tensor<128x64xf32>) -> tensor<128x64xf32>
  %1 = linalg.matmul ins(%arg0, %arg1 : tensor<128x256xf32>, tensor<256x64xf32>) outs(%0 : tensor<128x64xf32>) -> tensor<128x64xf32>
  return %1 : tensor<128x64xf32>
}
// -----
func.func @f(%arg0: tensor<128x256xf32>, %arg1: tensor<256x64xf32>, %arg2: tensor<128x64xf32>, %arg3: f32) -> tensor<128x64xf32> {
  %c0 = arith.constant 0 : index
  %c0_0 = arith.constant 0 : index
  %c0_1 = arith.constant 0 : index
  %c128 = arith.constant 128 : index
  %c64 = arith.constant 64 : index
  %c256 = arith.constant 256 : index
  %c4 = arith.constant 4 : index
  %c4_2 = arith.constant 4 : index
  %c4_3 = arith.constant 4 : index
  %0 = scf.for %arg4 = %c0 to %c128 step %c4 iter_args(%arg5 = %arg2) -> (tensor<128x64xf32>) {
    %1 = scf.for %arg6 = %c0_0 to %c64 step %c4_2 iter_args(%arg7 = %arg5) -> (tensor<128x64xf32>) {
      %2 = scf.for %arg8 = %c0_1 to %c256 step %c4_3 iter_args(%arg9 = %arg7) -> (tensor<128x64xf32>) {
        %extracted_slice = tensor.extract_slice %arg0[%arg4, %arg8] [4, 4] [1, 1] : tensor<128x256xf32> to tensor<4x4xf32>
        %extracted_slice_4 = tensor.extract_slice %arg1[%arg8, %arg6] [4, 4] [1, 1] : tensor<256x64xf32> to tensor<4x4xf32>
        %extracted_slice_5 = tensor.extract_slice %arg9[%arg4, %arg6] [4, 4] [1, 1] : tensor<128x64xf32> to tensor<4x4xf32>
        %3 = linalg.fill ins(%arg3 : f32) outs(%extracted_slice_5 : tensor<4x4xf32>) -> tensor<4x4xf32>
        %extracted_slice_6 = tensor.extract_slice %arg9[%arg4, %arg6] [4, 4] [1, 1] : tensor<128x64xf32> to tensor<4x4xf32>
        %4 = linalg.matmul ins(%extracted_slice, %extracted_slice_4 : tensor<4x4xf32>, tensor<4x4xf32>) outs(%3 : tensor<4x4xf32>) -> tensor<4x4xf32>
        %inserted_slice = tensor.insert_slice %4 into %arg9[%arg4, %arg6] [4, 4] [1, 1] : tensor<4x4xf32> into tensor<128x64xf32>
        scf.yield %inserted_slice : tensor<128x64xf32>
      }
      scf.yield %2 : tensor<128x64xf32>
    }
    scf.yield %1 : tensor<128x64xf32>
  }
  return %0 : tensor<128x64xf32>
}
