// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// A machine has no poison, so each op that could make some is checked first.

func.func @source_kernel(%x: i32) -> i8 {
  %s = arith.trunci %x : i32 to i16
  call @source.check_line_3.0(%s) : (i16) -> ()
  %r = arith.trunci %s overflow<nuw> : i16 to i8
  return %r : i8
}
func.func @source.check_line_3.0(%arg0: i16) {
  %0 = arith.extui %arg0 : i16 to i33
  %c0_i33 = arith.constant 0 : i33
  %1 = arith.cmpi slt, %0, %c0_i33 : i33
  %c256_i33 = arith.constant 256 : i33
  %2 = arith.cmpi sge, %0, %c256_i33 : i33
  %3 = arith.extui %arg0 : i16 to i64
  %4 = arith.ori %1, %2 : i1
  scf.if %4 {
    vector.print str "SOURCE FAULT: arith.trunci on line 3 of the source breaks nuw: "
    vector.print %3 : i64 punctuation <no_punctuation>
    vector.print str " does not fit i8\0A"
  }
  return
}
func.func @target_kernel(%arg0: i32) -> i8 {
  call @target.check_line_3.0(%arg0) : (i32) -> ()
  %0 = arith.trunci %arg0 overflow<nuw> : i32 to i8
  return %0 : i8
}
func.func @target.check_line_3.0(%arg0: i32) {
  %0 = arith.extui %arg0 : i32 to i65
  %c0_i65 = arith.constant 0 : i65
  %1 = arith.cmpi slt, %0, %c0_i65 : i65
  %c256_i65 = arith.constant 256 : i65
  %2 = arith.cmpi sge, %0, %c256_i65 : i65
  %3 = arith.ori %1, %2 : i1
  scf.if %3 {
    vector.print str "WRONG: arith.trunci on line 3 of the target breaks nuw: "
    vector.print %arg0 : i32 punctuation <no_punctuation>
    vector.print str " does not fit i8\0A"
  }
  return
}
func.func @main() {
  vector.print str "running the source\0A"
  %c-65281_i32 = arith.constant -65281 : i32
  %0 = call @source_kernel(%c-65281_i32) : (i32) -> i8
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %3 = call @target_kernel(%c-65281_i32) : (i32) -> i8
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
