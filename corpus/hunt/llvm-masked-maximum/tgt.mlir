module {
  func.func @kernel(%arg0: vector<2xf32>) -> f32 {
    %cst = arith.constant dense<[true, false]> : vector<2xi1>
    %0 = llvm.mlir.constant(dense<-1.401300e-45> : vector<2xf32>) : vector<2xf32>
    %1 = llvm.select %cst, %arg0, %0 : vector<2xi1>, vector<2xf32>
    %2 = llvm.intr.vector.reduce.fmaximum(%1) : (vector<2xf32>) -> f32
    return %2 : f32
  }
}
