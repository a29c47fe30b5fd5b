// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%o: tensor<3xi8>) -> tensor<3xi8> {
  %c1_i8 = arith.constant 1 : i8
  %f = linalg.fill ins(%c1_i8 : i8) outs(%o : tensor<3xi8>) -> tensor<3xi8>
  %r = scf.forall (%i) in (2) shared_outs(%p = %f) -> (tensor<3xi8>) {
    %s = tensor.extract_slice %p[%i] [1] [1] : tensor<3xi8> to tensor<1xi8>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %s into %p[%i] [1] [1] : tensor<1xi8> into tensor<3xi8>
    }
  }
  return %r : tensor<3xi8>
}
func.func @target_kernel(%arg0: tensor<3xi8>) -> tensor<3xi8> {
  %c1_i8 = arith.constant 1 : i8
  %0 = linalg.fill ins(%c1_i8 : i8) outs(%arg0 : tensor<3xi8>) -> tensor<3xi8>
  %1 = scf.forall (%arg1) in (2) shared_outs(%arg2 = %arg0) -> (tensor<3xi8>) {
    %extracted_slice = tensor.extract_slice %arg2[%arg1] [1] [1] : tensor<3xi8> to tensor<1xi8>
    %2 = linalg.fill ins(%c1_i8 : i8) outs(%extracted_slice : tensor<1xi8>) -> tensor<1xi8>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %2 into %arg2[%arg1] [1] [1] : tensor<1xi8> into tensor<3xi8>
    }
  }
  return %1 : tensor<3xi8>
}
func.func @main() {
  vector.print str "running the source\0A"
  %cst = arith.constant dense<[0, 0, 2]> : tensor<3xi8>
  %0 = call @source_kernel(%cst) : (tensor<3xi8>) -> tensor<3xi8>
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %cst_0 = arith.constant dense<[0, 0, 2]> : tensor<3xi8>
  %3 = call @target_kernel(%cst_0) : (tensor<3xi8>) -> tensor<3xi8>
  %c2 = arith.constant 2 : index
  %extracted = tensor.extract %0[%c2] : tensor<3xi8>
  %extracted_1 = tensor.extract %3[%c2] : tensor<3xi8>
  %4 = arith.cmpi ne, %extracted, %extracted_1 : i8
  vector.print str "result 0 at [2]: the source gives "
  vector.print %extracted : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %extracted_1 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: result 0 at [2] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
