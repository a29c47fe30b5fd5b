// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// Undefined behaviour may go unseen, so a check before each op that can stops the run at it.

func.func @source_kernel(%arg0: tensor<2xi8>, %arg1: tensor<3xi8>) -> (tensor<3xi8>) {
  func.call @source_check_line_2_0(%arg0, %arg1) : (tensor<2xi8>, tensor<3xi8>) -> ()
  %v1 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0 mod 2)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%arg0 : tensor<2xi8>) outs(%arg1 : tensor<3xi8>) {
    ^bb0(%in2: i8, %out3: i8):
    linalg.yield %in2 : i8
  } -> tensor<3xi8>
  func.return %v1 : tensor<3xi8>
}
func.func @source_check_line_2_0(%operand0: tensor<2xi8>, %operand1: tensor<3xi8>) {
  %v1 = arith.constant 2 : index
  %v2 = arith.constant 3 : index
  %v3 = arith.constant 0 : index
  %v4 = arith.constant 1 : index
  scf.for %v5 = %v3 to %v2 step %v4 {
    %v6 = arith.floordivsi %v5, %v1 : index
    %v7 = arith.muli %v6, %v1 : index
    %v8 = arith.subi %v5, %v7 : index
    %v9 = arith.cmpi uge, %v8, %v1 : index
    scf.if %v9 {
      vector.print str "SOURCE FAULT: linalg.generic on line 2 of the source reaches ["
      %v10 = arith.index_cast %v8 : index to i64
      vector.print %v10 : i64 punctuation <no_punctuation>
      vector.print str "] in ["
      %v11 = arith.index_cast %v1 : index to i64
      vector.print %v11 : i64 punctuation <no_punctuation>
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

func.func @target_kernel(%arg0: tensor<2xi8>, %arg1: tensor<3xi8>) -> tensor<3xi8> {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c3_0 = arith.constant 3 : index
  func.call @target_check_line_8_0(%c0, %c3, %c3_0, %arg1) : (index, index, index, tensor<3xi8>) -> ()
  %0 = scf.for %arg2 = %c0 to %c3 step %c3_0 iter_args(%arg3 = %arg1) -> (tensor<3xi8>) {
    func.call @target_check_line_9_1(%arg2) : (index) -> ()
    %1 = affine.apply affine_map<(d0) -> (d0 mod 2)>(%arg2)
    func.call @target_check_line_10_2(%arg0, %1) : (tensor<2xi8>, index) -> ()
    %extracted_slice = tensor.extract_slice %arg0[%1] [1] [1] : tensor<2xi8> to tensor<1xi8>
    func.call @target_check_line_11_3(%arg3, %arg2) : (tensor<3xi8>, index) -> ()
    %extracted_slice_1 = tensor.extract_slice %arg3[%arg2] [3] [1] : tensor<3xi8> to tensor<3xi8>
    func.call @target_check_line_12_4(%extracted_slice, %extracted_slice_1) : (tensor<1xi8>, tensor<3xi8>) -> ()
    %2 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0 mod 2)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%extracted_slice : tensor<1xi8>) outs(%extracted_slice_1 : tensor<3xi8>) {
    ^bb0(%in: i8, %out: i8):
      linalg.yield %in : i8
    } -> tensor<3xi8>
    func.call @target_check_line_16_5(%2, %arg3, %arg2) : (tensor<3xi8>, tensor<3xi8>, index) -> ()
    %inserted_slice = tensor.insert_slice %2 into %arg3[%arg2] [3] [1] : tensor<3xi8> into tensor<3xi8>
    scf.yield %inserted_slice : tensor<3xi8>
  }
  return %0 : tensor<3xi8>
}
func.func @target_check_line_8_0(%operand0: index, %operand1: index, %operand2: index, %operand3: tensor<3xi8>) {
  %v1 = arith.constant 0 : index
  %v2 = arith.cmpi sle, %operand2, %v1 : index
  scf.if %v2 {
    vector.print str "WRONG: scf.for on line 8 of the target has the step "
    %v3 = arith.index_cast %operand2 : index to i64
    vector.print %v3 : i64 punctuation <no_punctuation>
    vector.print str "\0A"
    func.call @target_stop() : () -> ()
  }
  return
}
func.func @target_check_line_9_1(%operand0: index) {
  %v1 = arith.constant 2 : index
  %v2 = arith.constant 0 : index
  %v3 = arith.cmpi sle, %v1, %v2 : index
  scf.if %v3 {
    vector.print str "WRONG: affine.apply on line 9 of the target divides by "
    %v4 = arith.index_cast %v1 : index to i64
    vector.print %v4 : i64 punctuation <no_punctuation>
    vector.print str "\0A"
    func.call @target_stop() : () -> ()
  }
  return
}
func.func @target_check_line_10_2(%operand0: tensor<2xi8>, %operand1: index) {
  %v1 = arith.constant 2 : index
  %v2 = arith.constant 1 : index
  %v3 = arith.constant 0 : index
  %v4 = arith.cmpi slt, %v2, %v3 : index
  scf.if %v4 {
    vector.print str "WRONG: tensor.extract_slice on line 10 of the target has the sizes ["
    %v5 = arith.index_cast %v2 : index to i64
    vector.print %v5 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    func.call @target_stop() : () -> ()
  }
  %v6 = arith.subi %v2, %v2 : index
  %v7 = arith.muli %v6, %v2 : index
  %v8 = arith.addi %operand1, %v7 : index
  %v9 = arith.cmpi uge, %operand1, %v1 : index
  %v10 = arith.cmpi uge, %v8, %v1 : index
  %v11 = arith.ori %v9, %v10 : i1
  %v12 = arith.cmpi sgt, %v2, %v3 : index
  %v13 = arith.andi %v11, %v12 : i1
  scf.if %v13 {
    vector.print str "WRONG: tensor.extract_slice on line 10 of the target reaches from ["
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
func.func @target_check_line_11_3(%operand0: tensor<3xi8>, %operand1: index) {
  %v1 = arith.constant 3 : index
  %v2 = arith.constant 1 : index
  %v3 = arith.constant 0 : index
  %v4 = arith.cmpi slt, %v1, %v3 : index
  scf.if %v4 {
    vector.print str "WRONG: tensor.extract_slice on line 11 of the target has the sizes ["
    %v5 = arith.index_cast %v1 : index to i64
    vector.print %v5 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    func.call @target_stop() : () -> ()
  }
  %v6 = arith.subi %v1, %v2 : index
  %v7 = arith.muli %v6, %v2 : index
  %v8 = arith.addi %operand1, %v7 : index
  %v9 = arith.cmpi uge, %operand1, %v1 : index
  %v10 = arith.cmpi uge, %v8, %v1 : index
  %v11 = arith.ori %v9, %v10 : i1
  %v12 = arith.cmpi sgt, %v1, %v3 : index
  %v13 = arith.andi %v11, %v12 : i1
  scf.if %v13 {
    vector.print str "WRONG: tensor.extract_slice on line 11 of the target reaches from ["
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
func.func @target_check_line_12_4(%operand0: tensor<1xi8>, %operand1: tensor<3xi8>) {
  %v1 = arith.constant 1 : index
  %v2 = arith.constant 3 : index
  %v3 = arith.constant 0 : index
  scf.for %v4 = %v3 to %v2 step %v1 {
    %v5 = arith.constant 2 : index
    %v6 = arith.floordivsi %v4, %v5 : index
    %v7 = arith.muli %v6, %v5 : index
    %v8 = arith.subi %v4, %v7 : index
    %v9 = arith.cmpi uge, %v8, %v1 : index
    scf.if %v9 {
      vector.print str "WRONG: linalg.generic on line 12 of the target reaches ["
      %v10 = arith.index_cast %v8 : index to i64
      vector.print %v10 : i64 punctuation <no_punctuation>
      vector.print str "] in ["
      %v11 = arith.index_cast %v1 : index to i64
      vector.print %v11 : i64 punctuation <no_punctuation>
      vector.print str "]\0A"
      func.call @target_stop() : () -> ()
    }
  }
  return
}
func.func @target_check_line_16_5(%operand0: tensor<3xi8>, %operand1: tensor<3xi8>, %operand2: index) {
  %v1 = arith.constant 3 : index
  %v2 = arith.constant 1 : index
  %v3 = arith.constant 0 : index
  %v4 = arith.cmpi slt, %v1, %v3 : index
  scf.if %v4 {
    vector.print str "WRONG: tensor.insert_slice on line 16 of the target has the sizes ["
    %v5 = arith.index_cast %v1 : index to i64
    vector.print %v5 : i64 punctuation <no_punctuation>
    vector.print str "]\0A"
    func.call @target_stop() : () -> ()
  }
  %v6 = arith.subi %v1, %v2 : index
  %v7 = arith.muli %v6, %v2 : index
  %v8 = arith.addi %operand2, %v7 : index
  %v9 = arith.cmpi uge, %operand2, %v1 : index
  %v10 = arith.cmpi uge, %v8, %v1 : index
  %v11 = arith.ori %v9, %v10 : i1
  %v12 = arith.cmpi sgt, %v1, %v3 : index
  %v13 = arith.andi %v11, %v12 : i1
  scf.if %v13 {
    vector.print str "WRONG: tensor.insert_slice on line 16 of the target reaches from ["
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
  %v1 = arith.constant dense<[0, 0]> : tensor<2xi8>
  %v2 = arith.constant dense<[0, 0, 0]> : tensor<3xi8>
  %v3 = func.call @source_kernel(%v1, %v2) : (tensor<2xi8>, tensor<3xi8>) -> (tensor<3xi8>)
  vector.print str "running the target\0A"
  %v4 = llvm.mlir.zero : !llvm.ptr
  %v5 = llvm.call @fflush(%v4) : (!llvm.ptr) -> i32
  %v6 = arith.constant dense<[0, 0]> : tensor<2xi8>
  %v7 = arith.constant dense<[0, 0, 0]> : tensor<3xi8>
  %v8 = func.call @target_kernel(%v6, %v7) : (tensor<2xi8>, tensor<3xi8>) -> (tensor<3xi8>)
  %v9 = arith.constant 3 : index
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
