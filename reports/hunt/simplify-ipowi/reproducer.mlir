// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// Undefined behaviour may go unseen, so a check before each op that can stops the run at it.

func.func @source_kernel(%x: i8) -> i8 {
  %cm2_i8 = arith.constant -2 : i8
  %r = math.ipowi %x, %cm2_i8 : i8
  return %r : i8
}
func.func @target_kernel(%arg0: i8) -> i8 {
  %c1_i8 = arith.constant 1 : i8
  %0 = arith.muli %arg0, %arg0 : i8
  call @target.check_line_5.0(%c1_i8, %0) : (i8, i8) -> ()
  %1 = arith.divsi %c1_i8, %0 : i8
  return %1 : i8
}
func.func @target.check_line_5.0(%arg0: i8, %arg1: i8) {
  %c0_i8 = arith.constant 0 : i8
  %0 = arith.cmpi eq, %arg1, %c0_i8 : i8
  scf.if %0 {
    vector.print str "WRONG: arith.divsi on line 5 of the target divides "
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
    vector.print str "WRONG: arith.divsi on line 5 of the target divides "
    vector.print %arg0 : i8 punctuation <no_punctuation>
    vector.print str " by -1\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @main() {
  vector.print str "running the source\0A"
  %c16_i8 = arith.constant 16 : i8
  %0 = call @source_kernel(%c16_i8) : (i8) -> i8
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %3 = call @target_kernel(%c16_i8) : (i8) -> i8
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
llvm.func @abort() {
  %0 = llvm.mlir.constant(1 : i32) : i32
  llvm.call @exit(%0) : (i32) -> ()
  llvm.return
}
