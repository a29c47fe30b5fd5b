module {
  func.func @kernel(%arg0: memref<i8>) {
    %c1_i8 = arith.constant 1 : i8
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %0 = arith.subi %c2, %c0 : index
    %c1 = arith.constant 1 : index
    %c1_0 = arith.constant 1 : index
    gpu.launch blocks(%arg1, %arg2, %arg3) in (%arg7 = %0, %arg8 = %c1_0, %arg9 = %c1_0) threads(%arg4, %arg5, %arg6) in (%arg10 = %c1_0, %arg11 = %c1_0, %arg12 = %c1_0) {
      %1 = arith.addi %c0, %arg1 : index
      %2 = memref.load %arg0[] : memref<i8>
      %3 = arith.addi %2, %c1_i8 : i8
      memref.store %3, %arg0[] : memref<i8>
      gpu.terminator
    }
    return
  }
}
