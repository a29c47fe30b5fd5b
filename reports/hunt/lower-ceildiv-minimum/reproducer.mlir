// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// The lowering shares the bug, so the source avoids it: its affine.apply ops are written out in arith, its vectors pass through calls that nothing folds across, and it is bufferized with a copy before each write.

func.func @source_kernel(%arg0: index, %arg1: index) -> index {
  %term2_1 = arith.constant 3 : index
  %term2_2 = arith.ceildivsi %arg0, %term2_1 : index
  %term2_3 = arith.constant 0 : index
  %v1 = arith.addi %term2_2, %term2_3 : index
  func.return %v1 : index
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
  %v1 = arith.constant -9223372036854775808 : index
  %v2 = arith.constant 0 : index
  %v3 = func.call @source_kernel(%v1, %v2) : (index, index) -> (index)
  vector.print str "running the target\0A"
  %v4 = llvm.mlir.zero : !llvm.ptr
  %v5 = llvm.call @fflush(%v4) : (!llvm.ptr) -> i32
  %v6 = func.call @target_kernel(%v1, %v2) : (index, index) -> (index)
  %v7 = arith.cmpi ne, %v3, %v6 : index
  vector.print str "result 0: the source gives "
  %v8 = arith.index_cast %v3 : index to i64
  vector.print %v8 : i64 punctuation <no_punctuation>
  vector.print str ", the target gives "
  %v9 = arith.index_cast %v6 : index to i64
  vector.print %v9 : i64 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %v7 {
    vector.print str "WRONG: result 0 differs\0A"
  }
  return
}

llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
