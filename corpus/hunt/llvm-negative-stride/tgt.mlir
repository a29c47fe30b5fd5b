module {
  func.func @kernel(%arg0: memref<2xi8, strided<[-1], offset: 1>>) -> i8 {
    %0 = builtin.unrealized_conversion_cast %arg0 : memref<2xi8, strided<[-1], offset: 1>> to !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>
    %c1 = arith.constant 1 : index
    %1 = builtin.unrealized_conversion_cast %c1 : index to i64
    %2 = llvm.extractvalue %0[1] : !llvm.struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)> 
    %3 = llvm.mlir.constant(1 : index) : i64
    %4 = llvm.getelementptr %2[%3] : (!llvm.ptr, i64) -> !llvm.ptr, i8
    %5 = llvm.mlir.constant(-1 : index) : i64
    %6 = llvm.mul %1, %5 overflow<nsw, nuw> : i64
    %7 = llvm.getelementptr inbounds|nuw %4[%6] : (!llvm.ptr, i64) -> !llvm.ptr, i8
    %8 = llvm.load %7 : !llvm.ptr -> i8
    return %8 : i8
  }
}
