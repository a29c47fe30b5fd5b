// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// The lowering shares the bug, so the source avoids it: its affine.apply ops are written out in arith, its vectors and floats pass through calls that nothing folds across, and it is bufferized with a copy before each write.

func.func @source_kernel(%x: index, %n: index) -> index {
  %q = call @source.affine.0(%x, %n) : (index, index) -> index
  %r = call @source.affine.1(%x, %q) : (index, index) -> index
  return %r : index
}
func.func @source.affine.0(%arg0: index, %arg1: index) -> index {
  %0 = arith.floordivsi %arg0, %arg1 : index
  %1 = arith.muli %0, %arg1 : index
  %c1 = arith.constant 1 : index
  %2 = arith.subi %1, %c1 : index
  return %2 : index
}
func.func @source.affine.1(%arg0: index, %arg1: index) -> index {
  %0 = arith.addi %arg0, %arg1 : index
  return %0 : index
}
func.func @target_kernel(%arg0: index, %arg1: index) -> index {
  %0 = affine.apply affine_map<()[s0, s1] -> (s1 mod s0)>()[%arg1, %arg0]
  return %0 : index
}
func.func @main() {
  vector.print str "running the source\0A"
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %0 = call @source_kernel(%c0, %c1) : (index, index) -> index
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %3 = call @target_kernel(%c0, %c1) : (index, index) -> index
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
