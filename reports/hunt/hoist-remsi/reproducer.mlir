// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// Undefined behaviour may go unseen, so a check before each op that can stops the run at it.

func.func @source_kernel(%arg0: i8, %arg1: i8) -> i8 {
  %c8 = arith.constant 7 : i8
  %v3 = affine.for %i1 = 0 to -4 iter_args(%v2 = %arg0) -> (i8) {
    func.call @source.check_line_4.0(%c8, %arg1) : (i8, i8) -> ()
    %v9 = arith.remsi %c8, %arg1 : i8
    affine.yield %v9 : i8
  }
  return %v3 : i8
}
func.func @source.check_line_4.0(%arg0: i8, %arg1: i8) {
  %c0_i8 = arith.constant 0 : i8
  %0 = arith.cmpi eq, %arg1, %c0_i8 : i8
  scf.if %0 {
    vector.print str "SOURCE FAULT: arith.remsi on line 4 of the source divides "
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
    vector.print str "SOURCE FAULT: arith.remsi on line 4 of the source divides "
    vector.print %arg0 : i8 punctuation <no_punctuation>
    vector.print str " by -1\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @target_kernel(%arg0: i8, %arg1: i8) -> i8 {
  %c7_i8 = arith.constant 7 : i8
  call @target.check_line_4.0(%c7_i8, %arg1) : (i8, i8) -> ()
  %0 = arith.remsi %c7_i8, %arg1 : i8
  %1 = affine.for %arg2 = 0 to -4 iter_args(%arg3 = %arg0) -> (i8) {
    affine.yield %0 : i8
  }
  return %1 : i8
}
func.func @target.check_line_4.0(%arg0: i8, %arg1: i8) {
  %c0_i8 = arith.constant 0 : i8
  %0 = arith.cmpi eq, %arg1, %c0_i8 : i8
  scf.if %0 {
    vector.print str "WRONG: arith.remsi on line 4 of the target divides "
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
    vector.print str "WRONG: arith.remsi on line 4 of the target divides "
    vector.print %arg0 : i8 punctuation <no_punctuation>
    vector.print str " by -1\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @main() {
  vector.print str "running the source\0A"
  %c0_i8 = arith.constant 0 : i8
  %0 = call @source_kernel(%c0_i8, %c0_i8) : (i8, i8) -> i8
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %3 = call @target_kernel(%c0_i8, %c0_i8) : (i8, i8) -> i8
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
llvm.func @abort() {
  %0 = llvm.mlir.constant(1 : i32) : i32
  llvm.call @exit(%0) : (i32) -> ()
  llvm.return
}
