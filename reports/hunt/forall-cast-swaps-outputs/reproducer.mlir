// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%a: tensor<1xi8>, %b: tensor<1xi8>, %o: tensor<2xi8>) -> (tensor<?xi8>, tensor<?xi8>) {
  %d = tensor.cast %o : tensor<2xi8> to tensor<?xi8>
  %r:2 = scf.forall (%i) in (2) shared_outs(%p = %d, %q = %d) -> (tensor<?xi8>, tensor<?xi8>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %a into %q[%i] [1] [1] : tensor<1xi8> into tensor<?xi8>
      tensor.parallel_insert_slice %b into %p[%i] [1] [1] : tensor<1xi8> into tensor<?xi8>
    }
  }
  return %r#0, %r#1 : tensor<?xi8>, tensor<?xi8>
}
func.func @target_kernel(%arg0: tensor<1xi8>, %arg1: tensor<1xi8>, %arg2: tensor<2xi8>) -> (tensor<?xi8>, tensor<?xi8>) {
  %0:2 = scf.forall (%arg3) in (2) shared_outs(%arg4 = %arg2, %arg5 = %arg2) -> (tensor<2xi8>, tensor<2xi8>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %arg0 into %arg4[%arg3] [1] [1] : tensor<1xi8> into tensor<2xi8>
      tensor.parallel_insert_slice %arg1 into %arg5[%arg3] [1] [1] : tensor<1xi8> into tensor<2xi8>
    }
  }
  %cast = tensor.cast %0#0 : tensor<2xi8> to tensor<?xi8>
  %cast_0 = tensor.cast %0#1 : tensor<2xi8> to tensor<?xi8>
  return %cast, %cast_0 : tensor<?xi8>, tensor<?xi8>
}
func.func @main() {
  vector.print str "running the source\0A"
  %cst = arith.constant dense<0> : tensor<1xi8>
  %cst_0 = arith.constant dense<1> : tensor<1xi8>
  %cst_1 = arith.constant dense<0> : tensor<2xi8>
  %0:2 = call @source_kernel(%cst, %cst_0, %cst_1) : (tensor<1xi8>, tensor<1xi8>, tensor<2xi8>) -> (tensor<?xi8>, tensor<?xi8>)
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %cst_2 = arith.constant dense<0> : tensor<1xi8>
  %cst_3 = arith.constant dense<1> : tensor<1xi8>
  %cst_4 = arith.constant dense<0> : tensor<2xi8>
  %3:2 = call @target_kernel(%cst_2, %cst_3, %cst_4) : (tensor<1xi8>, tensor<1xi8>, tensor<2xi8>) -> (tensor<?xi8>, tensor<?xi8>)
  %c0 = arith.constant 0 : index
  %extracted = tensor.extract %0#0[%c0] : tensor<?xi8>
  %extracted_5 = tensor.extract %3#0[%c0] : tensor<?xi8>
  %4 = arith.cmpi ne, %extracted, %extracted_5 : i8
  vector.print str "result 0 at [0]: the source gives "
  vector.print %extracted : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %extracted_5 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: result 0 at [0] differs\0A"
  }
  %c1 = arith.constant 1 : index
  %extracted_6 = tensor.extract %0#0[%c1] : tensor<?xi8>
  %extracted_7 = tensor.extract %3#0[%c1] : tensor<?xi8>
  %5 = arith.cmpi ne, %extracted_6, %extracted_7 : i8
  vector.print str "result 0 at [1]: the source gives "
  vector.print %extracted_6 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %extracted_7 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %5 {
    vector.print str "WRONG: result 0 at [1] differs\0A"
  }
  %extracted_8 = tensor.extract %0#1[%c0] : tensor<?xi8>
  %extracted_9 = tensor.extract %3#1[%c0] : tensor<?xi8>
  %6 = arith.cmpi ne, %extracted_8, %extracted_9 : i8
  vector.print str "result 1 at [0]: the source gives "
  vector.print %extracted_8 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %extracted_9 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %6 {
    vector.print str "WRONG: result 1 at [0] differs\0A"
  }
  %extracted_10 = tensor.extract %0#1[%c1] : tensor<?xi8>
  %extracted_11 = tensor.extract %3#1[%c1] : tensor<?xi8>
  %7 = arith.cmpi ne, %extracted_10, %extracted_11 : i8
  vector.print str "result 1 at [1]: the source gives "
  vector.print %extracted_10 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %extracted_11 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %7 {
    vector.print str "WRONG: result 1 at [1] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
