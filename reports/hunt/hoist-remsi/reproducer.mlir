// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// Undefined behaviour may go unseen, so a check before each op that can stops the run at it.

func.func @source_kernel(%arg0: i8, %arg1: i8) -> (i8) {
  %c8 = arith.constant 7 : i8
  %v3 = affine.for %i1 = 0 to -4 step 1 iter_args(%v2 = %arg0) -> (i8) {
    func.call @source_check_line_4_0(%c8, %arg1) : (i8, i8) -> ()
    %v9 = arith.remsi %c8, %arg1 : i8
    affine.yield %v9 : i8
  }
  func.return %v3 : i8
}
func.func @source_check_line_4_0(%operand0: i8, %operand1: i8) {
  %v1 = arith.constant 0 : i8
  %v2 = arith.cmpi eq, %operand1, %v1 : i8
  scf.if %v2 {
    vector.print str "SOURCE FAULT: arith.remsi on line 4 of the source divides "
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
    vector.print str "SOURCE FAULT: arith.remsi on line 4 of the source divides "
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

func.func @target_kernel(%arg0: i8, %arg1: i8) -> i8 {
  %c7_i8 = arith.constant 7 : i8
  func.call @target_check_line_4_0(%c7_i8, %arg1) : (i8, i8) -> ()
  %0 = arith.remsi %c7_i8, %arg1 : i8
  %1 = affine.for %arg2 = 0 to -4 iter_args(%arg3 = %arg0) -> (i8) {
    affine.yield %0 : i8
  }
  return %1 : i8
}
func.func @target_check_line_4_0(%operand0: i8, %operand1: i8) {
  %v1 = arith.constant 0 : i8
  %v2 = arith.cmpi eq, %operand1, %v1 : i8
  scf.if %v2 {
    vector.print str "WRONG: arith.remsi on line 4 of the target divides "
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
    vector.print str "WRONG: arith.remsi on line 4 of the target divides "
    vector.print %operand0 : i8 punctuation <no_punctuation>
    vector.print str " by -1\0A"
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
  %v2 = func.call @source_kernel(%v1, %v1) : (i8, i8) -> (i8)
  vector.print str "running the target\0A"
  %v3 = llvm.mlir.zero : !llvm.ptr
  %v4 = llvm.call @fflush(%v3) : (!llvm.ptr) -> i32
  %v5 = func.call @target_kernel(%v1, %v1) : (i8, i8) -> (i8)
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
