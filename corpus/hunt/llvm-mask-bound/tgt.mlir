module {
  func.func @kernel(%arg0: index) -> vector<2xi1> {
    %cst = arith.constant dense<[0, 1]> : vector<2xi32>
    %0 = arith.index_cast %arg0 : index to i32
    %1 = llvm.mlir.poison : vector<2xi32>
    %2 = llvm.mlir.constant(0 : i32) : i32
    %3 = llvm.insertelement %0, %1[%2 : i32] : vector<2xi32>
    %4 = llvm.shufflevector %3, %1 [0, 0] : vector<2xi32> 
    %5 = arith.cmpi sgt, %4, %cst : vector<2xi32>
    return %5 : vector<2xi1>
  }
}
