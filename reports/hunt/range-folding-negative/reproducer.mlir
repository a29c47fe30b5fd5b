// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// Undefined behaviour may go unseen, so a check before each op that can stops the run at it.

func.func @source_kernel(%arg0: i8) -> (i8) {
  %c4 = arith.constant 5 : index
  %c5 = arith.constant 0 : index
  %c6 = arith.constant 1 : index
  %c7 = arith.constant -2 : index
  func.call @source_check_line_6_0(%c5, %c4, %c6, %arg0) : (index, index, index, i8) -> ()
  %v3 = scf.for %i1 = %c5 to %c4 step %c6 iter_args(%v2 = %arg0) -> (i8) {
    %v8 = arith.muli %i1, %c7 : index
    %v11 = arith.index_cast %v8 : index to i8
    scf.yield %v11 : i8
  }
  func.return %v3 : i8
}
func.func @source_check_line_6_0(%operand0: index, %operand1: index, %operand2: index, %operand3: i8) {
  %v1 = arith.constant 0 : index
  %v2 = arith.cmpi sle, %operand2, %v1 : index
  scf.if %v2 {
    vector.print str "SOURCE FAULT: scf.for on line 6 of the source has the step "
    %v3 = arith.index_cast %operand2 : index to i64
    vector.print %v3 : i64 punctuation <no_punctuation>
    vector.print str "\0A"
    func.call @source_stop() : () -> ()
  }
  return
}
func.func @source_stop() {
  %status = arith.constant 1 : i32
  llvm.call @exit(%status) : (i32) -> ()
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
  func.call @target_check_line_10_0(%0, %1, %2, %arg0) : (index, index, index, i8) -> ()
  %3 = scf.for %arg1 = %0 to %1 step %2 iter_args(%arg2 = %arg0) -> (i8) {
    %4 = arith.index_cast %arg1 : index to i8
    scf.yield %4 : i8
  }
  return %3 : i8
}
func.func @target_check_line_10_0(%operand0: index, %operand1: index, %operand2: index, %operand3: i8) {
  %v1 = arith.constant 0 : index
  %v2 = arith.cmpi sle, %operand2, %v1 : index
  scf.if %v2 {
    vector.print str "WRONG: scf.for on line 10 of the target has the step "
    %v3 = arith.index_cast %operand2 : index to i64
    vector.print %v3 : i64 punctuation <no_punctuation>
    vector.print str "\0A"
    func.call @target_stop() : () -> ()
  }
  return
}
func.func @target_stop() {
  %status = arith.constant 1 : i32
  llvm.call @exit(%status) : (i32) -> ()
  return
}

func.func @main() {
  vector.print str "running the source\0A"
  %v1 = arith.constant 0 : i8
  %v2 = func.call @source_kernel(%v1) : (i8) -> (i8)
  vector.print str "running the target\0A"
  %v3 = llvm.mlir.zero : !llvm.ptr
  %v4 = llvm.call @fflush(%v3) : (!llvm.ptr) -> i32
  %v5 = func.call @target_kernel(%v1) : (i8) -> (i8)
  return
}

llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
// A failed assertion ends here, where its message is flushed.
llvm.func @abort() {
  %status = llvm.mlir.constant(1 : i32) : i32
  llvm.call @exit(%status) : (i32) -> ()
  llvm.return
}
