// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%arg0: index, %arg1: index) -> index {
  %v1 = affine.apply affine_map<(d0, d1)[s0] -> ((d0 mod 4))>(%arg0, %arg0)[%arg1]
  func.return %v1 : index
}

func.func @target_kernel(%arg0: index, %arg1: index) -> index {
  %v1 = arith.constant 4 : index
  %v1_1 = arith.remsi %arg0, %v1 : index
  func.return %v1_1 : index
}

func.func @main() {
  vector.print str "running the source\0A"
  %v1 = arith.constant -1 : index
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
