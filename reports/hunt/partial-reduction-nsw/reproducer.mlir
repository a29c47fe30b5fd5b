// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// A machine has no poison, so each op that could make some is checked first.

func.func @source_kernel(%arg0: tensor<3xi8>, %arg1: tensor<i8>) -> (tensor<i8>) {
  %v1 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>], iterator_types = ["reduction"]} ins(%arg0 : tensor<3xi8>) outs(%arg1 : tensor<i8>) {
    ^bb0(%in2: i8, %out3: i8):
    func.call @source_check_line_4_0(%out3, %in2) : (i8, i8) -> ()
    %v4 = arith.addi %out3, %in2 overflow<nsw> : i8
    linalg.yield %v4 : i8
  } -> tensor<i8>
  func.return %v1 : tensor<i8>
}
func.func @source_check_line_4_0(%operand0: i8, %operand1: i8) {
  %v1 = arith.extsi %operand0 : i8 to i17
  %v2 = arith.extsi %operand1 : i8 to i17
  %v3 = arith.addi %v1, %v2 : i17
  %v4 = arith.constant -128 : i17
  %v5 = arith.cmpi slt, %v3, %v4 : i17
  %v6 = arith.constant 128 : i17
  %v7 = arith.cmpi sge, %v3, %v6 : i17
  %v8 = arith.ori %v5, %v7 : i1
  scf.if %v8 {
    vector.print str "SOURCE FAULT: arith.addi on line 4 of the source breaks nsw: "
    vector.print %operand0 : i8 punctuation <no_punctuation>
    vector.print str " + "
    vector.print %operand1 : i8 punctuation <no_punctuation>
    vector.print str " does not fit i8\0A"
  }
  return
}

func.func @target_kernel(%arg0: tensor<3xi8>, %arg1: tensor<i8>) -> tensor<i8> {
  %0 = tensor.empty() : tensor<2xi8>
  %c0_i8 = arith.constant 0 : i8
  %1 = linalg.fill ins(%c0_i8 : i8) outs(%0 : tensor<2xi8>) -> tensor<2xi8>
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c2 = arith.constant 2 : index
  %2 = scf.for %arg2 = %c0 to %c3 step %c2 iter_args(%arg3 = %1) -> (tensor<2xi8>) {
    %c3_0 = arith.constant 3 : index
    %3 = affine.min affine_map<(d0) -> (-d0 + 3, 2)>(%arg2)
    %4 = affine.apply affine_map<(d0) -> (d0 - 1)>(%3)
    %5 = affine.apply affine_map<(d0) -> (d0 - 1)>(%3)
    %extracted_slice = tensor.extract_slice %arg0[%arg2] [%3] [1] : tensor<3xi8> to tensor<?xi8>
    %extracted_slice_1 = tensor.extract_slice %arg3[0] [%3] [1] : tensor<2xi8> to tensor<?xi8>
    %6 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%extracted_slice : tensor<?xi8>) outs(%extracted_slice_1 : tensor<?xi8>) {
    ^bb0(%in: i8, %out: i8):
      func.call @target_check_line_21_0(%out, %in) : (i8, i8) -> ()
      %7 = arith.addi %out, %in overflow<nsw> : i8
      linalg.yield %7 : i8
    } -> tensor<?xi8>
    %inserted_slice = tensor.insert_slice %6 into %arg3[0] [%3] [1] : tensor<?xi8> into tensor<2xi8>
    scf.yield %inserted_slice : tensor<2xi8>
  }
  %reduced = linalg.reduce ins(%2 : tensor<2xi8>) outs(%arg1 : tensor<i8>) dimensions = [0]
    (%in: i8, %init: i8) {
      func.call @target_check_line_29_1(%in, %init) : (i8, i8) -> ()
      %3 = arith.addi %in, %init overflow<nsw> : i8
      linalg.yield %3 : i8
    }
  return %reduced : tensor<i8>
}
func.func @target_check_line_21_0(%operand0: i8, %operand1: i8) {
  %v1 = arith.extsi %operand0 : i8 to i17
  %v2 = arith.extsi %operand1 : i8 to i17
  %v3 = arith.addi %v1, %v2 : i17
  %v4 = arith.constant -128 : i17
  %v5 = arith.cmpi slt, %v3, %v4 : i17
  %v6 = arith.constant 128 : i17
  %v7 = arith.cmpi sge, %v3, %v6 : i17
  %v8 = arith.ori %v5, %v7 : i1
  scf.if %v8 {
    vector.print str "WRONG: arith.addi on line 21 of the target breaks nsw: "
    vector.print %operand0 : i8 punctuation <no_punctuation>
    vector.print str " + "
    vector.print %operand1 : i8 punctuation <no_punctuation>
    vector.print str " does not fit i8\0A"
  }
  return
}
func.func @target_check_line_29_1(%operand0: i8, %operand1: i8) {
  %v1 = arith.extsi %operand0 : i8 to i17
  %v2 = arith.extsi %operand1 : i8 to i17
  %v3 = arith.addi %v1, %v2 : i17
  %v4 = arith.constant -128 : i17
  %v5 = arith.cmpi slt, %v3, %v4 : i17
  %v6 = arith.constant 128 : i17
  %v7 = arith.cmpi sge, %v3, %v6 : i17
  %v8 = arith.ori %v5, %v7 : i1
  scf.if %v8 {
    vector.print str "WRONG: arith.addi on line 29 of the target breaks nsw: "
    vector.print %operand0 : i8 punctuation <no_punctuation>
    vector.print str " + "
    vector.print %operand1 : i8 punctuation <no_punctuation>
    vector.print str " does not fit i8\0A"
  }
  return
}

func.func @main() {
  vector.print str "running the source\0A"
  %v1 = arith.constant dense<[127, 0, 1]> : tensor<3xi8>
  %v2 = arith.constant dense<-1> : tensor<i8>
  %v3 = func.call @source_kernel(%v1, %v2) : (tensor<3xi8>, tensor<i8>) -> (tensor<i8>)
  vector.print str "running the target\0A"
  %v4 = llvm.mlir.zero : !llvm.ptr
  %v5 = llvm.call @fflush(%v4) : (!llvm.ptr) -> i32
  %v6 = arith.constant dense<[127, 0, 1]> : tensor<3xi8>
  %v7 = arith.constant dense<-1> : tensor<i8>
  %v8 = func.call @target_kernel(%v6, %v7) : (tensor<3xi8>, tensor<i8>) -> (tensor<i8>)
  %v9 = tensor.extract %v3[] : tensor<i8>
  %v10 = tensor.extract %v8[] : tensor<i8>
  %v11 = arith.cmpi ne, %v9, %v10 : i8
  vector.print str "result 0: the source gives "
  vector.print %v9 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %v10 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %v11 {
    vector.print str "WRONG: result 0 differs\0A"
  }
  return
}

llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
