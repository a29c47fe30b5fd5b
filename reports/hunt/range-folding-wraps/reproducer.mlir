// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%arg0: i8, %arg1: index) -> i8 {
  %c4 = arith.constant 0 : index
  %c5 = arith.constant 1 : index
  %c6 = arith.constant 2 : index
  %stop = arith.minsi %arg1, %c6 : index
  %v3 = scf.for %i1 = %c4 to %stop step %c5 iter_args(%v2 = %arg0) -> (i8) {
    %v7 = arith.muli %i1, %c6 : index
    %v10 = arith.index_cast %v7 : index to i8
    scf.yield %v10 : i8
  }
  return %v3 : i8
}
func.func @target_kernel(%arg0: i8, %arg1: index) -> i8 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %0 = arith.minsi %arg1, %c2 : index
  %1 = arith.muli %c0, %c2 : index
  %2 = arith.muli %0, %c2 : index
  %3 = arith.muli %c1, %c2 : index
  %4 = scf.for %arg2 = %1 to %2 step %3 iter_args(%arg3 = %arg0) -> (i8) {
    %5 = arith.index_cast %arg2 : index to i8
    scf.yield %5 : i8
  }
  return %4 : i8
}
func.func @main() {
  vector.print str "running the source\0A"
  %c2_i8 = arith.constant 2 : i8
  %c-9223372036854775807 = arith.constant -9223372036854775807 : index
  %0 = call @source_kernel(%c2_i8, %c-9223372036854775807) : (i8, index) -> i8
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %3 = call @target_kernel(%c2_i8, %c-9223372036854775807) : (i8, index) -> i8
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
