// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// Undefined behaviour may go unseen, so a check before each op that can stops the run at it.

func.func @source_kernel(%arg0: tensor<2xi8>, %arg1: tensor<3xi8>) -> tensor<3xi8> {
  call @source.check_line_2.0(%arg0, %arg1) : (tensor<2xi8>, tensor<3xi8>) -> ()
  %v1 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0 mod 2)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%arg0 : tensor<2xi8>) outs(%arg1 : tensor<3xi8>) {
  ^bb0(%in2: i8, %out3: i8):
    linalg.yield %in2 : i8
  } -> tensor<3xi8>
  return %v1 : tensor<3xi8>
}
func.func @source.check_line_2.0(%arg0: tensor<2xi8>, %arg1: tensor<3xi8>) {
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %arg2 = %c0 to %c3 step %c1 {
    %0 = arith.floordivsi %arg2, %c2 : index
    %1 = arith.muli %0, %c2 : index
    %2 = arith.subi %arg2, %1 : index
    %3 = arith.cmpi uge, %2, %c2 : index
    scf.if %3 {
      vector.print str "SOURCE FAULT: linalg.generic on line 2 of the source reaches ["
      %4 = arith.index_cast %2 : index to i64
      vector.print %4 : i64 punctuation <no_punctuation>
      vector.print str "] in ["
      %5 = arith.index_cast %c2 : index to i64
      vector.print %5 : i64 punctuation <no_punctuation>
      vector.print str "]\0A"
      llvm.call @abort() : () -> ()
    }
  }
  return
}
func.func @target_kernel(%arg0: tensor<2xi8>, %arg1: tensor<3xi8>) -> tensor<3xi8> {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c3_0 = arith.constant 3 : index
  call @target.check_line_8.0(%c0, %c3, %c3_0, %arg1) : (index, index, index, tensor<3xi8>) -> ()
  %0 = scf.for %arg2 = %c0 to %c3 step %c3_0 iter_args(%arg3 = %arg1) -> (tensor<3xi8>) {
    func.call @target.check_line_9.1(%arg2) : (index) -> ()
    %1 = affine.apply affine_map<(d0) -> (d0 mod 2)>(%arg2)
    func.call @target.check_line_10.2(%arg0, %1) : (tensor<2xi8>, index) -> ()
    %extracted_slice = tensor.extract_slice %arg0[%1] [1] [1] : tensor<2xi8> to tensor<1xi8>
    func.call @target.check_line_11.3(%arg3, %arg2) : (tensor<3xi8>, index) -> ()
    %extracted_slice_1 = tensor.extract_slice %arg3[%arg2] [3] [1] : tensor<3xi8> to tensor<3xi8>
    func.call @target.check_line_12.4(%extracted_slice, %extracted_slice_1) : (tensor<1xi8>, tensor<3xi8>) -> ()
    %2 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0 mod 2)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%extracted_slice : tensor<1xi8>) outs(%extracted_slice_1 : tensor<3xi8>) {
    ^bb0(%in: i8, %out: i8):
      linalg.yield %in : i8
    } -> tensor<3xi8>
    func.call @target.check_line_16.5(%2, %arg3, %arg2) : (tensor<3xi8>, tensor<3xi8>, index) -> ()
    %inserted_slice = tensor.insert_slice %2 into %arg3[%arg2] [3] [1] : tensor<3xi8> into tensor<3xi8>
    scf.yield %inserted_slice : tensor<3xi8>
  }
  return %0 : tensor<3xi8>
}
func.func @target.check_line_8.0(%arg0: index, %arg1: index, %arg2: index, %arg3: tensor<3xi8>) {
  %c0 = arith.constant 0 : index
  %0 = arith.cmpi sle, %arg2, %c0 : index
  scf.if %0 {
    vector.print str "WRONG: scf.for on line 8 of the target has the step "
    %1 = arith.index_cast %arg2 : index to i64
    vector.print %1 : i64 punctuation <no_punctuation>
    vector.print str "\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @target.check_line_9.1(%arg0: index) {
  %c2 = arith.constant 2 : index
  %c0 = arith.constant 0 : index
  %0 = arith.cmpi sle, %c2, %c0 : index
  scf.if %0 {
    vector.print str "WRONG: affine.apply on line 9 of the target divides by "
    %1 = arith.index_cast %c2 : index to i64
    vector.print %1 : i64 punctuation <no_punctuation>
    vector.print str "\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @target.check_line_10.2(%arg0: tensor<2xi8>, %arg1: index) {
  %c2 = arith.constant 2 : index
  %c1 = arith.constant 1 : index
  %c0 = arith.constant 0 : index
  %0 = arith.cmpi slt, %c1, %c0 : index
  scf.if %0 {
    vector.print str "WRONG: tensor.extract_slice on line 10 of the target has the sizes ["
    %9 = arith.index_cast %c1 : index to i64
    vector.print %9 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  %1 = arith.subi %c1, %c1 : index
  %2 = arith.muli %1, %c1 : index
  %3 = arith.addi %arg1, %2 : index
  %4 = arith.cmpi uge, %arg1, %c2 : index
  %5 = arith.cmpi uge, %3, %c2 : index
  %6 = arith.ori %4, %5 : i1
  %7 = arith.cmpi sgt, %c1, %c0 : index
  %8 = arith.andi %6, %7 : i1
  scf.if %8 {
    vector.print str "WRONG: tensor.extract_slice on line 10 of the target reaches from ["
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
func.func @target.check_line_11.3(%arg0: tensor<3xi8>, %arg1: index) {
  %c3 = arith.constant 3 : index
  %c1 = arith.constant 1 : index
  %c0 = arith.constant 0 : index
  %0 = arith.cmpi slt, %c3, %c0 : index
  scf.if %0 {
    vector.print str "WRONG: tensor.extract_slice on line 11 of the target has the sizes ["
    %9 = arith.index_cast %c3 : index to i64
    vector.print %9 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  %1 = arith.subi %c3, %c1 : index
  %2 = arith.muli %1, %c1 : index
  %3 = arith.addi %arg1, %2 : index
  %4 = arith.cmpi uge, %arg1, %c3 : index
  %5 = arith.cmpi uge, %3, %c3 : index
  %6 = arith.ori %4, %5 : i1
  %7 = arith.cmpi sgt, %c3, %c0 : index
  %8 = arith.andi %6, %7 : i1
  scf.if %8 {
    vector.print str "WRONG: tensor.extract_slice on line 11 of the target reaches from ["
    %9 = arith.index_cast %arg1 : index to i64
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
func.func @target.check_line_12.4(%arg0: tensor<1xi8>, %arg1: tensor<3xi8>) {
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %c0 = arith.constant 0 : index
  scf.for %arg2 = %c0 to %c3 step %c1 {
    %c2 = arith.constant 2 : index
    %0 = arith.floordivsi %arg2, %c2 : index
    %1 = arith.muli %0, %c2 : index
    %2 = arith.subi %arg2, %1 : index
    %3 = arith.cmpi uge, %2, %c1 : index
    scf.if %3 {
      vector.print str "WRONG: linalg.generic on line 12 of the target reaches ["
      %4 = arith.index_cast %2 : index to i64
      vector.print %4 : i64 punctuation <no_punctuation>
      vector.print str "] in ["
      %5 = arith.index_cast %c1 : index to i64
      vector.print %5 : i64 punctuation <no_punctuation>
      vector.print str "]\0A"
      llvm.call @abort() : () -> ()
    }
  }
  return
}
func.func @target.check_line_16.5(%arg0: tensor<3xi8>, %arg1: tensor<3xi8>, %arg2: index) {
  %c3 = arith.constant 3 : index
  %c1 = arith.constant 1 : index
  %c0 = arith.constant 0 : index
  %0 = arith.cmpi slt, %c3, %c0 : index
  scf.if %0 {
    vector.print str "WRONG: tensor.insert_slice on line 16 of the target has the sizes ["
    %9 = arith.index_cast %c3 : index to i64
    vector.print %9 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  %1 = arith.subi %c3, %c1 : index
  %2 = arith.muli %1, %c1 : index
  %3 = arith.addi %arg2, %2 : index
  %4 = arith.cmpi uge, %arg2, %c3 : index
  %5 = arith.cmpi uge, %3, %c3 : index
  %6 = arith.ori %4, %5 : i1
  %7 = arith.cmpi sgt, %c3, %c0 : index
  %8 = arith.andi %6, %7 : i1
  scf.if %8 {
    vector.print str "WRONG: tensor.insert_slice on line 16 of the target reaches from ["
    %9 = arith.index_cast %arg2 : index to i64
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
  %cst = arith.constant dense<0> : tensor<2xi8>
  %cst_0 = arith.constant dense<0> : tensor<3xi8>
  %0 = call @source_kernel(%cst, %cst_0) : (tensor<2xi8>, tensor<3xi8>) -> tensor<3xi8>
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %cst_1 = arith.constant dense<0> : tensor<2xi8>
  %cst_2 = arith.constant dense<0> : tensor<3xi8>
  %3 = call @target_kernel(%cst_1, %cst_2) : (tensor<2xi8>, tensor<3xi8>) -> tensor<3xi8>
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
llvm.func @abort() {
  %0 = llvm.mlir.constant(1 : i32) : i32
  llvm.call @exit(%0) : (i32) -> ()
  llvm.return
}
