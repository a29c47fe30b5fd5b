// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// A machine has no poison, so each op that could make some is checked first.

func.func @source_reduce(%init: tensor<i8>, %input: tensor<1xi8>) -> tensor<i8> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]}
      ins(%input : tensor<1xi8>) outs(%init : tensor<i8>) {
  ^bb0(%x: i8, %acc: i8):
    func.call @source_check_line_5_0(%acc, %x) : (i8, i8) -> ()
    %next = arith.subi %acc, %x overflow<nsw> : i8
    linalg.yield %next : i8
  } -> tensor<i8>
  func.return %r : tensor<i8>
}
func.func @source_check_line_5_0(%operand0: i8, %operand1: i8) {
  %v1 = arith.extsi %operand0 : i8 to i17
  %v2 = arith.extsi %operand1 : i8 to i17
  %v3 = arith.subi %v1, %v2 : i17
  %v4 = arith.constant -128 : i17
  %v5 = arith.cmpi slt, %v3, %v4 : i17
  %v6 = arith.constant 128 : i17
  %v7 = arith.cmpi sge, %v3, %v6 : i17
  %v8 = arith.ori %v5, %v7 : i1
  scf.if %v8 {
    vector.print str "SOURCE FAULT: arith.subi on line 5 of the source breaks nsw: "
    vector.print %operand0 : i8 punctuation <no_punctuation>
    vector.print str " - "
    vector.print %operand1 : i8 punctuation <no_punctuation>
    vector.print str " does not fit i8\0A"
  }
  return
}

func.func @target_reduce(%init: tensor<i8>, %input: tensor<1xi8>) -> tensor<i8> {
  %neutral = arith.constant 0 : i8
  %0 = tensor.empty() : tensor<2xi8>
  %1 = linalg.fill ins(%neutral : i8) outs(%0 : tensor<2xi8>) -> tensor<2xi8>
  %c1 = arith.constant 1 : index
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %2 = scf.for %d0_start = %c0 to %c1 step %c2 iter_args(%3 = %1) -> (tensor<2xi8>) {
    %4 = tensor.extract_slice %input[%d0_start] [1] [1] : tensor<1xi8> to tensor<1xi8>
    %5 = tensor.extract_slice %3[0] [1] [1] : tensor<2xi8> to tensor<1xi8>
    %partial = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%4 : tensor<1xi8>) outs(%5 : tensor<1xi8>) {
    ^bb0(%x: i8, %acc: i8):
      func.call @target_check_line_14_0(%acc, %x) : (i8, i8) -> ()
      %next = arith.subi %acc, %x overflow<nsw> : i8
      linalg.yield %next : i8
    } -> tensor<1xi8>
    %6 = tensor.insert_slice %partial into %3[0] [1] [1] : tensor<1xi8> into tensor<2xi8>
    scf.yield %6 : tensor<2xi8>
  }
  %r = linalg.reduce ins(%2:tensor<2xi8>) outs(%init:tensor<i8>) dimensions = [0]
  (%lane: i8, %total: i8) {
    func.call @target_check_line_22_1(%lane, %total) : (i8, i8) -> ()
    %7 = arith.addi %lane, %total overflow<nsw> : i8
    linalg.yield %7 : i8
  }
  func.return %r : tensor<i8>
}
func.func @target_check_line_14_0(%operand0: i8, %operand1: i8) {
  %v1 = arith.extsi %operand0 : i8 to i17
  %v2 = arith.extsi %operand1 : i8 to i17
  %v3 = arith.subi %v1, %v2 : i17
  %v4 = arith.constant -128 : i17
  %v5 = arith.cmpi slt, %v3, %v4 : i17
  %v6 = arith.constant 128 : i17
  %v7 = arith.cmpi sge, %v3, %v6 : i17
  %v8 = arith.ori %v5, %v7 : i1
  scf.if %v8 {
    vector.print str "WRONG: arith.subi on line 14 of the target breaks nsw: "
    vector.print %operand0 : i8 punctuation <no_punctuation>
    vector.print str " - "
    vector.print %operand1 : i8 punctuation <no_punctuation>
    vector.print str " does not fit i8\0A"
  }
  return
}
func.func @target_check_line_22_1(%operand0: i8, %operand1: i8) {
  %v1 = arith.extsi %operand0 : i8 to i17
  %v2 = arith.extsi %operand1 : i8 to i17
  %v3 = arith.addi %v1, %v2 : i17
  %v4 = arith.constant -128 : i17
  %v5 = arith.cmpi slt, %v3, %v4 : i17
  %v6 = arith.constant 128 : i17
  %v7 = arith.cmpi sge, %v3, %v6 : i17
  %v8 = arith.ori %v5, %v7 : i1
  scf.if %v8 {
    vector.print str "WRONG: arith.addi on line 22 of the target breaks nsw: "
    vector.print %operand0 : i8 punctuation <no_punctuation>
    vector.print str " + "
    vector.print %operand1 : i8 punctuation <no_punctuation>
    vector.print str " does not fit i8\0A"
  }
  return
}

func.func @main() {
  vector.print str "running the source\0A"
  %v1 = arith.constant dense<-1> : tensor<i8>
  %v2 = arith.constant dense<[-128]> : tensor<1xi8>
  %v3 = func.call @source_reduce(%v1, %v2) : (tensor<i8>, tensor<1xi8>) -> (tensor<i8>)
  vector.print str "running the target\0A"
  %v4 = llvm.mlir.zero : !llvm.ptr
  %v5 = llvm.call @fflush(%v4) : (!llvm.ptr) -> i32
  %v6 = arith.constant dense<-1> : tensor<i8>
  %v7 = arith.constant dense<[-128]> : tensor<1xi8>
  %v8 = func.call @target_reduce(%v6, %v7) : (tensor<i8>, tensor<1xi8>) -> (tensor<i8>)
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
