// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%arg0: i16) -> i16 {
  %c4 = arith.constant 126 : i8
  %c5 = arith.constant 123 : i8
  %c6 = arith.constant 1 : i8
  %c7 = arith.constant 2 : i8
  %v3 = scf.for %i1 = %c5 to %c4 step %c6 iter_args(%v2 = %arg0) -> (i16)  : i8 {
    %v8 = arith.addi %i1, %c7 : i8
    %v11 = arith.extsi %v8 : i8 to i16
    scf.yield %v11 : i16
  }
  return %v3 : i16
}
func.func @target_kernel(%arg0: i16) -> i16 {
  %c4 = arith.constant 126 : i8
  %c5 = arith.constant 123 : i8
  %c6 = arith.constant 1 : i8
  %c7 = arith.constant 2 : i8
  %0 = arith.addi %c5, %c7 : i8
  %1 = arith.addi %c4, %c7 : i8
  %v3 = scf.for %i1 = %0 to %1 step %c6 iter_args(%v2 = %arg0) -> (i16)  : i8 {
    %v11 = arith.extsi %i1 : i8 to i16
    scf.yield %v11 : i16
  }
  return %v3 : i16
}
func.func @main() {
  vector.print str "running the source\0A"
  %c0_i16 = arith.constant 0 : i16
  %0 = call @source_kernel(%c0_i16) : (i16) -> i16
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %3 = call @target_kernel(%c0_i16) : (i16) -> i16
  %4 = arith.cmpi ne, %0, %3 : i16
  vector.print str "result 0: the source gives "
  vector.print %0 : i16 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %3 : i16 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: result 0 differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
