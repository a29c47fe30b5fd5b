// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%x: tensor<2xf32>, %o: tensor<2xf32>) -> tensor<2xf32> {
  %r = linalg.softmax dimension(0) ins(%x : tensor<2xf32>) outs(%o : tensor<2xf32>) -> tensor<2xf32>
  return %r : tensor<2xf32>
}
func.func @target_kernel(%arg0: tensor<2xf32>, %arg1: tensor<2xf32>) -> tensor<2xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c1_0 = arith.constant 1 : index
  %0 = scf.for %arg2 = %c0 to %c2 step %c1_0 iter_args(%arg3 = %arg1) -> (tensor<2xf32>) {
    %extracted_slice = tensor.extract_slice %arg0[%arg2] [1] [1] : tensor<2xf32> to tensor<1xf32>
    %extracted_slice_1 = tensor.extract_slice %arg3[%arg2] [1] [1] : tensor<2xf32> to tensor<1xf32>
    %1 = linalg.softmax dimension(0) ins(%extracted_slice : tensor<1xf32>) outs(%extracted_slice_1 : tensor<1xf32>) -> tensor<1xf32>
    %inserted_slice = tensor.insert_slice %1 into %arg3[%arg2] [1] [1] : tensor<1xf32> into tensor<2xf32>
    scf.yield %inserted_slice : tensor<2xf32>
  }
  return %0 : tensor<2xf32>
}
func.func @main() {
  vector.print str "running the source\0A"
  %cst = arith.constant dense<0.000000e+00> : tensor<2xf32>
  %cst_0 = arith.constant dense<0.000000e+00> : tensor<2xf32>
  %0 = call @source_kernel(%cst, %cst_0) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %cst_1 = arith.constant dense<0.000000e+00> : tensor<2xf32>
  %cst_2 = arith.constant dense<0.000000e+00> : tensor<2xf32>
  %3 = call @target_kernel(%cst_1, %cst_2) : (tensor<2xf32>, tensor<2xf32>) -> tensor<2xf32>
  %c0 = arith.constant 0 : index
  %extracted = tensor.extract %0[%c0] : tensor<2xf32>
  %extracted_3 = tensor.extract %3[%c0] : tensor<2xf32>
  %4 = arith.bitcast %extracted : f32 to i32
  %5 = arith.bitcast %extracted_3 : f32 to i32
  %6 = arith.cmpi ne, %4, %5 : i32
  %7 = arith.cmpf ord, %extracted, %extracted : f32
  %8 = arith.cmpf ord, %extracted_3, %extracted_3 : f32
  %9 = arith.ori %7, %8 : i1
  %10 = arith.andi %6, %9 : i1
  vector.print str "result 0 at [0]: the source gives "
  vector.print %extracted : f32 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %extracted_3 : f32 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %10 {
    vector.print str "WRONG: result 0 at [0] differs\0A"
  }
  %c1 = arith.constant 1 : index
  %extracted_4 = tensor.extract %0[%c1] : tensor<2xf32>
  %extracted_5 = tensor.extract %3[%c1] : tensor<2xf32>
  %11 = arith.bitcast %extracted_4 : f32 to i32
  %12 = arith.bitcast %extracted_5 : f32 to i32
  %13 = arith.cmpi ne, %11, %12 : i32
  %14 = arith.cmpf ord, %extracted_4, %extracted_4 : f32
  %15 = arith.cmpf ord, %extracted_5, %extracted_5 : f32
  %16 = arith.ori %14, %15 : i1
  %17 = arith.andi %13, %16 : i1
  vector.print str "result 0 at [1]: the source gives "
  vector.print %extracted_4 : f32 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %extracted_5 : f32 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %17 {
    vector.print str "WRONG: result 0 at [1] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32

// No pass lowers these ops.
!any = !transform.any_op
module @lowering attributes {transform.with_named_sequence, sym_visibility = "private"} {
  transform.named_sequence @__transform_main(%root: !any {transform.readonly}) {
    %packs = transform.structured.match ops{["linalg.pack"]} in %root
      : (!any) -> !transform.op<"linalg.pack">
    %packed:3 = transform.structured.lower_pack %packs {lowerPadLikeWithInsertSlice = false}
      : (!transform.op<"linalg.pack">) -> (!transform.op<"tensor.pad">,
        !transform.op<"tensor.expand_shape">, !transform.op<"linalg.transpose">)
    %unpacks = transform.structured.match ops{["linalg.unpack"]} in %root
      : (!any) -> !transform.op<"linalg.unpack">
    %unpacked:4 = transform.structured.lower_unpack %unpacks
      {lowerUnpadLikeWithExtractSlice = false}
      : (!transform.op<"linalg.unpack">) -> (!transform.op<"tensor.empty">,
        !transform.op<"linalg.transpose">, !transform.op<"tensor.collapse_shape">,
        !transform.op<"tensor.extract_slice">)
    %softmaxes = transform.structured.match ops{["linalg.softmax"]} in %root : (!any) -> !any
    %decomposed = transform.structured.decompose_interface %softmaxes : (!any) -> !any
    transform.yield
  }
}
