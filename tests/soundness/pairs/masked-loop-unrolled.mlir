// Only the source's last lane that is on shows that the second buffer is long enough.
// flags: --no-may-alias
// verdict: proved
func.func @f(%arg0: memref<?xf32>, %arg1: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %cst = arith.constant dense<0.000000e+00> : vector<4xf32>
  %dim = memref.dim %arg0, %c0 : memref<?xf32>
  scf.for %arg2 = %c0 to %dim step %c4 {
    %0 = arith.subi %dim, %arg2 : index
    %1 = vector.create_mask %0 : vector<4xi1>
    %2 = vector.maskedload %arg0[%arg2], %1, %cst : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
    %3 = vector.fma %2, %2, %2 : vector<4xf32>
    vector.maskedstore %arg1[%arg2], %1, %3 : memref<?xf32>, vector<4xi1>, vector<4xf32>
  }
  return
}
// -----
func.func @f(%arg0: memref<?xf32>, %arg1: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %cst = arith.constant dense<0.000000e+00> : vector<4xf32>
  %dim = memref.dim %arg0, %c0 : memref<?xf32>
  %0 = arith.subi %dim, %c0 : index
  %c1 = arith.constant 1 : index
  %1 = arith.subi %c4, %c1 : index
  %2 = arith.addi %0, %1 : index
  %3 = arith.divui %2, %c4 : index
  %c4_0 = arith.constant 4 : index
  %4 = arith.remsi %3, %c4_0 : index
  %5 = arith.subi %3, %4 : index
  %6 = arith.muli %5, %c4 : index
  %7 = arith.addi %c0, %6 : index
  %8 = arith.muli %c4, %c4_0 : index
  scf.for %arg2 = %c0 to %7 step %8 {
    %9 = arith.subi %dim, %arg2 : index
    %10 = vector.create_mask %9 : vector<4xi1>
    %11 = vector.maskedload %arg0[%arg2], %10, %cst : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
    %12 = vector.fma %11, %11, %11 : vector<4xf32>
    vector.maskedstore %arg1[%arg2], %10, %12 : memref<?xf32>, vector<4xi1>, vector<4xf32>
    %c1_1 = arith.constant 1 : index
    %13 = arith.muli %c4, %c1_1 : index
    %14 = arith.addi %arg2, %13 : index
    %15 = arith.subi %dim, %14 : index
    %16 = vector.create_mask %15 : vector<4xi1>
    %17 = vector.maskedload %arg0[%14], %16, %cst : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
    %18 = vector.fma %17, %17, %17 : vector<4xf32>
    vector.maskedstore %arg1[%14], %16, %18 : memref<?xf32>, vector<4xi1>, vector<4xf32>
    %c2 = arith.constant 2 : index
    %19 = arith.muli %c4, %c2 : index
    %20 = arith.addi %arg2, %19 : index
    %21 = arith.subi %dim, %20 : index
    %22 = vector.create_mask %21 : vector<4xi1>
    %23 = vector.maskedload %arg0[%20], %22, %cst : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
    %24 = vector.fma %23, %23, %23 : vector<4xf32>
    vector.maskedstore %arg1[%20], %22, %24 : memref<?xf32>, vector<4xi1>, vector<4xf32>
    %c3 = arith.constant 3 : index
    %25 = arith.muli %c4, %c3 : index
    %26 = arith.addi %arg2, %25 : index
    %27 = arith.subi %dim, %26 : index
    %28 = vector.create_mask %27 : vector<4xi1>
    %29 = vector.maskedload %arg0[%26], %28, %cst : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
    %30 = vector.fma %29, %29, %29 : vector<4xf32>
    vector.maskedstore %arg1[%26], %28, %30 : memref<?xf32>, vector<4xi1>, vector<4xf32>
  }
  scf.for %arg2 = %7 to %dim step %c4 {
    %9 = arith.subi %dim, %arg2 : index
    %10 = vector.create_mask %9 : vector<4xi1>
    %11 = vector.maskedload %arg0[%arg2], %10, %cst : memref<?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
    %12 = vector.fma %11, %11, %11 : vector<4xf32>
    vector.maskedstore %arg1[%arg2], %10, %12 : memref<?xf32>, vector<4xi1>, vector<4xf32>
  }
  return
}
