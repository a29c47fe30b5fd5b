// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%x: i8) -> i8 {
  %c124_i8 = arith.constant 124 : i8
  %c129_i8 = arith.constant -127 : i8
  %c1_i8 = arith.constant 1 : i8
  %r = scf.for unsigned %i = %c124_i8 to %c129_i8 step %c1_i8 iter_args(%a = %x) -> (i8)  : i8 {
    %s = arith.addi %a, %c1_i8 : i8
    scf.yield %s : i8
  }
  return %r : i8
}
func.func @target_kernel(%arg0: i8) -> i8 {
  %c124_i8 = arith.constant 124 : i8
  %c-127_i8 = arith.constant -127 : i8
  %c1_i8 = arith.constant 1 : i8
  %c3_i8 = arith.constant 3 : i8
  %0 = scf.for unsigned %arg1 = %c124_i8 to %c-127_i8 step %c3_i8 iter_args(%arg2 = %arg0) -> (i8)  : i8 {
    %1 = arith.addi %arg2, %c1_i8 : i8
    %2 = arith.addi %1, %c1_i8 : i8
    %3 = arith.addi %2, %c1_i8 : i8
    scf.yield %3 : i8
  }
  return %0 : i8
}
func.func @main() {
  vector.print str "running the source\0A"
  %c0_i8 = arith.constant 0 : i8
  %0 = call @source_kernel(%c0_i8) : (i8) -> i8
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %3 = call @target_kernel(%c0_i8) : (i8) -> i8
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
