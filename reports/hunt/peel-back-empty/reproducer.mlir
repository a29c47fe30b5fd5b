// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%arg0: i32, %arg1: index) -> i32 {
  %c4 = arith.constant 0 : index
  %c5 = arith.constant 3 : index
  %c6 = arith.constant 3 : i32
  %v3 = scf.for %i1 = %c4 to %arg1 step %c5 iter_args(%v2 = %arg0) -> (i32) {
    scf.yield %c6 : i32
  }
  return %v3 : i32
}
func.func @target_kernel(%arg0: i32, %arg1: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c3_i32 = arith.constant 3 : i32
  %0 = affine.apply affine_map<()[s0, s1, s2] -> (s1 - (s1 - s0) mod s2)>()[%c0, %arg1, %c3]
  %1 = scf.for %arg2 = %c0 to %0 step %c3 iter_args(%arg3 = %arg0) -> (i32) {
    scf.yield %c3_i32 : i32
  }
  %2 = scf.for %arg2 = %0 to %arg1 step %c3 iter_args(%arg3 = %1) -> (i32) {
    scf.yield %c3_i32 : i32
  }
  return %2 : i32
}
func.func @main() {
  vector.print str "running the source\0A"
  %c0_i32 = arith.constant 0 : i32
  %c-1 = arith.constant -1 : index
  %0 = call @source_kernel(%c0_i32, %c-1) : (i32, index) -> i32
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %3 = call @target_kernel(%c0_i32, %c-1) : (i32, index) -> i32
  %4 = arith.cmpi ne, %0, %3 : i32
  vector.print str "result 0: the source gives "
  vector.print %0 : i32 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %3 : i32 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: result 0 differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
