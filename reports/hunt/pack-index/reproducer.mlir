// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%arg0: tensor<2xi8>, %arg1: tensor<2xi8>) -> tensor<2xi8> {
  %v1 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%arg0 : tensor<2xi8>) outs(%arg1 : tensor<2xi8>) {
  ^bb0(%in2: i8, %out3: i8):
    %v4 = linalg.index 0 : index
    %v5 = arith.index_cast %v4 : index to i8
    linalg.yield %v5 : i8
  } -> tensor<2xi8>
  return %v1 : tensor<2xi8>
}
func.func @target_kernel(%arg0: tensor<2xi8>, %arg1: tensor<2xi8>) -> tensor<2xi8> {
  %0 = tensor.empty() : tensor<1x2xi8>
  %pack = linalg.pack %arg0 inner_dims_pos = [0] inner_tiles = [2] into %0 : tensor<2xi8> -> tensor<1x2xi8>
  %1 = tensor.empty() : tensor<1x2xi8>
  %pack_0 = linalg.pack %arg1 inner_dims_pos = [0] inner_tiles = [2] into %1 : tensor<2xi8> -> tensor<1x2xi8>
  %2 = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0, d1)>], iterator_types = ["parallel", "parallel"]} ins(%pack : tensor<1x2xi8>) outs(%pack_0 : tensor<1x2xi8>) {
  ^bb0(%in: i8, %out: i8):
    %3 = linalg.index 0 : index
    %4 = arith.index_cast %3 : index to i8
    linalg.yield %4 : i8
  } -> tensor<1x2xi8>
  %unpack = linalg.unpack %2 inner_dims_pos = [0] inner_tiles = [2] into %arg1 : tensor<1x2xi8> -> tensor<2xi8>
  return %unpack : tensor<2xi8>
}
func.func @main() {
  vector.print str "running the source\0A"
  %cst = arith.constant dense<0> : tensor<2xi8>
  %cst_0 = arith.constant dense<0> : tensor<2xi8>
  %0 = call @source_kernel(%cst, %cst_0) : (tensor<2xi8>, tensor<2xi8>) -> tensor<2xi8>
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %cst_1 = arith.constant dense<0> : tensor<2xi8>
  %cst_2 = arith.constant dense<0> : tensor<2xi8>
  %3 = call @target_kernel(%cst_1, %cst_2) : (tensor<2xi8>, tensor<2xi8>) -> tensor<2xi8>
  %c1 = arith.constant 1 : index
  %extracted = tensor.extract %0[%c1] : tensor<2xi8>
  %extracted_3 = tensor.extract %3[%c1] : tensor<2xi8>
  %4 = arith.cmpi ne, %extracted, %extracted_3 : i8
  vector.print str "result 0 at [1]: the source gives "
  vector.print %extracted : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %extracted_3 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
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
