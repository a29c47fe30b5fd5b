// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// A machine has no poison, so each op that could make some is checked first.

func.func @source_kernel(%x: i16) -> i8 {
  %c8_i16 = arith.constant 8 : i16
  call @source.check_line_3.0(%x, %c8_i16) : (i16, i16) -> ()
  %s = arith.shrsi %x, %c8_i16 : i16
  call @source.check_line_4.1(%s) : (i16) -> ()
  %r = arith.trunci %s overflow<nsw> : i16 to i8
  return %r : i8
}
func.func @source.check_line_3.0(%arg0: i16, %arg1: i16) {
  %c16_i16 = arith.constant 16 : i16
  %0 = arith.cmpi uge, %arg1, %c16_i16 : i16
  scf.if %0 {
    vector.print str "SOURCE FAULT: arith.shrsi on line 3 of the source shifts by "
    vector.print %arg1 : i16 punctuation <no_punctuation>
    vector.print str "\0A"
  }
  return
}
func.func @source.check_line_4.1(%arg0: i16) {
  %0 = arith.extsi %arg0 : i16 to i33
  %c-128_i33 = arith.constant -128 : i33
  %1 = arith.cmpi slt, %0, %c-128_i33 : i33
  %c128_i33 = arith.constant 128 : i33
  %2 = arith.cmpi sge, %0, %c128_i33 : i33
  %3 = arith.ori %1, %2 : i1
  scf.if %3 {
    vector.print str "SOURCE FAULT: arith.trunci on line 4 of the source breaks nsw: "
    vector.print %arg0 : i16 punctuation <no_punctuation>
    vector.print str " does not fit i8\0A"
  }
  return
}
func.func @target_kernel(%arg0: i16) -> i8 {
  %c8_i16 = arith.constant 8 : i16
  call @target.check_line_4.0(%arg0, %c8_i16) : (i16, i16) -> ()
  %0 = arith.shrui %arg0, %c8_i16 : i16
  call @target.check_line_5.1(%0) : (i16) -> ()
  %1 = arith.trunci %0 overflow<nsw> : i16 to i8
  return %1 : i8
}
func.func @target.check_line_4.0(%arg0: i16, %arg1: i16) {
  %c16_i16 = arith.constant 16 : i16
  %0 = arith.cmpi uge, %arg1, %c16_i16 : i16
  scf.if %0 {
    vector.print str "WRONG: arith.shrui on line 4 of the target shifts by "
    vector.print %arg1 : i16 punctuation <no_punctuation>
    vector.print str "\0A"
  }
  return
}
func.func @target.check_line_5.1(%arg0: i16) {
  %0 = arith.extsi %arg0 : i16 to i33
  %c-128_i33 = arith.constant -128 : i33
  %1 = arith.cmpi slt, %0, %c-128_i33 : i33
  %c128_i33 = arith.constant 128 : i33
  %2 = arith.cmpi sge, %0, %c128_i33 : i33
  %3 = arith.ori %1, %2 : i1
  scf.if %3 {
    vector.print str "WRONG: arith.trunci on line 5 of the target breaks nsw: "
    vector.print %arg0 : i16 punctuation <no_punctuation>
    vector.print str " does not fit i8\0A"
  }
  return
}
func.func @main() {
  vector.print str "running the source\0A"
  %c-1_i16 = arith.constant -1 : i16
  %0 = call @source_kernel(%c-1_i16) : (i16) -> i8
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %3 = call @target_kernel(%c-1_i16) : (i16) -> i8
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
