// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// A machine has no poison, so each op that could make some is checked first.

func.func @source_kernel(%x: i4, %y: i4) -> i16 {
  %w = arith.extui %x : i4 to i16
  %n = arith.extui %y : i4 to i16
  call @source.check_line_4.0(%w, %n) : (i16, i16) -> ()
  %r = arith.shrui %w, %n : i16
  return %r : i16
}
func.func @source.check_line_4.0(%arg0: i16, %arg1: i16) {
  %c16_i16 = arith.constant 16 : i16
  %0 = arith.cmpi uge, %arg1, %c16_i16 : i16
  scf.if %0 {
    vector.print str "SOURCE FAULT: arith.shrui on line 4 of the source shifts by "
    vector.print %arg1 : i16 punctuation <no_punctuation>
    vector.print str "\0A"
  }
  return
}
func.func @target_kernel(%arg0: i4, %arg1: i4) -> i16 {
  %0 = arith.extui %arg0 : i4 to i16
  %1 = arith.extui %arg1 : i4 to i16
  %2 = arith.trunci %0 : i16 to i8
  %3 = arith.trunci %1 : i16 to i8
  call @target.check_line_7.0(%2, %3) : (i8, i8) -> ()
  %4 = arith.shrui %2, %3 : i8
  %5 = arith.extui %4 : i8 to i16
  return %5 : i16
}
func.func @target.check_line_7.0(%arg0: i8, %arg1: i8) {
  %c8_i8 = arith.constant 8 : i8
  %0 = arith.cmpi uge, %arg1, %c8_i8 : i8
  scf.if %0 {
    vector.print str "WRONG: arith.shrui on line 7 of the target shifts by "
    vector.print %arg1 : i8 punctuation <no_punctuation>
    vector.print str "\0A"
  }
  return
}
func.func @main() {
  vector.print str "running the source\0A"
  %c0_i4 = arith.constant 0 : i4
  %c-1_i4 = arith.constant -1 : i4
  %0 = call @source_kernel(%c0_i4, %c-1_i4) : (i4, i4) -> i16
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %3 = call @target_kernel(%c0_i4, %c-1_i4) : (i4, i4) -> i16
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
