// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// Undefined behaviour may go unseen, so a check before each op that can stops the run at it.

func.func @source_kernel(%arg0: i8, %arg1: index, %arg2: i8) -> i8 {
  %c4 = arith.constant 0 : index
  %c5 = arith.constant 1 : index
  %c10 = arith.constant 7 : i8
  call @source.check_line_5.0(%c4, %arg1, %c5, %arg0) : (index, index, index, i8) -> ()
  %v3 = scf.for %i1 = %c4 to %arg1 step %c5 iter_args(%v2 = %arg0) -> (i8) {
    func.call @source.check_line_6.1(%c10, %arg2) : (i8, i8) -> ()
    %v11 = arith.floordivsi %c10, %arg2 : i8
    scf.yield %v11 : i8
  }
  return %v3 : i8
}
func.func @source.check_line_5.0(%arg0: index, %arg1: index, %arg2: index, %arg3: i8) {
  %c0 = arith.constant 0 : index
  %0 = arith.cmpi sle, %arg2, %c0 : index
  scf.if %0 {
    vector.print str "SOURCE FAULT: scf.for on line 5 of the source has the step "
    %1 = arith.index_cast %arg2 : index to i64
    vector.print %1 : i64 punctuation <no_punctuation>
    vector.print str "\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @source.check_line_6.1(%arg0: i8, %arg1: i8) {
  %c0_i8 = arith.constant 0 : i8
  %0 = arith.cmpi eq, %arg1, %c0_i8 : i8
  scf.if %0 {
    vector.print str "SOURCE FAULT: arith.floordivsi on line 6 of the source divides "
    vector.print %arg0 : i8 punctuation <no_punctuation>
    vector.print str " by zero\0A"
    llvm.call @abort() : () -> ()
  }
  %c-128_i8 = arith.constant -128 : i8
  %1 = arith.cmpi eq, %arg0, %c-128_i8 : i8
  %c-1_i8 = arith.constant -1 : i8
  %2 = arith.cmpi eq, %arg1, %c-1_i8 : i8
  %3 = arith.andi %1, %2 : i1
  scf.if %3 {
    vector.print str "SOURCE FAULT: arith.floordivsi on line 6 of the source divides "
    vector.print %arg0 : i8 punctuation <no_punctuation>
    vector.print str " by -1\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @target_kernel(%arg0: i8, %arg1: index, %arg2: i8) -> i8 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c7_i8 = arith.constant 7 : i8
  call @target.check_line_6.0(%c7_i8, %arg2) : (i8, i8) -> ()
  %0 = arith.floordivsi %c7_i8, %arg2 : i8
  call @target.check_line_7.1(%c0, %arg1, %c1, %arg0) : (index, index, index, i8) -> ()
  %1 = scf.for %arg3 = %c0 to %arg1 step %c1 iter_args(%arg4 = %arg0) -> (i8) {
    scf.yield %0 : i8
  }
  return %1 : i8
}
func.func @target.check_line_6.0(%arg0: i8, %arg1: i8) {
  %c0_i8 = arith.constant 0 : i8
  %0 = arith.cmpi eq, %arg1, %c0_i8 : i8
  scf.if %0 {
    vector.print str "WRONG: arith.floordivsi on line 6 of the target divides "
    vector.print %arg0 : i8 punctuation <no_punctuation>
    vector.print str " by zero\0A"
    llvm.call @abort() : () -> ()
  }
  %c-128_i8 = arith.constant -128 : i8
  %1 = arith.cmpi eq, %arg0, %c-128_i8 : i8
  %c-1_i8 = arith.constant -1 : i8
  %2 = arith.cmpi eq, %arg1, %c-1_i8 : i8
  %3 = arith.andi %1, %2 : i1
  scf.if %3 {
    vector.print str "WRONG: arith.floordivsi on line 6 of the target divides "
    vector.print %arg0 : i8 punctuation <no_punctuation>
    vector.print str " by -1\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @target.check_line_7.1(%arg0: index, %arg1: index, %arg2: index, %arg3: i8) {
  %c0 = arith.constant 0 : index
  %0 = arith.cmpi sle, %arg2, %c0 : index
  scf.if %0 {
    vector.print str "WRONG: scf.for on line 7 of the target has the step "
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
  %c0 = arith.constant 0 : index
  %0 = call @source_kernel(%c0_i8, %c0, %c0_i8) : (i8, index, i8) -> i8
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %3 = call @target_kernel(%c0_i8, %c0, %c0_i8) : (i8, index, i8) -> i8
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
llvm.func @abort() {
  %0 = llvm.mlir.constant(1 : i32) : i32
  llvm.call @exit(%0) : (i32) -> ()
  llvm.return
}
