// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// A machine has no poison, so each op that could make some is checked first.

func.func @source_kernel(%x: i8) -> i8 {
  %c100_i8 = arith.constant 100 : i8
  call @source.check_line_3.0(%x, %c100_i8) : (i8, i8) -> ()
  %t = arith.addi %x, %c100_i8 overflow<nsw> : i8
  call @source.check_line_4.1(%t, %c100_i8) : (i8, i8) -> ()
  %r = arith.addi %t, %c100_i8 overflow<nsw> : i8
  return %r : i8
}
func.func @source.check_line_3.0(%arg0: i8, %arg1: i8) {
  %0 = arith.extsi %arg0 : i8 to i17
  %1 = arith.extsi %arg1 : i8 to i17
  %2 = arith.addi %0, %1 : i17
  %c-128_i17 = arith.constant -128 : i17
  %3 = arith.cmpi slt, %2, %c-128_i17 : i17
  %c128_i17 = arith.constant 128 : i17
  %4 = arith.cmpi sge, %2, %c128_i17 : i17
  %5 = arith.ori %3, %4 : i1
  scf.if %5 {
    vector.print str "SOURCE FAULT: arith.addi on line 3 of the source breaks nsw: "
    vector.print %arg0 : i8 punctuation <no_punctuation>
    vector.print str " + "
    vector.print %arg1 : i8 punctuation <no_punctuation>
    vector.print str " does not fit i8\0A"
  }
  return
}
func.func @source.check_line_4.1(%arg0: i8, %arg1: i8) {
  %0 = arith.extsi %arg0 : i8 to i17
  %1 = arith.extsi %arg1 : i8 to i17
  %2 = arith.addi %0, %1 : i17
  %c-128_i17 = arith.constant -128 : i17
  %3 = arith.cmpi slt, %2, %c-128_i17 : i17
  %c128_i17 = arith.constant 128 : i17
  %4 = arith.cmpi sge, %2, %c128_i17 : i17
  %5 = arith.ori %3, %4 : i1
  scf.if %5 {
    vector.print str "SOURCE FAULT: arith.addi on line 4 of the source breaks nsw: "
    vector.print %arg0 : i8 punctuation <no_punctuation>
    vector.print str " + "
    vector.print %arg1 : i8 punctuation <no_punctuation>
    vector.print str " does not fit i8\0A"
  }
  return
}
func.func @target_kernel(%arg0: i8) -> i8 {
  %c-56_i8 = arith.constant -56 : i8
  call @target.check_line_4.0(%arg0, %c-56_i8) : (i8, i8) -> ()
  %0 = arith.addi %arg0, %c-56_i8 overflow<nsw> : i8
  return %0 : i8
}
func.func @target.check_line_4.0(%arg0: i8, %arg1: i8) {
  %0 = arith.extsi %arg0 : i8 to i17
  %1 = arith.extsi %arg1 : i8 to i17
  %2 = arith.addi %0, %1 : i17
  %c-128_i17 = arith.constant -128 : i17
  %3 = arith.cmpi slt, %2, %c-128_i17 : i17
  %c128_i17 = arith.constant 128 : i17
  %4 = arith.cmpi sge, %2, %c128_i17 : i17
  %5 = arith.ori %3, %4 : i1
  scf.if %5 {
    vector.print str "WRONG: arith.addi on line 4 of the target breaks nsw: "
    vector.print %arg0 : i8 punctuation <no_punctuation>
    vector.print str " + "
    vector.print %arg1 : i8 punctuation <no_punctuation>
    vector.print str " does not fit i8\0A"
  }
  return
}
func.func @main() {
  vector.print str "running the source\0A"
  %c-73_i8 = arith.constant -73 : i8
  %0 = call @source_kernel(%c-73_i8) : (i8) -> i8
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %3 = call @target_kernel(%c-73_i8) : (i8) -> i8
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
