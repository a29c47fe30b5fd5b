// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// Undefined behaviour may go unseen, so MLIR's run-time verification stops the run at it.

func.func @source_kernel(%n: index, %v: i8) -> i8 {
  %c1 = arith.constant 1 : index
  %c0 = arith.constant 0 : index
  %k = arith.andi %n, %c1 : index
  %m = memref.alloc(%k) : memref<?xi4>
  %w = arith.trunci %v : i8 to i4
  call @source.check_line_7.0(%w, %m, %c0) : (i4, memref<?xi4>, index) -> ()
  memref.store %w, %m[%c0] : memref<?xi4>
  call @source.check_line_8.1(%m, %c0) : (memref<?xi4>, index) -> ()
  %x = memref.load %m[%c0] : memref<?xi4>
  %r = arith.extui %x : i4 to i8
  return %r : i8
}
func.func @source.check_line_7.0(%arg0: i4, %arg1: memref<?xi4>, %arg2: index) {
  %c0 = arith.constant 0 : index
  %dim = memref.dim %arg1, %c0 : memref<?xi4>
  %0 = arith.cmpi uge, %arg2, %dim : index
  scf.if %0 {
    vector.print str "SOURCE FAULT: memref.store on line 7 of the source reaches ["
    %1 = arith.index_cast %arg2 : index to i64
    vector.print %1 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %2 = arith.index_cast %dim : index to i64
    vector.print %2 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @source.check_line_8.1(%arg0: memref<?xi4>, %arg1: index) {
  %c0 = arith.constant 0 : index
  %dim = memref.dim %arg0, %c0 : memref<?xi4>
  %0 = arith.cmpi uge, %arg1, %dim : index
  scf.if %0 {
    vector.print str "SOURCE FAULT: memref.load on line 8 of the source reaches ["
    %1 = arith.index_cast %arg1 : index to i64
    vector.print %1 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %2 = arith.index_cast %dim : index to i64
    vector.print %2 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @target_kernel(%arg0: index, %arg1: i8) -> i8 {
  %c1 = arith.constant 1 : index
  %c0 = arith.constant 0 : index
  %0 = arith.andi %arg0, %c1 : index
  call @target.check_line_8.0(%0) : (index) -> ()
  %1 = affine.max affine_map<()[s0] -> (s0 floordiv 2)>()[%0]
  %alloc = memref.alloc(%1) : memref<?xi8>
  %2 = arith.trunci %arg1 : i8 to i4
  %3 = arith.extui %2 : i4 to i8
  %c0_0 = arith.constant 0 : index
  %c1_1 = arith.constant 1 : index
  call @target.check_line_14.1(%0) : (index) -> ()
  %4 = affine.max affine_map<()[s0] -> (s0)>()[%0]
  %c0_2 = arith.constant 0 : index
  %c0_3 = arith.constant 0 : index
  %5 = arith.index_cast %c0_3 : index to i8
  %c15_i8 = arith.constant 15 : i8
  %6 = arith.shli %c15_i8, %5 : i8
  %c-1_i8 = arith.constant -1 : i8
  %7 = arith.xori %6, %c-1_i8 : i8
  %8 = arith.shli %3, %5 : i8
  %9 = memref.atomic_rmw andi %7, %alloc[%c0_2] : (i8, memref<?xi8>) -> i8
  %10 = memref.atomic_rmw ori %8, %alloc[%c0_2] : (i8, memref<?xi8>) -> i8
  %c0_4 = arith.constant 0 : index
  %c1_5 = arith.constant 1 : index
  call @target.check_line_27.2(%0) : (index) -> ()
  %11 = affine.max affine_map<()[s0] -> (s0)>()[%0]
  %c0_6 = arith.constant 0 : index
  call @target.check_line_29.3(%alloc, %c0_6) : (memref<?xi8>, index) -> ()
  %12 = memref.load %alloc[%c0_6] : memref<?xi8>
  %c0_7 = arith.constant 0 : index
  %13 = arith.index_cast %c0_7 : index to i8
  %14 = arith.shrsi %12, %13 : i8
  %15 = arith.trunci %14 : i8 to i4
  %16 = arith.extui %15 : i4 to i8
  return %16 : i8
}
func.func @target.check_line_8.0(%arg0: index) {
  %c2 = arith.constant 2 : index
  %c0 = arith.constant 0 : index
  %0 = arith.cmpi sle, %c2, %c0 : index
  scf.if %0 {
    vector.print str "WRONG: affine.max on line 8 of the target divides by "
    %1 = arith.index_cast %c2 : index to i64
    vector.print %1 : i64 punctuation <no_punctuation>
    vector.print str "\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @target.check_line_14.1(%arg0: index) {
  return
}
func.func @target.check_line_27.2(%arg0: index) {
  return
}
func.func @target.check_line_29.3(%arg0: memref<?xi8>, %arg1: index) {
  %c0 = arith.constant 0 : index
  %dim = memref.dim %arg0, %c0 : memref<?xi8>
  %0 = arith.cmpi uge, %arg1, %dim : index
  scf.if %0 {
    vector.print str "WRONG: memref.load on line 29 of the target reaches ["
    %1 = arith.index_cast %arg1 : index to i64
    vector.print %1 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %2 = arith.index_cast %dim : index to i64
    vector.print %2 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @main() {
  vector.print str "running the source\0A"
  %c1 = arith.constant 1 : index
  %c0_i8 = arith.constant 0 : i8
  %0 = call @source_kernel(%c1, %c0_i8) : (index, i8) -> i8
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %3 = call @target_kernel(%c1, %c0_i8) : (index, i8) -> i8
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
llvm.func @abort() {
  %0 = llvm.mlir.constant(1 : i32) : i32
  llvm.call @exit(%0) : (i32) -> ()
  llvm.return
}
