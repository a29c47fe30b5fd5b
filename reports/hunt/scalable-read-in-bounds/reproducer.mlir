// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// Each scalable vector has the lanes that it has where vscale is 2.
// Undefined behaviour may go unseen, so a check before each op that can stops the run at it.

func.func @source_kernel(%m: memref<2xi8>, %o: memref<64xi8>) {
  %c0 = arith.constant 0 : index
  %c0_i8 = arith.constant 0 : i8
  call @source.check_line_4.0(%m, %c0, %c0_i8) : (memref<2xi8>, index, i8) -> ()
  %v = vector.transfer_read %m[%c0], %c0_i8 : memref<2xi8>, vector<4xi8>
  call @source.check_line_5.1(%v, %o, %c0) : (vector<4xi8>, memref<64xi8>, index) -> ()
  vector.store %v, %o[%c0] : memref<64xi8>, vector<4xi8>
  return
}
func.func @source.check_line_4.0(%arg0: memref<2xi8>, %arg1: index, %arg2: i8) {
  %c2 = arith.constant 2 : index
  %false = arith.constant false
  scf.if %false {
    vector.print str "SOURCE FAULT: vector.transfer_read on line 4 of the source reaches ["
    %0 = arith.index_cast %arg1 : index to i64
    vector.print %0 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %1 = arith.index_cast %c2 : index to i64
    vector.print %1 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @source.check_line_5.1(%arg0: vector<4xi8>, %arg1: memref<64xi8>, %arg2: index) {
  %c64 = arith.constant 64 : index
  %c3 = arith.constant 3 : index
  %0 = arith.addi %arg2, %c3 : index
  %1 = arith.cmpi uge, %arg2, %c64 : index
  scf.if %1 {
    vector.print str "SOURCE FAULT: vector.store on line 5 of the source reaches ["
    %3 = arith.index_cast %arg2 : index to i64
    vector.print %3 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %4 = arith.index_cast %c64 : index to i64
    vector.print %4 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  %2 = arith.cmpi uge, %0, %c64 : index
  scf.if %2 {
    vector.print str "SOURCE FAULT: vector.store on line 5 of the source reaches ["
    %3 = arith.index_cast %0 : index to i64
    vector.print %3 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %4 = arith.index_cast %c64 : index to i64
    vector.print %4 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @target_kernel(%arg0: memref<2xi8>, %arg1: memref<64xi8>) {
  %c0 = arith.constant 0 : index
  %c0_i8 = arith.constant 0 : i8
  call @target.check_line_5.0(%arg0, %c0, %c0_i8) : (memref<2xi8>, index, i8) -> ()
  %0 = vector.transfer_read %arg0[%c0], %c0_i8 {in_bounds = [true]} : memref<2xi8>, vector<4xi8>
  call @target.check_line_6.1(%0, %arg1, %c0) : (vector<4xi8>, memref<64xi8>, index) -> ()
  vector.store %0, %arg1[%c0] : memref<64xi8>, vector<4xi8>
  return
}
func.func @target.check_line_5.0(%arg0: memref<2xi8>, %arg1: index, %arg2: i8) {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %0 = arith.addi %arg1, %c3 : index
  %1 = arith.cmpi uge, %arg1, %c2 : index
  scf.if %1 {
    vector.print str "WRONG: vector.transfer_read on line 5 of the target reaches ["
    %3 = arith.index_cast %arg1 : index to i64
    vector.print %3 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %4 = arith.index_cast %c2 : index to i64
    vector.print %4 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  %2 = arith.cmpi uge, %0, %c2 : index
  scf.if %2 {
    vector.print str "WRONG: vector.transfer_read on line 5 of the target reaches ["
    %3 = arith.index_cast %0 : index to i64
    vector.print %3 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %4 = arith.index_cast %c2 : index to i64
    vector.print %4 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @target.check_line_6.1(%arg0: vector<4xi8>, %arg1: memref<64xi8>, %arg2: index) {
  %c64 = arith.constant 64 : index
  %c3 = arith.constant 3 : index
  %0 = arith.addi %arg2, %c3 : index
  %1 = arith.cmpi uge, %arg2, %c64 : index
  scf.if %1 {
    vector.print str "WRONG: vector.store on line 6 of the target reaches ["
    %3 = arith.index_cast %arg2 : index to i64
    vector.print %3 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %4 = arith.index_cast %c64 : index to i64
    vector.print %4 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  %2 = arith.cmpi uge, %0, %c64 : index
  scf.if %2 {
    vector.print str "WRONG: vector.store on line 6 of the target reaches ["
    %3 = arith.index_cast %0 : index to i64
    vector.print %3 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %4 = arith.index_cast %c64 : index to i64
    vector.print %4 : i64 punctuation <no_punctuation>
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
  %alloc_0 = memref.alloc() : memref<64xi8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_0 : memref<64xi8>)
  call @source_kernel(%alloc, %alloc_0) : (memref<2xi8>, memref<64xi8>) -> ()
  vector.print str "running the target\0A"
  %0 = llvm.mlir.zero : !llvm.ptr
  %1 = llvm.call @fflush(%0) : (!llvm.ptr) -> i32
  %alloc_1 = memref.alloc() : memref<2xi8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_1 : memref<2xi8>)
  %alloc_2 = memref.alloc() : memref<64xi8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_2 : memref<64xi8>)
  call @target_kernel(%alloc_1, %alloc_2) : (memref<2xi8>, memref<64xi8>) -> ()
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
llvm.func @abort() {
  %0 = llvm.mlir.constant(1 : i32) : i32
  llvm.call @exit(%0) : (i32) -> ()
  llvm.return
}
