// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// Undefined behaviour may go unseen, so a check before each op that can stops the run at it.

func.func @source_kernel(%arg0: i8) -> i8 {
  %c4 = arith.constant 5 : index
  %c5 = arith.constant 0 : index
  %c6 = arith.constant 1 : index
  %c7 = arith.constant -2 : index
  call @source.check_line_6.0(%c5, %c4, %c6, %arg0) : (index, index, index, i8) -> ()
  %v3 = scf.for %i1 = %c5 to %c4 step %c6 iter_args(%v2 = %arg0) -> (i8) {
    %v8 = arith.muli %i1, %c7 : index
    %v11 = arith.index_cast %v8 : index to i8
    scf.yield %v11 : i8
  }
  return %v3 : i8
}
func.func @source.check_line_6.0(%arg0: index, %arg1: index, %arg2: index, %arg3: i8) {
  %c0 = arith.constant 0 : index
  %0 = arith.cmpi sle, %arg2, %c0 : index
  scf.if %0 {
    vector.print str "SOURCE FAULT: scf.for on line 6 of the source has the step "
    %1 = arith.index_cast %arg2 : index to i64
    vector.print %1 : i64 punctuation <no_punctuation>
    vector.print str "\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @target_kernel(%arg0: i8) -> i8 {
  %c5 = arith.constant 5 : index
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c-2 = arith.constant -2 : index
  %0 = arith.muli %c0, %c-2 : index
  %1 = arith.muli %c5, %c-2 : index
  %2 = arith.muli %c1, %c-2 : index
  call @target.check_line_10.0(%0, %1, %2, %arg0) : (index, index, index, i8) -> ()
  %3 = scf.for %arg1 = %0 to %1 step %2 iter_args(%arg2 = %arg0) -> (i8) {
    %4 = arith.index_cast %arg1 : index to i8
    scf.yield %4 : i8
  }
  return %3 : i8
}
func.func @target.check_line_10.0(%arg0: index, %arg1: index, %arg2: index, %arg3: i8) {
  %c0 = arith.constant 0 : index
  %0 = arith.cmpi sle, %arg2, %c0 : index
  scf.if %0 {
    vector.print str "WRONG: scf.for on line 10 of the target has the step "
    %1 = arith.index_cast %arg2 : index to i64
    vector.print %1 : i64 punctuation <no_punctuation>
    vector.print str "\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @main() {
  vector.print str "running the source\0A"
  %c0_i8 = arith.constant 0 : i8
  %0 = call @source_kernel(%c0_i8) : (i8) -> i8
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %3 = call @target_kernel(%c0_i8) : (i8) -> i8
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
llvm.func @abort() {
  %0 = llvm.mlir.constant(1 : i32) : i32
  llvm.call @exit(%0) : (i32) -> ()
  llvm.return
}
