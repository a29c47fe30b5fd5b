// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%arg0: tensor<2xi8>, %arg1: tensor<2xi8>, %arg2: tensor<3xi8>) -> tensor<2xi8> {
  %v1 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%arg0 : tensor<2xi8>) outs(%arg1 : tensor<2xi8>) {
  ^bb0(%in2: i8, %out3: i8):
    %v4 = linalg.index 0 : index
    %v5 = arith.addi %v4, %v4 : index
    %v6 = tensor.extract %arg2[%v5] : tensor<3xi8>
    linalg.yield %v6 : i8
  } -> tensor<2xi8>
  return %v1 : tensor<2xi8>
}
func.func @target_kernel(%arg0: tensor<2xi8>, %arg1: tensor<2xi8>, %arg2: tensor<3xi8>) -> tensor<2xi8> {
  %c0 = arith.constant 0 : index
  %0 = ub.poison : i8
  %1 = vector.transfer_read %arg2[%c0], %0 {in_bounds = [true]} : tensor<3xi8>, vector<2xi8>
  %2 = vector.transfer_write %1, %arg1[%c0] {in_bounds = [true]} : vector<2xi8>, tensor<2xi8>
  return %2 : tensor<2xi8>
}
func.func @main() {
  vector.print str "running the source\0A"
  %cst = arith.constant dense<0> : tensor<2xi8>
  %cst_0 = arith.constant dense<0> : tensor<2xi8>
  %cst_1 = arith.constant dense<[0, 1, 2]> : tensor<3xi8>
  %0 = call @source_kernel(%cst, %cst_0, %cst_1) : (tensor<2xi8>, tensor<2xi8>, tensor<3xi8>) -> tensor<2xi8>
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %cst_2 = arith.constant dense<0> : tensor<2xi8>
  %cst_3 = arith.constant dense<0> : tensor<2xi8>
  %cst_4 = arith.constant dense<[0, 1, 2]> : tensor<3xi8>
  %3 = call @target_kernel(%cst_2, %cst_3, %cst_4) : (tensor<2xi8>, tensor<2xi8>, tensor<3xi8>) -> tensor<2xi8>
  %c1 = arith.constant 1 : index
  %extracted = tensor.extract %0[%c1] : tensor<2xi8>
  %extracted_5 = tensor.extract %3[%c1] : tensor<2xi8>
  %4 = arith.cmpi ne, %extracted, %extracted_5 : i8
  vector.print str "result 0 at [1]: the source gives "
  vector.print %extracted : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %extracted_5 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: result 0 at [1] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
