// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// Undefined behaviour may go unseen, so a check before each op that can stops the run at it.

func.func @source_kernel(%a: memref<?xi8>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  call @source.check_line_4.0(%c0, %n, %c1) : (index, index, index) -> ()
  scf.for %i = %c0 to %n step %c1 {
    func.call @source.check_line_5.1(%a, %c0) : (memref<?xi8>, index) -> ()
    %x = memref.load %a[%c0] : memref<?xi8>
    %y = arith.addi %x, %x : i8
    func.call @source.check_line_7.2(%y, %a, %c0) : (i8, memref<?xi8>, index) -> ()
    memref.store %y, %a[%c0] : memref<?xi8>
  }
  return
}
func.func @source.check_line_4.0(%arg0: index, %arg1: index, %arg2: index) {
  %c0 = arith.constant 0 : index
  %0 = arith.cmpi sle, %arg2, %c0 : index
  scf.if %0 {
    vector.print str "SOURCE FAULT: scf.for on line 4 of the source has the step "
    %1 = arith.index_cast %arg2 : index to i64
    vector.print %1 : i64 punctuation <no_punctuation>
    vector.print str "\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @source.check_line_5.1(%arg0: memref<?xi8>, %arg1: index) {
  %c0 = arith.constant 0 : index
  %dim = memref.dim %arg0, %c0 : memref<?xi8>
  %0 = arith.cmpi uge, %arg1, %dim : index
  scf.if %0 {
    vector.print str "SOURCE FAULT: memref.load on line 5 of the source reaches ["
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
func.func @source.check_line_7.2(%arg0: i8, %arg1: memref<?xi8>, %arg2: index) {
  %c0 = arith.constant 0 : index
  %dim = memref.dim %arg1, %c0 : memref<?xi8>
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
func.func @target_kernel(%a: memref<?xi8>, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  call @target.check_line_5.0(%a, %c0) : (memref<?xi8>, index) -> ()
  %x = memref.load %a[%c0] : memref<?xi8>
  call @target.check_line_6.1(%c0, %n, %c1, %x) : (index, index, index, i8) -> ()
  %0 = scf.for %i = %c0 to %n step %c1 iter_args(%x_1 = %x) -> (i8) {
    %y = arith.addi %x_1, %x_1 : i8
    scf.yield %y : i8
  }
  call @target.check_line_10.2(%0, %a, %c0) : (i8, memref<?xi8>, index) -> ()
  memref.store %0, %a[%c0] : memref<?xi8>
  return
}
func.func @target.check_line_5.0(%arg0: memref<?xi8>, %arg1: index) {
  %c0 = arith.constant 0 : index
  %dim = memref.dim %arg0, %c0 : memref<?xi8>
  %0 = arith.cmpi uge, %arg1, %dim : index
  scf.if %0 {
    vector.print str "WRONG: memref.load on line 5 of the target reaches ["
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
func.func @target.check_line_6.1(%arg0: index, %arg1: index, %arg2: index, %arg3: i8) {
  %c0 = arith.constant 0 : index
  %0 = arith.cmpi sle, %arg2, %c0 : index
  scf.if %0 {
    vector.print str "WRONG: scf.for on line 6 of the target has the step "
    %1 = arith.index_cast %arg2 : index to i64
    vector.print %1 : i64 punctuation <no_punctuation>
    vector.print str "\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @target.check_line_10.2(%arg0: i8, %arg1: memref<?xi8>, %arg2: index) {
  %c0 = arith.constant 0 : index
  %dim = memref.dim %arg1, %c0 : memref<?xi8>
  %0 = arith.cmpi uge, %arg2, %dim : index
  scf.if %0 {
    vector.print str "WRONG: memref.store on line 10 of the target reaches ["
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
func.func @main() {
  vector.print str "running the source\0A"
  %alloc = memref.alloc() : memref<0xi8>
  %c0_i8 = arith.constant 0 : i8
  linalg.fill ins(%c0_i8 : i8) outs(%alloc : memref<0xi8>)
  %cast = memref.cast %alloc : memref<0xi8> to memref<?xi8>
  %c0 = arith.constant 0 : index
  call @source_kernel(%cast, %c0) : (memref<?xi8>, index) -> ()
  vector.print str "running the target\0A"
  %0 = llvm.mlir.zero : !llvm.ptr
  %1 = llvm.call @fflush(%0) : (!llvm.ptr) -> i32
  %alloc_0 = memref.alloc() : memref<0xi8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_0 : memref<0xi8>)
  %cast_1 = memref.cast %alloc_0 : memref<0xi8> to memref<?xi8>
  call @target_kernel(%cast_1, %c0) : (memref<?xi8>, index) -> ()
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
llvm.func @abort() {
  %0 = llvm.mlir.constant(1 : i32) : i32
  llvm.call @exit(%0) : (i32) -> ()
  llvm.return
}
