// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// Undefined behaviour may go unseen, so a check before each op that can stops the run at it.

func.func @source_kernel(%arg0: tensor<5xi8>, %arg1: tensor<5xi8>) -> tensor<5xi8> {
  call @source.check_line_2.0(%arg0, %arg1) : (tensor<5xi8>, tensor<5xi8>) -> ()
  %v1 = linalg.generic {indexing_maps = [affine_map<(d0) -> (-d0 + 4)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%arg0 : tensor<5xi8>) outs(%arg1 : tensor<5xi8>) {
  ^bb0(%in2: i8, %out3: i8):
    linalg.yield %in2 : i8
  } -> tensor<5xi8>
  return %v1 : tensor<5xi8>
}
func.func @source.check_line_2.0(%arg0: tensor<5xi8>, %arg1: tensor<5xi8>) {
  %c5 = arith.constant 5 : index
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %arg2 = %c0 to %c5 step %c1 {
    %c4 = arith.constant 4 : index
    %0 = arith.subi %c4, %arg2 : index
    %1 = arith.cmpi uge, %0, %c5 : index
    scf.if %1 {
      vector.print str "SOURCE FAULT: linalg.generic on line 2 of the source reaches ["
      %2 = arith.index_cast %0 : index to i64
      vector.print %2 : i64 punctuation <no_punctuation>
      vector.print str "] in ["
      %3 = arith.index_cast %c5 : index to i64
      vector.print %3 : i64 punctuation <no_punctuation>
      vector.print str "]\0A"
      llvm.call @abort() : () -> ()
    }
  }
  return
}
func.func @target_kernel(%arg0: tensor<5xi8>, %arg1: tensor<5xi8>) -> tensor<5xi8> {
  %0 = scf.forall (%arg2) in (3) shared_outs(%arg3 = %arg1) -> (tensor<5xi8>) {
    func.call @target.check_line_12.0(%arg2) : (index) -> ()
    %1 = affine.apply affine_map<(d0) -> (d0 * 2)>(%arg2)
    %c5 = arith.constant 5 : index
    func.call @target.check_line_14.1(%1) : (index) -> ()
    %2 = affine.min affine_map<(d0) -> (-d0 + 5, 2)>(%1)
    func.call @target.check_line_15.2(%2) : (index) -> ()
    %3 = affine.apply affine_map<(d0) -> (d0 - 1)>(%2)
    func.call @target.check_line_16.3(%1) : (index) -> ()
    %4 = affine.apply affine_map<(d0) -> (-d0)>(%1)
    func.call @target.check_line_17.4(%2) : (index) -> ()
    %5 = affine.apply affine_map<(d0) -> (-d0 + 5)>(%2)
    func.call @target.check_line_18.5(%2) : (index) -> ()
    %6 = affine.apply affine_map<(d0) -> (-d0 + 6)>(%2)
    func.call @target.check_line_19.6(%2) : (index) -> ()
    %7 = affine.apply affine_map<(d0) -> (d0 - 1)>(%2)
    func.call @target.check_line_20.7(%arg0, %4, %6) : (tensor<5xi8>, index, index) -> ()
    %extracted_slice = tensor.extract_slice %arg0[%4] [%6] [1] : tensor<5xi8> to tensor<?xi8>
    func.call @target.check_line_21.8(%arg3, %1, %2) : (tensor<5xi8>, index, index) -> ()
    %extracted_slice_0 = tensor.extract_slice %arg3[%1] [%2] [1] : tensor<5xi8> to tensor<?xi8>
    func.call @target.check_line_22.9(%extracted_slice, %extracted_slice_0) : (tensor<?xi8>, tensor<?xi8>) -> ()
    %8 = linalg.generic {indexing_maps = [affine_map<(d0) -> (-d0 + 4)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%extracted_slice : tensor<?xi8>) outs(%extracted_slice_0 : tensor<?xi8>) {
    ^bb0(%in: i8, %out: i8):
      linalg.yield %in : i8
    } -> tensor<?xi8>
    func.call @target.check_line_26.10(%2) : (index) -> ()
    %9 = affine.apply affine_map<(d0) -> (d0 - 1)>(%2)
    func.call @target.check_line_27.11(%2) : (index) -> ()
    %10 = affine.apply affine_map<(d0) -> (d0 - 1)>(%2)
    func.call @target.check_line_29.12(%8, %arg3, %1, %2) : (tensor<?xi8>, tensor<5xi8>, index, index) -> ()
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %8 into %arg3[%1] [%2] [1] : tensor<?xi8> into tensor<5xi8>
    }
  }
  return %0 : tensor<5xi8>
}
func.func @target.check_line_12.0(%arg0: index) {
  return
}
func.func @target.check_line_14.1(%arg0: index) {
  return
}
func.func @target.check_line_15.2(%arg0: index) {
  return
}
func.func @target.check_line_16.3(%arg0: index) {
  return
}
func.func @target.check_line_17.4(%arg0: index) {
  return
}
func.func @target.check_line_18.5(%arg0: index) {
  return
}
func.func @target.check_line_19.6(%arg0: index) {
  return
}
func.func @target.check_line_20.7(%arg0: tensor<5xi8>, %arg1: index, %arg2: index) {
  %c5 = arith.constant 5 : index
  %c1 = arith.constant 1 : index
  %c0 = arith.constant 0 : index
  %0 = arith.cmpi slt, %arg2, %c0 : index
  scf.if %0 {
    vector.print str "WRONG: tensor.extract_slice on line 20 of the target has the sizes ["
    %9 = arith.index_cast %arg2 : index to i64
    vector.print %9 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  %1 = arith.subi %arg2, %c1 : index
  %2 = arith.muli %1, %c1 : index
  %3 = arith.addi %arg1, %2 : index
  %4 = arith.cmpi uge, %arg1, %c5 : index
  %5 = arith.cmpi uge, %3, %c5 : index
  %6 = arith.ori %4, %5 : i1
  %7 = arith.cmpi sgt, %arg2, %c0 : index
  %8 = arith.andi %6, %7 : i1
  scf.if %8 {
    vector.print str "WRONG: tensor.extract_slice on line 20 of the target reaches from ["
    %9 = arith.index_cast %arg1 : index to i64
    vector.print %9 : i64 punctuation <no_punctuation>
    vector.print str "] to ["
    %10 = arith.index_cast %3 : index to i64
    vector.print %10 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %11 = arith.index_cast %c5 : index to i64
    vector.print %11 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @target.check_line_21.8(%arg0: tensor<5xi8>, %arg1: index, %arg2: index) {
  %c5 = arith.constant 5 : index
  %c1 = arith.constant 1 : index
  %c0 = arith.constant 0 : index
  %0 = arith.cmpi slt, %arg2, %c0 : index
  scf.if %0 {
    vector.print str "WRONG: tensor.extract_slice on line 21 of the target has the sizes ["
    %9 = arith.index_cast %arg2 : index to i64
    vector.print %9 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  %1 = arith.subi %arg2, %c1 : index
  %2 = arith.muli %1, %c1 : index
  %3 = arith.addi %arg1, %2 : index
  %4 = arith.cmpi uge, %arg1, %c5 : index
  %5 = arith.cmpi uge, %3, %c5 : index
  %6 = arith.ori %4, %5 : i1
  %7 = arith.cmpi sgt, %arg2, %c0 : index
  %8 = arith.andi %6, %7 : i1
  scf.if %8 {
    vector.print str "WRONG: tensor.extract_slice on line 21 of the target reaches from ["
    %9 = arith.index_cast %arg1 : index to i64
    vector.print %9 : i64 punctuation <no_punctuation>
    vector.print str "] to ["
    %10 = arith.index_cast %3 : index to i64
    vector.print %10 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %11 = arith.index_cast %c5 : index to i64
    vector.print %11 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @target.check_line_22.9(%arg0: tensor<?xi8>, %arg1: tensor<?xi8>) {
  %c0 = arith.constant 0 : index
  %dim = tensor.dim %arg0, %c0 : tensor<?xi8>
  %dim_0 = tensor.dim %arg1, %c0 : tensor<?xi8>
  %c1 = arith.constant 1 : index
  scf.for %arg2 = %c0 to %dim_0 step %c1 {
    %c-1 = arith.constant -1 : index
    %0 = arith.muli %arg2, %c-1 : index
    %c4 = arith.constant 4 : index
    %1 = arith.addi %0, %c4 : index
    %2 = arith.cmpi uge, %1, %dim : index
    scf.if %2 {
      vector.print str "WRONG: linalg.generic on line 22 of the target reaches ["
      %3 = arith.index_cast %1 : index to i64
      vector.print %3 : i64 punctuation <no_punctuation>
      vector.print str "] in ["
      %4 = arith.index_cast %dim : index to i64
      vector.print %4 : i64 punctuation <no_punctuation>
      vector.print str "]\0A"
      llvm.call @abort() : () -> ()
    }
  }
  return
}
func.func @target.check_line_26.10(%arg0: index) {
  return
}
func.func @target.check_line_27.11(%arg0: index) {
  return
}
func.func @target.check_line_29.12(%arg0: tensor<?xi8>, %arg1: tensor<5xi8>, %arg2: index, %arg3: index) {
  %c5 = arith.constant 5 : index
  %c1 = arith.constant 1 : index
  %c0 = arith.constant 0 : index
  %0 = arith.cmpi slt, %arg3, %c0 : index
  scf.if %0 {
    vector.print str "WRONG: tensor.parallel_insert_slice on line 29 of the target has the sizes ["
    %9 = arith.index_cast %arg3 : index to i64
    vector.print %9 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  %1 = arith.subi %arg3, %c1 : index
  %2 = arith.muli %1, %c1 : index
  %3 = arith.addi %arg2, %2 : index
  %4 = arith.cmpi uge, %arg2, %c5 : index
  %5 = arith.cmpi uge, %3, %c5 : index
  %6 = arith.ori %4, %5 : i1
  %7 = arith.cmpi sgt, %arg3, %c0 : index
  %8 = arith.andi %6, %7 : i1
  scf.if %8 {
    vector.print str "WRONG: tensor.parallel_insert_slice on line 29 of the target reaches from ["
    %9 = arith.index_cast %arg2 : index to i64
    vector.print %9 : i64 punctuation <no_punctuation>
    vector.print str "] to ["
    %10 = arith.index_cast %3 : index to i64
    vector.print %10 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %11 = arith.index_cast %c5 : index to i64
    vector.print %11 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    llvm.call @abort() : () -> ()
  }
  return
}
func.func @main() {
  vector.print str "running the source\0A"
  %cst = arith.constant dense<0> : tensor<5xi8>
  %cst_0 = arith.constant dense<0> : tensor<5xi8>
  %0 = call @source_kernel(%cst, %cst_0) : (tensor<5xi8>, tensor<5xi8>) -> tensor<5xi8>
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %cst_1 = arith.constant dense<0> : tensor<5xi8>
  %cst_2 = arith.constant dense<0> : tensor<5xi8>
  %3 = call @target_kernel(%cst_1, %cst_2) : (tensor<5xi8>, tensor<5xi8>) -> tensor<5xi8>
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
llvm.func @abort() {
  %0 = llvm.mlir.constant(1 : i32) : i32
  llvm.call @exit(%0) : (i32) -> ()
  llvm.return
}
