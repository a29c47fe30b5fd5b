// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%a: tensor<1xi8>, %o: tensor<4xi8>) -> tensor<4xi8> {
  %c0_i8 = arith.constant 0 : i8
  %f = linalg.fill ins(%c0_i8 : i8) outs(%o : tensor<4xi8>) -> tensor<4xi8>
  %p = tensor.pad %a low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %c0_i8 : i8
  } : tensor<1xi8> to tensor<2xi8>
  %r = tensor.insert_slice %p into %f[0] [2] [2] : tensor<2xi8> into tensor<4xi8>
  return %r : tensor<4xi8>
}
func.func @target_kernel(%arg0: tensor<1xi8>, %arg1: tensor<4xi8>) -> tensor<4xi8> {
  %c0_i8 = arith.constant 0 : i8
  %0 = linalg.fill ins(%c0_i8 : i8) outs(%arg1 : tensor<4xi8>) -> tensor<4xi8>
  %inserted_slice = tensor.insert_slice %arg0 into %0[1] [1] [2] : tensor<1xi8> into tensor<4xi8>
  return %inserted_slice : tensor<4xi8>
}
func.func @main() {
  vector.print str "running the source\0A"
  %cst = arith.constant dense<1> : tensor<1xi8>
  %cst_0 = arith.constant dense<0> : tensor<4xi8>
  %0 = call @source_kernel(%cst, %cst_0) : (tensor<1xi8>, tensor<4xi8>) -> tensor<4xi8>
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %cst_1 = arith.constant dense<1> : tensor<1xi8>
  %cst_2 = arith.constant dense<0> : tensor<4xi8>
  %3 = call @target_kernel(%cst_1, %cst_2) : (tensor<1xi8>, tensor<4xi8>) -> tensor<4xi8>
  %c1 = arith.constant 1 : index
  %extracted = tensor.extract %0[%c1] : tensor<4xi8>
  %extracted_3 = tensor.extract %3[%c1] : tensor<4xi8>
  %4 = arith.cmpi ne, %extracted, %extracted_3 : i8
  vector.print str "result 0 at [1]: the source gives "
  vector.print %extracted : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %extracted_3 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: result 0 at [1] differs\0A"
  }
  %c2 = arith.constant 2 : index
  %extracted_4 = tensor.extract %0[%c2] : tensor<4xi8>
  %extracted_5 = tensor.extract %3[%c2] : tensor<4xi8>
  %5 = arith.cmpi ne, %extracted_4, %extracted_5 : i8
  vector.print str "result 0 at [2]: the source gives "
  vector.print %extracted_4 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %extracted_5 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %5 {
    vector.print str "WRONG: result 0 at [2] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
