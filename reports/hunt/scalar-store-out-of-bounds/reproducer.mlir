// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// Undefined behaviour may go unseen, so a check before each op that can stops the run at it.

func.func @source_kernel(%m: memref<2xi8>, %v: vector<1xi8>, %i: index) {
  call @source.check_line_2.0(%v, %m, %i) : (vector<1xi8>, memref<2xi8>, index) -> ()
  vector.transfer_write %v, %m[%i] : vector<1xi8>, memref<2xi8>
  return
}
func.func @source.check_line_2.0(%arg0: vector<1xi8>, %arg1: memref<2xi8>, %arg2: index) {
  %c2 = arith.constant 2 : index
  %false = arith.constant false
  scf.if %false {
    vector.print str "SOURCE FAULT: vector.transfer_write on line 2 of the source reaches ["
    %0 = arith.index_cast %arg2 : index to i64
    vector.print %0 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %1 = arith.index_cast %c2 : index to i64
    vector.print %1 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @target_kernel(%arg0: memref<2xi8>, %arg1: vector<1xi8>, %arg2: index) {
  %0 = vector.extract %arg1[0] : i8 from vector<1xi8>
  call @target.check_line_4.0(%0, %arg0, %arg2) : (i8, memref<2xi8>, index) -> ()
  memref.store %0, %arg0[%arg2] : memref<2xi8>
  return
}
func.func @target.check_line_4.0(%arg0: i8, %arg1: memref<2xi8>, %arg2: index) {
  %c2 = arith.constant 2 : index
  %0 = arith.cmpi uge, %arg2, %c2 : index
  scf.if %0 {
    vector.print str "WRONG: memref.store on line 4 of the target reaches ["
    %1 = arith.index_cast %arg2 : index to i64
    vector.print %1 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %2 = arith.index_cast %c2 : index to i64
    vector.print %2 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @main() {
  vector.print str "running the source\0A"
  %alloc = memref.alloc() : memref<2xi8>
  %c0_i8 = arith.constant 0 : i8
  linalg.fill ins(%c0_i8 : i8) outs(%alloc : memref<2xi8>)
  %cst = arith.constant dense<0> : vector<1xi8>
  %c2 = arith.constant 2 : index
  call @source_kernel(%alloc, %cst, %c2) : (memref<2xi8>, vector<1xi8>, index) -> ()
  vector.print str "running the target\0A"
  %0 = llvm.mlir.zero : !llvm.ptr
  %1 = llvm.call @fflush(%0) : (!llvm.ptr) -> i32
  %alloc_0 = memref.alloc() : memref<2xi8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_0 : memref<2xi8>)
  %cst_1 = arith.constant dense<0> : vector<1xi8>
  call @target_kernel(%alloc_0, %cst_1, %c2) : (memref<2xi8>, vector<1xi8>, index) -> ()
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
llvm.func @abort() {
  %0 = llvm.mlir.constant(1 : i32) : i32
  llvm.call @exit(%0) : (i32) -> ()
  llvm.return
}
