// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// The lowering shares the bug, so the source avoids it: its affine.apply ops are written out in arith, its vectors and floats pass through calls that nothing folds across, and it is bufferized with a copy before each write.

func.func @source_kernel(%arg0: index, %arg1: index) -> index {
  %v1 = call @source.affine.0(%arg0, %arg0, %arg1) : (index, index, index) -> index
  return %v1 : index
}
func.func @source.affine.0(%arg0: index, %arg1: index, %arg2: index) -> index {
  %c3 = arith.constant 3 : index
  %0 = arith.ceildivsi %arg0, %c3 : index
  return %0 : index
}
func.func @target_kernel(%arg0: index, %arg1: index) -> index {
  %c3 = arith.constant 3 : index
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %0 = arith.cmpi sle, %arg0, %c0 : index
  %1 = arith.subi %c0, %arg0 : index
  %2 = arith.subi %arg0, %c1 : index
  %3 = arith.select %0, %1, %2 : index
  %4 = arith.divsi %3, %c3 : index
  %5 = arith.subi %c0, %4 : index
  %6 = arith.addi %4, %c1 : index
  %7 = arith.select %0, %5, %6 : index
  return %7 : index
}
func.func @main() {
  vector.print str "running the source\0A"
  %c-9223372036854775808 = arith.constant -9223372036854775808 : index
  %c0 = arith.constant 0 : index
  %0 = call @source_kernel(%c-9223372036854775808, %c0) : (index, index) -> index
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %3 = call @target_kernel(%c-9223372036854775808, %c0) : (index, index) -> index
  %4 = arith.cmpi ne, %0, %3 : index
  vector.print str "result 0: the source gives "
  %5 = arith.index_cast %0 : index to i64
  vector.print %5 : i64 punctuation <no_punctuation>
  vector.print str ", the target gives "
  %6 = arith.index_cast %3 : index to i64
  vector.print %6 : i64 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: result 0 differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
