// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// Undefined behaviour may go unseen, so a check before each op that can stops the run at it.

func.func @source_kernel(%m: memref<3xi8>, %v: vector<2xi8>, %i: index) {
  %c2 = arith.constant 2 : index
  %k = arith.minui %i, %c2 : index
  call @source.check_line_4.0(%v, %m, %k) : (vector<2xi8>, memref<3xi8>, index) -> ()
  vector.transfer_write %v, %m[%k] : vector<2xi8>, memref<3xi8>
  return
}
func.func @source.check_line_4.0(%arg0: vector<2xi8>, %arg1: memref<3xi8>, %arg2: index) {
  %c3 = arith.constant 3 : index
  %false = arith.constant false
  scf.if %false {
    vector.print str "SOURCE FAULT: vector.transfer_write on line 4 of the source reaches ["
    %0 = arith.index_cast %arg2 : index to i64
    vector.print %0 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %1 = arith.index_cast %c3 : index to i64
    vector.print %1 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @target_kernel(%arg0: memref<3xi8>, %arg1: vector<2xi8>, %arg2: index) {
  %true = arith.constant true
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c2 = arith.constant 2 : index
  %alloca = memref.alloca() {alignment = 32 : i64} : memref<2xi8>
  %0 = arith.minui %arg2, %c2 : index
  call @target.check_line_11.0(%0) : (index) -> ()
  %1 = affine.apply affine_map<()[s0] -> (s0 + 2)>()[%0]
  %2 = arith.cmpi sle, %1, %c3 : index
  %3:2 = scf.if %2 -> (memref<?xi8, strided<[1]>>, index) {
    %cast = memref.cast %arg0 : memref<3xi8> to memref<?xi8, strided<[1]>>
    scf.yield %cast, %0 : memref<?xi8, strided<[1]>>, index
  } else {
    %cast = memref.cast %alloca : memref<2xi8> to memref<?xi8, strided<[1]>>
    scf.yield %cast, %c0 : memref<?xi8, strided<[1]>>, index
  }
  call @target.check_line_20.1(%arg1, %3#0, %3#1) : (vector<2xi8>, memref<?xi8, strided<[1]>>, index) -> ()
  vector.transfer_write %arg1, %3#0[%3#1] {in_bounds = [true]} : vector<2xi8>, memref<?xi8, strided<[1]>>
  %4 = arith.xori %2, %true : i1
  scf.if %4 {
    func.call @target.check_line_23.2(%c3, %0, %c2) : (index, index, index) -> ()
    %5 = affine.min affine_map<(d0, d1, d2) -> (d0 - d1, 2)>(%c3, %0, %c2)
    func.call @target.check_line_24.3(%alloca, %0, %5) : (memref<2xi8>, index, index) -> ()
    %subview = memref.subview %alloca[%0] [%5] [1] : memref<2xi8> to memref<?xi8, strided<[1], offset: ?>>
    func.call @target.check_line_25.4(%arg0, %5) : (memref<3xi8>, index) -> ()
    %subview_0 = memref.subview %arg0[0] [%5] [1] : memref<3xi8> to memref<?xi8, strided<[1]>>
    memref.copy %subview, %subview_0 : memref<?xi8, strided<[1], offset: ?>> to memref<?xi8, strided<[1]>>
  }
  return
}
func.func @target.check_line_11.0(%arg0: index) {
  return
}
func.func @target.check_line_20.1(%arg0: vector<2xi8>, %arg1: memref<?xi8, strided<[1]>>, %arg2: index) {
  %c0 = arith.constant 0 : index
  %dim = memref.dim %arg1, %c0 : memref<?xi8, strided<[1]>>
  %c1 = arith.constant 1 : index
  %0 = arith.addi %arg2, %c1 : index
  %1 = arith.cmpi uge, %arg2, %dim : index
  scf.if %1 {
    vector.print str "WRONG: vector.transfer_write on line 20 of the target reaches ["
    %3 = arith.index_cast %arg2 : index to i64
    vector.print %3 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %4 = arith.index_cast %dim : index to i64
    vector.print %4 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  %2 = arith.cmpi uge, %0, %dim : index
  scf.if %2 {
    vector.print str "WRONG: vector.transfer_write on line 20 of the target reaches ["
    %3 = arith.index_cast %0 : index to i64
    vector.print %3 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %4 = arith.index_cast %dim : index to i64
    vector.print %4 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @target.check_line_23.2(%arg0: index, %arg1: index, %arg2: index) {
  return
}
func.func @target.check_line_24.3(%arg0: memref<2xi8>, %arg1: index, %arg2: index) {
  %c2 = arith.constant 2 : index
  %c1 = arith.constant 1 : index
  %c0 = arith.constant 0 : index
  %0 = arith.cmpi slt, %arg2, %c0 : index
  scf.if %0 {
    vector.print str "WRONG: memref.subview on line 24 of the target has the sizes ["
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
    vector.print str "WRONG: memref.subview on line 24 of the target reaches from ["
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
func.func @target.check_line_25.4(%arg0: memref<3xi8>, %arg1: index) {
  %c3 = arith.constant 3 : index
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %0 = arith.cmpi slt, %arg1, %c0 : index
  scf.if %0 {
    vector.print str "WRONG: memref.subview on line 25 of the target has the sizes ["
    %9 = arith.index_cast %arg1 : index to i64
    vector.print %9 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  %1 = arith.subi %arg1, %c1 : index
  %2 = arith.muli %1, %c1 : index
  %3 = arith.addi %c0, %2 : index
  %4 = arith.cmpi uge, %c0, %c3 : index
  %5 = arith.cmpi uge, %3, %c3 : index
  %6 = arith.ori %4, %5 : i1
  %7 = arith.cmpi sgt, %arg1, %c0 : index
  %8 = arith.andi %6, %7 : i1
  scf.if %8 {
    vector.print str "WRONG: memref.subview on line 25 of the target reaches from ["
    %9 = arith.index_cast %c0 : index to i64
    vector.print %9 : i64 punctuation <no_punctuation>
    vector.print str "] to ["
    %10 = arith.index_cast %3 : index to i64
    vector.print %10 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %11 = arith.index_cast %c3 : index to i64
    vector.print %11 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @main() {
  vector.print str "running the source\0A"
  %alloc = memref.alloc() : memref<3xi8>
  %c0_i8 = arith.constant 0 : i8
  linalg.fill ins(%c0_i8 : i8) outs(%alloc : memref<3xi8>)
  %cst = arith.constant dense<0> : vector<2xi8>
  %c-1 = arith.constant -1 : index
  call @source_kernel(%alloc, %cst, %c-1) : (memref<3xi8>, vector<2xi8>, index) -> ()
  vector.print str "running the target\0A"
  %0 = llvm.mlir.zero : !llvm.ptr
  %1 = llvm.call @fflush(%0) : (!llvm.ptr) -> i32
  %alloc_0 = memref.alloc() : memref<3xi8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_0 : memref<3xi8>)
  %cst_1 = arith.constant dense<0> : vector<2xi8>
  call @target_kernel(%alloc_0, %cst_1, %c-1) : (memref<3xi8>, vector<2xi8>, index) -> ()
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
llvm.func @abort() {
  %0 = llvm.mlir.constant(1 : i32) : i32
  llvm.call @exit(%0) : (i32) -> ()
  llvm.return
}
