// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%arg0: tensor<?xi8>, %arg1: tensor<i8>) -> tensor<i8> {
  %v1 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>], iterator_types = ["reduction"]} ins(%arg0 : tensor<?xi8>) outs(%arg1 : tensor<i8>) {
  ^bb0(%in2: i8, %out3: i8):
    %v4 = arith.minsi %out3, %in2 : i8
    linalg.yield %v4 : i8
  } -> tensor<i8>
  return %v1 : tensor<i8>
}
func.func @target_kernel(%arg0: tensor<?xi8>, %arg1: tensor<i8>) -> tensor<i8> {
  %c0 = arith.constant 0 : index
  %dim = tensor.dim %arg0, %c0 : tensor<?xi8>
  %0 = affine.apply affine_map<()[s0] -> (s0 ceildiv 2)>()[%dim]
  %1 = tensor.empty(%0) : tensor<?x2xi8>
  %c0_i8 = arith.constant 0 : i8
  %pack = linalg.pack %arg0 padding_value(%c0_i8 : i8) inner_dims_pos = [0] inner_tiles = [2] into %1 : tensor<?xi8> -> tensor<?x2xi8>
  %2 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> ()>], iterator_types = ["reduction", "reduction"]} ins(%pack : tensor<?x2xi8>) outs(%arg1 : tensor<i8>) {
  ^bb0(%in: i8, %out: i8):
    %3 = arith.minsi %out, %in : i8
    linalg.yield %3 : i8
  } -> tensor<i8>
  return %2 : tensor<i8>
}
func.func @main() {
  vector.print str "running the source\0A"
  %cst = arith.constant dense<1> : tensor<1xi8>
  %cast = tensor.cast %cst : tensor<1xi8> to tensor<?xi8>
  %cst_0 = arith.constant dense<1> : tensor<i8>
  %0 = call @source_kernel(%cast, %cst_0) : (tensor<?xi8>, tensor<i8>) -> tensor<i8>
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %cst_1 = arith.constant dense<1> : tensor<1xi8>
  %cast_2 = tensor.cast %cst_1 : tensor<1xi8> to tensor<?xi8>
  %cst_3 = arith.constant dense<1> : tensor<i8>
  %3 = call @target_kernel(%cast_2, %cst_3) : (tensor<?xi8>, tensor<i8>) -> tensor<i8>
  %extracted = tensor.extract %0[] : tensor<i8>
  %extracted_4 = tensor.extract %3[] : tensor<i8>
  %4 = arith.cmpi ne, %extracted, %extracted_4 : i8
  vector.print str "result 0: the source gives "
  vector.print %extracted : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %extracted_4 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: result 0 differs\0A"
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
