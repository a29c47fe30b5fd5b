// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// Undefined behaviour may go unseen, so a check before each op that can stops the run at it.

func.func @source_kernel(%arg0: i8, %arg1: index, %arg2: i8) -> (i8) {
  %c4 = arith.constant 0 : index
  %c5 = arith.constant 1 : index
  %c10 = arith.constant 7 : i8
  func.call @source_check_line_5_0(%c4, %arg1, %c5, %arg0) : (index, index, index, i8) -> ()
  %v3 = scf.for %i1 = %c4 to %arg1 step %c5 iter_args(%v2 = %arg0) -> (i8) {
    func.call @source_check_line_6_1(%c10, %arg2) : (i8, i8) -> ()
    %v11 = arith.floordivsi %c10, %arg2 : i8
    scf.yield %v11 : i8
  }
  func.return %v3 : i8
}
func.func @source_check_line_5_0(%operand0: index, %operand1: index, %operand2: index, %operand3: i8) {
  %v1 = arith.constant 0 : index
  %v2 = arith.cmpi sle, %operand2, %v1 : index
  scf.if %v2 {
    vector.print str "SOURCE FAULT: scf.for on line 5 of the source has the step "
    %v3 = arith.index_cast %operand2 : index to i64
    vector.print %v3 : i64 punctuation <no_punctuation>
    vector.print str "\0A"
    func.call @source_stop() : () -> ()
  }
  return
}
func.func @source_check_line_6_1(%operand0: i8, %operand1: i8) {
  %v1 = arith.constant 0 : i8
  %v2 = arith.cmpi eq, %operand1, %v1 : i8
  scf.if %v2 {
    vector.print str "SOURCE FAULT: arith.floordivsi on line 6 of the source divides "
    vector.print %operand0 : i8 punctuation <no_punctuation>
    vector.print str " by zero\0A"
    func.call @source_stop() : () -> ()
  }
  %v3 = arith.constant -128 : i8
  %v4 = arith.cmpi eq, %operand0, %v3 : i8
  %v5 = arith.constant -1 : i8
  %v6 = arith.cmpi eq, %operand1, %v5 : i8
  %v7 = arith.andi %v4, %v6 : i1
  scf.if %v7 {
    vector.print str "SOURCE FAULT: arith.floordivsi on line 6 of the source divides "
    vector.print %operand0 : i8 punctuation <no_punctuation>
    vector.print str " by -1\0A"
    func.call @source_stop() : () -> ()
  }
  return
}
func.func @source_stop() {
  %status = arith.constant 1 : i32
  llvm.call @exit(%status) : (i32) -> ()
  return
}

func.func @target_kernel(%arg0: i8, %arg1: index, %arg2: i8) -> i8 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c7_i8 = arith.constant 7 : i8
  func.call @target_check_line_6_0(%c7_i8, %arg2) : (i8, i8) -> ()
  %0 = arith.floordivsi %c7_i8, %arg2 : i8
  func.call @target_check_line_7_1(%c0, %arg1, %c1, %arg0) : (index, index, index, i8) -> ()
  %1 = scf.for %arg3 = %c0 to %arg1 step %c1 iter_args(%arg4 = %arg0) -> (i8) {
    scf.yield %0 : i8
  }
  return %1 : i8
}
func.func @target_check_line_6_0(%operand0: i8, %operand1: i8) {
  %v1 = arith.constant 0 : i8
  %v2 = arith.cmpi eq, %operand1, %v1 : i8
  scf.if %v2 {
    vector.print str "WRONG: arith.floordivsi on line 6 of the target divides "
    vector.print %operand0 : i8 punctuation <no_punctuation>
    vector.print str " by zero\0A"
    func.call @target_stop() : () -> ()
  }
  %v3 = arith.constant -128 : i8
  %v4 = arith.cmpi eq, %operand0, %v3 : i8
  %v5 = arith.constant -1 : i8
  %v6 = arith.cmpi eq, %operand1, %v5 : i8
  %v7 = arith.andi %v4, %v6 : i1
  scf.if %v7 {
    vector.print str "WRONG: arith.floordivsi on line 6 of the target divides "
    vector.print %operand0 : i8 punctuation <no_punctuation>
    vector.print str " by -1\0A"
    func.call @target_stop() : () -> ()
  }
  return
}
func.func @target_check_line_7_1(%operand0: index, %operand1: index, %operand2: index, %operand3: i8) {
  %v1 = arith.constant 0 : index
  %v2 = arith.cmpi sle, %operand2, %v1 : index
  scf.if %v2 {
    vector.print str "WRONG: scf.for on line 7 of the target has the step "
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
  %v2 = arith.constant 0 : index
  %v3 = func.call @source_kernel(%v1, %v2, %v1) : (i8, index, i8) -> (i8)
  vector.print str "running the target\0A"
  %v4 = llvm.mlir.zero : !llvm.ptr
  %v5 = llvm.call @fflush(%v4) : (!llvm.ptr) -> i32
  %v6 = func.call @target_kernel(%v1, %v2, %v1) : (i8, index, i8) -> (i8)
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
