// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%x: i8) -> i8 {
  %cm100_i8 = arith.constant -100 : i8
  %c100_i8 = arith.constant 100 : i8
  %c110_i8 = arith.constant 110 : i8
  %c1_i8 = arith.constant 1 : i8
  %r = scf.for %i = %cm100_i8 to %c100_i8 step %c110_i8 iter_args(%a = %x) -> (i8)  : i8 {
    %s = arith.addi %a, %c1_i8 : i8
    scf.yield %s : i8
  }
  return %r : i8
}
func.func @target_kernel(%arg0: i8) -> i8 {
  return %arg0 : i8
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
