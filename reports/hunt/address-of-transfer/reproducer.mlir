// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// Undefined behaviour may go unseen, so a check before each op that can stops the run at it.

func.func @source_kernel(%m: memref<2xi8>, %i: index) -> vector<1xi8> {
  %c0_i8 = arith.constant 0 : i8
  call @source.check_line_3.0(%m, %i, %c0_i8) : (memref<2xi8>, index, i8) -> ()
  %r = vector.transfer_read %m[%i], %c0_i8 : memref<2xi8>, vector<1xi8>
  return %r : vector<1xi8>
}
func.func @source.check_line_3.0(%arg0: memref<2xi8>, %arg1: index, %arg2: i8) {
  %c2 = arith.constant 2 : index
  %false = arith.constant false
  scf.if %false {
    vector.print str "SOURCE FAULT: vector.transfer_read on line 3 of the source reaches ["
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
func.func @target_kernel(%arg0: memref<2xi8>, %arg1: index) -> vector<1xi8> {
  %c0 = arith.constant 0 : index
  %c0_i8 = arith.constant 0 : i8
  call @target.check_line_6.0(%arg1) : (index) -> ()
  %0 = affine.apply affine_map<()[s0] -> (-s0 + 2)>()[%arg1]
  call @target.check_line_7.1(%arg0, %arg1, %0) : (memref<2xi8>, index, index) -> ()
  %subview = memref.subview %arg0[%arg1] [%0] [1] : memref<2xi8> to memref<?xi8, strided<[1], offset: ?>>
  call @target.check_line_8.2(%subview, %c0, %c0_i8) : (memref<?xi8, strided<[1], offset: ?>>, index, i8) -> ()
  %1 = vector.transfer_read %subview[%c0], %c0_i8 : memref<?xi8, strided<[1], offset: ?>>, vector<1xi8>
  return %1 : vector<1xi8>
}
func.func @target.check_line_6.0(%arg0: index) {
  return
}
func.func @target.check_line_7.1(%arg0: memref<2xi8>, %arg1: index, %arg2: index) {
  %c2 = arith.constant 2 : index
  %c1 = arith.constant 1 : index
  %c0 = arith.constant 0 : index
  %0 = arith.cmpi slt, %arg2, %c0 : index
  scf.if %0 {
    vector.print str "WRONG: memref.subview on line 7 of the target has the sizes ["
    %9 = arith.index_cast %arg2 : index to i64
    vector.print %9 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  %1 = arith.subi %arg2, %c1 : index
  %2 = arith.muli %1, %c1 : index
  %3 = arith.addi %arg1, %2 : index
  %4 = arith.cmpi uge, %arg1, %c2 : index
  %5 = arith.cmpi uge, %3, %c2 : index
  %6 = arith.ori %4, %5 : i1
  %7 = arith.cmpi sgt, %arg2, %c0 : index
  %8 = arith.andi %6, %7 : i1
  scf.if %8 {
    vector.print str "WRONG: memref.subview on line 7 of the target reaches from ["
    %9 = arith.index_cast %arg1 : index to i64
    vector.print %9 : i64 punctuation <no_punctuation>
    vector.print str "] to ["
    %10 = arith.index_cast %3 : index to i64
    vector.print %10 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %11 = arith.index_cast %c2 : index to i64
    vector.print %11 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @target.check_line_8.2(%arg0: memref<?xi8, strided<[1], offset: ?>>, %arg1: index, %arg2: i8) {
  %c0 = arith.constant 0 : index
  %dim = memref.dim %arg0, %c0 : memref<?xi8, strided<[1], offset: ?>>
  %false = arith.constant false
  scf.if %false {
    vector.print str "WRONG: vector.transfer_read on line 8 of the target reaches ["
    %0 = arith.index_cast %arg1 : index to i64
    vector.print %0 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %1 = arith.index_cast %dim : index to i64
    vector.print %1 : i64 punctuation <no_punctuation>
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
  %c3 = arith.constant 3 : index
  %0 = call @source_kernel(%alloc, %c3) : (memref<2xi8>, index) -> vector<1xi8>
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %alloc_0 = memref.alloc() : memref<2xi8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_0 : memref<2xi8>)
  %3 = call @target_kernel(%alloc_0, %c3) : (memref<2xi8>, index) -> vector<1xi8>
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
llvm.func @abort() {
  %0 = llvm.mlir.constant(1 : i32) : i32
  llvm.call @exit(%0) : (i32) -> ()
  llvm.return
}
