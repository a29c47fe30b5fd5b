// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%arg0: i32, %arg1: index) -> (i32) {
  %c4 = arith.constant 0 : index
  %c5 = arith.constant 3 : index
  %c6 = arith.constant 3 : i32
  %v3 = scf.for %i1 = %c4 to %arg1 step %c5 iter_args(%v2 = %arg0) -> (i32) {
    scf.yield %c6 : i32
  }
  func.return %v3 : i32
}

func.func @target_kernel(%arg0: i32, %arg1: index) -> i32 {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c3_i32 = arith.constant 3 : i32
  %0 = affine.apply affine_map<()[s0, s1, s2] -> (s1 - (s1 - s0) mod s2)>()[%c0, %arg1, %c3]
  %1 = scf.for %arg2 = %c0 to %0 step %c3 iter_args(%arg3 = %arg0) -> (i32) {
    scf.yield %c3_i32 : i32
  }
  %2 = scf.for %arg2 = %0 to %arg1 step %c3 iter_args(%arg3 = %1) -> (i32) {
    scf.yield %c3_i32 : i32
  }
  return %2 : i32
}

func.func @main() {
  vector.print str "running the source\0A"
  %v1 = arith.constant 0 : i32
  %v2 = arith.constant -1 : index
  %v3 = func.call @source_kernel(%v1, %v2) : (i32, index) -> (i32)
  vector.print str "running the target\0A"
  %v4 = llvm.mlir.zero : !llvm.ptr
  %v5 = llvm.call @fflush(%v4) : (!llvm.ptr) -> i32
  %v6 = func.call @target_kernel(%v1, %v2) : (i32, index) -> (i32)
  %v7 = arith.cmpi ne, %v3, %v6 : i32
  vector.print str "result 0: the source gives "
  vector.print %v3 : i32 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %v6 : i32 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %v7 {
    vector.print str "WRONG: result 0 differs\0A"
  }
  return
}

llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
