// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%x: i8) -> i16 {
  %c3_i16 = arith.constant 3 : i16
  %w = arith.extui %x : i8 to i16
  %r = arith.divsi %w, %c3_i16 : i16
  return %r : i16
}
func.func @target_kernel(%arg0: i8) -> i16 {
  %c3_i8 = arith.constant 3 : i8
  %0 = arith.divsi %arg0, %c3_i8 : i8
  %1 = arith.extui %0 : i8 to i16
  return %1 : i16
}
func.func @main() {
  vector.print str "running the source\0A"
  %c-1_i8 = arith.constant -1 : i8
  %0 = call @source_kernel(%c-1_i8) : (i8) -> i16
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %3 = call @target_kernel(%c-1_i8) : (i8) -> i16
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
