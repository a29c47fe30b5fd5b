// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%a: tensor<?xi8>, %o: tensor<?x2xi8>, %d: tensor<?xi8>) -> tensor<?xi8> {
  %p = linalg.pack %a inner_dims_pos = [0] inner_tiles = [2] into %o : tensor<?xi8> -> tensor<?x2xi8>
  %u = linalg.unpack %p inner_dims_pos = [0] inner_tiles = [2] into %d : tensor<?x2xi8> -> tensor<?xi8>
  return %u : tensor<?xi8>
}
func.func @target_kernel(%arg0: tensor<?xi8>, %arg1: tensor<?x2xi8>, %arg2: tensor<?xi8>) -> tensor<?xi8> {
  return %arg0 : tensor<?xi8>
}
func.func @main() {
  vector.print str "running the source\0A"
  %cst = arith.constant dense<0> : tensor<2xi8>
  %cast = tensor.cast %cst : tensor<2xi8> to tensor<?xi8>
  %cst_0 = arith.constant dense<0> : tensor<1x2xi8>
  %cast_1 = tensor.cast %cst_0 : tensor<1x2xi8> to tensor<?x2xi8>
  %cst_2 = arith.constant dense<0> : tensor<1xi8>
  %cast_3 = tensor.cast %cst_2 : tensor<1xi8> to tensor<?xi8>
  %0 = call @source_kernel(%cast, %cast_1, %cast_3) : (tensor<?xi8>, tensor<?x2xi8>, tensor<?xi8>) -> tensor<?xi8>
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %cst_4 = arith.constant dense<0> : tensor<2xi8>
  %cast_5 = tensor.cast %cst_4 : tensor<2xi8> to tensor<?xi8>
  %cst_6 = arith.constant dense<0> : tensor<1x2xi8>
  %cast_7 = tensor.cast %cst_6 : tensor<1x2xi8> to tensor<?x2xi8>
  %cst_8 = arith.constant dense<0> : tensor<1xi8>
  %cast_9 = tensor.cast %cst_8 : tensor<1xi8> to tensor<?xi8>
  %3 = call @target_kernel(%cast_5, %cast_7, %cast_9) : (tensor<?xi8>, tensor<?x2xi8>, tensor<?xi8>) -> tensor<?xi8>
  %c0 = arith.constant 0 : index
  %dim = tensor.dim %0, %c0 : tensor<?xi8>
  %dim_10 = tensor.dim %3, %c0 : tensor<?xi8>
  %4 = arith.cmpi ne, %dim, %dim_10 : index
  vector.print str "size 0 of result 0: the source gives "
  %5 = arith.index_cast %dim : index to i64
  vector.print %5 : i64 punctuation <no_punctuation>
  vector.print str ", the target gives "
  %6 = arith.index_cast %dim_10 : index to i64
  vector.print %6 : i64 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: size 0 of result 0 differs\0A"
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
