// Only the test of each step reads the tensor.
// verdict: proved
func.func @f(%arg0: tensor<?x?xf32>, %arg1: f32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c0_i32 = arith.constant 0 : i32
  %c1_i32 = arith.constant 1 : i32
  %dim = tensor.dim %arg0, %c0 : tensor<?x?xf32>
  %dim_0 = tensor.dim %arg0, %c1 : tensor<?x?xf32>
  %0 = scf.for %arg2 = %c0 to %dim step %c1 iter_args(%arg3 = %c0_i32) -> (i32) {
    %1 = scf.for %arg4 = %c0 to %dim_0 step %c1 iter_args(%arg5 = %arg3) -> (i32) {
      %extracted = tensor.extract %arg0[%arg2, %arg4] : tensor<?x?xf32>
      %2 = arith.cmpf ogt, %extracted, %arg1 : f32
      %3 = scf.if %2 -> (i32) {
        %4 = arith.addi %arg5, %c1_i32 : i32
        scf.yield %4 : i32
      } else {
        scf.yield %arg5 : i32
      }
      scf.yield %3 : i32
    }
    scf.yield %1 : i32
  }
  return %0 : i32
}
// -----
func.func @f(%arg0: tensor<?x?xf32>, %arg1: f32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c0_i32 = arith.constant 0 : i32
  %c1_i32 = arith.constant 1 : i32
  %dim = tensor.dim %arg0, %c0 : tensor<?x?xf32>
  %dim_0 = tensor.dim %arg0, %c1 : tensor<?x?xf32>
  %0 = arith.subi %dim, %c0 : index
  %c1_1 = arith.constant 1 : index
  %1 = arith.subi %c1, %c1_1 : index
  %2 = arith.addi %0, %1 : index
  %3 = arith.divui %2, %c1 : index
  %c3 = arith.constant 3 : index
  %4 = arith.remsi %3, %c3 : index
  %5 = arith.subi %3, %4 : index
  %6 = arith.muli %5, %c1 : index
  %7 = arith.addi %c0, %6 : index
  %8 = arith.muli %c1, %c3 : index
  %9 = scf.for %arg2 = %c0 to %7 step %8 iter_args(%arg3 = %c0_i32) -> (i32) {
    %11 = scf.for %arg4 = %c0 to %dim_0 step %c1 iter_args(%arg5 = %arg3) -> (i32) {
      %extracted = tensor.extract %arg0[%arg2, %arg4] : tensor<?x?xf32>
      %18 = arith.cmpf ogt, %extracted, %arg1 : f32
      %19 = scf.if %18 -> (i32) {
        %20 = arith.addi %arg5, %c1_i32 : i32
        scf.yield %20 : i32
      } else {
        scf.yield %arg5 : i32
      }
      scf.yield %19 : i32
    }
    %c1_2 = arith.constant 1 : index
    %12 = arith.muli %c1, %c1_2 : index
    %13 = arith.addi %arg2, %12 : index
    %14 = scf.for %arg4 = %c0 to %dim_0 step %c1 iter_args(%arg5 = %11) -> (i32) {
      %extracted = tensor.extract %arg0[%13, %arg4] : tensor<?x?xf32>
      %18 = arith.cmpf ogt, %extracted, %arg1 : f32
      %19 = scf.if %18 -> (i32) {
        %20 = arith.addi %arg5, %c1_i32 : i32
        scf.yield %20 : i32
      } else {
        scf.yield %arg5 : i32
      }
      scf.yield %19 : i32
    }
    %c2 = arith.constant 2 : index
    %15 = arith.muli %c1, %c2 : index
    %16 = arith.addi %arg2, %15 : index
    %17 = scf.for %arg4 = %c0 to %dim_0 step %c1 iter_args(%arg5 = %14) -> (i32) {
      %extracted = tensor.extract %arg0[%16, %arg4] : tensor<?x?xf32>
      %18 = arith.cmpf ogt, %extracted, %arg1 : f32
      %19 = scf.if %18 -> (i32) {
        %20 = arith.addi %arg5, %c1_i32 : i32
        scf.yield %20 : i32
      } else {
        scf.yield %arg5 : i32
      }
      scf.yield %19 : i32
    }
    scf.yield %17 : i32
  }
  %10 = scf.for %arg2 = %7 to %dim step %c1 iter_args(%arg3 = %9) -> (i32) {
    %11 = scf.for %arg4 = %c0 to %dim_0 step %c1 iter_args(%arg5 = %arg3) -> (i32) {
      %extracted = tensor.extract %arg0[%arg2, %arg4] : tensor<?x?xf32>
      %12 = arith.cmpf ogt, %extracted, %arg1 : f32
      %13 = scf.if %12 -> (i32) {
        %14 = arith.addi %arg5, %c1_i32 : i32
        scf.yield %14 : i32
      } else {
        scf.yield %arg5 : i32
      }
      scf.yield %13 : i32
    }
    scf.yield %11 : i32
  }
  return %10 : i32
}
