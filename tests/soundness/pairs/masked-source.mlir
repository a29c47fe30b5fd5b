// Masks that only the poison of a step mentions are no coordinates.
// verdict: proved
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
  %c2 = arith.constant 2 : index
  %0 = scf.for %arg3 = %c0_9 to %dim step %c4 iter_args(%arg4 = %arg2) -> (tensor<?x?xi32>) {
    %1 = scf.for %arg5 = %c0_10 to %dim_4 step %c4_12 iter_args(%arg6 = %arg4) -> (tensor<?x?xi32>) {
      %2 = scf.for %arg7 = %c0_11 to %dim_0 step %c2 iter_args(%arg8 = %arg6) -> (tensor<?x?xi32>) {
        %3 = affine.min affine_map<(d0)[s0] -> (-d0 + s0, 4)>(%arg3)[%dim]
        %4 = affine.min affine_map<(d0)[s0] -> (-d0 + s0, 4)>(%arg5)[%dim_4]
        %5 = affine.min affine_map<(d0)[s0] -> (-d0 + s0, 2)>(%arg7)[%dim_0]
        %6 = affine.apply affine_map<(d0) -> (d0 - 1)>(%3)
        %7 = affine.apply affine_map<(d0) -> (d0 - 1)>(%4)
        %8 = affine.apply affine_map<(d0) -> (d0 - 1)>(%5)
        %9 = affine.apply affine_map<(d0) -> (d0 - 1)>(%3)
        %10 = affine.apply affine_map<(d0) -> (d0 - 1)>(%5)
        %11 = affine.apply affine_map<(d0) -> (d0 - 1)>(%5)
        %12 = affine.apply affine_map<(d0) -> (d0 - 1)>(%4)
        %13 = affine.apply affine_map<(d0) -> (d0 - 1)>(%3)
        %14 = affine.apply affine_map<(d0) -> (d0 - 1)>(%4)
        %extracted_slice = tensor.extract_slice %arg0[%arg3, %arg7] [%3, %5] [1, 1] : tensor<?x?xi32> to tensor<?x?xi32>
        %extracted_slice_13 = tensor.extract_slice %arg1[%arg7, %arg5] [%5, %4] [1, 1] : tensor<?x?xi32> to tensor<?x?xi32>
        %extracted_slice_14 = tensor.extract_slice %arg8[%arg3, %arg5] [%3, %4] [1, 1] : tensor<?x?xi32> to tensor<?x?xi32>
        %c0_15 = arith.constant 0 : index
        %dim_16 = tensor.dim %extracted_slice, %c0_15 : tensor<?x?xi32>
        %c1_17 = arith.constant 1 : index
        %dim_18 = tensor.dim %extracted_slice_13, %c1_17 : tensor<?x?xi32>
        %c1_19 = arith.constant 1 : index
        %dim_20 = tensor.dim %extracted_slice, %c1_19 : tensor<?x?xi32>
        %c0_21 = arith.constant 0 : index
        %15 = ub.poison : i32
        %16 = vector.create_mask %dim_16, %dim_20 : vector<4x2xi1>
        %17 = vector.mask %16 { vector.transfer_read %extracted_slice[%c0_21, %c0_21], %15 {in_bounds = [true, true, true], permutation_map = affine_map<(d0, d1) -> (d0, 0, d1)>} : tensor<?x?xi32>, vector<4x4x2xi32> } : vector<4x2xi1> -> vector<4x4x2xi32>
        %18 = ub.poison : i32
        %19 = vector.create_mask %dim_20, %dim_18 : vector<2x4xi1>
        %20 = vector.mask %19 { vector.transfer_read %extracted_slice_13[%c0_21, %c0_21], %18 {in_bounds = [true, true, true], permutation_map = affine_map<(d0, d1) -> (0, d1, d0)>} : tensor<?x?xi32>, vector<4x4x2xi32> } : vector<2x4xi1> -> vector<4x4x2xi32>
        %21 = ub.poison : i32
        %22 = vector.create_mask %dim_16, %dim_18 : vector<4x4xi1>
        %23 = vector.mask %22 { vector.transfer_read %extracted_slice_14[%c0_21, %c0_21], %21 {in_bounds = [true, true]} : tensor<?x?xi32>, vector<4x4xi32> } : vector<4x4xi1> -> vector<4x4xi32>
        %24 = arith.muli %17, %20 : vector<4x4x2xi32>
        %25 = vector.create_mask %dim_16, %dim_18, %dim_20 : vector<4x4x2xi1>
        %26 = vector.mask %25 { vector.multi_reduction <add>, %24, %23 [2] : vector<4x4x2xi32> to vector<4x4xi32> } : vector<4x4x2xi1> -> vector<4x4xi32>
        %c0_22 = arith.constant 0 : index
        %27 = vector.mask %22 { vector.transfer_write %26, %extracted_slice_14[%c0_22, %c0_22] {in_bounds = [true, true]} : vector<4x4xi32>, tensor<?x?xi32> } : vector<4x4xi1> -> tensor<?x?xi32>
        %28 = affine.apply affine_map<(d0) -> (d0 - 1)>(%3)
        %29 = affine.apply affine_map<(d0) -> (d0 - 1)>(%4)
        %30 = affine.apply affine_map<(d0) -> (d0 - 1)>(%5)
        %31 = affine.apply affine_map<(d0) -> (d0 - 1)>(%3)
        %32 = affine.apply affine_map<(d0) -> (d0 - 1)>(%4)
        %inserted_slice = tensor.insert_slice %27 into %arg8[%arg3, %arg5] [%3, %4] [1, 1] : tensor<?x?xi32> into tensor<?x?xi32>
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
  %0 = ub.poison : i32
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %c1 = arith.constant 1 : index
  %c0 = arith.constant 0 : index
  %dim = tensor.dim %arg0, %c0 : tensor<?x?xi32>
  %dim_0 = tensor.dim %arg0, %c1 : tensor<?x?xi32>
  %dim_1 = tensor.dim %arg1, %c1 : tensor<?x?xi32>
  %1 = scf.for %arg3 = %c0 to %dim step %c4 iter_args(%arg4 = %arg2) -> (tensor<?x?xi32>) {
    %2 = scf.for %arg5 = %c0 to %dim_1 step %c4 iter_args(%arg6 = %arg4) -> (tensor<?x?xi32>) {
      %3 = scf.for %arg7 = %c0 to %dim_0 step %c2 iter_args(%arg8 = %arg6) -> (tensor<?x?xi32>) {
        %4 = affine.min affine_map<(d0)[s0] -> (-d0 + s0, 4)>(%arg3)[%dim]
        %5 = affine.min affine_map<(d0)[s0] -> (-d0 + s0, 4)>(%arg5)[%dim_1]
        %6 = affine.min affine_map<(d0)[s0] -> (-d0 + s0, 2)>(%arg7)[%dim_0]
        %extracted_slice = tensor.extract_slice %arg0[%arg3, %arg7] [%4, %6] [1, 1] : tensor<?x?xi32> to tensor<?x?xi32>
        %extracted_slice_2 = tensor.extract_slice %arg1[%arg7, %arg5] [%6, %5] [1, 1] : tensor<?x?xi32> to tensor<?x?xi32>
        %extracted_slice_3 = tensor.extract_slice %arg8[%arg3, %arg5] [%4, %5] [1, 1] : tensor<?x?xi32> to tensor<?x?xi32>
        %7 = vector.create_mask %4, %6 : vector<4x2xi1>
        %8 = vector.mask %7 { vector.transfer_read %extracted_slice[%c0, %c0], %0 {in_bounds = [true, true, true], permutation_map = affine_map<(d0, d1) -> (d0, 0, d1)>} : tensor<?x?xi32>, vector<4x4x2xi32> } : vector<4x2xi1> -> vector<4x4x2xi32>
        %9 = vector.create_mask %6, %5 : vector<2x4xi1>
        %10 = vector.mask %9 { vector.transfer_read %extracted_slice_2[%c0, %c0], %0 {in_bounds = [true, true, true], permutation_map = affine_map<(d0, d1) -> (0, d1, d0)>} : tensor<?x?xi32>, vector<4x4x2xi32> } : vector<2x4xi1> -> vector<4x4x2xi32>
        %11 = vector.create_mask %4, %5 : vector<4x4xi1>
        %12 = vector.mask %11 { vector.transfer_read %extracted_slice_3[%c0, %c0], %0 {in_bounds = [true, true]} : tensor<?x?xi32>, vector<4x4xi32> } : vector<4x4xi1> -> vector<4x4xi32>
        %13 = arith.muli %8, %10 : vector<4x4x2xi32>
        %14 = vector.create_mask %4, %5, %6 : vector<4x4x2xi1>
        %15 = vector.mask %14 { vector.multi_reduction <add>, %13, %12 [2] : vector<4x4x2xi32> to vector<4x4xi32> } : vector<4x4x2xi1> -> vector<4x4xi32>
        %16 = vector.mask %11 { vector.transfer_write %15, %extracted_slice_3[%c0, %c0] {in_bounds = [true, true]} : vector<4x4xi32>, tensor<?x?xi32> } : vector<4x4xi1> -> tensor<?x?xi32>
        %inserted_slice = tensor.insert_slice %16 into %arg8[%arg3, %arg5] [%4, %5] [1, 1] : tensor<?x?xi32> into tensor<?x?xi32>
        scf.yield %inserted_slice : tensor<?x?xi32>
      }
      scf.yield %3 : tensor<?x?xi32>
    }
    scf.yield %2 : tensor<?x?xi32>
  }
  return %1 : tensor<?x?xi32>
}
