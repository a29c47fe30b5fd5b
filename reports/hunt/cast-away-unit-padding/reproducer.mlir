// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// Undefined behaviour may go unseen, so a check before each op that can stops the run at it.

func.func @source_kernel(%m: memref<2x2xi8>, %i: index) -> vector<1x2xi8> {
  %c0 = arith.constant 0 : index
  %c0_i8 = arith.constant 0 : i8
  call @source.check_line_4.0(%m, %i, %c0, %c0_i8) : (memref<2x2xi8>, index, index, i8) -> ()
  %r = vector.transfer_read %m[%i, %c0], %c0_i8 : memref<2x2xi8>, vector<1x2xi8>
  return %r : vector<1x2xi8>
}
func.func @source.check_line_4.0(%arg0: memref<2x2xi8>, %arg1: index, %arg2: index, %arg3: i8) {
  %c2 = arith.constant 2 : index
  %false = arith.constant false
  scf.if %false {
    vector.print str "SOURCE FAULT: vector.transfer_read on line 4 of the source reaches ["
    %0 = arith.index_cast %arg1 : index to i64
    vector.print %0 : i64 punctuation <no_punctuation>
    vector.print str ", "
    %1 = arith.index_cast %arg2 : index to i64
    vector.print %1 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %2 = arith.index_cast %c2 : index to i64
    vector.print %2 : i64 punctuation <no_punctuation>
    vector.print str ", "
    %3 = arith.index_cast %c2 : index to i64
    vector.print %3 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @target_kernel(%arg0: memref<2x2xi8>, %arg1: index) -> vector<1x2xi8> {
  %c0 = arith.constant 0 : index
  %c0_i8 = arith.constant 0 : i8
  call @target.check_line_5.0(%arg0, %arg1, %c0, %c0_i8) : (memref<2x2xi8>, index, index, i8) -> ()
  %0 = vector.transfer_read %arg0[%arg1, %c0], %c0_i8 {in_bounds = [true]} : memref<2x2xi8>, vector<2xi8>
  %1 = vector.broadcast %0 : vector<2xi8> to vector<1x2xi8>
  return %1 : vector<1x2xi8>
}
func.func @target.check_line_5.0(%arg0: memref<2x2xi8>, %arg1: index, %arg2: index, %arg3: i8) {
  %c2 = arith.constant 2 : index
  %c1 = arith.constant 1 : index
  %0 = arith.addi %arg2, %c1 : index
  %1 = arith.cmpi uge, %arg1, %c2 : index
  %2 = arith.cmpi uge, %arg2, %c2 : index
  %3 = arith.ori %1, %2 : i1
  scf.if %3 {
    vector.print str "WRONG: vector.transfer_read on line 5 of the target reaches ["
    %7 = arith.index_cast %arg1 : index to i64
    vector.print %7 : i64 punctuation <no_punctuation>
    vector.print str ", "
    %8 = arith.index_cast %arg2 : index to i64
    vector.print %8 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %9 = arith.index_cast %c2 : index to i64
    vector.print %9 : i64 punctuation <no_punctuation>
    vector.print str ", "
    %10 = arith.index_cast %c2 : index to i64
    vector.print %10 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  %4 = arith.cmpi uge, %arg1, %c2 : index
  %5 = arith.cmpi uge, %0, %c2 : index
  %6 = arith.ori %4, %5 : i1
  scf.if %6 {
    vector.print str "WRONG: vector.transfer_read on line 5 of the target reaches ["
    %7 = arith.index_cast %arg1 : index to i64
    vector.print %7 : i64 punctuation <no_punctuation>
    vector.print str ", "
    %8 = arith.index_cast %0 : index to i64
    vector.print %8 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %9 = arith.index_cast %c2 : index to i64
    vector.print %9 : i64 punctuation <no_punctuation>
    vector.print str ", "
    %10 = arith.index_cast %c2 : index to i64
    vector.print %10 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @main() {
  vector.print str "running the source\0A"
  %alloc = memref.alloc() : memref<2x2xi8>
  %c0_i8 = arith.constant 0 : i8
  linalg.fill ins(%c0_i8 : i8) outs(%alloc : memref<2x2xi8>)
  %c2 = arith.constant 2 : index
  %0 = call @source_kernel(%alloc, %c2) : (memref<2x2xi8>, index) -> vector<1x2xi8>
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %alloc_0 = memref.alloc() : memref<2x2xi8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_0 : memref<2x2xi8>)
  %3 = call @target_kernel(%alloc_0, %c2) : (memref<2x2xi8>, index) -> vector<1x2xi8>
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
llvm.func @abort() {
  %0 = llvm.mlir.constant(1 : i32) : i32
  llvm.call @exit(%0) : (i32) -> ()
  llvm.return
}
