// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%arg0: i8) -> i8 {
  %c4 = arith.constant 6 : index
  %c5 = arith.constant 0 : index
  %c6 = arith.constant 1 : index
  %c10 = arith.constant 5 : index
  %v3 = scf.for %i1 = %c5 to %c4 step %c6 iter_args(%v2 = %arg0) -> (i8) {
    %v9 = scf.for %i7 = %c5 to %c10 step %c6 iter_args(%v8 = %v2) -> (i8) {
      %v16 = arith.addi %v8, %v2 : i8
      scf.yield %v16 : i8
    }
    scf.yield %v9 : i8
  } {anchor}
  return %v3 : i8
}
func.func @target_kernel(%arg0: i8) -> i8 {
  %c6 = arith.constant 6 : index
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %c0_0 = arith.constant 0 : index
  %c6_1 = arith.constant 6 : index
  %c1_2 = arith.constant 1 : index
  %c0_3 = arith.constant 0 : index
  %c5_4 = arith.constant 5 : index
  %c1_5 = arith.constant 1 : index
  %c30 = arith.constant 30 : index
  %0 = scf.for %arg1 = %c0_0 to %c30 step %c1_2 iter_args(%arg2 = %arg0) -> (i8) {
    %1:2 = affine.delinearize_index %arg1 into (6, 5) : index, index
    %2 = arith.addi %arg2, %arg2 : i8
    scf.yield %2 : i8
  } {anchor}
  return %0 : i8
}
func.func @main() {
  vector.print str "running the source\0A"
  %c2_i8 = arith.constant 2 : i8
  %0 = call @source_kernel(%c2_i8) : (i8) -> i8
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %3 = call @target_kernel(%c2_i8) : (i8) -> i8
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
