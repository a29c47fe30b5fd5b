// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%arg0: i8, %arg1: index) -> i8 {
  %c4 = arith.constant 3 : i8
  %v3 = affine.for %i1 = 0 to %arg1 iter_args(%v2 = %arg0) -> (i8) {
    %v5 = arith.muli %v2, %c4 : i8
    affine.yield %v5 : i8
  }
  return %v3 : i8
}
func.func @target_kernel(%arg0: i8, %arg1: index) -> i8 {
  %c3_i8 = arith.constant 3 : i8
  %0 = affine.for %arg2 = 0 to affine_map<()[s0] -> ((s0 floordiv 2) * 2)>()[%arg1] step 2 iter_args(%arg3 = %arg0) -> (i8) {
    %2 = arith.muli %arg3, %c3_i8 : i8
    %3 = arith.muli %2, %c3_i8 : i8
    affine.yield %3 : i8
  }
  %1 = affine.for %arg2 = affine_map<()[s0] -> ((s0 floordiv 2) * 2)>()[%arg1] to %arg1 iter_args(%arg3 = %0) -> (i8) {
    %2 = arith.muli %arg3, %c3_i8 : i8
    affine.yield %2 : i8
  }
  return %1 : i8
}
func.func @main() {
  vector.print str "running the source\0A"
  %c2_i8 = arith.constant 2 : i8
  %c-1 = arith.constant -1 : index
  %0 = call @source_kernel(%c2_i8, %c-1) : (i8, index) -> i8
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %3 = call @target_kernel(%c2_i8, %c-1) : (i8, index) -> i8
  %4 = arith.cmpi ne, %0, %3 : i8
  vector.print str "result 0: the source gives "
  vector.print %0 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %3 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: result 0 differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
