// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.
// A machine has no poison, so each op that could make some is checked first.

func.func @source_kernel(%arg0: tensor<3xi8>, %arg1: tensor<i8>) -> tensor<i8> {
  %v1 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>], iterator_types = ["reduction"]} ins(%arg0 : tensor<3xi8>) outs(%arg1 : tensor<i8>) {
  ^bb0(%in2: i8, %out3: i8):
    func.call @source.check_line_4.0(%out3, %in2) : (i8, i8) -> ()
    %v4 = arith.addi %out3, %in2 overflow<nsw> : i8
    linalg.yield %v4 : i8
  } -> tensor<i8>
  return %v1 : tensor<i8>
}
func.func @source.check_line_4.0(%arg0: i8, %arg1: i8) {
  %0 = arith.extsi %arg0 : i8 to i17
  %1 = arith.extsi %arg1 : i8 to i17
  %2 = arith.addi %0, %1 : i17
  %c-128_i17 = arith.constant -128 : i17
  %3 = arith.cmpi slt, %2, %c-128_i17 : i17
  %c128_i17 = arith.constant 128 : i17
  %4 = arith.cmpi sge, %2, %c128_i17 : i17
  %5 = arith.ori %3, %4 : i1
  scf.if %5 {
    vector.print str "SOURCE FAULT: arith.addi on line 4 of the source breaks nsw: "
    vector.print %arg0 : i8 punctuation <no_punctuation>
    vector.print str " + "
    vector.print %arg1 : i8 punctuation <no_punctuation>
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
      func.call @target.check_line_21.0(%out, %in) : (i8, i8) -> ()
      %7 = arith.addi %out, %in overflow<nsw> : i8
      linalg.yield %7 : i8
    } -> tensor<?xi8>
    %inserted_slice = tensor.insert_slice %6 into %arg3[0] [%3] [1] : tensor<?xi8> into tensor<2xi8>
    scf.yield %inserted_slice : tensor<2xi8>
  }
  %reduced = linalg.reduce ins(%2 : tensor<2xi8>) outs(%arg1 : tensor<i8>) dimensions = [0]
    (%in: i8, %init: i8) {
      func.call @target.check_line_29.1(%in, %init) : (i8, i8) -> ()
      %3 = arith.addi %in, %init overflow<nsw> : i8
      linalg.yield %3 : i8
    }
  return %reduced : tensor<i8>
}
func.func @target.check_line_21.0(%arg0: i8, %arg1: i8) {
  %0 = arith.extsi %arg0 : i8 to i17
  %1 = arith.extsi %arg1 : i8 to i17
  %2 = arith.addi %0, %1 : i17
  %c-128_i17 = arith.constant -128 : i17
  %3 = arith.cmpi slt, %2, %c-128_i17 : i17
  %c128_i17 = arith.constant 128 : i17
  %4 = arith.cmpi sge, %2, %c128_i17 : i17
  %5 = arith.ori %3, %4 : i1
  scf.if %5 {
    vector.print str "WRONG: arith.addi on line 21 of the target breaks nsw: "
    vector.print %arg0 : i8 punctuation <no_punctuation>
    vector.print str " + "
    vector.print %arg1 : i8 punctuation <no_punctuation>
    vector.print str " does not fit i8\0A"
  }
  return
}
func.func @target.check_line_29.1(%arg0: i8, %arg1: i8) {
  %0 = arith.extsi %arg0 : i8 to i17
  %1 = arith.extsi %arg1 : i8 to i17
  %2 = arith.addi %0, %1 : i17
  %c-128_i17 = arith.constant -128 : i17
  %3 = arith.cmpi slt, %2, %c-128_i17 : i17
  %c128_i17 = arith.constant 128 : i17
  %4 = arith.cmpi sge, %2, %c128_i17 : i17
  %5 = arith.ori %3, %4 : i1
  scf.if %5 {
    vector.print str "WRONG: arith.addi on line 29 of the target breaks nsw: "
    vector.print %arg0 : i8 punctuation <no_punctuation>
    vector.print str " + "
    vector.print %arg1 : i8 punctuation <no_punctuation>
    vector.print str " does not fit i8\0A"
  }
  return
}
func.func @main() {
  vector.print str "running the source\0A"
  %cst = arith.constant dense<[127, 0, 1]> : tensor<3xi8>
  %cst_0 = arith.constant dense<-1> : tensor<i8>
  %0 = call @source_kernel(%cst, %cst_0) : (tensor<3xi8>, tensor<i8>) -> tensor<i8>
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %cst_1 = arith.constant dense<[127, 0, 1]> : tensor<3xi8>
  %cst_2 = arith.constant dense<-1> : tensor<i8>
  %3 = call @target_kernel(%cst_1, %cst_2) : (tensor<3xi8>, tensor<i8>) -> tensor<i8>
  %extracted = tensor.extract %0[] : tensor<i8>
  %extracted_3 = tensor.extract %3[] : tensor<i8>
  %4 = arith.cmpi ne, %extracted, %extracted_3 : i8
  vector.print str "result 0: the source gives "
  vector.print %extracted : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %extracted_3 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: result 0 differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
