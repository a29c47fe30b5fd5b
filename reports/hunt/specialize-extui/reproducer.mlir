// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%arg0: tensor<1x1xi8>, %arg1: tensor<1x1xi8>, %arg2: tensor<1x1xi16>) -> tensor<1x1xi16> {
  %v1 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d0, d2)>, affine_map<(d0, d1, d2) -> (d2, d1)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg0, %arg1 : tensor<1x1xi8>, tensor<1x1xi8>) outs(%arg2 : tensor<1x1xi16>) {
  ^bb0(%in2: i8, %in3: i8, %out4: i16):
    %v5 = arith.extui %in2 : i8 to i16
    %v6 = arith.extui %in3 : i8 to i16
    %v7 = arith.muli %v5, %v6 : i16
    %v8 = arith.addi %out4, %v7 : i16
    linalg.yield %v8 : i16
  } -> tensor<1x1xi16>
  return %v1 : tensor<1x1xi16>
}
func.func @target_kernel(%arg0: tensor<1x1xi8>, %arg1: tensor<1x1xi8>, %arg2: tensor<1x1xi16>) -> tensor<1x1xi16> {
  %0 = linalg.matmul ins(%arg0, %arg1 : tensor<1x1xi8>, tensor<1x1xi8>) outs(%arg2 : tensor<1x1xi16>) -> tensor<1x1xi16>
  return %0 : tensor<1x1xi16>
}
func.func @main() {
  vector.print str "running the source\0A"
  %cst = arith.constant dense<1> : tensor<1x1xi8>
  %cst_0 = arith.constant dense<-1> : tensor<1x1xi8>
  %cst_1 = arith.constant dense<0> : tensor<1x1xi16>
  %0 = call @source_kernel(%cst, %cst_0, %cst_1) : (tensor<1x1xi8>, tensor<1x1xi8>, tensor<1x1xi16>) -> tensor<1x1xi16>
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %cst_2 = arith.constant dense<1> : tensor<1x1xi8>
  %cst_3 = arith.constant dense<-1> : tensor<1x1xi8>
  %cst_4 = arith.constant dense<0> : tensor<1x1xi16>
  %3 = call @target_kernel(%cst_2, %cst_3, %cst_4) : (tensor<1x1xi8>, tensor<1x1xi8>, tensor<1x1xi16>) -> tensor<1x1xi16>
  %c0 = arith.constant 0 : index
  %extracted = tensor.extract %0[%c0, %c0] : tensor<1x1xi16>
  %extracted_5 = tensor.extract %3[%c0, %c0] : tensor<1x1xi16>
  %4 = arith.cmpi ne, %extracted, %extracted_5 : i16
  vector.print str "result 0 at [0, 0]: the source gives "
  vector.print %extracted : i16 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %extracted_5 : i16 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: result 0 at [0, 0] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
