// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// Undefined behaviour may go unseen, so a check before each op that can stops the run at it.

func.func @source_kernel(%x: tensor<?xi8>) -> tensor<?xi8> {
  %c1_i8 = arith.constant 1 : i8
  %r = linalg.fill ins(%c1_i8 : i8) outs(%x : tensor<?xi8>) -> tensor<?xi8>
  return %r : tensor<?xi8>
}
func.func @target_kernel(%arg0: tensor<?xi8>) -> tensor<?xi8> {
  %c1_i8 = arith.constant 1 : i8
  %c3 = arith.constant 3 : index
  %c1 = arith.constant 1 : index
  %c0 = arith.constant 0 : index
  %dim = tensor.dim %arg0, %c0 : tensor<?xi8>
  call @target.check_line_17.0(%dim) : (index) -> ()
  %0 = affine.apply affine_map<()[s0] -> (s0)>()[%dim]
  call @target.check_line_18.1() : () -> ()
  %1 = affine.apply affine_map<() -> (3)>()
  call @target.check_line_19.2(%dim) : (index) -> ()
  %2 = affine.apply affine_map<()[s0] -> ((s0 + 2) floordiv 3)>()[%dim]
  call @target.check_line_20.3(%dim) : (index) -> ()
  %3 = affine.apply affine_map<()[s0] -> (s0 floordiv ((s0 + 2) floordiv 3))>()[%dim]
  call @target.check_line_21.4(%dim) : (index) -> ()
  %4 = affine.apply affine_map<()[s0] -> (s0 mod ((s0 + 2) floordiv 3))>()[%dim]
  call @target.check_line_22.5(%dim) : (index) -> ()
  %5 = affine.apply affine_map<()[s0] -> ((s0 + 2) floordiv 3 - s0 mod ((s0 + 2) floordiv 3))>()[%dim]
  call @target.check_line_23.6(%dim) : (index) -> ()
  %6 = affine.apply affine_map<()[s0] -> (s0 floordiv ((s0 + 2) floordiv 3) + 1)>()[%dim]
  call @target.check_line_24.7(%dim) : (index) -> ()
  %7 = affine.apply affine_map<()[s0] -> ((s0 floordiv ((s0 + 2) floordiv 3)) * ((s0 + 2) floordiv 3 - s0 mod ((s0 + 2) floordiv 3)) + (s0 floordiv ((s0 + 2) floordiv 3) + 1) * (s0 mod ((s0 + 2) floordiv 3)))>()[%dim]
  %8 = arith.cmpi eq, %7, %dim : index
  cf.assert %8, "could not compute dynamic multi-size tile shapes"
  call @target.check_line_27.8(%dim) : (index) -> ()
  %9 = affine.apply affine_map<()[s0] -> ((s0 floordiv ((s0 + 2) floordiv 3)) * ((s0 + 2) floordiv 3 - s0 mod ((s0 + 2) floordiv 3)))>()[%dim]
  %10 = linalg.fill ins(%c1_i8 : i8) outs(%arg0 : tensor<?xi8>) -> tensor<?xi8>
  return %10 : tensor<?xi8>
}
func.func @target.check_line_17.0(%arg0: index) {
  return
}
func.func @target.check_line_18.1() {
  return
}
func.func @target.check_line_19.2(%arg0: index) {
  %c3 = arith.constant 3 : index
  %c0 = arith.constant 0 : index
  %0 = arith.cmpi sle, %c3, %c0 : index
  scf.if %0 {
    vector.print str "WRONG: affine.apply on line 19 of the target divides by "
    %1 = arith.index_cast %c3 : index to i64
    vector.print %1 : i64 punctuation <no_punctuation>
    vector.print str "\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @target.check_line_20.3(%arg0: index) {
  %c3 = arith.constant 3 : index
  %c0 = arith.constant 0 : index
  %0 = arith.cmpi sle, %c3, %c0 : index
  scf.if %0 {
    vector.print str "WRONG: affine.apply on line 20 of the target divides by "
    %4 = arith.index_cast %c3 : index to i64
    vector.print %4 : i64 punctuation <no_punctuation>
    vector.print str "\0A"
    llvm.call @abort() : () -> ()
  }
  %c2 = arith.constant 2 : index
  %1 = arith.addi %arg0, %c2 : index
  %2 = arith.floordivsi %1, %c3 : index
  %3 = arith.cmpi sle, %2, %c0 : index
  scf.if %3 {
    vector.print str "WRONG: affine.apply on line 20 of the target divides by "
    %4 = arith.index_cast %2 : index to i64
    vector.print %4 : i64 punctuation <no_punctuation>
    vector.print str "\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @target.check_line_21.4(%arg0: index) {
  %c3 = arith.constant 3 : index
  %c0 = arith.constant 0 : index
  %0 = arith.cmpi sle, %c3, %c0 : index
  scf.if %0 {
    vector.print str "WRONG: affine.apply on line 21 of the target divides by "
    %4 = arith.index_cast %c3 : index to i64
    vector.print %4 : i64 punctuation <no_punctuation>
    vector.print str "\0A"
    llvm.call @abort() : () -> ()
  }
  %c2 = arith.constant 2 : index
  %1 = arith.addi %arg0, %c2 : index
  %2 = arith.floordivsi %1, %c3 : index
  %3 = arith.cmpi sle, %2, %c0 : index
  scf.if %3 {
    vector.print str "WRONG: affine.apply on line 21 of the target divides by "
    %4 = arith.index_cast %2 : index to i64
    vector.print %4 : i64 punctuation <no_punctuation>
    vector.print str "\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @target.check_line_22.5(%arg0: index) {
  %c3 = arith.constant 3 : index
  %c0 = arith.constant 0 : index
  %0 = arith.cmpi sle, %c3, %c0 : index
  scf.if %0 {
    vector.print str "WRONG: affine.apply on line 22 of the target divides by "
    %5 = arith.index_cast %c3 : index to i64
    vector.print %5 : i64 punctuation <no_punctuation>
    vector.print str "\0A"
    llvm.call @abort() : () -> ()
  }
  %1 = arith.cmpi sle, %c3, %c0 : index
  scf.if %1 {
    vector.print str "WRONG: affine.apply on line 22 of the target divides by "
    %5 = arith.index_cast %c3 : index to i64
    vector.print %5 : i64 punctuation <no_punctuation>
    vector.print str "\0A"
    llvm.call @abort() : () -> ()
  }
  %c2 = arith.constant 2 : index
  %2 = arith.addi %arg0, %c2 : index
  %3 = arith.floordivsi %2, %c3 : index
  %4 = arith.cmpi sle, %3, %c0 : index
  scf.if %4 {
    vector.print str "WRONG: affine.apply on line 22 of the target divides by "
    %5 = arith.index_cast %3 : index to i64
    vector.print %5 : i64 punctuation <no_punctuation>
    vector.print str "\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @target.check_line_23.6(%arg0: index) {
  %c3 = arith.constant 3 : index
  %c0 = arith.constant 0 : index
  %0 = arith.cmpi sle, %c3, %c0 : index
  scf.if %0 {
    vector.print str "WRONG: affine.apply on line 23 of the target divides by "
    %4 = arith.index_cast %c3 : index to i64
    vector.print %4 : i64 punctuation <no_punctuation>
    vector.print str "\0A"
    llvm.call @abort() : () -> ()
  }
  %c2 = arith.constant 2 : index
  %1 = arith.addi %arg0, %c2 : index
  %2 = arith.floordivsi %1, %c3 : index
  %3 = arith.cmpi sle, %2, %c0 : index
  scf.if %3 {
    vector.print str "WRONG: affine.apply on line 23 of the target divides by "
    %4 = arith.index_cast %2 : index to i64
    vector.print %4 : i64 punctuation <no_punctuation>
    vector.print str "\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @target.check_line_24.7(%arg0: index) {
  %c3 = arith.constant 3 : index
  %c0 = arith.constant 0 : index
  %0 = arith.cmpi sle, %c3, %c0 : index
  scf.if %0 {
    vector.print str "WRONG: affine.apply on line 24 of the target divides by "
    %17 = arith.index_cast %c3 : index to i64
    vector.print %17 : i64 punctuation <no_punctuation>
    vector.print str "\0A"
    llvm.call @abort() : () -> ()
  }
  %c2 = arith.constant 2 : index
  %1 = arith.addi %arg0, %c2 : index
  %2 = arith.floordivsi %1, %c3 : index
  %3 = arith.cmpi sle, %2, %c0 : index
  scf.if %3 {
    vector.print str "WRONG: affine.apply on line 24 of the target divides by "
    %17 = arith.index_cast %2 : index to i64
    vector.print %17 : i64 punctuation <no_punctuation>
    vector.print str "\0A"
    llvm.call @abort() : () -> ()
  }
  %4 = arith.cmpi sle, %c3, %c0 : index
  scf.if %4 {
    vector.print str "WRONG: affine.apply on line 24 of the target divides by "
    %17 = arith.index_cast %c3 : index to i64
    vector.print %17 : i64 punctuation <no_punctuation>
    vector.print str "\0A"
    llvm.call @abort() : () -> ()
  }
  %5 = arith.cmpi sle, %c3, %c0 : index
  scf.if %5 {
    vector.print str "WRONG: affine.apply on line 24 of the target divides by "
    %17 = arith.index_cast %c3 : index to i64
    vector.print %17 : i64 punctuation <no_punctuation>
    vector.print str "\0A"
    llvm.call @abort() : () -> ()
  }
  %6 = arith.addi %arg0, %c2 : index
  %7 = arith.floordivsi %6, %c3 : index
  %8 = arith.cmpi sle, %7, %c0 : index
  scf.if %8 {
    vector.print str "WRONG: affine.apply on line 24 of the target divides by "
    %17 = arith.index_cast %7 : index to i64
    vector.print %17 : i64 punctuation <no_punctuation>
    vector.print str "\0A"
    llvm.call @abort() : () -> ()
  }
  %9 = arith.cmpi sle, %c3, %c0 : index
  scf.if %9 {
    vector.print str "WRONG: affine.apply on line 24 of the target divides by "
    %17 = arith.index_cast %c3 : index to i64
    vector.print %17 : i64 punctuation <no_punctuation>
    vector.print str "\0A"
    llvm.call @abort() : () -> ()
  }
  %10 = arith.addi %arg0, %c2 : index
  %11 = arith.floordivsi %10, %c3 : index
  %12 = arith.cmpi sle, %11, %c0 : index
  scf.if %12 {
    vector.print str "WRONG: affine.apply on line 24 of the target divides by "
    %17 = arith.index_cast %11 : index to i64
    vector.print %17 : i64 punctuation <no_punctuation>
    vector.print str "\0A"
    llvm.call @abort() : () -> ()
  }
  %13 = arith.cmpi sle, %c3, %c0 : index
  scf.if %13 {
    vector.print str "WRONG: affine.apply on line 24 of the target divides by "
    %17 = arith.index_cast %c3 : index to i64
    vector.print %17 : i64 punctuation <no_punctuation>
    vector.print str "\0A"
    llvm.call @abort() : () -> ()
  }
  %14 = arith.addi %arg0, %c2 : index
  %15 = arith.floordivsi %14, %c3 : index
  %16 = arith.cmpi sle, %15, %c0 : index
  scf.if %16 {
    vector.print str "WRONG: affine.apply on line 24 of the target divides by "
    %17 = arith.index_cast %15 : index to i64
    vector.print %17 : i64 punctuation <no_punctuation>
    vector.print str "\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @target.check_line_27.8(%arg0: index) {
  %c3 = arith.constant 3 : index
  %c0 = arith.constant 0 : index
  %0 = arith.cmpi sle, %c3, %c0 : index
  scf.if %0 {
    vector.print str "WRONG: affine.apply on line 27 of the target divides by "
    %9 = arith.index_cast %c3 : index to i64
    vector.print %9 : i64 punctuation <no_punctuation>
    vector.print str "\0A"
    llvm.call @abort() : () -> ()
  }
  %c2 = arith.constant 2 : index
  %1 = arith.addi %arg0, %c2 : index
  %2 = arith.floordivsi %1, %c3 : index
  %3 = arith.cmpi sle, %2, %c0 : index
  scf.if %3 {
    vector.print str "WRONG: affine.apply on line 27 of the target divides by "
    %9 = arith.index_cast %2 : index to i64
    vector.print %9 : i64 punctuation <no_punctuation>
    vector.print str "\0A"
    llvm.call @abort() : () -> ()
  }
  %4 = arith.cmpi sle, %c3, %c0 : index
  scf.if %4 {
    vector.print str "WRONG: affine.apply on line 27 of the target divides by "
    %9 = arith.index_cast %c3 : index to i64
    vector.print %9 : i64 punctuation <no_punctuation>
    vector.print str "\0A"
    llvm.call @abort() : () -> ()
  }
  %5 = arith.cmpi sle, %c3, %c0 : index
  scf.if %5 {
    vector.print str "WRONG: affine.apply on line 27 of the target divides by "
    %9 = arith.index_cast %c3 : index to i64
    vector.print %9 : i64 punctuation <no_punctuation>
    vector.print str "\0A"
    llvm.call @abort() : () -> ()
  }
  %6 = arith.addi %arg0, %c2 : index
  %7 = arith.floordivsi %6, %c3 : index
  %8 = arith.cmpi sle, %7, %c0 : index
  scf.if %8 {
    vector.print str "WRONG: affine.apply on line 27 of the target divides by "
    %9 = arith.index_cast %7 : index to i64
    vector.print %9 : i64 punctuation <no_punctuation>
    vector.print str "\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @main() {
  vector.print str "running the source\0A"
  %0 = tensor.empty() : tensor<0xi8>
  %c0_i8 = arith.constant 0 : i8
  %1 = linalg.fill ins(%c0_i8 : i8) outs(%0 : tensor<0xi8>) -> tensor<0xi8>
  %cast = tensor.cast %1 : tensor<0xi8> to tensor<?xi8>
  %2 = call @source_kernel(%cast) : (tensor<?xi8>) -> tensor<?xi8>
  vector.print str "running the target\0A"
  %3 = llvm.mlir.zero : !llvm.ptr
  %4 = llvm.call @fflush(%3) : (!llvm.ptr) -> i32
  %5 = tensor.empty() : tensor<0xi8>
  %6 = linalg.fill ins(%c0_i8 : i8) outs(%5 : tensor<0xi8>) -> tensor<0xi8>
  %cast_0 = tensor.cast %6 : tensor<0xi8> to tensor<?xi8>
  %7 = call @target_kernel(%cast_0) : (tensor<?xi8>) -> tensor<?xi8>
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
llvm.func @abort() {
  %0 = llvm.mlir.constant(1 : i32) : i32
  llvm.call @exit(%0) : (i32) -> ()
  llvm.return
}
