// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// Undefined behaviour may go unseen, so a check before each op that can stops the run at it.

func.func @source_kernel(%arg0: tensor<5xi8>, %arg1: tensor<5xi8>) -> (tensor<5xi8>) {
  func.call @source_check_line_2_0(%arg0, %arg1) : (tensor<5xi8>, tensor<5xi8>) -> ()
  %v1 = linalg.generic {indexing_maps = [affine_map<(d0) -> (4 - d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%arg0 : tensor<5xi8>) outs(%arg1 : tensor<5xi8>) {
    ^bb0(%in2: i8, %out3: i8):
    linalg.yield %in2 : i8
  } -> tensor<5xi8>
  func.return %v1 : tensor<5xi8>
}
func.func @source_check_line_2_0(%operand0: tensor<5xi8>, %operand1: tensor<5xi8>) {
  %v1 = arith.constant 5 : index
  %v2 = arith.constant 0 : index
  %v3 = arith.constant 1 : index
  scf.for %v4 = %v2 to %v1 step %v3 {
    %v5 = arith.constant 4 : index
    %v6 = arith.subi %v5, %v4 : index
    %v7 = arith.cmpi uge, %v6, %v1 : index
    scf.if %v7 {
      vector.print str "SOURCE FAULT: linalg.generic on line 2 of the source reaches ["
      %v8 = arith.index_cast %v6 : index to i64
      vector.print %v8 : i64 punctuation <no_punctuation>
      vector.print str "] in ["
      %v9 = arith.index_cast %v1 : index to i64
      vector.print %v9 : i64 punctuation <no_punctuation>
      vector.print str "]\0A"
      func.call @source_stop() : () -> ()
    }
  }
  return
}
func.func @source_stop() {
  %status = arith.constant 1 : i32
  llvm.call @exit(%status) : (i32) -> ()
  return
}

func.func @target_kernel(%arg0: tensor<5xi8>, %arg1: tensor<5xi8>) -> tensor<5xi8> {
  %0 = scf.forall (%arg2) in (3) shared_outs(%arg3 = %arg1) -> (tensor<5xi8>) {
    func.call @target_check_line_12_0(%arg2) : (index) -> ()
    %1 = affine.apply affine_map<(d0) -> (d0 * 2)>(%arg2)
    %c5 = arith.constant 5 : index
    func.call @target_check_line_14_1(%1) : (index) -> ()
    %2 = affine.min affine_map<(d0) -> (-d0 + 5, 2)>(%1)
    func.call @target_check_line_15_2(%2) : (index) -> ()
    %3 = affine.apply affine_map<(d0) -> (d0 - 1)>(%2)
    func.call @target_check_line_16_3(%1) : (index) -> ()
    %4 = affine.apply affine_map<(d0) -> (-d0)>(%1)
    func.call @target_check_line_17_4(%2) : (index) -> ()
    %5 = affine.apply affine_map<(d0) -> (-d0 + 5)>(%2)
    func.call @target_check_line_18_5(%2) : (index) -> ()
    %6 = affine.apply affine_map<(d0) -> (-d0 + 6)>(%2)
    func.call @target_check_line_19_6(%2) : (index) -> ()
    %7 = affine.apply affine_map<(d0) -> (d0 - 1)>(%2)
    func.call @target_check_line_20_7(%arg0, %4, %6) : (tensor<5xi8>, index, index) -> ()
    %extracted_slice = tensor.extract_slice %arg0[%4] [%6] [1] : tensor<5xi8> to tensor<?xi8>
    func.call @target_check_line_21_8(%arg3, %1, %2) : (tensor<5xi8>, index, index) -> ()
    %extracted_slice_0 = tensor.extract_slice %arg3[%1] [%2] [1] : tensor<5xi8> to tensor<?xi8>
    func.call @target_check_line_22_9(%extracted_slice, %extracted_slice_0) : (tensor<?xi8>, tensor<?xi8>) -> ()
    %8 = linalg.generic {indexing_maps = [affine_map<(d0) -> (-d0 + 4)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%extracted_slice : tensor<?xi8>) outs(%extracted_slice_0 : tensor<?xi8>) {
    ^bb0(%in: i8, %out: i8):
      linalg.yield %in : i8
    } -> tensor<?xi8>
    func.call @target_check_line_26_10(%2) : (index) -> ()
    %9 = affine.apply affine_map<(d0) -> (d0 - 1)>(%2)
    func.call @target_check_line_27_11(%2) : (index) -> ()
    %10 = affine.apply affine_map<(d0) -> (d0 - 1)>(%2)
    func.call @target_check_line_29_12(%8, %arg3, %1, %2) : (tensor<?xi8>, tensor<5xi8>, index, index) -> ()
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %8 into %arg3[%1] [%2] [1] : tensor<?xi8> into tensor<5xi8>
    }
  }
  return %0 : tensor<5xi8>
}
func.func @target_check_line_12_0(%operand0: index) {
  return
}
func.func @target_check_line_14_1(%operand0: index) {
  return
}
func.func @target_check_line_15_2(%operand0: index) {
  return
}
func.func @target_check_line_16_3(%operand0: index) {
  return
}
func.func @target_check_line_17_4(%operand0: index) {
  return
}
func.func @target_check_line_18_5(%operand0: index) {
  return
}
func.func @target_check_line_19_6(%operand0: index) {
  return
}
func.func @target_check_line_20_7(%operand0: tensor<5xi8>, %operand1: index, %operand2: index) {
  %v1 = arith.constant 5 : index
  %v2 = arith.constant 1 : index
  %v3 = arith.constant 0 : index
  %v4 = arith.cmpi slt, %operand2, %v3 : index
  scf.if %v4 {
    vector.print str "WRONG: tensor.extract_slice on line 20 of the target has the sizes ["
    %v5 = arith.index_cast %operand2 : index to i64
    vector.print %v5 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    func.call @target_stop() : () -> ()
  }
  %v6 = arith.subi %operand2, %v2 : index
  %v7 = arith.muli %v6, %v2 : index
  %v8 = arith.addi %operand1, %v7 : index
  %v9 = arith.cmpi uge, %operand1, %v1 : index
  %v10 = arith.cmpi uge, %v8, %v1 : index
  %v11 = arith.ori %v9, %v10 : i1
  %v12 = arith.cmpi sgt, %operand2, %v3 : index
  %v13 = arith.andi %v11, %v12 : i1
  scf.if %v13 {
    vector.print str "WRONG: tensor.extract_slice on line 20 of the target reaches from ["
    %v14 = arith.index_cast %operand1 : index to i64
    vector.print %v14 : i64 punctuation <no_punctuation>
    vector.print str "] to ["
    %v15 = arith.index_cast %v8 : index to i64
    vector.print %v15 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %v16 = arith.index_cast %v1 : index to i64
    vector.print %v16 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    func.call @target_stop() : () -> ()
  }
  return
}
func.func @target_check_line_21_8(%operand0: tensor<5xi8>, %operand1: index, %operand2: index) {
  %v1 = arith.constant 5 : index
  %v2 = arith.constant 1 : index
  %v3 = arith.constant 0 : index
  %v4 = arith.cmpi slt, %operand2, %v3 : index
  scf.if %v4 {
    vector.print str "WRONG: tensor.extract_slice on line 21 of the target has the sizes ["
    %v5 = arith.index_cast %operand2 : index to i64
    vector.print %v5 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    func.call @target_stop() : () -> ()
  }
  %v6 = arith.subi %operand2, %v2 : index
  %v7 = arith.muli %v6, %v2 : index
  %v8 = arith.addi %operand1, %v7 : index
  %v9 = arith.cmpi uge, %operand1, %v1 : index
  %v10 = arith.cmpi uge, %v8, %v1 : index
  %v11 = arith.ori %v9, %v10 : i1
  %v12 = arith.cmpi sgt, %operand2, %v3 : index
  %v13 = arith.andi %v11, %v12 : i1
  scf.if %v13 {
    vector.print str "WRONG: tensor.extract_slice on line 21 of the target reaches from ["
    %v14 = arith.index_cast %operand1 : index to i64
    vector.print %v14 : i64 punctuation <no_punctuation>
    vector.print str "] to ["
    %v15 = arith.index_cast %v8 : index to i64
    vector.print %v15 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %v16 = arith.index_cast %v1 : index to i64
    vector.print %v16 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    func.call @target_stop() : () -> ()
  }
  return
}
func.func @target_check_line_22_9(%operand0: tensor<?xi8>, %operand1: tensor<?xi8>) {
  %v1 = arith.constant 0 : index
  %v2 = tensor.dim %operand0, %v1 : tensor<?xi8>
  %v3 = tensor.dim %operand1, %v1 : tensor<?xi8>
  %v4 = arith.constant 1 : index
  scf.for %v5 = %v1 to %v3 step %v4 {
    %v6 = arith.constant -1 : index
    %v7 = arith.muli %v5, %v6 : index
    %v8 = arith.constant 4 : index
    %v9 = arith.addi %v7, %v8 : index
    %v10 = arith.cmpi uge, %v9, %v2 : index
    scf.if %v10 {
      vector.print str "WRONG: linalg.generic on line 22 of the target reaches ["
      %v11 = arith.index_cast %v9 : index to i64
      vector.print %v11 : i64 punctuation <no_punctuation>
      vector.print str "] in ["
      %v12 = arith.index_cast %v2 : index to i64
      vector.print %v12 : i64 punctuation <no_punctuation>
      vector.print str "]\0A"
      func.call @target_stop() : () -> ()
    }
  }
  return
}
func.func @target_check_line_26_10(%operand0: index) {
  return
}
func.func @target_check_line_27_11(%operand0: index) {
  return
}
func.func @target_check_line_29_12(%operand0: tensor<?xi8>, %operand1: tensor<5xi8>, %operand2: index, %operand3: index) {
  %v1 = arith.constant 5 : index
  %v2 = arith.constant 1 : index
  %v3 = arith.constant 0 : index
  %v4 = arith.cmpi slt, %operand3, %v3 : index
  scf.if %v4 {
    vector.print str "WRONG: tensor.parallel_insert_slice on line 29 of the target has the sizes ["
    %v5 = arith.index_cast %operand3 : index to i64
    vector.print %v5 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    func.call @target_stop() : () -> ()
  }
  %v6 = arith.subi %operand3, %v2 : index
  %v7 = arith.muli %v6, %v2 : index
  %v8 = arith.addi %operand2, %v7 : index
  %v9 = arith.cmpi uge, %operand2, %v1 : index
  %v10 = arith.cmpi uge, %v8, %v1 : index
  %v11 = arith.ori %v9, %v10 : i1
  %v12 = arith.cmpi sgt, %operand3, %v3 : index
  %v13 = arith.andi %v11, %v12 : i1
  scf.if %v13 {
    vector.print str "WRONG: tensor.parallel_insert_slice on line 29 of the target reaches from ["
    %v14 = arith.index_cast %operand2 : index to i64
    vector.print %v14 : i64 punctuation <no_punctuation>
    vector.print str "] to ["
    %v15 = arith.index_cast %v8 : index to i64
    vector.print %v15 : i64 punctuation <no_punctuation>
    vector.print str "] in ["
    %v16 = arith.index_cast %v1 : index to i64
    vector.print %v16 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    func.call @target_stop() : () -> ()
  }
  return
}
func.func @target_stop() {
  %status = arith.constant 1 : i32
  llvm.call @exit(%status) : (i32) -> ()
  return
}

func.func @main() {
  vector.print str "running the source\0A"
  %v1 = arith.constant dense<[0, 0, 0, 0, 0]> : tensor<5xi8>
  %v2 = arith.constant dense<[0, 0, 0, 0, 0]> : tensor<5xi8>
  %v3 = func.call @source_kernel(%v1, %v2) : (tensor<5xi8>, tensor<5xi8>) -> (tensor<5xi8>)
  vector.print str "running the target\0A"
  %v4 = llvm.mlir.zero : !llvm.ptr
  %v5 = llvm.call @fflush(%v4) : (!llvm.ptr) -> i32
  %v6 = arith.constant dense<[0, 0, 0, 0, 0]> : tensor<5xi8>
  %v7 = arith.constant dense<[0, 0, 0, 0, 0]> : tensor<5xi8>
  %v8 = func.call @target_kernel(%v6, %v7) : (tensor<5xi8>, tensor<5xi8>) -> (tensor<5xi8>)
  %v9 = arith.constant 5 : index
  %v10 = arith.cmpi ne, %v9, %v9 : index
  vector.print str "size 0 of result 0: the source gives "
  %v11 = arith.index_cast %v9 : index to i64
  vector.print %v11 : i64 punctuation <no_punctuation>
  vector.print str ", the target gives "
  %v12 = arith.index_cast %v9 : index to i64
  vector.print %v12 : i64 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %v10 {
    vector.print str "WRONG: size 0 of result 0 differs\0A"
  }
  return
}

llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
// A failed assertion ends here, where its message is flushed.
llvm.func @abort() {
  %status = llvm.mlir.constant(1 : i32) : i32
  llvm.call @exit(%status) : (i32) -> ()
  llvm.return
}
