// Calls the source and the target on one input. Lines that start with 'WRONG:'
// show the bug. run.sh has the commands.

func.func @source_kernel(%arg0: tensor<2x5xi8>) -> tensor<3x8xi8> {
  %c4 = arith.constant 0 : i8
  %v1 = tensor.pad %arg0 low[0, 1] high[1, 2] {
  ^bb0(%v2: index, %v3: index):
    tensor.yield %c4 : i8
  } : tensor<2x5xi8> to tensor<3x8xi8>
  return %v1 : tensor<3x8xi8>
}
func.func @target_kernel(%arg0: tensor<2x5xi8>) -> tensor<3x8xi8> {
  %c0_i8 = arith.constant 0 : i8
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c5 = arith.constant 5 : index
  %0 = vector.create_mask %c2, %c5 : vector<3x9xi1>
  %1 = vector.mask %0 { vector.transfer_read %arg0[%c0, %c0], %c0_i8 {in_bounds = [true, true]} : tensor<2x5xi8>, vector<3x9xi8> } : vector<3x9xi1> -> vector<3x9xi8>
  %2 = tensor.empty() : tensor<3x8xi8>
  %c0_0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c8 = arith.constant 8 : index
  %3 = vector.create_mask %c3, %c8 : vector<3x9xi1>
  %4 = vector.mask %3 { vector.transfer_write %1, %2[%c0_0, %c0_0] {in_bounds = [true, true]} : vector<3x9xi8>, tensor<3x8xi8> } : vector<3x9xi1> -> tensor<3x8xi8>
  return %4 : tensor<3x8xi8>
}
func.func @main() {
  vector.print str "running the source\0A"
  %cst = arith.constant dense<[[0, 0, 0, 1, 2], [0, 0, 0, 0, 0]]> : tensor<2x5xi8>
  %0 = call @source_kernel(%cst) : (tensor<2x5xi8>) -> tensor<3x8xi8>
  vector.print str "running the target\0A"
  %1 = llvm.mlir.zero : !llvm.ptr
  %2 = llvm.call @fflush(%1) : (!llvm.ptr) -> i32
  %cst_0 = arith.constant dense<[[0, 0, 0, 1, 2], [0, 0, 0, 0, 0]]> : tensor<2x5xi8>
  %3 = call @target_kernel(%cst_0) : (tensor<2x5xi8>) -> tensor<3x8xi8>
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %extracted = tensor.extract %0[%c0, %c3] : tensor<3x8xi8>
  %extracted_1 = tensor.extract %3[%c0, %c3] : tensor<3x8xi8>
  %4 = arith.cmpi ne, %extracted, %extracted_1 : i8
  vector.print str "result 0 at [0, 3]: the source gives "
  vector.print %extracted : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %extracted_1 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %4 {
    vector.print str "WRONG: result 0 at [0, 3] differs\0A"
  }
  %c4 = arith.constant 4 : index
  %extracted_2 = tensor.extract %0[%c0, %c4] : tensor<3x8xi8>
  %extracted_3 = tensor.extract %3[%c0, %c4] : tensor<3x8xi8>
  %5 = arith.cmpi ne, %extracted_2, %extracted_3 : i8
  vector.print str "result 0 at [0, 4]: the source gives "
  vector.print %extracted_2 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %extracted_3 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %5 {
    vector.print str "WRONG: result 0 at [0, 4] differs\0A"
  }
  %c5 = arith.constant 5 : index
  %extracted_4 = tensor.extract %0[%c0, %c5] : tensor<3x8xi8>
  %extracted_5 = tensor.extract %3[%c0, %c5] : tensor<3x8xi8>
  %6 = arith.cmpi ne, %extracted_4, %extracted_5 : i8
  vector.print str "result 0 at [0, 5]: the source gives "
  vector.print %extracted_4 : i8 punctuation <no_punctuation>
  vector.print str ", the target gives "
  vector.print %extracted_5 : i8 punctuation <no_punctuation>
  vector.print str "\0A"
  scf.if %6 {
    vector.print str "WRONG: result 0 at [0, 5] differs\0A"
  }
  return
}
llvm.func @exit(i32)
llvm.func @fflush(!llvm.ptr) -> i32
