// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// Undefined behaviour may go unseen, so a check before each op that can stops the run at it.

func.func @source_kernel(%arg0: memref<4x4xi8>, %arg1: memref<4x4xi8>, %arg2: memref<4x4xi8>) {
  affine.for %i1 = 0 to 3 {
    affine.for %i2 = 0 to 3 {
      func.call @source.check_line_4.0(%arg0, %i1, %i2) : (memref<4x4xi8>, index, index) -> ()
      %v3 = affine.load %arg0[%i1, %i2] : memref<4x4xi8>
      func.call @source.check_line_5.1(%v3, %arg1, %i1, %i2) : (i8, memref<4x4xi8>, index, index) -> ()
      affine.store %v3, %arg1[%i1, %i2] : memref<4x4xi8>
    }
  }
  affine.for %i5 = 0 to 3 {
    affine.for %i6 = 0 to 3 {
      func.call @source.check_line_10.2(%arg1, %i5, %i6) : (memref<4x4xi8>, index, index) -> ()
      %v7 = affine.load %arg1[%i5, %i6 + 1] : memref<4x4xi8>
      func.call @source.check_line_11.3(%v7, %arg2, %i5, %i6) : (i8, memref<4x4xi8>, index, index) -> ()
      affine.store %v7, %arg2[%i5 + 1, %i6] : memref<4x4xi8>
    }
  }
  return
}
func.func @source.check_line_4.0(%arg0: memref<4x4xi8>, %arg1: index, %arg2: index) {
  %c4 = arith.constant 4 : index
  %0 = arith.cmpi uge, %arg1, %c4 : index
  %1 = arith.cmpi uge, %arg2, %c4 : index
  %2 = arith.ori %0, %1 : i1
  scf.if %2 {
    vector.print str "SOURCE FAULT: affine.load on line 4 of the source reaches ["
    %3 = arith.index_cast %arg1 : index to i64
    vector.print %3 : i64 punctuation <no_punctuation>
    vector.print str ", "
    %4 = arith.index_cast %arg2 : index to i64
    vector.print %4 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %5 = arith.index_cast %c4 : index to i64
    vector.print %5 : i64 punctuation <no_punctuation>
    vector.print str ", "
    %6 = arith.index_cast %c4 : index to i64
    vector.print %6 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @source.check_line_5.1(%arg0: i8, %arg1: memref<4x4xi8>, %arg2: index, %arg3: index) {
  %c4 = arith.constant 4 : index
  %0 = arith.cmpi uge, %arg2, %c4 : index
  %1 = arith.cmpi uge, %arg3, %c4 : index
  %2 = arith.ori %0, %1 : i1
  scf.if %2 {
    vector.print str "SOURCE FAULT: affine.store on line 5 of the source reaches ["
    %3 = arith.index_cast %arg2 : index to i64
    vector.print %3 : i64 punctuation <no_punctuation>
    vector.print str ", "
    %4 = arith.index_cast %arg3 : index to i64
    vector.print %4 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %5 = arith.index_cast %c4 : index to i64
    vector.print %5 : i64 punctuation <no_punctuation>
    vector.print str ", "
    %6 = arith.index_cast %c4 : index to i64
    vector.print %6 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @source.check_line_10.2(%arg0: memref<4x4xi8>, %arg1: index, %arg2: index) {
  %c4 = arith.constant 4 : index
  %c1 = arith.constant 1 : index
  %0 = arith.addi %arg2, %c1 : index
  %1 = arith.cmpi uge, %arg1, %c4 : index
  %2 = arith.cmpi uge, %0, %c4 : index
  %3 = arith.ori %1, %2 : i1
  scf.if %3 {
    vector.print str "SOURCE FAULT: affine.load on line 10 of the source reaches ["
    %4 = arith.index_cast %arg1 : index to i64
    vector.print %4 : i64 punctuation <no_punctuation>
    vector.print str ", "
    %5 = arith.index_cast %0 : index to i64
    vector.print %5 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %6 = arith.index_cast %c4 : index to i64
    vector.print %6 : i64 punctuation <no_punctuation>
    vector.print str ", "
    %7 = arith.index_cast %c4 : index to i64
    vector.print %7 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @source.check_line_11.3(%arg0: i8, %arg1: memref<4x4xi8>, %arg2: index, %arg3: index) {
  %c4 = arith.constant 4 : index
  %c1 = arith.constant 1 : index
  %0 = arith.addi %arg2, %c1 : index
  %1 = arith.cmpi uge, %0, %c4 : index
  %2 = arith.cmpi uge, %arg3, %c4 : index
  %3 = arith.ori %1, %2 : i1
  scf.if %3 {
    vector.print str "SOURCE FAULT: affine.store on line 11 of the source reaches ["
    %4 = arith.index_cast %0 : index to i64
    vector.print %4 : i64 punctuation <no_punctuation>
    vector.print str ", "
    %5 = arith.index_cast %arg3 : index to i64
    vector.print %5 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %6 = arith.index_cast %c4 : index to i64
    vector.print %6 : i64 punctuation <no_punctuation>
    vector.print str ", "
    %7 = arith.index_cast %c4 : index to i64
    vector.print %7 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @target_kernel(%arg0: memref<4x4xi8>, %arg1: memref<4x4xi8>, %arg2: memref<4x4xi8>) {
  %alloc = memref.alloc() : memref<1x2xi8>
  affine.for %arg3 = 0 to 3 {
    affine.for %arg4 = 0 to 3 {
      func.call @target.check_line_8.0(%arg0, %arg3, %arg4) : (memref<4x4xi8>, index, index) -> ()
      %0 = affine.load %arg0[%arg3, %arg4] : memref<4x4xi8>
      func.call @target.check_line_9.1(%0, %arg1, %arg3, %arg4) : (i8, memref<4x4xi8>, index, index) -> ()
      affine.store %0, %arg1[%arg3, %arg4] : memref<4x4xi8>
    }
  }
  affine.for %arg3 = 0 to 3 {
    affine.for %arg4 = 1 to 3 {
      func.call @target.check_line_14.2(%arg0, %arg3, %arg4) : (memref<4x4xi8>, index, index) -> ()
      %0 = affine.load %arg0[%arg3, %arg4] : memref<4x4xi8>
      func.call @target.check_line_15.3(%0, %alloc, %arg4) : (i8, memref<1x2xi8>, index) -> ()
      affine.store %0, %alloc[0, %arg4 - 1] : memref<1x2xi8>
    }
    affine.for %arg4 = 0 to 3 {
      func.call @target.check_line_18.4(%arg3, %arg4) : (index, index) -> ()
      %0 = affine.apply affine_map<(d0, d1) -> (d0)>(%arg3, %arg4)
      func.call @target.check_line_19.5(%arg3, %arg4) : (index, index) -> ()
      %1 = affine.apply affine_map<(d0, d1) -> (d1 + 1)>(%arg3, %arg4)
      func.call @target.check_line_20.6(%alloc, %arg4) : (memref<1x2xi8>, index) -> ()
      %2 = affine.load %alloc[0, %arg4] : memref<1x2xi8>
      func.call @target.check_line_21.7(%2, %arg2, %arg3, %arg4) : (i8, memref<4x4xi8>, index, index) -> ()
      affine.store %2, %arg2[%arg3 + 1, %arg4] : memref<4x4xi8>
    }
  }
  return
}
func.func @target.check_line_8.0(%arg0: memref<4x4xi8>, %arg1: index, %arg2: index) {
  %c4 = arith.constant 4 : index
  %0 = arith.cmpi uge, %arg1, %c4 : index
  %1 = arith.cmpi uge, %arg2, %c4 : index
  %2 = arith.ori %0, %1 : i1
  scf.if %2 {
    vector.print str "WRONG: affine.load on line 8 of the target reaches ["
    %3 = arith.index_cast %arg1 : index to i64
    vector.print %3 : i64 punctuation <no_punctuation>
    vector.print str ", "
    %4 = arith.index_cast %arg2 : index to i64
    vector.print %4 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %5 = arith.index_cast %c4 : index to i64
    vector.print %5 : i64 punctuation <no_punctuation>
    vector.print str ", "
    %6 = arith.index_cast %c4 : index to i64
    vector.print %6 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @target.check_line_9.1(%arg0: i8, %arg1: memref<4x4xi8>, %arg2: index, %arg3: index) {
  %c4 = arith.constant 4 : index
  %0 = arith.cmpi uge, %arg2, %c4 : index
  %1 = arith.cmpi uge, %arg3, %c4 : index
  %2 = arith.ori %0, %1 : i1
  scf.if %2 {
    vector.print str "WRONG: affine.store on line 9 of the target reaches ["
    %3 = arith.index_cast %arg2 : index to i64
    vector.print %3 : i64 punctuation <no_punctuation>
    vector.print str ", "
    %4 = arith.index_cast %arg3 : index to i64
    vector.print %4 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %5 = arith.index_cast %c4 : index to i64
    vector.print %5 : i64 punctuation <no_punctuation>
    vector.print str ", "
    %6 = arith.index_cast %c4 : index to i64
    vector.print %6 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @target.check_line_14.2(%arg0: memref<4x4xi8>, %arg1: index, %arg2: index) {
  %c4 = arith.constant 4 : index
  %0 = arith.cmpi uge, %arg1, %c4 : index
  %1 = arith.cmpi uge, %arg2, %c4 : index
  %2 = arith.ori %0, %1 : i1
  scf.if %2 {
    vector.print str "WRONG: affine.load on line 14 of the target reaches ["
    %3 = arith.index_cast %arg1 : index to i64
    vector.print %3 : i64 punctuation <no_punctuation>
    vector.print str ", "
    %4 = arith.index_cast %arg2 : index to i64
    vector.print %4 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %5 = arith.index_cast %c4 : index to i64
    vector.print %5 : i64 punctuation <no_punctuation>
    vector.print str ", "
    %6 = arith.index_cast %c4 : index to i64
    vector.print %6 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @target.check_line_15.3(%arg0: i8, %arg1: memref<1x2xi8>, %arg2: index) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c0 = arith.constant 0 : index
  %0 = arith.subi %arg2, %c1 : index
  %1 = arith.cmpi uge, %c0, %c1 : index
  %2 = arith.cmpi uge, %0, %c2 : index
  %3 = arith.ori %1, %2 : i1
  scf.if %3 {
    vector.print str "WRONG: affine.store on line 15 of the target reaches ["
    %4 = arith.index_cast %c0 : index to i64
    vector.print %4 : i64 punctuation <no_punctuation>
    vector.print str ", "
    %5 = arith.index_cast %0 : index to i64
    vector.print %5 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %6 = arith.index_cast %c1 : index to i64
    vector.print %6 : i64 punctuation <no_punctuation>
    vector.print str ", "
    %7 = arith.index_cast %c2 : index to i64
    vector.print %7 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @target.check_line_18.4(%arg0: index, %arg1: index) {
  return
}
func.func @target.check_line_19.5(%arg0: index, %arg1: index) {
  return
}
func.func @target.check_line_20.6(%arg0: memref<1x2xi8>, %arg1: index) {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c0 = arith.constant 0 : index
  %0 = arith.cmpi uge, %c0, %c1 : index
  %1 = arith.cmpi uge, %arg1, %c2 : index
  %2 = arith.ori %0, %1 : i1
  scf.if %2 {
    vector.print str "WRONG: affine.load on line 20 of the target reaches ["
    %3 = arith.index_cast %c0 : index to i64
    vector.print %3 : i64 punctuation <no_punctuation>
    vector.print str ", "
    %4 = arith.index_cast %arg1 : index to i64
    vector.print %4 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %5 = arith.index_cast %c1 : index to i64
    vector.print %5 : i64 punctuation <no_punctuation>
    vector.print str ", "
    %6 = arith.index_cast %c2 : index to i64
    vector.print %6 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @target.check_line_21.7(%arg0: i8, %arg1: memref<4x4xi8>, %arg2: index, %arg3: index) {
  %c4 = arith.constant 4 : index
  %c1 = arith.constant 1 : index
  %0 = arith.addi %arg2, %c1 : index
  %1 = arith.cmpi uge, %0, %c4 : index
  %2 = arith.cmpi uge, %arg3, %c4 : index
  %3 = arith.ori %1, %2 : i1
  scf.if %3 {
    vector.print str "WRONG: affine.store on line 21 of the target reaches ["
    %4 = arith.index_cast %0 : index to i64
    vector.print %4 : i64 punctuation <no_punctuation>
    vector.print str ", "
    %5 = arith.index_cast %arg3 : index to i64
    vector.print %5 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %6 = arith.index_cast %c4 : index to i64
    vector.print %6 : i64 punctuation <no_punctuation>
    vector.print str ", "
    %7 = arith.index_cast %c4 : index to i64
    vector.print %7 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @main() {
  vector.print str "running the source\0A"
  %alloc = memref.alloc() : memref<4x4xi8>
  %c0_i8 = arith.constant 0 : i8
  linalg.fill ins(%c0_i8 : i8) outs(%alloc : memref<4x4xi8>)
  %alloc_0 = memref.alloc() : memref<4x4xi8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_0 : memref<4x4xi8>)
  %alloc_1 = memref.alloc() : memref<4x4xi8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_1 : memref<4x4xi8>)
  call @source_kernel(%alloc, %alloc_0, %alloc_1) : (memref<4x4xi8>, memref<4x4xi8>, memref<4x4xi8>) -> ()
  vector.print str "running the target\0A"
  %0 = llvm.mlir.zero : !llvm.ptr
  %1 = llvm.call @fflush(%0) : (!llvm.ptr) -> i32
  %alloc_2 = memref.alloc() : memref<4x4xi8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_2 : memref<4x4xi8>)
  %alloc_3 = memref.alloc() : memref<4x4xi8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_3 : memref<4x4xi8>)
  %alloc_4 = memref.alloc() : memref<4x4xi8>
  linalg.fill ins(%c0_i8 : i8) outs(%alloc_4 : memref<4x4xi8>)
  call @target_kernel(%alloc_2, %alloc_3, %alloc_4) : (memref<4x4xi8>, memref<4x4xi8>, memref<4x4xi8>) -> ()
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
llvm.func @abort() {
  %0 = llvm.mlir.constant(1 : i32) : i32
  llvm.call @exit(%0) : (i32) -> ()
  llvm.return
}
